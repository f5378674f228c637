// Package chart draws decoded series and models.
package chart

import (
	"bytes"
	"image/color"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// A Figure holds what is to be drawn. Each part may be nil.
type Figure struct {
	States     []string
	Series     *Series
	Transition [][]float64 // with one more column, for ending, if the model has stops
	History    []float64
}

const (
	pageWidth   = 25 * vg.Centimeter
	panelHeight = 4.2 * vg.Centimeter
	modelHeight = 8 * vg.Centimeter
	margin      = 4 * vg.Millimeter
)

func init() { plot.DefaultFont = font.Font{Typeface: "Liberation", Variant: "Sans"} }

// Render returns the figure as "png" or "svg".
func (f *Figure) Render(format string) ([]byte, error) {
	var series, model []*plot.Plot
	if f.Series != nil {
		series = f.seriesPlots()
	}
	if f.Transition != nil {
		model = append(model, f.transitionPlot())
	}
	if f.History != nil {
		model = append(model, f.convergencePlot())
	}
	width, seriesHeight, lowerHeight := pageWidth, vg.Length(0), vg.Length(0)
	if series != nil {
		seriesHeight = vg.Length(len(series))*panelHeight + 2*vg.Centimeter
	} else if len(model) == 1 {
		width = pageWidth * 0.6
	}
	if model != nil {
		lowerHeight = modelHeight + vg.Length(min(len(f.States), 20))*2*vg.Millimeter
	}

	var page vg.CanvasWriterTo = vgsvg.New(width, seriesHeight+lowerHeight)
	if format == "png" {
		page = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, seriesHeight+lowerHeight), vgimg.UseDPI(130))}
	}
	canvas := draw.New(page)
	canvas.FillPolygon(color.White, rectangle(canvas.Min, canvas.Max))
	if series != nil {
		column := make([][]*plot.Plot, len(series))
		for i, p := range series {
			column[i] = []*plot.Plot{p}
		}
		drawGrid(draw.Crop(canvas, 0, 0, lowerHeight, 0), column)
	}
	if model != nil {
		drawGrid(draw.Crop(canvas, 0, 0, 0, -seriesHeight), [][]*plot.Plot{model})
	}
	var out bytes.Buffer
	_, err := page.WriteTo(&out)
	return out.Bytes(), err
}

func drawGrid(canvas draw.Canvas, plots [][]*plot.Plot) {
	tiles := draw.Tiles{Rows: len(plots), Cols: len(plots[0]), PadX: 3 * margin, PadY: margin / 2, PadTop: margin,
		PadBottom: margin, PadLeft: margin, PadRight: margin}
	if len(plots) == 1 {
		for i, p := range plots[0] {
			p.Draw(tiles.At(canvas, i, 0))
		}
		return
	}
	for row, canvases := range plot.Align(plots, tiles, canvas) {
		plots[row][0].Draw(canvases[0])
	}
}

func rectangle(a, b vg.Point) []vg.Point { return []vg.Point{a, {X: b.X, Y: a.Y}, b, {X: a.X, Y: b.Y}} }

// A painter is a plotter made from a function.
type painter func(c draw.Canvas, at func(x, y float64) vg.Point)

func (paint painter) Plot(c draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&c)
	paint(c, func(x, y float64) vg.Point { return vg.Point{X: toX(x), Y: toY(y)} })
}

// Okabe and Ito's colours, which stay distinct to most colour-blind eyes, and then some of Tol's.
var palette = []uint32{0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0xd55e00, 0xf0e442, 0x999999, 0x332288,
	0x882255, 0x999933, 0x44aa99}

// tint returns colour number i, from white at strength 0 to full at 1. Each round of the palette is darker.
func tint(i int, strength float64) color.Color {
	channel := func(shift int) uint8 {
		full := float64(palette[i%len(palette)]>>shift&255) / float64(1+i/len(palette))
		return uint8(255 - strength*(255-full))
	}
	return color.RGBA{R: channel(16), G: channel(8), B: channel(0), A: 255}
}

// label shortens a user's text, and drops what XML cannot hold.
func label(text string, limit int) string {
	runes := []rune(strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, text))
	if len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return string(runes)
}

// namedTicks labels the positions 0, 1, 2..., or as many of them as fit.
func namedTicks(names []string) (ticks plot.ConstantTicks) {
	for i := 0; i < len(names); i += 1 + len(names)/25 {
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: label(names[i], 14)})
	}
	return ticks
}
