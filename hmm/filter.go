package hmm

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
)

// A Belief is all that the steps so far say about the current state.
// The zero value is the belief before the first step.
type Belief struct {
	// LogProbs holds log P(state | steps so far). They are logs because a share
	// too small for a float64 may yet recover. All are -Inf if the steps are impossible.
	LogProbs []float64
	// LogLikelihood is that of the steps so far as the beginning of a sequence: it leaves out Stop.
	LogLikelihood float64
	Steps         int
	// Latest holds each channel's last values, as far back as its autoregression looks. It is nil without one.
	Latest [][]float64
	// Ages holds, with durations, the probability that each state's stay is 1, 2, 3... steps old, given that state.
	Ages [][]float64
}

// Filter returns the belief after seq, continuing from an earlier one.
// Filtering a sequence in parts gives the same result as filtering it whole.
func (m *Model) Filter(previous Belief, seq Sequence) (Belief, error) {
	return new(Workspace).Filter(m, previous, seq)
}

// Filter is [Model.Filter].
func (w *Workspace) Filter(m *Model, previous Belief, seq Sequence) (_ Belief, err error) {
	defer finish(&err)
	var src emit.Source
	if err := m.check(&src, view[Channel](seq.internal().After(previous.Latest))); err != nil {
		return Belief{}, err
	}
	belief, err := w.begin().Filter(&m.compiled.Model, infer.Belief(previous), &src)
	return Belief(belief), err
}

// An Estimate is what was known at one step, without looking at later ones.
// A state is -1 and a number NaN where impossible steps leave it undefined.
type Estimate struct {
	Predicted int32   // the likeliest state given the earlier steps
	Filtered  int32   // and given this step too
	Prob      float64 // the probability of Filtered
	Surprise  float64 // -log P(this step | earlier steps)
}

// Track returns an estimate for each step.
func (m *Model) Track(seq Sequence) ([]Estimate, error) { return new(Workspace).Track(m, seq) }

// Track is [Model.Track].
func (w *Workspace) Track(m *Model, seq Sequence) (_ []Estimate, err error) {
	defer finish(&err)
	var src emit.Source
	if err := m.check(&src, seq); err != nil {
		return nil, err
	}
	estimates, err := w.begin().Track(&m.compiled.Model, &src)
	return view[Estimate](estimates), err
}

// Ended returns the log-likelihood of a belief's steps as a whole sequence, which counts the chance of stopping there.
func (m *Model) Ended(b Belief) float64 { return m.compiled.Ended(infer.Belief(b)) }
