package stderr

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// coordinates give a model's free parameters values without bounds: logs of positive numbers,
// logits of probabilities, and logs of shares, of which the largest in each distribution stays.
type coordinates struct {
	base model.Params // with its pinned lines at home
	mask *param.Mask
	free []param.Slot // of the base
	// moves lists the free slots of each coordinate, which are several if they are tied.
	moves [][]int
	// pivots has the free slots that turn about a level.
	pivots map[int]pivot
}

// A pivot moves an intercept against a slope, so that the line stays where it was at a level of the covariate.
// Far from 0 the two would otherwise make a ridge that is narrower than their rounding.
type pivot struct {
	intercept int // among the free slots
	level     float64
}

func (c *coordinates) setPivots(all []param.Pivot) {
	place := func(key param.Key) int {
		return slices.IndexFunc(c.free, func(slot param.Slot) bool { return slot.Key == key })
	}
	c.pivots = map[int]pivot{}
	for _, p := range all {
		if slope, intercept := place(p.Slope), place(p.Intercept); slope >= 0 && intercept >= 0 {
			c.pivots[slope] = pivot{intercept, p.Level}
		}
	}
}

func newCoordinates(meter *work.Meter, p model.Params, mask *param.Mask) *coordinates {
	p = p.Clone(meter)
	p.SendHome(mask)
	c, largest := &coordinates{base: p, mask: mask}, map[param.Key]int{}
	mask.EachFree(p, func(slot param.Slot, number int) {
		if top, seen := largest[slot.Group]; slot.Range == param.Share && (!seen || *slot.Value > *c.free[top].Value) {
			largest[slot.Group] = len(c.free)
		}
		if number == len(c.moves) {
			c.moves = append(c.moves, nil)
		}
		c.moves[number], c.free = append(c.moves[number], len(c.free)), append(c.free, slot)
	})
	c.moves = slices.DeleteFunc(c.moves, func(slots []int) bool {
		slot := c.free[slots[0]]
		return slot.Range == param.Share && largest[slot.Group] == slots[0]
	})
	return c
}

// at returns a copy of the parameters after a step in the coordinates.
func (c *coordinates) at(meter *work.Meter, step []float64) (model.Params, error) {
	p, free := c.base.Clone(meter), make([]param.Slot, 0, len(c.free))
	c.mask.EachFree(p, func(slot param.Slot, _ int) { free = append(free, slot) })
	meter.AddNumbers(20 * len(free))
	for coordinate, by := range step {
		for _, i := range c.moves[coordinate] {
			switch slot, x := &free[i], *free[i].Value; {
			case by == 0:
			case slot.Range == param.Real:
				slot.Set(x + by)
				if pivot, ok := c.pivots[i]; ok {
					*free[pivot.intercept].Value -= (*slot.Value - x) * pivot.level
				}
			case slot.Range == param.Positive:
				slot.Set(x * math.Exp(by))
			case slot.Range == param.FromOne:
				slot.Set(1 + (x-1)*math.Exp(by))
			case slot.Range == param.Unit:
				slot.Set(x * math.Exp(by) / (1 + x*math.Expm1(by)))
			default:
				shiftShare(free, slot, by)
			}
		}
	}
	p.BringBack(c.mask)
	if c.mask.Stationary {
		return p.WithStationaryStart(meter)
	}
	return p, nil
}

// modelAt returns nil if a step leads to an invalid one.
func (c *coordinates) modelAt(meter *work.Meter, step []float64) *model.Model {
	p, err := c.at(meter, step)
	if err != nil {
		return nil
	}
	m, _ := model.Compile(meter, p)
	return m
}

// gradient is the chain rule, from the derivatives in the numbers of some parameters to those in the coordinates.
func (c *coordinates) gradient(p model.Params, derivatives map[param.Key]float64) []float64 {
	var free []param.Slot
	room, pull := map[param.Key]float64{}, map[param.Key]float64{}
	c.mask.EachFree(p, func(slot param.Slot, _ int) {
		if free = append(free, slot); slot.Range == param.Share {
			room[slot.Group] += *slot.Value
			pull[slot.Group] += *slot.Value * derivatives[slot.Key]
		}
	})
	return vec.Map(c.moves, func(slots []int) (total float64) {
		for _, i := range slots {
			if slot := free[i]; slot.Range == param.Share { // it grows at the cost of its group
				total += *slot.Value * (derivatives[slot.Key] - pull[slot.Group]/room[slot.Group])
			} else {
				total += slot.Range.Slope(*slot.Value) * derivatives[slot.Key]
			}
			if pivot, ok := c.pivots[i]; ok {
				total -= pivot.level * derivatives[free[pivot.intercept].Key]
			}
		}
		return total
	})
}

func shiftShare(slots []param.Slot, moved *param.Slot, by float64) {
	var members []*param.Slot
	room := 0.0
	for i := range slots {
		if slots[i].Range == param.Share && slots[i].Group == moved.Group {
			members, room = append(members, &slots[i]), room+*slots[i].Value
		}
	}
	grown := room + *moved.Value*math.Expm1(by)
	moved.Set(*moved.Value * math.Exp(by))
	for _, slot := range members {
		slot.Set(*slot.Value * room / grown)
	}
}
