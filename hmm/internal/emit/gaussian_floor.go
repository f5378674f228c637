package emit

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// floored returns the likeliest covariance that exceeds the floors in every
// direction: in units of the floors, it has no eigenvalue below 1.
func floored(meter *work.Meter, estimate, least []float64) [][]float64 {
	d := len(least)
	units := vec.Map(least, math.Sqrt)
	result, excess := vec.Matrix(d, d), mat.NewSymDense(d, nil)
	for a := range d {
		for b := range a + 1 {
			result[a][b], result[b][a] = estimate[a*d+b], estimate[a*d+b]
			excess.SetSym(a, b, estimate[a*d+b]/units[a]/units[b])
		}
		excess.SetSym(a, a, excess.At(a, a)-1)
	}
	var cholesky mat.Cholesky
	definite := func(m mat.Symmetric) bool {
		defer meter.AddNumbers(d * d * d)
		return cholesky.Factorize(m)
	}
	if !definite(excess) { // rarely, and eigenvalues cost ten times as much
		raiseToFloors(meter, result, excess, units)
	}
	// A floor far below the other variances can vanish in rounding. Restore it, and keep clear of singular.
	for a := range d {
		result[a][a] = max(result[a][a], least[a])
	}
	for jitter := 1e-14; jitter < 1e14 && !definite(mat.NewSymDense(d, slices.Concat(result...))); jitter *= 10 {
		for a := range d {
			result[a][a] *= 1 + jitter
		}
	}
	return result
}

// raiseToFloors adds to a covariance what cancels the negative eigenvalues of its excess over the floors.
func raiseToFloors(meter *work.Meter, covariance [][]float64, excess *mat.SymDense, units []float64) {
	var eigen mat.EigenSym
	if !eigen.Factorize(excess, true) {
		return // not finite, which validation reports
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	for k, value := range eigen.Values(nil) {
		if value >= 0 {
			break
		}
		direction := mat.Col(nil, k, &vectors)
		floats.Mul(direction, units)
		for a, row := range meter.Rows(covariance) {
			for b := range row {
				row[b] -= value * (direction[a] * direction[b])
			}
		}
	}
}

// AtFloor finds a channel in which a state's variance, given the earlier channels, is at its floor.
func (e *gaussian) AtFloor(meter *work.Meter, state int, counts *Counts) (channel int, found bool) {
	floors := counts.Floors
	for _, normal := range e.States[state].Components {
		if normal.Covariance == nil {
			for c, variance := range normal.Variance {
				if variance <= FloorMargin*floors[c].Variance {
					return c, true
				}
			}
			continue
		}
		excess := normal.covarianceMatrix()
		for c := range excess {
			excess[c][c] -= FloorMargin * floors[c].Variance
		}
		meter.AddNumbers(e.channels * e.channels * e.channels / 6)
		for c, row := range stats.PortableCholesky(excess) {
			if row[c] == 0 {
				return c, true
			}
		}
	}
	return 0, false
}
