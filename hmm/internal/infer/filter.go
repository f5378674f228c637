package infer

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
	"gonum.org/v1/gonum/floats"
)

// Filter runs the forward algorithm on from an earlier belief.
func (w *Workspace) Filter(m *Model, previous chain.Belief, src *emit.Source) (chain.Belief, error) {
	if err := m.CheckBelief(&previous); err != nil || src.Len() == 0 {
		return previous, err
	}
	if err := m.checkGoesOn(&previous, src); err != nil {
		return chain.Belief{}, err
	}
	if f := w.FillIn(m, &previous, src); f != nil {
		return f.filter(w, m, previous)
	}
	next := chain.Belief{LogProbs: make([]float64, m.States), Steps: previous.Steps + src.Len(), Absent: previous.Absent}
	m, err := w.bind(m, &previous, src)
	if err != nil {
		return chain.Belief{}, err
	}
	entry, exit := w.predict(m, &previous), m.NewVector(slices.Repeat([]wide.Number{wide.One}, m.States))
	err = w.withFallback(m, func(extended bool) error {
		next.LogLikelihood, err = w.runForward(m, &entry, &exit, src, extended)
		return err
	})
	if err != nil {
		return chain.Belief{}, err
	}
	next.Latest, next.Inputs = m.Emissions.Latest(src.Sequence), m.LastInputs(m.Inputs(src.Sequence))
	next.LogLikelihood += previous.LogLikelihood
	alpha := &w.forward
	alpha.logShares(next.LogProbs, alpha.byState(alpha.afterRow(0)))
	if vec.SubtractMax(next.LogProbs) != vec.NegInf {
		floats.AddConst(-floats.LogSumExp(next.LogProbs), next.LogProbs)
	}
	if m.Cells != nil {
		cells := wide.View(alpha.afterRow(0))
		if !alpha.extended {
			cells = vec.Map(alpha.afterRow(0), wide.New)
		}
		m.Cells.Remember(&next, cells)
	}
	return next, nil
}

// predict returns the probability of going on from a belief, which may be nil, into each state.
func (w *Workspace) predict(m *Model, b *chain.Belief) chain.Vector {
	if b == nil || b.Steps == 0 {
		return m.Start
	}
	next := make([]wide.Number, m.States)
	edges, _ := m.Predecessors(&w.Meter, -1)
	edges.Propagate(next, m.Shares(b), &w.halo)
	return m.NewVector(next)
}

// Ended returns the log-likelihood of a belief's steps if the sequence stops there.
func (m *Model) Ended(b chain.Belief) float64 {
	if b.Steps == 0 {
		return 0
	}
	return b.LogLikelihood + wide.Dot(vec.Map(b.LogProbs, wide.Exp), m.Stop.Extended).Log()
}
