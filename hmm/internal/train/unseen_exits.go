package train

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/transit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

const (
	// The data say nothing of a state's exits if fewer of its steps than this have a next one,
	leastDepartures = 0.1
	// and if staying costs no more log-likelihood than this. In real time a state may be left between two rows.
	mostStayingLoss = 0.1
)

// withUnseenExits makes a state stay where it is if it is only ever seen last. Smoothing alone would send it anywhere.
// A state of the starting model that is never seen keeps its exits.
func (f *fitter) withUnseenExits(m *model.Model, visits []float64) (*model.Model, error) {
	if m.States == 1 || m.Step.Stop != nil || f.Stationary || slices.Min(visits) > f.sequences()+leastDepartures {
		return m, nil
	}
	counts, err := f.Counts(f.Pool.Each, f.meter(), m)
	if err != nil {
		return nil, err
	}
	unseen := vec.Generate(m.States, func(i int) bool {
		return counts.Visits(i)-counts.Stop[i] < leastDepartures && !m.Given.IsEnd(i)
	})
	if !slices.Contains(unseen, true) {
		return m, nil
	}
	p, before := m.Given, make([][]param.Slot, m.States)
	p.Transitions = p.Transitions.Reordered(f.meter(), vec.Identity(m.States))
	if f.Init != nil {
		before = exitSlots(f.Init.Given, unseen)
	}
	for i, slots := range exitSlots(p, unseen) {
		switch {
		case slices.ContainsFunc(slots, func(s param.Slot) bool { return f.Frozen(s.Key, s.Role) }):
		case counts.Visits(i) < leastDepartures && len(before[i]) == len(slots):
			for k, slot := range slots {
				slot.Set(*before[i][k].Value)
			}
		default:
			transit.Stay(slots, min(f.Smoothing, transit.MostTrace)/max(1, counts.Visits(i)), f.Gap)
		}
	}
	staying, err := model.Compile(f.meter(), p)
	if err != nil {
		return nil, err
	}
	after, err := f.Counts(f.Pool.Each, f.meter(), staying)
	if fault.IsImpossible(err) || err == nil && after.LogLikelihood < counts.LogLikelihood-mostStayingLoss {
		return m, nil
	}
	return staying, err
}

// exitSlots returns the parameters that say how each of some states is left.
func exitSlots(p model.Params, wanted []bool) [][]param.Slot {
	slots := make([][]param.Slot, len(wanted))
	p.Transitions.EachSlot(func(slot param.Slot) {
		if slot.State >= 0 && wanted[slot.State] && !slot.Fixed {
			slots[slot.State] = append(slots[slot.State], slot)
		}
	})
	return slots
}
