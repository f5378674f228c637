package chart

import (
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/palette"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Okabe and Ito's colours, which stay distinct to most colour-blind eyes, and then some of Kelly's of maximum contrast.
// Those that are alike when pale come late.
var colours = []uint32{0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x555555, 0xf0e442, 0xd55e00, 0x56b4e9,
	0x604e97, 0x8db600, 0xbe0032, 0xc2b280, 0x654522, 0xf99379, 0x2b3d26, 0xa1caf1, 0xb3446c, 0x00e0c0, 0x000080, 0xcccccc}

var (
	ink   = color.Gray{Y: 30}
	bars  = color.Gray{Y: 205}
	alarm = color.RGBA{R: 215, A: 255}
)

// tint returns colour number i, from white at strength 0 to full at 1.
func tint(i int, strength float64) color.RGBA {
	var full [3]uint32
	if i < len(colours) {
		full = [3]uint32{colours[i] >> 16, colours[i] >> 8 & 255, colours[i] & 255}
	} else {
		const goldenTurn = 618 // thousandths, which keeps the hues of neighbours far apart
		r, g, b, _ := palette.HSVA{H: float64(i*goldenTurn%1000) / 1000, S: 0.8, V: 1 - 0.25*float64(i%3), A: 1}.RGBA()
		full = [3]uint32{r >> 8, g >> 8, b >> 8}
	}
	mix := func(part uint32) uint8 { return uint8(255 - strength*float64(255-part)) }
	return color.RGBA{R: mix(full[0]), G: mix(full[1]), B: mix(full[2]), A: 255}
}

func stateColour(i int) color.Color { return tint(i, 1) }

// addKey uses the room of a title for rows of names, where they hide no data.
func addKey(p *plot.Plot, names []string, colour func(int) color.Color) {
	const swatch, rowHeight, mostRows, width = 8, 13, 4, 0.8 * pageWidth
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
