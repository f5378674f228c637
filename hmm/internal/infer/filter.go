package infer

import (
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
	"gonum.org/v1/gonum/floats"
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

// check returns an error for a belief that is not about a model's states.
func (b *Belief) check(m *Model) error {
	if b.Steps == 0 {
		return nil
	}
	invalid := slices.ContainsFunc(b.LogProbs, func(x float64) bool { return !(x <= stats.ExactSum) })
	if len(b.LogProbs) != m.States || invalid {
		return fmt.Errorf("a belief needs a log probability for each of the %d states", m.States)
	}
	if m.Stays != nil && (len(b.Ages) != m.States || slices.ContainsFunc(b.Ages, func(ages []float64) bool {
		return !(math.Abs(vec.Sum(ages)-1) < 1e-6) || slices.Min(ages) < 0
	})) {
		return fmt.Errorf("a belief needs a distribution of ages for each of the %d states", m.States)
	}
	return nil
}

// Filter runs the forward algorithm on from an earlier belief.
func (w *Workspace) Filter(m *Model, previous Belief, src *emit.Source) (Belief, error) {
	if err := previous.check(m); err != nil || src.Len() == 0 {
		return previous, err
	}
	next := Belief{LogProbs: make([]float64, m.States), Steps: previous.Steps + src.Len()}
	m, err := w.bind(m, &previous, src)
	if err != nil {
		return Belief{}, err
	}
	entry, exit := w.predict(m, &previous), m.NewVector(slices.Repeat([]wide.Number{wide.One}, m.States))
	err = w.withFallback(m, func(extended bool) error {
		next.LogLikelihood, err = w.runForward(m, &entry, &exit, src, extended)
		return err
	})
	if err != nil {
		return Belief{}, err
	}
	next.Latest = m.Emissions.Latest(src.Sequence)
	next.LogLikelihood += previous.LogLikelihood
	alpha := &w.forward
	alpha.logShares(next.LogProbs, alpha.byState(alpha.afterRow(0)))
	if vec.SubtractMax(next.LogProbs) != vec.NegInf {
		floats.AddConst(-floats.LogSumExp(next.LogProbs), next.LogProbs)
	}
	if m.Ages != nil {
		next.Ages = alpha.agesGivenState(alpha.afterRow(0))
	}
	return next, nil
}

// predict returns the probability of going on from a belief, which may be nil, into each state.
func (w *Workspace) predict(m *Model, b *Belief) chain.Vector {
	if b == nil || b.Steps == 0 {
		return m.Start
	}
	next := make([]wide.Number, m.States)
	edges, _ := m.Predecessors(&w.Meter, -1)
	edges.Propagate(next, b.shares(m), &w.halo)
	return m.NewVector(next)
}

// Ended returns the log-likelihood of a belief's steps if the sequence stops there.
func (m *Model) Ended(b Belief) float64 {
	if b.Steps == 0 {
		return 0
	}
	return b.LogLikelihood + wide.Dot(vec.Map(b.LogProbs, wide.Exp), m.Stop.Extended).Log()
}
