package emit

import (
	"math"
	"slices"
)

// A Key names one number of a model, as package hmm's Parameter does.
type Key struct {
	Name                             string
	State, Channel, Component, Other int
}

// The names of parameters that no family's description gives.
const (
	MeanName       = "mean"
	VarianceName   = "variance"
	CovarianceName = "covariance"
	WeightName     = "weight"
	SymbolName     = "emission"
	UnknownName    = "unknown"
	ProbsName      = "probs"
	ZeroName       = "zero"
	CoefName       = "coef"
	LagName        = "ar"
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
	Role          Role
	Group         Key
}

// Set changes the number.
func (s *Slot) Set(x float64) {
	*s.Value = x
	if s.Mirror != nil {
		*s.Mirror = x
	}
}

// Frozen reports whether the options hold a parameter of the emitter being updated.
func (o *Options) Frozen(key Key, role Role) bool {
	key.Channel += o.FirstChannel
	return o.FreezeAll || role == MeanRole && o.FreezeMean || role == VarianceRole && o.FreezeVariance || o.Held[key]
}

// Shared reports whether all states have one value of a parameter.
func (o *Options) Shared(key Key, role Role) bool {
	return role == VarianceRole && o.SharedVariance || key.Name == LagName && o.SharedLags ||
		key.Name == CoefName && slices.Contains(o.SharedInputs, key.Other)
}

// ShareSlots lists a distribution. key gives each entry's.
func ShareSlots(slots []Slot, probs []float64, group Key, key func(i int) Key) []Slot {
	for i := range probs {
		slots = append(slots, Slot{Key: key(i), Value: &probs[i], Range: Share, Role: OtherRole, Group: group})
	}
	return slots
}

// Slots implements [Params].
func (c Categorical) Slots() (slots []Slot) {
	for i, row := range c.Prob {
		group := Key{Name: SymbolName, State: i}
		slots = ShareSlots(slots, row, group, func(symbol int) Key { return Key{Name: SymbolName, State: i, Other: symbol} })
		if c.Unknown != nil {
			slots = ShareSlots(slots, c.Unknown[i:i+1], group, func(int) Key { return Key{Name: UnknownName, State: i} })
		}
	}
	return slots
}

// Slots implements [Params].
func (g Gaussian) Slots() (slots []Slot) {
	for i, mixture := range g.States {
		slots = ShareSlots(slots, mixture.Weights, Key{Name: WeightName, State: i},
			func(j int) Key { return Key{Name: WeightName, State: i, Component: j} })
		for j, n := range mixture.Components {
			for a := range n.Mean {
				variance := Slot{Key: Key{VarianceName, i, a, j, 0}, Range: Positive, Role: VarianceRole}
				if n.Covariance == nil {
					variance.Value = &n.Variance[a]
				} else {
					variance.Value = &n.Covariance[a][a]
				}
				slots = append(slots, Slot{Key: Key{MeanName, i, a, j, 0}, Value: &n.Mean[a], Role: MeanRole}, variance)
				for b := a + 1; b < len(n.Covariance); b++ {
					slots = append(slots, Slot{Key: Key{CovarianceName, i, a, j, b}, Value: &n.Covariance[a][b],
						Mirror: &n.Covariance[b][a], Role: VarianceRole})
				}
			}
		}
	}
	return slots
}

// Slots implements [Params].
func (p Scalars) Slots() (slots []Slot) {
	for i := range p.Columns[0] {
		for j, parameter := range p.Family.Describe().Parameters {
			slots = append(slots, Slot{Key: Key{Name: parameter.Name, State: i}, Value: &p.Columns[j][i], Range: parameter.Range,
				Role: parameter.Role})
		}
		if p.Zero != nil {
			slots = append(slots, Slot{Key: Key{Name: ZeroName, State: i}, Value: &p.Zero[i], Range: Unit, Role: OtherRole})
		}
		for j := range p.covariates() {
			slots = append(slots, Slot{Key: p.slopeKey(i, j), Value: &p.Slopes[i][j], Role: MeanRole})
		}
	}
	return slots
}
