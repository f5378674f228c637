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
// no harder than its distance from those. At the end they go back to the center of the starting model, which is
// usually 0, as far as floats can hold them there.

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
	by := floats.SubTo(make([]float64, p.Inputs), center, p.Centers())
	p, sound = p.Clone(meter), true
	if p.Center = nil; vec.Nonzeros(center) > 0 {
		p.Center = slices.Clone(center)
	}
	for _, line := range p.Lines() {
		sound = line.Recenter(by) && sound
	}
	return p, sound
}

// Centered returns the model at typical values of its inputs. An input keeps its center if its typical value is NaN,
// or if it has a free slope through a frozen intercept.
func (m *Model) Centered(meter *work.Meter, typical []float64, mask *param.Mask) (*Model, error) {
	center, own := slices.Clone(typical), m.Given.Centers()
	for _, line := range m.Given.Lines() {
		pinned := slices.ContainsFunc(line.Anchors, func(slot param.Slot) bool { return mask.Frozen(slot.Key, slot.Role) })
		for j, input := range line.Inputs {
			if pinned && mask.IsFree(&line.Slopes[j]) {
				center[input] = own[input]
			}
		}
	}
	for input, x := range center {
		if math.IsNaN(x) {
			center[input] = own[input]
		}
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
	if mask.Freeze != 0 || mask.Held != nil {
		// The way there and back has rounded what is frozen.
		exact, _ := began.Recentered(meter, p.Centers())
		lines := p.Lines()
		for i, line := range exact.Lines() {
			for j, slot := range line.Anchors {
				if mask.Frozen(slot.Key, slot.Role) {
					lines[i].Anchors[j].Set(*slot.Value)
				}
			}
		}
	}
	return Compile(meter, p)
}

// UpdateAnywhere is [Model.Update] for a model at any center. It changes the counts.
func (m *Model) UpdateAnywhere(meter *work.Meter, counts *tally.Counts, o *param.Options) (*Model, error) {
	if m.Given.Inputs == 0 {
		return m.Update(meter, counts, o)
	}
	own, pooled := m.Given.Centers(), stats.NewMoments(meter, 1, m.Given.Inputs, false)[0]
	m.eachInput(counts, func(input int, weight float64, mean *float64) { pooled.AddChannel(input, weight, *mean, 0) })
	floats.Add(pooled.Mean, own)
	centered, err := m.Centered(meter, pooled.Mean, &o.Mask)
	if err != nil {
		return nil, err
	}
	center := centered.Given.Centers()
	m.eachInput(counts, func(input int, _ float64, mean *float64) { *mean -= center[input] - own[input] })
	next, err := centered.Update(meter, counts, o)
	if err != nil {
		return nil, err
	}
	return next.Uncentered(meter, m.Given, &o.Mask)
}

// eachInput visits the mean of each input in each least squares, which counts from the model's center.
func (m *Model) eachInput(counts *tally.Counts, visit func(input int, weight float64, mean *float64)) {
	each := func(squares []stats.Moments, on []int) {
		for _, s := range squares {
			for j, input := range on {
				visit(input, s.Count[j], &s.Mean[j])
			}
		}
	}
	each(counts.StartLogits, m.Given.Start.On())
	each(counts.Logits, m.Given.Transitions.Traits().On)
	for i, shape := range m.Given.Shapes() {
		if shape.On != nil {
			each(counts.Emissions[i].Moments[:m.States], shape.On)
		}
	}
}
