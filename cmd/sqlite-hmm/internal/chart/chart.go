// Package chart draws decoded series and models.
package chart

import (
	"bytes"
	"image/color"
	"slices"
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
	Title  string
	States []string

	// At most one of these is about rows.
	Series     *Series
	Strips     *Strips
	Prevalence *Prevalence
	Histograms []*Histogram
	Residuals  []Channel

	Matrix  *Matrix
	History []float64
}

const (
	pageWidth   = 25 * vg.Centimeter
	panelHeight = 4.2 * vg.Centimeter
	modelHeight = 8 * vg.Centimeter
	margin      = 4 * vg.Millimeter
)

func init() { plot.DefaultFont = font.Font{Typeface: "Liberation", Variant: "Sans"} }

// rowPlots returns the plots about rows as a grid, and the height that they need.
func (f *Figure) rowPlots() (grid [][]*plot.Plot, height vg.Length) {
	var plots []*plot.Plot
	columns, each := 1, panelHeight
	switch {
	case f.Series != nil:
		plots = f.seriesPlots()
	case f.Strips != nil:
		plots = []*plot.Plot{f.stripsPlot()}
		each = min(2*vg.Centimeter+vg.Length(len(f.Strips.Sequences))*6*vg.Millimeter, 14*vg.Centimeter)
	case f.Prevalence != nil:
		plots, each = []*plot.Plot{f.prevalencePlot()}, 1.3*modelHeight
	case f.Histograms != nil:
		for _, h := range f.Histograms {
			plots = append(plots, f.histogramPlot(h))
		}
		each = modelHeight
	case f.Residuals != nil:
		for _, channel := range f.Residuals {
			plots = append(plots, quantilePlot(channel))
		}
		columns, each = min(2, len(plots)), 1.2*modelHeight
	default:
		return nil, 0
	}
	for row := range slices.Chunk(plots, columns) {
		grid = append(grid, append(row, make([]*plot.Plot, columns-len(row))...))
	}
	return grid, vg.Length(len(grid))*each + 2*vg.Centimeter
}

// Render returns the figure as "png" or "svg".
func (f *Figure) Render(format string) ([]byte, error) {
	rows, upperHeight := f.rowPlots()
	var model []*plot.Plot
	if f.Matrix != nil {
		model = append(model, f.matrixPlot())
	}
	if f.History != nil {
		model = append(model, f.convergencePlot())
	}
	width, lowerHeight := pageWidth, vg.Length(0)
	if rows == nil && len(model) == 1 || len(f.Residuals) == 1 {
		width = pageWidth * 0.6
	}
	if model != nil {
		lowerHeight = modelHeight + vg.Length(min(len(f.States), 20))*2*vg.Millimeter
	}

	var page vg.CanvasWriterTo = vgsvg.New(width, upperHeight+lowerHeight)
	if format == "png" {
		page = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, upperHeight+lowerHeight), vgimg.UseDPI(130))}
	}
	canvas := draw.New(page)
	canvas.FillPolygon(color.White, rectangle(canvas.Min, canvas.Max))
	if rows != nil {
		style := plot.New().Title.TextStyle
		canvas.FillText(style, vg.Point{X: width / 2, Y: canvas.Max.Y - margin}, label(f.Title, 90))
		drawGrid(draw.Crop(canvas, 0, 0, lowerHeight, -1.5*margin), rows)
	}
	if model != nil {
		drawGrid(draw.Crop(canvas, 0, 0, 0, -upperHeight), [][]*plot.Plot{model})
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
		for i, p := range plots[row] {
			if p != nil {
				p.Draw(canvases[i])
			}
		}
	}
}

func rectangle(a, b vg.Point) []vg.Point { return []vg.Point{a, {X: b.X, Y: a.Y}, b, {X: a.X, Y: b.Y}} }

// A painter is a plotter made from a function.
type painter func(c draw.Canvas, at func(x, y float64) vg.Point)

func (paint painter) Plot(c draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&c)
	paint(c, func(x, y float64) vg.Point { return vg.Point{X: toX(x), Y: toY(y)} })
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
