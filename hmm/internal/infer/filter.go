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

// A Belief is all that the steps so far say about the current state, as package hmm documents it.
type Belief struct {
	LogProbs      []float64
	LogLikelihood float64
	Steps         int
	Latest        [][]float64
}

// Filter runs the forward algorithm on from an earlier belief.
func (w *Workspace) Filter(m *Model, previous Belief, src *emit.Source) (Belief, error) {
	entry, err := w.Predict(m, previous)
	if err != nil || src.Len() == 0 {
		return previous, err
	}
	exit := m.NewVector(slices.Repeat([]wide.Number{wide.One}, m.States))
	next := Belief{LogProbs: make([]float64, m.States), Steps: previous.Steps + src.Len()}
	err = w.withFallback(m, func(extended bool) error {
		next.LogLikelihood, err = w.runForward(m, &entry, &exit, src, extended)
		return err
	})
	if err != nil {
		return Belief{}, err
	}
	next.Latest = m.Emissions.Latest(src.Sequence)
	next.LogLikelihood += previous.LogLikelihood
	w.forward.logShares(next.LogProbs, w.forward.afterRow(0))
	if vec.SubtractMax(next.LogProbs) != vec.NegInf {
		floats.AddConst(-floats.LogSumExp(next.LogProbs), next.LogProbs)
	}
	return next, nil
}

// Predict returns the probability of going on from a belief into each state.
func (w *Workspace) Predict(m *Model, b Belief) (chain.Vector, error) {
	if b.Steps == 0 {
		return m.Start, nil
	}
	invalid := slices.ContainsFunc(b.LogProbs, func(x float64) bool { return !(x <= stats.ExactSum) })
	if len(b.LogProbs) != m.States || invalid {
		return chain.Vector{}, fmt.Errorf("a belief needs a log probability for each of the %d states", m.States)
	}
	next := make([]wide.Number, m.States)
	edges, _ := m.Predecessors(&w.Meter, 0)
	edges.Propagate(next, vec.Map(b.LogProbs, wide.Exp), &w.halo)
	return m.NewVector(next), nil
}

// Forecast hands visit, for each step after a belief, the chance that the sequence lasts that
// long and the probabilities of the states if it does. Those are nil if it cannot.
func (w *Workspace) Forecast(
	m *Model, b Belief, steps int, visit func(survival float64, states []float64) error,
) error {
	first, err := w.Predict(m, b)
	if err != nil {
		return err
	}
	shares, next := slices.Clone(first.Extended), make([]wide.Number, m.States)
	ones := slices.Repeat([]wide.Number{wide.One}, m.States)
	for step := range steps {
		if step > 0 {
			edges, _ := m.Predecessors(&w.Meter, step-1)
			edges.Propagate(next, shares, &w.halo)
			shares, next = next, shares
			w.AddNumbers(m.Edges)
		}
		total := wide.Dot(shares, ones)
		var states []float64
		if total.Mantissa > 0 {
			states = vec.Map(shares, func(x wide.Number) float64 { return x.Over(total) })
		}
		if err := visit(math.Min(1, total.Float()), states); err != nil {
			return err
		}
	}
	return nil
}

// Ended returns the log-likelihood of a belief's steps if the sequence stops there.
func (m *Model) Ended(b Belief) float64 {
	if b.Steps == 0 {
		return 0
	}
	return b.LogLikelihood + wide.Dot(vec.Map(b.LogProbs, wide.Exp), m.Stop.Extended).Log()
}
