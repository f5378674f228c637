package chart

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// quantilePlot draws residuals against the normal quantiles that they would follow if the model were right.
// Each one would then lie in the band with a probability of 95%.
func quantilePlot(channel Channel) *plot.Plot {
	residuals, n := channel.Values, float64(len(channel.Values))
	slices.Sort(residuals)
	normal := distuv.UnitNormal
	var ranks []int // fewer towards the middle, where the dots would overlap
	var expected []float64
	for rank := range residuals {
		const spacing = 0.01
		if z := normal.Quantile((float64(rank) + 0.5) / n); ranks == nil || z-expected[len(expected)-1] >= spacing {
			ranks, expected = append(ranks, rank), append(expected, z)
		}
	}
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text = "normal quantile", "residual of "+label(channel.Name, 22)
	p.X.Min, p.X.Max = padded(expected[0], -expected[0])
	p.Y.Min, p.Y.Max = padded(min(p.X.Min, residuals[0]), max(p.X.Max, residuals[len(residuals)-1]))
	p.Add(painter(func(c draw.Canvas, at func(x, y float64) vg.Point) {
		var lower, upper []vg.Point
		for _, z := range expected {
			below := normal.CDF(z)
			halfWidth := 1.96 * math.Sqrt(below*(1-below)/n) / normal.Prob(z)
			lower, upper = append(lower, at(z, z-halfWidth)), append(upper, at(z, z+halfWidth))
		}
		slices.Reverse(upper)
		c.FillPolygon(tint(0, 0.2), c.ClipPolygonY(append(lower, upper...)))
		c.StrokeLines(draw.LineStyle{Color: tint(0, 1), Width: 1}, []vg.Point{at(p.X.Min, p.X.Min), at(p.X.Max, p.X.Max)})
		for i, rank := range ranks {
			dot(c, at(expected[i], residuals[rank]), 1.3)
		}
	}))
	return p
}
