package param

import "slices"

// Freeze is a set of parts of a model.
type Freeze int

// The parts.
const (
	FreezeStart Freeze = 1 << iota
	FreezeTransition
	FreezeEmission
	FreezeMean
	FreezeVariance
	FreezeDuration

	// The roles of an emission's parameters.
	MeanRole     = FreezeEmission | FreezeMean
	VarianceRole = FreezeEmission | FreezeVariance
	OtherRole    = FreezeEmission
)

// CovarianceKind is a constraint on the covariances of normal distributions.
type CovarianceKind int

// The constraints, as package hmm documents them.
const (
	DefaultCovariance CovarianceKind = iota
	Diagonal
	Full
	Tied
	Spherical
)

// IsMatrix reports whether channels may covary.
func (c CovarianceKind) IsMatrix() bool { return c == Full || c == Tied }

// A Mask says which numbers of a model are frozen, which are tied to each other, and so which are free.
// Updates, the count of parameters and standard errors all ask it.
type Mask struct {
	Freeze Freeze
	Held   map[Key]bool // single ones that are frozen
	Home   []float64    // the values of the inputs at which frozen intercepts hold; nil for the model's center

	// What all states have in common.
	SharedInputs               []int
	SharedLags, SharedVariance bool
	Covariance                 CovarianceKind
	Stationary                 bool // whether the start follows from the transitions
	KeepFirstStay              bool // whether that of durations is as given

	FirstChannel int // of the emission whose keys it is given
}

// Options steer an M-step.
type Options struct {
	Mask
	Smoothing   float64
	Restraint   *Restraint // nil for none
	MinVariance float64
	Stop        bool    // learn the probabilities of ending
	StepSize    float64 // the share of a Newton step that is taken
}

// Freezes reports whether any of some parts is frozen as a whole.
func (m *Mask) Freezes(parts Freeze) bool { return m.Freeze&parts != 0 }

// FreezesAny reports whether anything is frozen.
func (m *Mask) FreezesAny() bool { return m.Freeze != 0 || m.Held != nil }

// Frozen reports whether a parameter must stay as it is.
func (m *Mask) Frozen(key Key, role Freeze) bool {
	if key.Channel += m.FirstChannel; key.Name == Covariance {
		key.Other += m.FirstChannel
	}
	return m.Freezes(role) || m.Held != nil && m.Held[key]
}

// Shared reports whether all states have one value of a parameter.
func (m *Mask) Shared(key Key, role Freeze) bool {
	return role == VarianceRole && m.SharedVariance || m.SharedLags && key.Name == Lag ||
		key.Name == Coef && slices.Contains(m.SharedInputs, key.Other)
}

// tie returns a key that is the same for slots that have one value between them, if the slot is one of such.
func (m *Mask) tie(slot *Slot) (key Key, tied bool) {
	if slot.Name == StartCoef && slot.Group != (Key{}) { // that of a cluster
		return slot.Group, true
	}
	key, tied = slot.Key, m.Shared(slot.Key, slot.Role)
	if tied {
		key.State = 0
	}
	if slot.Name != Variance && slot.Name != Covariance {
		return key, tied
	}
	if m.Covariance == Tied && !tied {
		key.State, tied = slot.Group.State, true
	}
	if tied {
		key.Component = 0
	}
	if m.Covariance == Spherical {
		key.Channel, tied = 0, true
	}
	return key, tied
}

// IsFree reports whether a fit chooses a number, unless it is tied to one that is frozen.
func (m *Mask) IsFree(slot *Slot) bool {
	absent := slot.Name == Covariance && (m.Covariance == Diagonal || m.Covariance == Spherical)
	return !slot.Fixed && !absent && !m.Frozen(slot.Key, slot.Role) && (slot.Role != FreezeStart || !m.Stationary)
}

// EachFree visits the numbers that a fit chooses. It numbers them from 0, and gives tied ones the same number.
func (m *Mask) EachFree(list List, visit func(slot Slot, number int)) {
	const frozen = -1
	numbers, count := map[Key]int{}, 0
	if m.Held != nil {
		list.EachSlot(func(slot Slot) {
			if key, tied := m.tie(&slot); tied && m.Held[slot.Key] {
				numbers[key] = frozen
			}
		})
	}
	list.EachSlot(func(slot Slot) {
		if !m.IsFree(&slot) {
			return
		}
		number := count
		if key, tied := m.tie(&slot); tied {
			if known, seen := numbers[key]; seen {
				number = known
			}
			numbers[key] = number
		}
		if number != frozen {
			count = max(count, number+1)
			visit(slot, number)
		}
	})
}

// Count returns the degrees of freedom: the free numbers, less one for each distribution among them.
func (m *Mask) Count(list List) int {
	var numbers, groups int
	var group Key
	m.EachFree(list, func(slot Slot, number int) {
		numbers = max(numbers, number+1)
		if slot.Range == Share && slot.Group != group {
			groups, group = groups+1, slot.Group
		}
	})
	return numbers - groups
}

// Restore gives next the held numbers of old. The rest of a distribution then
// shares what is left in its estimated proportions, which is its best estimate.
func (m *Mask) Restore(next, old List) {
	if m.Held == nil {
		return
	}
	const roundingShare = 1e-15 // what shares that sum to 1 may seem to leave
	kept, taken, free := map[Key]float64{}, map[Key]float64{}, map[Key]float64{}
	old.EachSlot(func(slot Slot) { kept[slot.Key] = *slot.Value })
	next.EachSlot(func(slot Slot) {
		if m.Held[slot.Key] {
			taken[slot.Group] += kept[slot.Key]
		} else {
			free[slot.Group] += *slot.Value
		}
	})
	next.EachSlot(func(slot Slot) {
		switch share, partly := taken[slot.Group]; {
		case m.Held[slot.Key]:
			slot.Set(kept[slot.Key])
		case !partly || slot.Range != Share:
		case free[slot.Group] > 0 && 1-share > roundingShare:
			slot.Set(*slot.Value / free[slot.Group] * (1 - share))
		default: // the data say nothing of the rest, or it has no room
			slot.Set(kept[slot.Key])
		}
	})
}
