package hmm

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
)

// The vector kernels hold each state's share in a float64 and rescale all the
// shares together. A share that underflows can matter later, so they are
// trusted in two cases only, and the rest runs on [wide] numbers.
//
// In a mixing model every transition is at least leastMixing. Each state is
// refilled at every step, and what underflows never matters.
//
// In any other model, nonzero parameters and emissions are raised to
// raisedFloor so that no product can vanish unseen, and the result stands if
// no nonzero share fell below leastShare. A raised number either trips that
// guard or changes its sum by less than 2^-88.
const (
	leastMixing = 0x1p-100
	leastShare  = 0x1p-250
	raisedFloor = 0x1p-350

	logRaisedFloor = -350 * math.Ln2
	logNegligible  = -500 // in a mixing model, relative to the step's likeliest emission
)

var negInf, nan = math.Inf(-1), math.NaN()

// chain is a model's transitions in the forms that the algorithms read.
// The large ones are built on first use.
type chain struct {
	edgeCount int
	mixing    bool
	sparse    bool // following nonzero transitions beats the vector kernels

	work  int // rough operations for one step
	slice int // steps between chances to interrupt; their rows fit the first-level cache

	forward, backward direction

	directTable       lazy[[]float64]
	logStart, logStop []float64
	logMatrix         lazy[[]float64]
	logInto           lazy[[]float64] // transposed, as plain rows
}

// direction is the chain as the forward or the backward recursion sees it.
type direction struct {
	reverse     bool
	entry, exit vector
	matrix      lazy[[]float64]
	edges       lazy[*edges]
}

// vector is one probability per state, in both representations.
type vector struct {
	scaled []float64
	exact  []wide
}

func (m *Model) compileChain(w *Workspace, level kernel.Level) {
	m.mixing = m.table == nil || m.table.leastPeak(w) >= leastMixing
	for _, row := range w.rows(m.transition) {
		m.edgeCount += nonzeros(row)
		for _, p := range row {
			m.mixing = m.mixing && p >= leastMixing
		}
	}
	// The cost of following one edge, in entries of a dense product.
	edgeCost := [...]int{kernel.Portable: 4, kernel.AVX2: 20, kernel.AVX512: 32}[level]
	m.sparse = edgeCost*(m.edgeCount+m.n) < m.n*m.n

	m.work = 100 + min(m.n*m.n, edgeCost*m.edgeCount)
	for _, e := range m.emitters {
		m.work += e.cost()
	}
	m.slice = max(1, min(pollEvery/m.work, 4096/m.kernels.Stride))

	stop := m.stop
	if stop == nil {
		stop = filled(m.n, 1)
	}
	first, last := m.newVector(mapped(m.start, widen)), m.newVector(mapped(stop, widen))
	m.forward, m.backward = m.newDirection(first, last, false), m.newDirection(last, first, true)

	m.directTable = lazily(func(w *Workspace) []float64 { return m.table.layOut(w, m.raise, 0) })
	m.logStart = append(mapped(m.start, logProb), filled(m.kernels.Stride-m.n, negInf)...)
	m.logStop = mapped(stop, logProb)
	m.logMatrix = m.packed(m.kernels, false, logProb)
	m.logInto = m.packed(kernel.For(kernel.Portable, m.n), true, logProb)
}

func (m *Model) newDirection(entry, exit vector, reverse bool) direction {
	return direction{
		reverse: reverse, entry: entry, exit: exit,
		matrix: m.packed(m.kernels, reverse, m.raise),
		edges:  lazily(func(w *Workspace) *edges { return m.newEdges(w, reverse) }),
	}
}

// packed returns f of the transitions as k lays them out, padded with f(0).
func (m *Model) packed(k kernel.Set, transposed bool, f func(float64) float64) lazy[[]float64] {
	return lazily(func(w *Workspace) []float64 {
		return k.Pack(func(i, j int) float64 {
			if w.handle(1); transposed {
				i, j = j, i
			}
			return f(m.transition[i][j])
		}, f(0))
	})
}

func (m *Model) newVector(exact []wide) vector {
	scaled := make([]float64, m.kernels.Stride)
	for i, x := range exact {
		if x.mantissa > 0 {
			scaled[i] = m.raise(max(x.float(), math.SmallestNonzeroFloat64))
		}
	}
	return vector{scaled, exact}
}

func (m *Model) raise(p float64) float64 {
	if p > 0 && p < raisedFloor && !m.mixing {
		return raisedFloor
	}
	return p
}

// logProb never exceeds 0, even for a probability rounded just past 1.
func logProb(p float64) float64 { return min(0, logOf(p)) }

// logOf is math.Log, which on amd64 misreads subnormal numbers.
func logOf(x float64) float64 {
	if x < 0x1p-1022 {
		return math.Log(x*0x1p64) - 64*math.Ln2
	}
	return math.Log(x)
}
