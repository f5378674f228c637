package model

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// IsEnd reports whether a state is one of the ends.
func (p Params) IsEnd(state int) bool { return slices.Contains(p.Ends, state) }

// LastStates returns the last few of so many states, which is where a fit puts its ends. It is nil for none.
func LastStates(count, states int) (last []int) {
	for state := states - count; state < states; state++ {
		last = append(last, state)
	}
	return last
}

func (p Params) isContinuous() bool {
	traits := p.Transitions.Traits()
	return traits.Timed && !traits.Stepped
}

func (m *Model) checkEnds() error {
	const part = "ends"
	p, states := m.Given, len(m.StartProbs)
	for i, end := range p.Ends {
		switch {
		case end < 0 || end >= states || slices.Index(p.Ends, end) < i:
			return fault.BadParam(part, -1, "holds %d; each must be another of the %d states", end, states)
		case len(p.Ends) == states:
			return fault.BadParam(part, -1, "holds every state; a model needs one that is no end")
		case slices.ContainsFunc(p.Shapes(), func(s emit.Shape) bool { return s.Scored }):
			return fault.BadParam(part, -1, "does not combine with scores from elsewhere, which every state needs; "+
				"give that state a score that rules out the others")
		case m.Step.Stop != nil:
			return fault.BadParam(param.Stop, -1, "does not combine with ends, which say how a sequence stops; keep one")
		case m.Step.Prob[end][end] == 0 || vec.Nonzeros(m.Step.Prob[end]) > 1:
			moves := param.Transition
			if p.isContinuous() {
				moves = param.Rates
			}
			return fault.BadParam(moves, end, "leads out of an end, which is never left; leave it out")
		case m.StartProbs[end] > 0 && p.isContinuous():
			return fault.BadParam(param.Start, end, "is %v, but in continuous time no sequence begins in an end; make it 0",
				m.StartProbs[end])
		}
	}
	return nil
}

// withoutEnds passes over the slots of an end. It has no transitions to choose and emits nothing.
func (p Params) withoutEnds(visit func(param.Slot)) func(param.Slot) {
	if p.Ends == nil {
		return visit
	}
	return func(slot param.Slot) {
		if !p.IsEnd(slot.State) {
			visit(slot)
		}
	}
}

// Absorbed returns the parameters with ends that are never left, and that in continuous time no sequence begins in.
func (p Params) Absorbed(meter *work.Meter) Params {
	if p.Ends == nil {
		return p
	}
	all := vec.Identity(p.Start.States())
	p.Start, p.Transitions = p.Start.Reordered(all), p.Transitions.Reordered(meter, all)
	p.Transitions.EachSlot(func(slot param.Slot) {
		switch {
		case !p.IsEnd(slot.State):
		case slot.Name == param.Transition && slot.Other == slot.State, slot.Role == param.FreezeDuration:
			slot.Set(1)
		default:
			slot.Set(0)
		}
	})
	if !p.isContinuous() {
		return p
	}
	living, slots := 0.0, param.Slots(p.Start)
	for _, slot := range slots {
		if p.IsEnd(slot.State) {
			slot.Set(0)
		} else if slot.Name == param.Start {
			living += *slot.Value
		}
	}
	for _, slot := range slots {
		if slot.Name == param.Start {
			slot.Set(*slot.Value / living)
		}
	}
	return p
}

// endSample gives a sample its last step, which is in an end. In real time that comes when the end was entered.
func (m *Model) endSample(w *infer.Workspace, states []int32, seq emit.Sequence, rng *stats.Random) {
	t := len(states) - 1
	for i, e := range m.Emissions.Emitters {
		for c := e.First; c < e.End; c++ {
			if m.Given.Emissions[i].Shape().Symbols > 0 {
				seq[c].Symbols = append(seq[c].Symbols, emit.Missing)
			} else {
				seq[c].Values = append(seq[c].Values, math.NaN())
			}
		}
	}
	seq[0].Ends = slices.Repeat([]int32{emit.Missing}, len(states))
	seq[0].Ends[t] = int32(slices.Index(m.Given.Ends, int(states[t])))
	if m.HasExactEnds() && t > 0 {
		w.Binding.TimeEntry(&w.Meter, m.Markov, m.Inputs(seq), int(states[t-1]), int(states[t]), rng)
	}
}
