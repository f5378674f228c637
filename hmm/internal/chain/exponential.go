package chain

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// An exponential finds P = exp(Q·gap) for rates that serve a single gap, where the tables of a [Clock] would not pay.
// It sums the same series over at most a tick, and squares that. Beside each product it can carry its derivative along
// some weights W, which ends as the integral of Van Loan (1978):
//
//	D = ∫₀¹ exp(Qᵀ·gap·u) W exp(Qᵀ·gap·(1 − u)) du
//
// No number in either is negative. The kernel of its products takes the left factor transposed, so it holds
// each matrix both ways, with rows padded.
type exponential struct {
	k       kernel.Set
	weighed bool // whether it carries the derivative

	jumps, weightsT []float64 // Q + λI times the time that the series spans, and Wᵀ
	p, pT, d, dT    []float64
	next            []float64
	inverses        []float64 // of the factorials
}

func newExponential(n int) *exponential {
	k := kernel.For(kernel.Best(), n)
	size := k.Stride * k.Stride
	room := slices.Collect(slices.Chunk(work.Floats(7*size), size))
	e := &exponential{k: k, jumps: room[0], weightsT: room[1], p: room[2], pT: room[3], d: room[4], dT: room[5],
		next: room[6], inverses: vec.Filled(min(n-1, mostJumps)+spareTerms, 1)}
	for term := 1; term < len(e.inverses); term++ {
		e.inverses[term] = e.inverses[term-1] / float64(term)
	}
	return e
}

// fill takes flat rates with a diagonal of 0.
func (e *exponential) fill(m *work.Meter, matrix, rates []float64, gap float64) {
	e.weighed = false
	e.run(m, rates, gap)
	for i := range e.k.States {
		copy(matrix[i*e.k.States:][:e.k.States], e.p[i*e.k.Stride:])
	}
}

// count sets moves to the expected jumps within a gap, with the time in each state on the diagonal.
// It adds to departures the expected state at the start of the gap.
func (e *exponential) count(m *work.Meter, moves, departures, weights, rates []float64, gap float64) {
	n, stride := e.k.States, e.k.Stride
	e.weighed = true
	e.transpose(e.weightsT, weights, n)
	time := e.run(m, rates, gap)
	for i := range n {
		for j, weight := range weights[i*n:][:n] {
			moves[i*n+j] = rates[i*n+j] * e.d[i*stride+j] * time
			departures[i] += weight * e.p[i*stride+j]
		}
		moves[i*n+i] = e.d[i*stride+i] * time
	}
}

// run returns the gap, or a shorter one after which the matrix no longer changes; see [powers.settled].
func (e *exponential) run(m *work.Meter, rates []float64, gap float64) (time float64) {
	n, stride, highest := e.k.States, e.k.Stride, 0.0
	for i := range n {
		highest = max(highest, vec.Sum(rates[i*n:][:n]))
	}
	for time = gap; highest*time > tick; {
		time /= 2
	}
	for i := range n {
		row := rates[i*n:][:n]
		for j, rate := range row {
			e.jumps[i*stride+j] = rate * time
		}
		e.jumps[i*stride+i] = (highest - vec.Sum(row)) * time
	}
	e.sumSeries(m, highest*time)
	for time < gap && e.square(m) {
		time *= 2
	}
	return time
}

// sumSeries is Horner's rule, for a mean number of jumps.
func (e *exponential) sumSeries(m *work.Meter, mean float64) {
	const rounding = 0x1p-52
	n, stride, spare := e.k.States, e.k.Stride, 1
	for power := mean; spare < spareTerms && power*e.inverses[spare] > rounding; power *= mean {
		spare++
	}
	clear(e.pT)
	clear(e.d)
	for term := min(n-1, mostJumps) + spare - 1; ; term-- {
		for i := range n {
			e.pT[i*stride+i] += e.inverses[term]
		}
		if term == 0 {
			break
		}
		if e.weighed {
			e.differentiate(m, e.jumps, e.weightsT)
		}
		e.multiply(m, e.jumps)
	}
	if e.weighed {
		floats.Scale(math.Exp(-mean), e.d)
	}
	e.normalize()
}

// square doubles the time, and reports whether that has changed the matrix.
func (e *exponential) square(m *work.Meter) (changed bool) {
	if e.weighed {
		e.transpose(e.dT, e.d, e.k.Stride)
		e.differentiate(m, e.p, e.dT)
	}
	e.multiply(m, e.p)
	changed = !isSame(e.pT, e.next)
	if e.normalize(); e.weighed {
		floats.Scale(0.5, e.d)
	}
	return changed
}

// multiply takes the transpose of a factor that it puts before Pᵀ. It leaves the old Pᵀ in next.
func (e *exponential) multiply(m *work.Meter, factorT []float64) {
	clear(e.next)
	e.addProduct(m, factorT, e.pT)
	e.pT, e.next = e.next, e.pT
}

// differentiate is the product rule for the next [exponential.multiply].
func (e *exponential) differentiate(m *work.Meter, factorT, derivativeT []float64) {
	clear(e.next)
	e.addProduct(m, factorT, e.d)
	e.addProduct(m, derivativeT, e.pT)
	e.d, e.next = e.next, e.d
}

func (e *exponential) addProduct(m *work.Meter, leftT, right []float64) {
	size := e.k.States * e.k.Stride
	e.k.Outer(e.next, leftT[:size], right)
	m.Add(e.k.States * size)
}

// normalize sets P from Pᵀ. It rescales the rows of both, as [powers.product] does.
func (e *exponential) normalize() {
	n, stride := e.k.States, e.k.Stride
	for i := range n {
		row, total := e.p[i*stride:][:n], 0.0
		for j := range row {
			total += e.pT[j*stride+i]
		}
		scale := 1 / total
		for j := range row {
			p := e.pT[j*stride+i] * scale
			if p < LeastProb && p > 0 {
				p = LeastProb
			}
			row[j], e.pT[j*stride+i] = p, p
		}
	}
}

// transpose takes a matrix whose rows begin pitch apart.
func (e *exponential) transpose(dst, matrix []float64, pitch int) {
	for i := range e.k.States {
		for j, x := range matrix[i*pitch:][:e.k.States] {
			dst[j*e.k.Stride+i] = x
		}
	}
}
