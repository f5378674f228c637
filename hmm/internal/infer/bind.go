package infer

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
)

// binding holds the chain that a model with a law or stays has for one sequence.
type binding struct {
	model   Model
	varying chain.Varying

	stays *chain.Stays
	ages  []*chain.Ages // that have been built for those
}

func (b *binding) held() (bytes int) {
	for _, ages := range b.ages {
		bytes += cellBytes * ages.Markov.Edges
	}
	return bytes + b.varying.Held()
}

func (b *binding) release() {
	b.model, b.stays, b.ages = Model{}, nil, nil
	b.varying.Release()
}

// bind returns what the algorithms run on for a sequence that follows a belief. It is valid until the next call.
func (w *Workspace) bind(m *Model, previous *Belief, src *emit.Source) (*Model, error) {
	switch {
	case m.IsPlain() || src.Len() == 0:
		return m, nil
	case m.Stays != nil:
		return w.bindAges(m, previous, src)
	}
	_, err := w.Vary(m, src.Sequence, previous != nil && previous.Steps > 0)
	return w.running(m, &w.binding.varying.Markov), err
}

// Vary returns the chain of a model with a law over a sequence of one step or more, of which it reads the inputs.
// If the sequence continues another, its first step is entered by a transition too.
func (w *Workspace) Vary(m *Model, seq emit.Sequence, continues bool) (*chain.Varying, error) {
	v := &w.binding.varying
	if err := w.Reserve(chain.VaryingBytes(m.States)); err != nil {
		return v, err
	}
	v.Drivers = m.AppendDrivers(v.Drivers[:0], seq)
	if continues {
		if err := m.Law.Check(v.Drivers, 0); err != nil {
			return v, err
		}
	}
	return v, v.Bind(&w.Meter, m.Markov)
}

// AppendDrivers appends the series of a sequence that the model's law reads.
func (m *Model) AppendDrivers(drivers [][]float64, seq emit.Sequence) [][]float64 {
	for _, input := range m.Law.Drivers() {
		drivers = append(drivers, seq[m.Emissions.Channels+input].Values)
	}
	return drivers
}

// running pairs a chain with the emissions as it needs them.
func (w *Workspace) running(m *Model, markov *chain.Markov) *Model {
	w.binding.model = Model{Markov: markov, Emissions: m.Unmixed}
	if markov.Mixing {
		w.binding.model.Emissions = m.Emissions
	}
	return &w.binding.model
}
