package emit

import (
	"math"
	"math/cmplx"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/mat"
)

// A longRun says where a state's lags take its channels. One has a mean to tend to unless it leans, directly or through
// others, on channels that wander or grow without end.
type longRun struct {
	settling []int  // those channels
	lu       mat.LU // of the identity less the sum of their lags' matrices
}

// longRun takes the slopes of each channel in one state.
func (r *regressors) longRun(m *work.Meter, slopes [][]float64) *longRun {
	all, leans := vec.Identity(r.width), r.leaning(m, slopes)
	unstable := make([]bool, r.width) // marks the first of each group of channels that all lean on each other
	for c := range all {
		group := slices.DeleteFunc(slices.Clone(all), func(k int) bool { return !leans[c][k] || !leans[k][c] })
		unstable[c] = group[0] == c && !r.isStable(m, slopes, group)
	}
	run := &longRun{settling: slices.DeleteFunc(slices.Clone(all), func(c int) bool {
		return slices.ContainsFunc(all, func(k int) bool { return leans[c][k] && unstable[k] })
	})}
	if n := len(run.settling); n > 0 {
		remainder := mat.NewDense(n, n, nil)
		for a, c := range run.settling {
			remainder.Set(a, a, 1)
			for j, slope := range r.lagsAmong(slopes[c], run.settling) {
				remainder.Set(a, j%n, remainder.At(a, j%n)-slope)
			}
		}
		run.lu.Factorize(remainder)
		m.AddNumbers(n * n * n)
	}
	return run
}

// lagsAmong returns a channel's slopes on the lags of some channels, lag after lag.
func (r *regressors) lagsAmong(slopes []float64, channels []int) (among []float64) {
	for lag := range slices.Chunk(slopes[len(r.on):], r.width) {
		among = append(among, vec.Pick(lag, channels)...)
	}
	return among
}

// leaning reports for each channel which others' earlier values reach it. Each leans on itself.
func (r *regressors) leaning(m *work.Meter, slopes [][]float64) [][]bool {
	return stats.Reachable(m, r.width, func(c, k int) bool { return vec.Nonzeros(r.lagsAmong(slopes[c], []int{k})) > 0 })
}

// isStable reports whether the companion matrix of some channels has all its eigenvalues inside the unit circle.
func (r *regressors) isStable(m *work.Meter, slopes [][]float64, channels []int) bool {
	const (
		unitRoot  = 1 - 1e-12 // but for rounding
		eigenCost = 10        // times the cube of the size
	)
	n := r.lags * len(channels)
	if n == 0 {
		return true
	}
	companion := mat.NewDense(n, n, nil)
	for a, c := range channels {
		companion.SetRow(a, r.lagsAmong(slopes[c], channels))
	}
	for a := len(channels); a < n; a++ {
		companion.Set(a, a-len(channels), 1)
	}
	m.AddNumbers(eigenCost * n * n * n)
	var eigen mat.Eigen
	return eigen.Factorize(companion, mat.EigenNone) &&
		!slices.ContainsFunc(eigen.Values(nil), func(root complex128) bool { return !(cmplx.Abs(root) < unitRoot) })
}

// means returns those that some intercepts lead to, with NaN for a channel that has none.
func (run *longRun) means(intercepts []float64) []float64 {
	return run.settle(vec.Filled(len(intercepts), math.NaN()), intercepts)
}

// starts returns what a sample follows on from: those means, or else the intercepts.
func (run *longRun) starts(intercepts []float64) []float64 {
	return run.settle(slices.Clone(intercepts), intercepts)
}

func (run *longRun) settle(dst, intercepts []float64) []float64 {
	if n := len(run.settling); n > 0 {
		means := mat.NewVecDense(n, vec.Pick(intercepts, run.settling))
		_ = run.lu.SolveVecTo(means, false, means) // channels in unlike units pass for ill-conditioned
		for a, c := range run.settling {
			dst[c] = means.AtVec(a)
		}
	}
	return dst
}
