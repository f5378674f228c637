package chart

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Support says what values a channel's family allows.
type Support struct {
	Counts   bool
	Positive bool // so that 0 has a mass, and no density
}

// A Histogram is that of one channel, with the distributions to draw over it.
type Histogram struct {
	Weights   []float64   // of the states, in any unit
	Densities [][]float64 // for each state, at [Histogram.Points]

	label       string
	symbols     []string
	left, width float64
	heights     []float64
	grid        []float64
}

// NewHistogram returns nil for a channel with nothing to draw.
func NewHistogram(channel Channel, support Support) *Histogram {
	const mostSymbols = 24
	h, values := &Histogram{label: label(channel.Name, 40)}, channel.Values
	if channel.Symbols != nil {
		channel = channel.commonest(mostSymbols + 1)
		h.symbols, values = channel.Symbols[:min(len(channel.Symbols), mostSymbols)], channel.Values
	}
	values = slices.DeleteFunc(values, math.IsNaN)
	total := len(values)
	if support.Positive {
		values = slices.DeleteFunc(values, func(x float64) bool { return x == 0 })
	}
	if len(values) == 0 {
		return nil
	}
	h.chooseBins(values, support)
	drawn := 0
	for _, x := range values {
		if bar := math.Floor((x - h.left) / h.width); bar >= 0 && bar < float64(len(h.heights)) {
			h.heights[int(bar)] += 1 / (float64(total) * h.width)
			drawn++
		}
	}
	if drawn < total {
		h.label += fmt.Sprintf("   (%d of %d values are not drawn, being %s)", total-drawn, total, h.leftOut(support))
	}
	return h
}

func (h *Histogram) leftOut(support Support) string {
	switch {
	case h.symbols != nil:
		return "rarer symbols"
	case support.Positive:
		return "0 or far out"
	}
	return "far out"
}

// chooseBins makes each bin hold equally many of the values that rounding allows, or the bars would be ragged.
func (h *Histogram) chooseBins(values []float64, support Support) {
	const reach, curvePoints = 0.5, 300
	if h.symbols != nil {
		h.left, h.width, h.heights = -0.5, 1, make([]float64, len(h.symbols))
		for i := range h.symbols {
			h.grid = append(h.grid, float64(i))
		}
		return
	}
	low, high, _ := usualExtent(values, reach)
	spacing, distinct := 1.0, slices.Compact(sorted(values))
	if !support.Counts && len(distinct) > 1 {
		middle := distinct[len(distinct)/4 : len(distinct)-len(distinct)/4] // where few values of the grid are absent
		spacing = (middle[len(middle)-1] - middle[0]) / float64(len(middle)-1)
	}
	wanted := max(10, min(100, 1.5*math.Sqrt(float64(len(values)))))
	h.left, h.width = low-spacing/2, spacing*max(1, math.Round((high-low)/wanted/spacing))
	h.heights = make([]float64, 1+int((high-h.left)/h.width))
	for i := range curvePoints + 1 {
		x := low + (high-low)*float64(i)/curvePoints
		if support.Counts {
			x = math.Round(x)
		}
		h.grid = append(h.grid, min(x, high))
	}
	h.grid = slices.Compact(h.grid)
}

// Points returns the numbers or the symbols at which the densities are wanted.
func (h *Histogram) Points() (points []any) {
	for i, x := range h.grid {
		if h.symbols != nil {
			points = append(points, h.symbols[i])
		} else {
			points = append(points, x)
		}
	}
	return points
}

// histogramPlot scales each state's density by its share of the rows, so that together they should match the bars.
func (f *Figure) histogramPlot(h *Histogram) *plot.Plot {
	total := make([]float64, len(h.grid))
	for state, densities := range h.Densities {
		floats.Scale(h.Weights[state]/floats.Sum(h.Weights), densities)
		floats.Add(total, densities)
	}
	p, tallest := plot.New(), slices.Max(h.heights)
	p.X.Label.Text, p.Y.Label.Text, p.X.Tick.Marker = h.label, "density", plainTicks
	p.X.Min, p.X.Max = h.left, h.left+h.width*float64(len(h.heights))
	p.Y.Min, p.Y.Max = 0, 1.05*max(tallest, min(slices.Max(total), 2*tallest))
	p.Add(painter(func(c draw.Canvas, at func(x, y float64) vg.Point) {
		for i, height := range h.heights {
			left := h.left + h.width*float64(i)
			c.FillPolygon(bars, rectangle(at(left+0.04*h.width, 0), at(left+0.96*h.width, height)))
		}
	}))
	key := append(slices.Clip(f.States), "data")
	if h.symbols != nil {
		p.Y.Label.Text, p.X.Tick.Marker = "share", namedTicks(h.symbols)
		p.Add(painter(h.stack))
	} else {
		key = append(key, "all states")
		p.Add(painter(func(c draw.Canvas, at func(x, y float64) vg.Point) {
			curve := func(style draw.LineStyle, densities []float64) {
				line := make([]vg.Point, len(h.grid))
				for i, x := range h.grid {
					line[i] = at(x, min(densities[i], 2*p.Y.Max))
				}
				c.StrokeLines(style, c.ClipLinesY(line)...)
			}
			for state, densities := range h.Densities {
				curve(draw.LineStyle{Color: stateColour(state), Width: 1.8}, densities)
			}
			curve(draw.LineStyle{Color: ink, Width: 0.9, Dashes: []vg.Length{3, 2}}, total)
		}))
	}
	addKey(p, key, func(i int) color.Color {
		if i < len(f.States) {
			return stateColour(i)
		}
		return []color.Color{bars, ink}[i-len(f.States)]
	})
	return p
}

// stack draws, within each symbol's bar, a narrower one of what the states expect.
func (h *Histogram) stack(c draw.Canvas, at func(x, y float64) vg.Point) {
	for i, x := range h.grid {
		bottom := 0.0
		for state, probs := range h.Densities {
			c.FillPolygon(stateColour(state), c.ClipPolygonY(rectangle(at(x-0.2, bottom), at(x+0.2, bottom+probs[i]))))
			bottom += probs[i]
		}
	}
}
