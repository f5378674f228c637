package train

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A chart gives a model's free parameters coordinates that may take any value: logs of positive
// numbers, logits of probabilities, and logs of shares, of which the largest in each distribution stays.
type chart struct {
	base        model.Params
	slots       []emit.Slot
	coordinates [][]int // the slots that each moves; several if they are tied
	free        []bool  // for each slot
	stationary  bool
}

func newChart(p model.Params, o *UpdateOptions) *chart {
	c := &chart{base: p, slots: p.Slots(), stationary: o.Stationary}
	c.free = vec.Map(c.slots, func(slot emit.Slot) bool { return o.isFree(&p, slot) })
	largest := map[emit.Key]int{}
	for i, slot := range c.slots {
		if top, seen := largest[slot.Group]; c.free[i] && slot.Range == emit.Share &&
			(!seen || *slot.Value > *c.slots[top].Value) {
			largest[slot.Group] = i
		}
	}
	mixtures := slices.ContainsFunc(p.Shapes(), func(s emit.Shape) bool { return s.Components > 1 })
	numbers := map[emit.Key]int{}
	for i, slot := range c.slots {
		if !c.free[i] || slot.Range == emit.Share && largest[slot.Group] == i {
			continue
		}
		key := o.tiedKey(slot, mixtures)
		if _, seen := numbers[key]; !seen {
			numbers[key], c.coordinates = len(c.coordinates), append(c.coordinates, nil)
		}
		c.coordinates[numbers[key]] = append(c.coordinates[numbers[key]], i)
	}
	return c
}

func (o *UpdateOptions) isFree(p *model.Params, slot emit.Slot) bool {
	switch {
	case slot.Range != emit.Real && *slot.Value == 0, slot.Name == emit.UnknownName, slot.Name == model.CenterName,
		slot.Name == model.StartName && o.Stationary:
		return false
	case slot.Name == model.TransitionCoefName &&
		(p.Transition[slot.State][slot.Other] == 0 || slot.Other == chain.Baseline(p.Transition, slot.State)):
		return false
	}
	return !o.isFrozen(p, slot)
}

func (o *UpdateOptions) isFrozen(p *model.Params, slot emit.Slot) bool {
	switch {
	case o.Held[slot.Key]:
		return true
	case slot.Name == model.StartName:
		return o.FreezeStart
	case slot.Group.Name == model.TransitionName:
		return o.FreezeTransition || p.TransitionCoef != nil && o.holdsRow(slot.State, len(p.Start))
	case slot.Name == model.TransitionCoefName, slot.Name == model.RatesName:
		return o.FreezeTransition
	case slot.Name == model.DurationMeanName, slot.Name == model.DurationSizeName:
		return o.FreezeDuration
	}
	return o.Frozen(slot.Key, slot.Role)
}

// tiedKey is the same for slots that have one value between them.
func (o *UpdateOptions) tiedKey(slot emit.Slot, mixtures bool) emit.Key {
	key := slot.Key
	normal := key.Name == emit.VarianceName || key.Name == emit.CovarianceName
	if o.Shared(key, slot.Role) || normal && o.Covariance == emit.Tied && !mixtures {
		key.State = 0
	}
	if normal && (o.SharedVariance || o.Covariance == emit.Tied) {
		key.Component = 0
	}
	if normal && o.Covariance == emit.Spherical {
		key.Channel = 0
	}
	return key
}

// at returns a copy of the parameters after a step in the coordinates.
func (c *chart) at(meter *work.Meter, step []float64) model.Params {
	p := c.base.Reordered(meter, vec.Identity(len(c.base.Start)))
	slots := p.Slots()
	meter.AddNumbers(20 * len(slots))
	for coordinate, by := range step {
		for _, i := range c.coordinates[coordinate] {
			switch slot, x := &slots[i], *slots[i].Value; {
			case by == 0:
			case slot.Range == emit.Real:
				slot.Set(x + by)
			case slot.Range == emit.Positive:
				slot.Set(x * math.Exp(by))
			case slot.Range == emit.FromOne:
				slot.Set(1 + (x-1)*math.Exp(by))
			case slot.Range == emit.Unit:
				slot.Set(x * math.Exp(by) / (1 + x*math.Expm1(by)))
			default:
				c.shiftShare(slots, slot, by)
			}
		}
	}
	if c.stationary {
		p.Start = stationaryOf(meter, &p)
	}
	return p
}

func (c *chart) shiftShare(slots []emit.Slot, moved *emit.Slot, by float64) {
	var members []*emit.Slot
	room := 0.0
	for i := range slots {
		if c.free[i] && slots[i].Range == emit.Share && slots[i].Group == moved.Group {
			members, room = append(members, &slots[i]), room+*slots[i].Value
		}
	}
	grown := room + *moved.Value*math.Expm1(by)
	moved.Set(*moved.Value * math.Exp(by))
	for _, slot := range members {
		slot.Set(*slot.Value * room / grown)
	}
}
