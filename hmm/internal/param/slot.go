// Package param sees a model as one flat list of numbers, and has the mask that says which of those a fit chooses.
package param

import "math"

// A Key names one number of a model, as package hmm's Parameter does.
type Key struct {
	Name                             string
	State, Channel, Component, Other int
}

// The names of parameters that no family's description gives.
const (
	Start          = "start"
	StartCoef      = "start_coef"
	Transition     = "transition"
	Stop           = "stop"
	Rates          = "rates"
	TransitionCoef = "transition_coef"
	CycleCoef      = "cycle_coef"
	DurationMean   = "duration_mean"
	DurationSize   = "duration_size"
	Center         = "center"

	Mean       = "mean"
	Variance   = "variance"
	Covariance = "covariance"
	Weight     = "weight"
	Symbol     = "emission"
	Unknown    = "unknown"
	Probs      = "probs"
	Prior      = "prior"
	Zero       = "zero"
	Coef       = "coef"
	Lag        = "ar"
)

// A Range is the values that a parameter may have.
type Range int

// The ranges.
const (
	Real Range = iota
	Positive
	FromOne // 1 or more
	Unit    // from 0 to 1
	Share   // likewise, and it sums to 1 with the other slots of its Group
)

// Unbounded returns a value on a scale that has no ends: as it is, or its log, or its logit.
func (r Range) Unbounded(x float64) float64 {
	switch r {
	case Real:
		return x
	case Positive:
		return math.Log(x)
	case FromOne:
		return math.Log(x - 1)
	}
	return math.Log(x / (1 - x))
}

// Slope returns how fast a value changes with its [Range.Unbounded] form.
func (r Range) Slope(x float64) float64 {
	return [...]float64{Real: 1, Positive: x, FromOne: x - 1, Unit: x * (1 - x), Share: x * (1 - x)}[r]
}

// A Slot is the place of one number. Writing to it changes the parameters that it came from.
type Slot struct {
	Key
	Value, Mirror *float64 // a covariance is in two places
	Range         Range
	Role          Freeze // the parts that it belongs to
	// Group is the distribution of a share, or the normals among which a covariance may be tied.
	Group Key
	// Fixed says that no fit chooses it: it is a structural zero, or follows from others.
	Fixed bool
}

// Set changes the number.
func (s *Slot) Set(x float64) {
	*s.Value = x
	if s.Mirror != nil {
		*s.Mirror = x
	}
}

// ShareSlot returns the slot of a probability.
func ShareSlot(key, group Key, role Freeze, value *float64) Slot {
	return Slot{Key: key, Value: value, Range: Share, Role: role, Group: group, Fixed: *value == 0}
}

// A List is a model, or a part of one.
type List interface {
	// EachSlot visits its numbers. Those of one distribution follow each other.
	EachSlot(visit func(Slot))
}

// Slots returns them all at once.
func Slots(list List) (slots []Slot) {
	list.EachSlot(func(slot Slot) { slots = append(slots, slot) })
	return slots
}

// A Score takes the derivative of the log-likelihood in one number. By Fisher's identity that is the derivative of
// what the M-step maximises, at the model that gave the counts. A share moves alone, as if it had no group.
type Score func(key Key, derivative float64)

// OfShare is for a probability with its expected count.
func (add Score) OfShare(key Key, count, prob float64) {
	if prob > 0 {
		add(key, count/prob)
	}
}
