package chart

import (
	"cmp"
	"image/color"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Series is one decoded sequence.
type Series struct {
	Title, XLabel string
	X             []float64 // rising
	Calendar      bool      // whether X is Unix seconds
	Channels      []Channel
	Path          []int
	Posterior     [][]float64 // [state][step]
}

// A Channel has Values, with NaN for a gap, or Symbols, with "" for one.
type Channel struct {
	Name    string
	Values  []float64
	Symbols []string
}

func (f *Figure) seriesPlots() (plots []*plot.Plot) {
	s := f.Series
	for _, channel := range s.Channels {
		p := plot.New()
		p.Y.Label.Text = label(channel.Name, 22)
		p.Add(painter(s.shade))
		switch {
		case channel.Symbols == nil:
			s.addValues(p, channel.Values)
		case len(s.X) <= mostBins/3:
			s.addSymbols(p, channel.Symbols)
		default:
			s.addShares(p, channel.Symbols)
		}
		plots = append(plots, p)
	}
	posterior := plot.New()
	posterior.Y.Label.Text, posterior.X.Label.Text = "P(state)", label(s.XLabel, 60)
	posterior.Y.Min, posterior.Y.Max, posterior.Y.Tick.Marker = 0, 1, plot.ConstantTicks{{Value: 0, Label: "0"},
		{Value: 0.5, Label: "0.5"}, {Value: 1, Label: "1"}}
	posterior.Add(painter(s.stackPosterior))
	addKey(posterior, f.States, func(i int) color.Color { return tint(i, 0.85) })
	plots = append(plots, posterior)
	plots[0].Title.Text, plots[0].Title.Padding = label(s.Title, 90), 2*plots[0].Title.Padding+4

	var ticks plot.Ticker = plot.DefaultTicks{}
	if s.Calendar {
		ticks = plot.TickerFunc(calendarTicks)
	}
	for _, p := range plots {
		p.X.Min, p.X.Max, p.X.Tick.Marker = s.X[0], s.X[len(s.X)-1], ticks
		p.X.Padding, p.Y.Padding = 0, 0
		if p.X.Min == p.X.Max {
			p.X.Min, p.X.Max = padded(p.X.Min, p.X.Max)
		}
	}
	return plots
}

// shade colours the background by the commonest state of each bin.
func (s *Series) shade(c draw.Canvas, at func(x, y float64) vg.Point) {
	votes := make([]int, len(s.Posterior))
	for _, stretch := range s.stretches(mostBins) {
		previous, end := -1, vg.Point{X: at(stretch[len(stretch)-1].right, 0).X, Y: c.Max.Y}
		for _, b := range stretch {
			clear(votes)
			for _, state := range s.Path[b.lo:b.hi] {
				votes[state]++
			}
			// Each run is painted to the end, and the next covers the rest, which leaves no seams.
			if state := slices.Index(votes, slices.Max(votes)); state != previous {
				c.FillPolygon(tint(state, 0.28), rectangle(vg.Point{X: at(b.left, 0).X, Y: c.Min.Y}, end))
				previous = state
			}
		}
	}
}

func (s *Series) stackPosterior(c draw.Canvas, at func(x, y float64) vg.Point) {
	for _, stretch := range s.stretches(mostBins) {
		tops := slices.Repeat([]float64{1}, len(stretch))
		for state, probs := range slices.Backward(s.Posterior) {
			outline := []vg.Point{at(stretch[0].left, 0)}
			for i, b := range stretch {
				outline = append(outline, at(b.left, tops[i]), at(b.right, tops[i]))
				tops[i] = max(0, tops[i]-stat.Mean(probs[b.lo:b.hi], nil))
			}
			c.FillPolygon(tint(state, 0.85), append(outline, at(stretch[len(stretch)-1].right, 0)))
		}
	}
}

func extent(values []float64) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, x := range values {
		if !math.IsNaN(x) {
			low, high = min(low, x), max(high, x)
		}
	}
	return low, high
}

var ink = color.Gray{Y: 30}

func dot(c draw.Canvas, at vg.Point, radius vg.Length) {
	c.DrawGlyphNoClip(draw.GlyphStyle{Color: ink, Radius: radius, Shape: draw.CircleGlyph{}}, at)
}

// addValues draws a line through each bin's lowest and highest value, broken at gaps and outages.
func (s *Series) addValues(p *plot.Plot, values []float64) {
	p.Y.Min, p.Y.Max = padded(extent(values))
	p.Y.Tick.Marker = plot.DefaultTicks{}
	p.Add(painter(func(c draw.Canvas, at func(x, y float64) vg.Point) {
		var line []vg.Point
		finish := func() {
			if len(line) == 2 {
				dot(c, line[0], 1)
			}
			if len(line) > 0 {
				c.StrokeLines(draw.LineStyle{Color: ink, Width: 0.7}, line)
			}
			line = nil
		}
		for _, stretch := range s.stretches(mostBins) {
			for _, b := range stretch {
				low, high := extent(values[b.lo:b.hi])
				if x := s.X[(b.lo+b.hi)/2]; low <= high {
					line = append(line, at(x, low), at(x, high))
				} else {
					finish()
				}
			}
			finish()
		}
	}))
}

// commonest returns at most so many symbols, and says of any symbol which of them it counts as.
func commonest(symbols []string, most int) (names []string, index func(string) int) {
	counts := map[string]int{}
	for _, symbol := range symbols {
		counts[symbol]++
	}
	delete(counts, "")
	names = slices.SortedFunc(maps.Keys(counts),
		func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	if len(names) > most {
		names = append(names[:most-1], "(others)")
	}
	return names, func(symbol string) int {
		if i := slices.Index(names, symbol); i >= 0 || symbol == "" {
			return i
		}
		return most - 1
	}
}

func (s *Series) addSymbols(p *plot.Plot, symbols []string) {
	names, index := commonest(symbols, 8)
	p.Y.Min, p.Y.Max, p.Y.Tick.Marker = -0.6, float64(len(names))-0.4, namedTicks(names)
	p.Add(painter(func(c draw.Canvas, at func(x, y float64) vg.Point) {
		for t, symbol := range symbols {
			if i := index(symbol); i >= 0 {
				dot(c, at(s.X[t], float64(i)), 1.5)
			}
		}
	}))
}

// addShares draws how common each symbol is along a series too long for a dot per step.
func (s *Series) addShares(p *plot.Plot, symbols []string) {
	names, index := commonest(symbols, 5)
	stretches := s.stretches(min(100, len(symbols)/25))
	shares := make([][]float64, len(names)) // [symbol][bin]
	for _, b := range slices.Concat(stretches...) {
		for i := range shares {
			shares[i] = append(shares[i], 0)
		}
		for _, symbol := range symbols[b.lo:b.hi] {
			if i := index(symbol); i >= 0 {
				shares[i][len(shares[i])-1] += 1 / float64(b.hi-b.lo)
			}
		}
	}
	p.Y.Min, p.Y.Max = padded(extent(slices.Concat(shares...)))
	p.Y.Label.Text, p.Y.Tick.Marker = "share of "+label(p.Y.Label.Text, 13), plot.DefaultTicks{}
	colour := func(i int) color.Color {
		return [...]color.Color{ink, tint(9, 1), tint(8, 1), tint(11, 1), tint(7, 1)}[i]
	}
	p.Add(painter(func(c draw.Canvas, at func(x, y float64) vg.Point) {
		for i, rest := range shares {
			for _, stretch := range stretches {
				var line []vg.Point
				for k, b := range stretch {
					line = append(line, at((b.left+b.right)/2, rest[k]))
				}
				c.StrokeLines(draw.LineStyle{Color: colour(i), Width: 1}, line)
				rest = rest[len(stretch):]
			}
		}
	}))
	addKey(p, names, colour)
}

// addKey uses the room of a title for rows of names, where they hide no data.
func addKey(p *plot.Plot, names []string, colour func(int) color.Color) {
	const swatch, rowHeight, mostRows, width = 8, 13, 3, 0.8 * pageWidth
	style := p.Y.Tick.Label
	style.XAlign, style.YAlign = draw.XLeft, draw.YCenter
	var places []vg.Point
	var next vg.Point
	for _, name := range names {
		size := 2.6*swatch + style.Width(label(name, 16))
		if next.X+size > width {
			if next.Y == (mostRows-1)*rowHeight {
				break
			}
			next = vg.Point{Y: next.Y + rowHeight}
		}
		places, next.X = append(places, next), next.X+size
	}
	p.Title.Text, p.Title.Padding = " ", swatch+next.Y
	p.Add(painter(func(c draw.Canvas, _ func(x, y float64) vg.Point) {
		for i, place := range places {
			at := vg.Point{X: c.Min.X + place.X, Y: c.Max.Y + swatch + next.Y - place.Y}
			c.FillPolygon(colour(i), rectangle(at.Add(vg.Point{Y: -swatch / 2}), at.Add(vg.Point{X: swatch, Y: swatch / 2})))
			c.FillText(style, at.Add(vg.Point{X: 1.4 * swatch}), label(names[i], 16))
		}
		if len(places) < len(names) {
			c.FillText(style, vg.Point{X: c.Min.X + next.X, Y: c.Max.Y + swatch}, "…")
		}
	}))
}
