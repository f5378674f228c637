package solve

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// equations are the normal equations of a Newton step.
type equations struct {
	curvature [][]float64
	gradient  []float64
}

func newEquations(m *work.Meter, unknowns int) equations {
	return equations{m.Matrix(unknowns, unknowns), make([]float64, unknowns)}
}

// A term is how an unknown moves a line: by its sign times a covariate, which has some mean.
type term struct {
	unknown, covariate int
	sign, mean         float64
}

// constantTerm is the covariate of an intercept, which has no scatter.
const constantTerm = -1

// add takes a line's least squares. The means count with the weight uncentered, against a mean residual of miss.
// That weight is 0 for a line whose intercept is no unknown, and follows the means.
func (e equations) add(l *Line, terms []term, uncentered, miss float64) {
	for _, a := range terms {
		gradient, row := uncentered*a.mean*miss, e.curvature[a.unknown]
		if a.covariate != constantTerm {
			gradient += l.leftover(a.covariate)
		}
		e.gradient[a.unknown] += a.sign * l.Precision * gradient
		if l.pulls != nil && a.covariate != constantTerm {
			e.gradient[a.unknown] += l.pulls[a.covariate].Gradient
			row[a.unknown] += l.pulls[a.covariate].Curvature
		}
		for _, b := range terms {
			product := uncentered * a.mean * b.mean
			if a.covariate != constantTerm && b.covariate != constantTerm {
				product += l.scatter(a.covariate)[b.covariate]
			}
			row[b.unknown] += a.sign * b.sign * l.Precision * product
		}
	}
}

// solve works by elimination, and overwrites the equations.
// An unknown that the earlier ones all but determine gets 0, where a library's Cholesky factorisation would fail.
func (e equations) solve(m *work.Meter) []float64 {
	const negligible = 1e-11
	a, b := e.curvature, e.gradient
	least := vec.Generate(len(a), func(k int) float64 { return negligible * a[k][k] })
	for k, pivot := range a {
		if !(pivot[k] > least[k] && pivot[k] > stats.LeastFloor) {
			pivot[k] = 0
			continue
		}
		for i := k + 1; i < len(a); i++ {
			if factor := a[i][k] / pivot[k]; factor != 0 {
				floats.AddScaled(a[i][k:], -factor, pivot[k:])
				b[i] -= factor * b[k]
			}
		}
		m.Add(len(a) * len(a))
	}
	for k, row := range slices.Backward(a) {
		if row[k] == 0 {
			b[k] = 0
		} else {
			b[k] = (b[k] - floats.Dot(row[k+1:], b[k+1:])) / row[k]
		}
	}
	return b
}
