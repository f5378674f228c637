package infer

import (
	"cmp"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
)

// bind returns what the algorithms run on for a sequence that follows a belief. It is valid until the next call.
func (w *Workspace) bind(m *Model, previous *chain.Belief, src *emit.Source) (*Model, error) {
	if m.IsFixed() || src.Len() == 0 {
		return m, nil
	}
	return w.bindSpan(m, m.spanOf(previous, src), func(c *chain.Markov, states []int) (int, error) {
		return w.findFullTail(w.running(m, c), previous, src, states)
	})
}

// CheckChain returns an error if a whole sequence has inputs that make no chain, or enters an end where it cannot.
func (m *Model) CheckChain(src *emit.Source) error {
	span := m.spanOf(nil, src)
	return cmp.Or(m.CheckInputs(span), m.CheckEnd(span))
}

func (m *Model) spanOf(previous *chain.Belief, src *emit.Source) chain.Span {
	s := chain.Span{Previous: previous, Inputs: m.Inputs(src.Sequence), Steps: src.Len(), Checked: src.InputsChecked}
	if s.Lifetime = src.Lifetime(); s.Lifetime < s.Steps {
		s.Ends, s.End = true, src.EndAt(s.Lifetime)
	}
	return s
}

func (w *Workspace) bindSpan(m *Model, span chain.Span, overflow chain.Overflow) (*Model, error) {
	span.HasEnded = m.endOf(span.Previous) != emit.Missing
	markov, err := w.Binding.Bind(&w.Meter, m.Markov, span, overflow)
	if err != nil {
		return nil, err
	}
	return w.running(m, markov), nil
}

// Inputs returns the channels of a sequence that follow the modelled ones.
func (m *Model) Inputs(seq emit.Sequence) emit.Sequence { return seq[m.Emissions.Channels:] }

// running pairs a chain with the emissions as it needs them.
func (w *Workspace) running(m *Model, markov *chain.Markov) *Model {
	w.bound = Model{Markov: markov, Emissions: m.Emissions}
	if !markov.Mixing && m.Unmixed != nil {
		w.bound.Emissions = m.Unmixed
	}
	return &w.bound
}
