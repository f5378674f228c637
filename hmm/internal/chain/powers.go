package chain

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// powers raises a stochastic matrix to whole exponents by squaring, and takes gradients back the same way.
// No number in either is negative, so even the tiniest entries keep their digits.
type powers struct {
	n        int
	squares  [][]float64 // the base to the power of 1, 2, 4...
	adjoints [][]float64 // the gradient in each of those
	// From the exponent settled on, the powers no longer change. Treating longer gaps as that long also
	// spares EM a crawl, since the transitions that it imagines in a gap only repeat its last estimate.
	settled float64

	known map[float64]*power
	order []*power // each after its head
}

// A power is one of the squares, or the product of a lower power and a square that is lower still.
// So exponents that begin with the same bits share the work for those.
type power struct {
	head            *power // may be nil
	level           int    // of the square
	matrix, adjoint []float64
}

// mostKnownFloats bounds the memory of the powers that are kept. Where memory allows they may take several times that,
// since irregular rows have thousands of different gaps.
const mostKnownFloats, roomyKnownFloats = 1 << 18, 1 << 20

// isFull allows for a gradient beside each power, in the tables of a chain and in those of its counter.
func (p *powers) isFull(m *work.Meter) bool {
	const overhead, copies = 16, 4
	held := len(p.order) * (p.n*p.n + overhead)
	return held > roomyKnownFloats || held > mostKnownFloats && m.Reserve(8*copies*roomyKnownFloats) != nil
}

func newPowers(base []float64, n int) *powers {
	return &powers{n: n, squares: [][]float64{base}, settled: math.Inf(1), known: map[float64]*power{}}
}

// clamp returns an exponent, or a lower one with the same power.
func (p *powers) clamp(m *work.Meter, exponent float64) float64 {
	for exponent < p.settled || exponent == 0 || p.settled == math.Inf(1) {
		top := math.Ldexp(1, len(p.squares)-1)
		if exponent <= top || p.settled == top {
			return exponent
		}
		last := p.squares[len(p.squares)-1]
		next := p.product(m, last, last)
		if isSame(next, last) && isSame(p.product(m, last, p.squares[0]), last) {
			p.settled = top
		} else {
			p.squares = append(p.squares, next)
		}
	}
	return p.settled
}

func isSame(a, b []float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool { return math.Abs(x-y) <= 1e-13*y })
}

// product rescales the rows, whose rounding would otherwise double with each squaring.
func (p *powers) product(m *work.Meter, a, b []float64) []float64 {
	matrix := make([]float64, len(a))
	addProduct(matrix, a, b, p.n)
	for row := range slices.Chunk(matrix, p.n) {
		vec.Divide(row, vec.Sum(row))
	}
	raiseToLeast(matrix)
	m.Add(4 * p.n * len(a))
	return matrix
}

// of takes a result of clamp that is not 0.
func (p *powers) of(m *work.Meter, exponent float64) *power {
	found := p.known[exponent]
	if found != nil {
		return found
	}
	if p.isFull(m) {
		p.forget(m)
	}
	for reached := 0.0; reached < exponent; {
		head, level := found, math.Ilogb(exponent-reached)
		reached += math.Ldexp(1, level)
		if found = p.known[reached]; found != nil {
			continue
		}
		if found = (&power{head: head, level: level, matrix: p.squares[level]}); head != nil {
			found.matrix = p.product(m, head.matrix, found.matrix)
		}
		p.known[reached], p.order = found, append(p.order, found)
	}
	return found
}

// gradient returns where the gradient in a power is added up.
func (w *power) gradient() []float64 {
	if w.adjoint == nil {
		w.adjoint = make([]float64, len(w.matrix))
	}
	return w.adjoint
}

// forget hands the gradient of each known power on to its factors.
func (p *powers) forget(m *work.Meter) {
	for _, known := range slices.Backward(p.order) {
		if known.adjoint == nil {
			continue
		}
		for len(p.adjoints) < len(p.squares) {
			p.adjoints = append(p.adjoints, make([]float64, p.n*p.n))
		}
		if known.head == nil {
			floats.Add(p.adjoints[known.level], known.adjoint)
			continue
		}
		addRightAdjoint(p.adjoints[known.level], known.head.matrix, known.adjoint, p.n)
		addLeftAdjoint(known.head.gradient(), known.adjoint, p.squares[known.level], p.n)
		m.Add(8 * p.n * len(known.adjoint))
	}
	clear(p.known)
	p.order = nil
}

// takeGradient returns the gradient in the base, and starts again from nothing.
func (p *powers) takeGradient(m *work.Meter) []float64 {
	p.forget(m)
	g := make([]float64, p.n*p.n)
	for level, own := range slices.Backward(p.adjoints) {
		addLeftAdjoint(own, g, p.squares[level], p.n)
		addRightAdjoint(own, p.squares[level], g, p.n)
		g = own
		m.Add(8 * p.n * len(g))
	}
	p.adjoints = nil
	return g
}
