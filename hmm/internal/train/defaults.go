package train

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/initial"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// settle gives the best result sensible values where the data say little, and scores it again.
// A tolerance of 0 asks for plain EM, and gets nothing else.
func (f *fitter) settle(r *Result) (err error) {
	if f.Tol == 0 || f.MaxIter == 0 {
		return nil
	}
	learned := r.Model
	if r.Model, err = f.withUnseenExits(r.Model, r.visits); err == nil && r.Converged {
		r.Model, err = f.withDrawnStart(r.Model, r.visits)
	}
	if err != nil || r.Model == learned {
		return err
	}
	r.LogLikelihood, err = f.LogLikelihood(f.Pool.Each, r.Model)
	return err
}

// sequences counts those that have steps.
func (f *fitter) sequences() (count float64) {
	for i := range f.Samples {
		count += float64(min(1, f.Samples[i].Len()))
	}
	return count
}

// withDrawnStart adds to the start one sequence that begins as the states share the data. Otherwise a single series
// would teach that every series begins in its first state.
func (f *fitter) withDrawnStart(m *model.Model, visits []float64) (*model.Model, error) {
	_, fixed := m.Given.Start.(initial.Fixed)
	if !f.asked.DrawStart || !fixed || f.Labeled || f.Stationary || f.Freezes(param.FreezeStart) ||
		vec.Nonzeros(m.StartProbs) == 1 {
		return m, nil
	}
	shares, sequences := slices.Clone(visits), f.sequences()
	for i, prob := range m.StartProbs {
		if prob == 0 {
			shares[i] = 0
		}
	}
	vec.Divide(shares, vec.Sum(shares))
	p := m.Given
	p.Start = p.Start.Like(vec.Generate(m.States, func(i int) float64 {
		return (sequences*m.StartProbs[i] + shares[i]) / (sequences + 1)
	}))
	f.Restore(p.Start, m.Given.Start)
	return model.Compile(f.meter(), p)
}

const (
	// The data say nothing of a state's exits if fewer of its steps than this have a next one,
	leastDepartures = 0.1
	// and if staying costs no more log-likelihood than this. In real time a state may be left between two rows.
	mostStayingLoss = 0.1
	// The chance of leaving it is the smoothing, up to this.
	mostTrace = 1e-3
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
	unseen := vec.Generate(m.States, func(i int) bool { return counts.Visits(i)-counts.Stop[i] < leastDepartures })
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
			f.stay(slots, min(f.Smoothing, mostTrace)/max(1, counts.Visits(i)))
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

// stay sets a state's free parameters so that a step leaves it with some small chance, whatever the inputs.
func (f *fitter) stay(slots []param.Slot, chance float64) {
	self := slices.IndexFunc(slots, func(s param.Slot) bool { return s.Name == param.Transition && s.Other == s.State })
	if self >= 0 {
		slots[self].Set(1)
	}
	each := chance / float64(len(slots))
	for k, slot := range slots {
		switch {
		case slot.Name == param.Transition && self >= 0 && k != self:
			slot.Set(each)
			slots[self].Set(*slots[self].Value - each)
		case slot.Name == param.TransitionCoef && self >= 0:
			slot.Set(0)
		case slot.Name == param.Rates:
			slot.Set(each / f.Gap)
		case slot.Name == param.DurationMean:
			slot.Set(1 / mostTrace)
		}
	}
}
