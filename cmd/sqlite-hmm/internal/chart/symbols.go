package chart

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// commonest returns a channel with at most so many symbols, the commonest first. The last may stand for all others.
func (c Channel) commonest(most int) Channel {
	counts, order := make([]int, len(c.Symbols)), make([]int, len(c.Symbols))
	for _, value := range c.Values {
		if !math.IsNaN(value) {
			counts[int(value)]++
		}
	}
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order,
		func(a, b int) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(c.Symbols[a], c.Symbols[b])) })
	fewer, rank := Channel{Name: c.Name, Values: slices.Clone(c.Values)}, make([]int, len(order))
	for place, symbol := range order {
		if rank[symbol] = min(place, most-1); place < most {
			fewer.Symbols = append(fewer.Symbols, c.Symbols[symbol])
		}
	}
	if len(order) > most {
		fewer.Symbols[most-1] = "(others)"
	}
	for t, value := range c.Values {
		if !math.IsNaN(value) {
			fewer.Values[t] = float64(rank[int(value)])
		}
	}
	return fewer
}

func (s *Series) addSymbols(p *plot.Plot, channel Channel) {
	channel = channel.commonest(8)
	p.Y.Min, p.Y.Max, p.Y.Tick.Marker = -0.6, float64(len(channel.Symbols))-0.3, namedTicks(channel.Symbols)
	p.Add(painter(func(c draw.Canvas, at func(x, y float64) vg.Point) {
		for t, value := range channel.Values {
			if !math.IsNaN(value) {
				dot(c, at(s.X[t], value), 1.5)
			}
		}
	}))
	s.markUnusual(p, func(t int) float64 { return channel.Values[t] })
}

// addShares draws how common each symbol is along a series too long for a dot per step.
func (s *Series) addShares(p *plot.Plot, channel Channel, states []string) {
	channel = channel.commonest(5)
	stretches := s.stretches(min(100, len(s.X)/25))
	shares := make([][]float64, len(channel.Symbols)) // [symbol][bin]
	for _, b := range slices.Concat(stretches...) {
		for i := range shares {
			shares[i] = append(shares[i], 0)
		}
		for _, value := range channel.Values[b.lo:b.hi] {
			if !math.IsNaN(value) {
				shares[int(value)][len(shares[0])-1] += 1 / float64(b.hi-b.lo)
			}
		}
	}
	low, high := padded(extent(slices.Concat(shares...), 0, 2))
	p.Y.Min, p.Y.Max = low, high
	p.Y.Label.Text, p.Y.Tick.Marker = "share of "+label(channel.Name, 13), plot.DefaultTicks{}
	colour := func(i int) color.Color { return channel.colour(i, states) }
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
	s.markUnusual(p, func(int) float64 { return low })
	addKey(p, channel.Symbols, colour)
}

// colour returns that of one of the commonest symbols. A label has that of the state with its name.
func (c Channel) colour(symbol int, states []string) color.Color {
	if state := slices.Index(states, c.Symbols[symbol]); state >= 0 {
		return stateColour(state)
	}
	return [...]color.Color{ink, tint(10, 1), tint(18, 1), tint(9, 1), color.Gray{Y: 140}}[symbol]
}
