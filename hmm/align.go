package hmm

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Align pairs the states of a model with those of a reference, so that the reference's emissions best explain the
// steps that the model gives to each partner. It returns the partner of each state, or -1 if none is left.
// data and same hold the same sequences, as the model and the reference read them.
func (w *Workspace) Align(m, reference *Model, data, same []Sequence) (partners []int, err error) {
	defer finish(&err)
	inner, emissions := w.begin(), reference.compiled.Emissions
	totals, steps := inner.Matrix(m.States(), reference.States()), make([]float64, m.States())
	for k, seq := range data {
		var src emit.Source
		path, err := w.Viterbi(m, seq)
		if err := cmp.Or(err, reference.check(&src, same[k])); err != nil {
			return nil, &SequenceError{k, exported(err)}
		}
		var b emit.Block
		for lo, size := 0, reference.compiled.SliceSteps; lo < len(path.States); lo += size {
			emissions.Score(&inner.Workspace, &b, &src, lo, min(lo+size, len(path.States)), emit.AsLogs)
			for t := range b.Rows {
				state := path.States[lo+t]
				steps[state]++
				for j, logDensity := range b.LogRow(t, emissions.Kernels.Stride)[:reference.States()] {
					totals[state][j] -= boundedLog(logDensity)
				}
			}
			inner.AddNumbers(size * reference.States())
		}
	}
	for i, row := range totals {
		vec.Divide(row, max(1, steps[i]))
	}
	return stats.Assign(&inner.Meter, totals), nil
}

// boundedLog keeps an impossible symbol or a wild value from outweighing all other steps.
func boundedLog(logDensity float64) float64 {
	const impossible, wildest = -30, -1e6
	if math.IsInf(logDensity, -1) {
		return impossible
	}
	return max(logDensity, wildest)
}

// Reordered returns the model whose state i is state order[i] of this one. order must hold each state once.
func (m *Model) Reordered(order []int) (*Model, error) {
	if !slices.Equal(slices.Sorted(slices.Values(order)), vec.Identity(m.States())) {
		return nil, fmt.Errorf("an order must hold each of the %d states once", m.States())
	}
	return Adopt(paramsOf(m.compiled.Given.Reordered(new(work.Meter), order)))
}
