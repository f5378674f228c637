package infer

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
)

// Forecast hands visit, for each step after a belief, the chance that the sequence lasts that long
// and the outlook if it does. That is nil if it cannot. future has the inputs of those steps.
func (w *Workspace) Forecast(
	m *Model, b chain.Belief, steps int, future emit.Sequence, visit func(survival float64, o *emit.Outlook) error,
) error {
	if err := m.CheckBelief(&b); err != nil || steps == 0 {
		return err
	}
	if f := w.fillInRows(m, &b, &emit.Source{Sequence: future}, steps); f != nil {
		return f.forecast(w, m, b, visit)
	}
	states := make([]wide.Number, m.States)
	m, err := w.bindSpan(m, chain.Span{Previous: &b, Inputs: m.Inputs(future), Steps: steps}, nil)
	if err != nil {
		return err
	}
	shares, next := slices.Clone(w.predict(m, &b).Extended), make([]wide.Number, m.States)
	for step := range steps {
		o := new(emit.Outlook)
		if step > 0 {
			edges, _ := m.Predecessors(&w.Meter, step-1)
			edges.Propagate(next, shares, &w.halo)
			shares, next, o.Into = next, shares, edges.Into
			w.AddNumbers(m.Edges)
		}
		total := wide.Sum(shares)
		divided := func(x wide.Number) float64 { return x.Over(total) }
		switch {
		case total.Mantissa == 0:
			o = nil
		case m.Cells == nil:
			o.States = vec.Map(shares, divided)
			o.Cells = o.States
		default:
			o.States = vec.Map(sumCells(states, shares, m.Cells.First), divided)
			o.Cells, o.Owners = vec.Map(shares, divided), m.Cells.Owners
		}
		if err := visit(min(1, total.Float()), o); err != nil {
			return err
		}
	}
	return nil
}
