package stats

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"
)

// A Balance is the factored equations of a chain's long run: I − keep × A + ones × 11ᵀ.
type Balance struct {
	lu     blas64.General
	pivots []int
}

// Factor reports false if the equations have no single solution.
func (b *Balance) Factor(m *work.Meter, transition [][]float64, keep, ones float64) bool {
	n := len(transition)
	if b.pivots == nil {
		*b = Balance{blas64.General{Rows: n, Cols: n, Stride: n, Data: make([]float64, n*n)}, make([]int, n)}
	}
	for i, row := range m.Rows(transition) {
		for j, p := range row {
			b.lu.Data[i*n+j] = ones - keep*p
		}
		b.lu.Data[i*n+i]++
	}
	m.Add(n * n * n)
	lapack64.Getrf(b.lu, b.pivots)
	for i := range n {
		if math.Abs(b.lu.Data[i*n+i]) < 1e-13 {
			return false
		}
	}
	return true
}

// Solve replaces x with the solution for it as a column.
func (b *Balance) Solve(x []float64) {
	lapack64.Getrs(blas.NoTrans, b.lu, blas64.General{Rows: len(x), Cols: 1, Stride: 1, Data: x}, b.pivots)
}

// Distribution returns the solution for x as a row, made to sum to 1.
func (b *Balance) Distribution(x []float64) []float64 {
	x = slices.Clone(x)
	lapack64.Getrs(blas.Trans, b.lu, blas64.General{Rows: len(x), Cols: 1, Stride: 1, Data: x}, b.pivots)
	for i := range x {
		x[i] = max(0, x[i])
	}
	vec.Divide(x, vec.Sum(x))
	return x
}

// Stationary returns the π for which π A = π, or nil if there are several.
func (b *Balance) Stationary(m *work.Meter, transition [][]float64) []float64 {
	if !b.Factor(m, transition, 1, 1) {
		return nil
	}
	return b.Distribution(vec.Filled(len(transition), 1))
}
