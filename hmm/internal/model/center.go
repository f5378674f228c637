package model

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// A fit works with its intercepts and odds at typical values of the inputs, so that a year or a Unix time is
// no harder than its distance from those. At the end they go back to their home, the center of the starting model,
// which is usually 0, as far as floats can hold them there.

func (p Params) checkCenter() error {
	if p.Center != nil && len(p.Center) != p.Inputs {
		return fault.WrongLength(param.Center, -1, len(p.Center), p.Inputs)
	}
	if i := slices.IndexFunc(p.Center, func(x float64) bool { return !(math.Abs(x) <= stats.LargestFitted) }); i >= 0 {
		return fault.BadParam(param.Center, -1, "holds %v; it must be from -1e140 to 1e140", p.Center[i])
	}
	return nil
}

// Centers returns the center of each input.
func (p Params) Centers() []float64 { return vec.Generate(p.Inputs, p.allInputs().CenterOf) }

// Lines lists the parameters that depend on the center.
func (p Params) Lines() (lines []param.Line) {
	add := func(part param.List, first int) {
		regression, ok := part.(param.Regression)
		if !ok {
			return
		}
		place := func(slot param.Slot) param.Slot { return placed(slot, first) }
		for _, line := range regression.Lines() {
			line.Anchors, line.Slopes = vec.Map(line.Anchors, place), vec.Map(line.Slopes, place)
			if each := line.EachOddsSlope; each != nil {
				line.EachOddsSlope = func(visit func(param.Key, float64)) {
					each(func(key param.Key, slope float64) { visit(place(param.Slot{Key: key}).Key, slope) })
				}
			}
			lines = append(lines, line)
		}
	}
	add(p.Start, 0)
	add(p.Transitions, 0)
	first := 0
	for _, e := range p.Emissions {
		add(e, first)
		first += e.Shape().Channels
	}
	return lines
}

// Recentered returns a copy with its intercepts and odds at another center. If sound is false they are
// too large or too small there, and may have been cut short.
func (p Params) Recentered(meter *work.Meter, center []float64) (_ Params, sound bool) {
	p = p.Clone(meter)
	sound = p.moveLines(p.everywhere(p.Centers()), p.everywhere(center))
	p.setCenter(center)
	return p, sound
}

func (p *Params) setCenter(center []float64) {
	if p.Center = nil; vec.Nonzeros(center) > 0 {
		p.Center = slices.Clone(center)
	}
}

// everywhere returns one origin for all lines.
func (p Params) everywhere(origin []float64) [][]float64 {
	return slices.Repeat([][]float64{origin}, len(p.Lines()))
}

// moveLines takes each line from one origin to another, in place.
func (p Params) moveLines(from, to [][]float64) (sound bool) {
	by, sound := make([]float64, p.Inputs), true
	for i, line := range p.Lines() {
		sound = line.Recenter(floats.SubTo(by, to[i], from[i])) && sound
	}
	return sound
}

// homes returns the mask's home for each line that is pinned, and the center for the others.
func (p Params) homes(mask *param.Mask) [][]float64 {
	center := p.Centers()
	return vec.Map(p.Lines(), func(line param.Line) []float64 {
		if mask.Home != nil && line.Pinned(mask) {
			return mask.Home
		}
		return center
	})
}

func (p Params) pinnedElsewhere(mask *param.Mask) bool {
	if p.Inputs == 0 || !mask.FreezesAny() {
		return false
	}
	center := p.Centers()
	return slices.ContainsFunc(p.homes(mask), func(home []float64) bool { return !slices.Equal(home, center) })
}

// SendHome moves the lines that are pinned to the mask's home, in place, so that their slopes can change while their
// anchors stay. The parameters are no model until [Params.BringBack] has undone that.
func (p Params) SendHome(mask *param.Mask) {
	if p.pinnedElsewhere(mask) {
		p.moveLines(p.everywhere(p.Centers()), p.homes(mask))
	}
}

// BringBack is the reverse of [Params.SendHome].
func (p Params) BringBack(mask *param.Mask) {
	if p.pinnedElsewhere(mask) {
		p.moveLines(p.homes(mask), p.everywhere(p.Centers()))
	}
}

// Centered returns the model at typical values of its inputs, unless it is too steep to be held there.
// An input keeps its center if its typical value is NaN.
func (m *Model) Centered(meter *work.Meter, typical []float64) (*Model, error) {
	center, own := slices.Clone(typical), m.Given.Centers()
	for input, x := range center {
		if math.IsNaN(x) {
			center[input] = own[input]
		}
	}
	if all := m.Given.levels(); !(all.largest(center) <= max(param.MostReadableLog, all.largest(own))) {
		return m, nil
	}
	p, _ := m.Given.Recentered(meter, center)
	return Compile(meter, p)
}

// Uncentered returns a fitted model as it is to be written: with as much of the center of the model that the fit
// began with as is sound.
func (m *Model) Uncentered(meter *work.Meter, began Params, mask *param.Mask) (*Model, error) {
	home := began.Centers()
	p, sound := m.Given.Recentered(meter, home)
	if !sound {
		p = m.Given.Clone(meter)
		for input, x := range home {
			center := p.Centers()
			center[input] = x
			if nearer, sound := m.Given.Recentered(meter, center); sound {
				p = nearer
			}
		}
	}
	if mask.FreezesAny() {
		// The way there and back has rounded what is frozen. It follows from what it was, and from the new slopes.
		exact := p.Clone(meter)
		before, lines := began.Lines(), exact.Lines()
		exact.moveLines(p.everywhere(p.Centers()), p.everywhere(home))
		copyFrozen(lines, before, mask)
		exact.moveLines(p.everywhere(home), p.everywhere(p.Centers()))
		copyFrozen(p.Lines(), lines, mask)
	}
	return Compile(meter, p)
}

func copyFrozen(to, from []param.Line, mask *param.Mask) {
	for i, line := range from {
		for j, slot := range line.Anchors {
			if mask.Frozen(slot.Key, slot.Role) {
				to[i].Anchors[j].Set(*slot.Value)
			}
		}
	}
}

// UpdateAnywhere is [Model.Update] for a model at any center, which is also the home of what is frozen.
func (m *Model) UpdateAnywhere(meter *work.Meter, counts *tally.Counts, o *param.Options) (*Model, error) {
	if m.Given.Inputs == 0 {
		return m.Update(meter, counts, o)
	}
	pooled, squares := stats.NewMoments(meter, 1, m.Given.Inputs, false)[0], m.squares(counts)
	for i, line := range m.Given.Lines() {
		for _, s := range squares[i] {
			for j, input := range line.On {
				pooled.AddChannel(input, s.Count[j], s.Mean[j], 0)
			}
		}
	}
	options := *o
	options.Home = m.Given.Centers()
	floats.Add(pooled.Mean, options.Home)
	centered, err := m.Centered(meter, pooled.Mean)
	if err != nil {
		return nil, err
	}
	next, err := centered.Update(meter, m.countedFrom(counts, m.Given.everywhere(centered.Given.Centers())), &options)
	if err != nil {
		return nil, err
	}
	return next.Uncentered(meter, m.Given, &o.Mask)
}
