package hmm

import (
	"cmp"
	"errors"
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
// If both have clusters, those are paired first, by their sequences.
// data and same hold the same sequences, as the model and the reference read them.
func (w *Workspace) Align(m, reference *Model, data, same []Sequence) (partners []int, err error) {
	defer work.Catch(&err)
	if !slices.EqualFunc(data, same, func(a, b Sequence) bool { return a.Len() == b.Len() }) {
		return nil, errors.New("the model and the reference must be given the same sequences, of the same lengths")
	}
	mayPair, err := w.alignClusters(m, reference, data, same)
	if err != nil {
		return nil, err
	}
	inner := w.begin()
	losses, steps := inner.Matrix(m.States(), reference.States()), make([]float64, m.States())
	for k := range data {
		var own, other emit.Source
		path, err := w.Viterbi(m, data[k])
		if err := cmp.Or(err, m.check(&own, data[k]), reference.check(&other, same[k])); err != nil {
			return nil, &SequenceError{Sequence: k, Err: err}
		}
		for lo, size := 0, reference.compiled.SliceSteps; lo < len(path.States); lo += size {
			states := path.States[lo:min(lo+size, len(path.States))]
			ownLogs := make([]float64, len(states))
			w.eachLogDensity(m, &own, lo, len(states), func(t int, logs []float64, offset float64) {
				ownLogs[t] = logs[states[t]] + offset
				steps[states[t]]++
			})
			w.eachLogDensity(reference, &other, lo, len(states), func(t int, logs []float64, offset float64) {
				for j, logDensity := range logs {
					losses[states[t]][j] += boundedLoss(ownLogs[t] - (logDensity + offset))
				}
			})
		}
	}
	for i, row := range losses {
		vec.Divide(row, max(1, steps[i]))
		if steps[i] == 0 { // it must take no name from a state that has steps
			vec.Fill(row, wildestLoss)
		}
		for j := range row {
			if !mayPair(i, j) {
				row[j] = forbiddenLoss
			}
		}
	}
	partners = stats.Assign(&inner.Meter, losses)
	for i, j := range partners {
		if j >= 0 && !mayPair(i, j) {
			partners[i] = -1
		}
	}
	return partners, nil
}

// eachLogDensity visits some steps from lo on. A state's log density is its element of logs plus the offset.
func (w *Workspace) eachLogDensity(
	m *Model, src *emit.Source, lo, steps int, visit func(t int, logs []float64, offset float64),
) {
	var b emit.Block
	emissions := m.compiled.Emissions
	emissions.Score(&w.inner.Workspace, &b, src, lo, lo+steps, emit.AsLogs)
	for t := range steps {
		visit(t, b.LogRow(t, emissions.Kernels.Stride)[:m.States()], vec.AtOr(b.Offsets, t, 0))
	}
	w.inner.AddNumbers(steps * m.States())
}

// A step's loss is how much less likely a partner makes it than its own state does, in logs, which no change of
// units alters. These bounds keep an impossible symbol or a wild value from outweighing all other steps.
const impossibleLoss, wildestLoss = 30, 1e6

// forbiddenLoss is that of a partner in the wrong cluster.
const forbiddenLoss = 4 * wildestLoss

func boundedLoss(loss float64) float64 {
	if math.IsInf(loss, 1) || math.IsNaN(loss) {
		return impossibleLoss
	}
	return max(-wildestLoss, min(loss, wildestLoss))
}

// Reordered returns the model whose state i is state order[i] of this one. order must hold each state once.
func (m *Model) Reordered(order []int) (*Model, error) {
	if !slices.Equal(slices.Sorted(slices.Values(order)), vec.Identity(m.States())) {
		return nil, fmt.Errorf("an order must hold each of the %d states once", m.States())
	}
	return Adopt(paramsOf(m.compiled.Given.Reordered(new(work.Meter), order)))
}
