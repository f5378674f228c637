package chart

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Matrix has a row for each state, with one more column, for ending, if the model has stops.
type Matrix struct {
	Title      string
	Rows       [][]float64
	Top        float64 // the value that gets the full colour
	NoDiagonal bool
}

func (f *Figure) matrixPlot() *plot.Plot {
	p, m, n := plot.New(), f.Matrix, len(f.States)
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = label(m.Title, 40), "to", "from"
	targets := append(slices.Clip(f.States), "(end)")[:len(m.Rows[0])]
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = -0.5, float64(len(targets))-0.5, -0.5, float64(n)-0.5
	p.X.Tick.Marker, p.Y.Tick.Marker = namedTicks(targets), namedTicks(f.States)
	p.Y.Scale = plot.InvertedScale{Normalizer: plot.LinearScale{}}
	if n > 5 {
		p.X.Tick.Label.Rotation, p.X.Tick.Label.XAlign, p.X.Tick.Label.YAlign = math.Pi/2, draw.XRight, draw.YCenter
	}
	style := p.Y.Tick.Label
	style.XAlign, style.YAlign = draw.XCenter, draw.YCenter
	p.Add(painter(func(c draw.Canvas, at func(x, y float64) vg.Point) {
		for i, row := range m.Rows {
			for j, value := range row {
				x, y := float64(j), float64(i)
				if value > 0 {
					c.FillPolygon(tint(0, math.Sqrt(min(1, value/m.Top))), rectangle(at(x-0.5, y-0.5), at(x+0.5, y+0.5)))
				}
				style.Color = color.Black
				if value > m.Top/2 {
					style.Color = color.White
				}
				text := fmt.Sprintf("%.3f", value)
				if m.Top != 1 {
					text = fmt.Sprintf("%.3g", value)
				}
				if n <= 8 && (i != j || !m.NoDiagonal) {
					c.FillText(style, at(x, y), text)
				}
			}
		}
	}))
	return p
}

func (f *Figure) convergencePlot() *plot.Plot {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = "Convergence", "iteration", "log-likelihood"
	p.X.Min, p.X.Max = 1, float64(max(2, len(f.History)))
	p.Y.Min, p.Y.Max = padded(slices.Min(f.History), slices.Max(f.History))
	var ticks plot.ConstantTicks
	step := 1 + len(f.History)/7
	for i := max(1, step); i <= len(f.History); i += max(1, step) {
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: strconv.Itoa(i)})
	}
	p.X.Tick.Marker, p.Y.Tick.Marker = ticks, plot.DefaultTicks{}
	p.Add(painter(func(c draw.Canvas, at func(x, y float64) vg.Point) {
		line := make([]vg.Point, len(f.History))
		for i, value := range f.History {
			line[i] = at(float64(i+1), value)
		}
		c.StrokeLines(draw.LineStyle{Color: tint(0, 1), Width: 1.5}, line)
		c.DrawGlyphNoClip(draw.GlyphStyle{Color: tint(0, 1), Radius: 2.5, Shape: draw.CircleGlyph{}}, line[len(line)-1])
	}))
	return p
}
