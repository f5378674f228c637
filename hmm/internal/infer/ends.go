package infer

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
)

// endOf returns the number of the end that a belief is in, or [emit.Missing]. The belief may be nil.
func (m *Model) endOf(b *chain.Belief) int {
	return slices.IndexFunc(m.Emissions.Ends, func(state int) bool {
		return b != nil && b.Steps > 0 && b.LogProbs[state] == 0
	})
}

// checkGoesOn returns an error if a belief is in an end, and the steps that follow are not.
func (m *Model) checkGoesOn(previous *chain.Belief, src *emit.Source) error {
	if end := m.endOf(previous); end != emit.Missing && src.EndAt(0) != end {
		return emit.AfterEnd(0)
	}
	return nil
}

// foresee returns the step that enters an end in real time, and what the earlier ones foretold of it. The recursion
// cannot say, since it takes the way into an end that is known. The step is -1 if there is none.
func (w *Workspace) foresee(m *Model, src *emit.Source) (at int, predicted []float64, err error) {
	if !m.HasExactEnds() || src.Len() == 0 {
		return -1, nil, nil
	}
	if at, _ = m.ExactEntry(m.spanOf(nil, src)); at < 0 {
		return -1, nil, nil
	}
	unknown := src.Slice(0, at+1)
	if unknown.Sequence[0].Ends = nil; src.Labels != nil {
		unknown.SetLabels(src.Labels[:at+1])
	}
	err = w.Follow(m, &unknown, func(t int, probs, _ []float64) {
		if t == at {
			predicted = slices.Clone(probs)
		}
	})
	return at, predicted, err
}

// addFactor gives a block what the chain has left to the emissions.
func (m *Model) addFactor(b *emit.Block) {
	if t := m.Factor.At - b.First; m.Factor.Log != 0 && t >= 0 && t < len(b.Offsets) {
		b.Offsets[t] += m.Factor.Log
	}
}
