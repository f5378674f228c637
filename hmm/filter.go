package hmm

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A Belief is all that the steps so far say about the current state. The zero value is the belief before the first
// step. [chain.Belief] has its fields.
type Belief = chain.Belief

// Filter returns the belief after seq, continuing from an earlier one.
// Filtering a sequence in parts gives the same result as filtering it whole.
func (m *Model) Filter(previous Belief, seq Sequence) (Belief, error) {
	return new(Workspace).Filter(m, previous, seq)
}

// Filter is [Model.Filter].
func (w *Workspace) Filter(m *Model, previous Belief, seq Sequence) (_ Belief, err error) {
	defer work.Catch(&err)
	var src emit.Source
	if err := m.check(&src, seq.After(previous.Latest)); err != nil {
		return Belief{}, err
	}
	return w.begin().Filter(&m.compiled.Model, previous, &src)
}

// An Estimate is what was known at one step, without looking at later ones: Predicted, Filtered, Prob and Surprise.
// [infer.Estimate] defines them.
type Estimate = infer.Estimate

// Track returns an estimate for each step.
func (m *Model) Track(seq Sequence) ([]Estimate, error) { return new(Workspace).Track(m, seq) }

// Track is [Model.Track].
func (w *Workspace) Track(m *Model, seq Sequence) (_ []Estimate, err error) {
	defer work.Catch(&err)
	var src emit.Source
	if err := m.check(&src, seq); err != nil {
		return nil, err
	}
	return w.begin().Track(&m.compiled.Model, &src)
}

// Ended returns the log-likelihood of a belief's steps as a whole sequence, which counts the chance of stopping there.
func (m *Model) Ended(b Belief) float64 { return m.compiled.Ended(b) }
