package train

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A fit works with its intercepts and odds at typical values of the inputs, so that a year or a Unix time is
// no harder than its distance from those. At the end they go back to the center of the starting model, which is
// usually 0, as far as floats can hold them there.

// typicalValue returns the median of some of the values in one channel that keep accepts, or NaN if there are none.
func typicalValue(sequences []emit.Sequence, channel func(emit.Sequence) int, keep func(float64) bool) float64 {
	const enough = 1000 // from each sequence
	var sample []float64
	for _, seq := range sequences {
		if seq.Len() == 0 {
			continue
		}
		values := seq[channel(seq)].Values
		for t := min(1, len(values)); t < len(values); t += 1 + len(values)/enough {
			if keep(values[t]) {
				sample = append(sample, values[t])
			}
		}
	}
	if sample == nil {
		return math.NaN()
	}
	slices.Sort(sample)
	return sample[len(sample)/2]
}

// typicalInputs returns NaN for an input that is constant, which no intercept can be told from.
func typicalInputs(sequences []emit.Sequence, m *model.Model) []float64 {
	return vec.Generate(m.Given.Inputs, func(input int) float64 {
		c := m.Emissions.Channels + input
		median := typicalValue(sequences, func(emit.Sequence) int { return c }, func(x float64) bool { return !math.IsNaN(x) })
		if !slices.ContainsFunc(sequences, func(seq emit.Sequence) bool {
			return seq.Len() > 0 && slices.ContainsFunc(seq[c].Values, func(x float64) bool { return x < median || x > median })
		}) {
			return math.NaN()
		}
		return median
	})
}

// centerFor returns the typical values, but p's own center for an input that has none, or that has a free slope
// through a frozen intercept.
func (o *UpdateOptions) centerFor(p *model.Params, typical []float64) []float64 {
	center := slices.Clone(typical)
	for _, line := range p.Lines() {
		pinned := slices.ContainsFunc(line.Anchors, func(slot emit.Slot) bool { return o.isFrozen(p, slot) })
		for j, slope := range line.Slopes {
			if pinned && o.isFree(p, slope) {
				center[line.Inputs[j]] = math.NaN()
			}
		}
	}
	for input, x := range center {
		if math.IsNaN(x) {
			center[input] = p.CenterOf(input)
		}
	}
	return center
}

// towardCenterOf returns as much of a starting model's center as is sound for p, and otherwise p's own.
func towardCenterOf(p model.Params, start *model.Params) []float64 {
	home := vec.Generate(p.Inputs, start.CenterOf)
	if _, sound := p.Recentered(home); sound {
		return home
	}
	center := vec.Generate(p.Inputs, p.CenterOf)
	for input, typical := range center {
		center[input] = home[input]
		if _, sound := p.Recentered(center); !sound {
			center[input] = typical
		}
	}
	return center
}

// uncentered returns a fitted model as it is to be written. start has the model that the fit began with, if any.
func (o *UpdateOptions) uncentered(meter *work.Meter, m *model.Model, start *model.Params) (*model.Model, error) {
	if m.Given.Inputs == 0 {
		return m, nil
	}
	center := towardCenterOf(m.Given, start)
	p, _ := m.Given.Reordered(meter, vec.Identity(m.States)).Recentered(center)
	// The way there and back has rounded what is frozen.
	frozen, _ := start.Recentered(center[:start.Inputs])
	lines := p.Lines()
	for i, line := range frozen.Lines() {
		for j, slot := range line.Anchors {
			if o.isFrozen(&p, slot) {
				lines[i].Anchors[j].Set(*slot.Value)
			}
		}
	}
	return model.Compile(meter, p)
}

// Step is [Update] for counts from anywhere, which it changes. Like a fit, it works at a center of its own.
func Step(meter *work.Meter, m *model.Model, counts *tally.Counts, o *UpdateOptions) (*model.Model, error) {
	if err := o.checkHeld(&m.Given); err != nil {
		return nil, err
	}
	if m.Given.Inputs == 0 {
		return Update(meter, m, counts, o)
	}
	pooled := stats.NewMoments(meter, 1, m.Given.Inputs, false)[0]
	eachInput(counts, m, func(input int, weight float64, mean *float64) { pooled.AddChannel(input, weight, *mean, 0) })
	center := o.centerFor(&m.Given,
		vec.Generate(m.Given.Inputs, func(input int) float64 { return m.Given.CenterOf(input) + pooled.Mean[input] }))
	eachInput(counts, m, func(input int, _ float64, mean *float64) { *mean -= center[input] - m.Given.CenterOf(input) })
	p, _ := m.Given.Recentered(center)
	next, err := model.Compile(meter, p)
	if err == nil {
		next, err = Update(meter, next, counts, o)
	}
	if err != nil {
		return nil, err
	}
	return o.uncentered(meter, next, &m.Given)
}

// eachInput visits the mean of each input in each least squares, which counts from the model's center.
func eachInput(c *tally.Counts, m *model.Model, visit func(input int, weight float64, mean *float64)) {
	each := func(squares []stats.Moments, on []int) {
		for _, s := range squares {
			for j, input := range on {
				visit(input, s.Count[j], &s.Mean[j])
			}
		}
	}
	each(c.Logits, m.Given.TransitionOn)
	for i, e := range m.Given.Emissions {
		if own, ok := e.(emit.Scalars); ok {
			each(c.Emissions[i].Moments[:m.States], own.On)
		}
	}
}
