package transit

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
)

// MostTrace is the largest chance of leaving a state that is meant to stay.
const MostTrace = 1e-3

// Stay sets a state's free parameters so that it is left with some small chance in a step of the typical gap,
// whatever the inputs.
func Stay(slots []param.Slot, chance, gap float64) {
	self := slices.IndexFunc(slots, func(s param.Slot) bool { return s.Name == param.Transition && s.Other == s.State })
	if self >= 0 {
		slots[self].Set(1)
	}
	canStay := self >= 0 || slices.ContainsFunc(slots, func(s param.Slot) bool { return s.Name == param.Rates })
	each := chance / float64(len(slots))
	for k, slot := range slots {
		switch {
		case slot.Name == param.Transition && self >= 0 && k != self:
			slot.Set(each)
			slots[self].Set(*slots[self].Value - each)
		case (slot.Name == param.TransitionCoef || slot.Name == param.CycleCoef) && canStay:
			slot.Set(0)
		case slot.Name == param.Rates:
			slot.Set(each / gap)
		case slot.Name == param.DurationMean:
			slot.Set(1 / MostTrace)
		}
	}
}
