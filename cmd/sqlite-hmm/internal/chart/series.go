package chart

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Long series are drawn as many small shapes, since the rasteriser takes seconds over one long jagged path.

// A Series is one decoded sequence.
type Series struct {
	Axis
	X        []float64 // rising
	Channels []Channel
	Path     []int32

	Posterior [][]float64 // for each state, at every Stride-th step
	Stride    int
	Filtered  bool // whether the path and the probabilities have seen no later steps

	Unusual []int // the steps whose p-value is below Level
	Level   float64

	binned [][]bin
}

// A Channel has Values, with NaN for a gap. If it has Symbols, the values are places in those.
type Channel struct {
	Name    string
	Values  []float64
	Symbols []string
}

func (f *Figure) seriesPlots() (plots []*plot.Plot) {
	s := f.Series
	s.binned = s.stretches(mostBins)
	for _, channel := range s.Channels {
		p := plot.New()
		p.Y.Label.Text = label(channel.Name, 22)
		p.Add(painter(s.shade))
		switch {
		case channel.Symbols == nil:
			s.addValues(p, channel.Values)
		case len(s.X) <= mostBins/3:
			s.addSymbols(p, channel)
		default:
			s.addShares(p, channel, f.States)
		}
		plots = append(plots, p)
	}
	posterior := plot.New()
	posterior.Y.Label.Text, posterior.X.Label.Text = "P(state)", label(s.Label, 60)
	if s.Filtered {
		posterior.Y.Label.Text = "filtered P(state)"
	}
	if s.Level > 0 {
		posterior.X.Label.Text += fmt.Sprintf("   (red rings mark the %d steps with a p-value below %g)", len(s.Unusual),
			s.Level)
	}
	posterior.Y.Min, posterior.Y.Max = 0, 1
	posterior.Y.Tick.Marker = plot.ConstantTicks{{Value: 0, Label: "0"}, {Value: 0.5, Label: "0.5"},
		{Value: 1, Label: "1"}}
	posterior.Add(painter(s.stackPosterior))
	addKey(posterior, f.States, stateColour)
	plots = append(plots, posterior)

	for _, p := range plots {
		p.X.Min, p.X.Max, p.X.Tick.Marker = s.X[0], s.X[len(s.X)-1], s.ticks()
		p.X.Padding, p.Y.Padding = 0, 0
		if p.X.Min == p.X.Max {
			p.X.Min, p.X.Max = padded(p.X.Min, p.X.Max)
		}
	}
	return plots
}

// shade colours the background by the commonest state of each bin, under a ribbon in the state's full colour.
func (s *Series) shade(c draw.Canvas, at func(x, y float64) vg.Point) {
	const ribbon = 4
	votes := make([]int, len(s.Posterior))
	for _, stretch := range s.binned {
		left, state := stretch[0].left, -1
		paint := func(right float64) {
			from, to := at(left, 0).X, min(c.Max.X, at(right, 0).X+overlap)
			c.FillPolygon(tint(state, 0.3), rectangle(vg.Point{X: from, Y: c.Min.Y}, vg.Point{X: to, Y: c.Max.Y}))
			c.FillPolygon(tint(state, 1), rectangle(vg.Point{X: from, Y: c.Max.Y - ribbon}, vg.Point{X: to, Y: c.Max.Y}))
		}
		for _, b := range stretch {
			clear(votes)
			for _, voter := range s.Path[b.lo:b.hi] {
				votes[voter]++
			}
			winner := slices.Index(votes, slices.Max(votes))
			if state >= 0 && winner != state {
				paint(b.left)
				left = b.left
			}
			state = winner
		}
		paint(stretch[len(stretch)-1].right)
	}
}

// A shape reaches so far under the next, which leaves no seam between them.
const overlap = 0.6

func (s *Series) stackPosterior(c draw.Canvas, at func(x, y float64) vg.Point) {
	const visible = 0.002
	for _, b := range slices.Concat(s.binned...) {
		lo, top := b.lo/s.Stride, 1.0
		hi := max(lo+1, b.hi/s.Stride)
		for state, probs := range slices.Backward(s.Posterior) {
			if prob := stat.Mean(probs[lo:hi], nil); prob > visible {
				from, to := at(b.left, top-prob), at(b.right, top)
				from.Y, to.X = max(c.Min.Y, from.Y-overlap), min(c.Max.X, to.X+overlap)
				c.FillPolygon(stateColour(state), rectangle(from, to))
				top -= prob
			}
		}
	}
}

func dot(c draw.Canvas, at vg.Point, radius vg.Length) {
	c.DrawGlyphNoClip(draw.GlyphStyle{Color: ink, Radius: radius, Shape: draw.CircleGlyph{}}, at)
}

// markUnusual rings those steps at the height that y gives, once for each spot.
func (s *Series) markUnusual(p *plot.Plot, y func(t int) float64) {
	p.Add(painter(func(c draw.Canvas, at func(x, y float64) vg.Point) {
		const radius = 2.8
		marked := map[[2]int]bool{}
		for _, t := range s.Unusual {
			point := at(s.X[t], y(t))
			if spot := [2]int{int(point.X / radius), int(point.Y / radius)}; !math.IsNaN(y(t)) && !marked[spot] {
				marked[spot] = true
				var ring vg.Path
				ring.Move(point.Add(vg.Point{X: radius}))
				ring.Arc(point, radius, 0, 2*math.Pi)
				c.SetLineStyle(draw.LineStyle{Color: alarm, Width: 1.1})
				c.Stroke(ring)
			}
		}
	}))
}

// addValues draws a line that breaks at gaps and outages. A bin of several steps is filled from its lowest to its
// highest.
func (s *Series) addValues(p *plot.Plot, values []float64) {
	const reach, width = 10, 0.7
	low, high, clipped := usualExtent(values, reach)
	if clipped {
		p.Y.Label.Text += " (clipped)"
	}
	low, high = padded(low, high)
	p.Y.Min, p.Y.Max, p.Y.Tick.Marker = low, high+(high-low)/25, plainTicks
	within := func(y float64) float64 { return max(low, min(y, high)) }
	p.Add(painter(func(c draw.Canvas, at func(x, y float64) vg.Point) {
		step := func(t int) vg.Point { return at(s.X[t], within(values[t])) }
		for _, stretch := range s.binned {
			first, end := stretch[0].lo, stretch[len(stretch)-1].hi
			has := func(t int) bool { return t >= first && t < end && !math.IsNaN(values[t]) }
			for _, b := range stretch {
				if has(b.lo-1) && has(b.lo) {
					c.StrokeLines(draw.LineStyle{Color: ink, Width: width}, []vg.Point{step(b.lo - 1), step(b.lo)})
				}
				least, most := extent(values[b.lo:b.hi], math.Inf(-1), math.Inf(1))
				if b.hi-b.lo == 1 && has(b.lo) && !has(b.lo-1) && !has(b.hi) {
					dot(c, step(b.lo), 1)
				} else if half := (vg.Point{X: width / 2, Y: width / 2}); b.hi-b.lo > 1 && least <= most {
					c.FillPolygon(ink, rectangle(at(s.X[b.lo], within(least)).Sub(half), at(s.X[b.hi-1], within(most)).Add(half)))
				}
			}
		}
	}))
	s.markUnusual(p, func(t int) float64 { return within(values[t]) })
}
