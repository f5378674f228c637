package stats

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
)

// SolveSemidefinite solves normal equations by elimination, and overwrites them.
// An unknown that the earlier ones all but determine gets 0, where a library's Cholesky factorisation would fail.
func SolveSemidefinite(m *work.Meter, a [][]float64, b []float64) []float64 {
	const negligible = 1e-11
	least := vec.Generate(len(a), func(k int) float64 { return negligible * a[k][k] })
	for k, pivot := range a {
		if !(pivot[k] > least[k] && pivot[k] > LeastFloor) {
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
