package chart

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	imagedraw "image/draw"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Strips holds the paths of many sequences, one after another.
type Strips struct {
	Axis
	By        string
	X         []float64
	Path      []int32
	Sequences []Strip
	Clusters  []string // their names, if the model has any
}

// A Strip is one of those sequences.
type Strip struct {
	Name    string
	First   int
	Cluster int // which its path is in, or -1

	x    []float64
	path []int32
}

// So many strips keep their names and their order. More are sorted by their paths, which shows their patterns.
// Those of one cluster always lie together.
const mostNamed = 24

// arrange gives each strip its steps, and returns the range of the axis.
// Sequences that happened at different times, as visits to a site do, are drawn by step instead.
func (s *Strips) arrange() (low, high float64) {
	low, high = extent(s.X, math.Inf(-1), math.Inf(1))
	covered, longest, end := 0.0, 0, len(s.X)
	for i := range slices.Backward(s.Sequences) {
		strip := &s.Sequences[i]
		strip.x, strip.path, end = s.X[strip.First:end], s.Path[strip.First:end], strip.First
		covered, longest = max(covered, strip.x[len(strip.x)-1]-strip.x[0]), max(longest, len(strip.x))
	}
	if covered <= (high-low)/2 {
		steps := make([]float64, longest)
		for t := range steps {
			steps[t] = float64(t + 1)
		}
		for i := range s.Sequences {
			s.Sequences[i].x = steps[:len(s.Sequences[i].x)]
		}
		s.Axis, low, high = Axis{Label: "step"}, 1, float64(longest)
	}
	if len(s.Sequences) > mostNamed {
		slices.SortStableFunc(s.Sequences, func(a, b Strip) int { return slices.Compare(a.path, b.path) })
	}
	slices.SortStableFunc(s.Sequences, func(a, b Strip) int { return a.Cluster - b.Cluster })
	return low, high
}

// clusterTicks names each cluster at the middle of its strips, and marks where the next begins.
func (s *Strips) clusterTicks() (ticks plot.ConstantTicks) {
	for first, end := 0, 0; first < len(s.Sequences); first = end {
		cluster := s.Sequences[first].Cluster
		for end < len(s.Sequences) && s.Sequences[end].Cluster == cluster {
			end++
		}
		if cluster >= 0 {
			name, middle := fmt.Sprintf("%s (%d)", label(s.Clusters[cluster], 22), end-first), float64(first+end-1)/2
			ticks = append(ticks, plot.Tick{Value: middle, Label: name}, plot.Tick{Value: float64(end) - 0.5})
		}
	}
	return ticks
}

func (f *Figure) stripsPlot() *plot.Plot {
	s, p := f.Strips, plot.New()
	low, high := s.arrange()
	longest := slices.MaxFunc(s.Sequences, func(a, b Strip) int { return len(a.x) - len(b.x) })
	gap := cmp.Or(usualGap(longest.x), 1)
	p.X.Min, p.X.Max, p.X.Tick.Marker, p.X.Label.Text = low-gap/2, high+gap/2, s.ticks(), label(s.Label, 60)
	p.Y.Min, p.Y.Max, p.Y.Scale = -0.5, float64(len(s.Sequences))-0.5, plot.InvertedScale{Normalizer: plot.LinearScale{}}
	p.Y.Label.Text, p.Y.Tick.Marker = fmt.Sprint(len(s.Sequences), " sequences, sorted by path"), plot.ConstantTicks{}
	if s.Clusters != nil {
		p.Y.Label.Text, p.Y.Tick.Marker = fmt.Sprint(len(s.Sequences), " sequences, by cluster and path"), s.clusterTicks()
	}
	if len(s.Sequences) <= mostNamed {
		var names []string
		for _, strip := range s.Sequences {
			names = append(names, strip.Name)
		}
		p.Y.Label.Text, p.Y.Tick.Marker = label(s.By, 22), namedTicks(names)
	}
	p.X.Padding, p.Y.Padding = 0, 0
	picture := s.raster(p.X.Min, p.X.Max, gap)
	p.Add(painter(func(c draw.Canvas, _ func(x, y float64) vg.Point) { c.DrawImage(c.Rectangle, picture) }))
	addKey(p, f.States, stateColour)
	return p
}

// raster paints the strips as pixels, whose cost does not grow with the number of runs.
// With more strips than rows of pixels, it takes an even sample of them.
func (s *Strips) raster(low, high, gap float64) image.Image {
	const width, height = mostBins, 720
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	imagedraw.Draw(picture, picture.Bounds(), image.NewUniform(color.White), image.Point{}, imagedraw.Src)
	column := func(x float64) int { return int(math.Round((x - low) / (high - low) * width)) }
	for i, strip := range s.Sequences {
		top, bottom := i*height/len(s.Sequences), (i+1)*height/len(s.Sequences)
		if top == bottom {
			continue
		}
		if space := (bottom - top) / 12; len(s.Sequences) <= mostNamed {
			top, bottom = top+space, bottom-space
		}
		left := column(strip.x[0] - gap/2)
		for t, x := range strip.x {
			right, next := column(x+gap/2), 0
			if t+1 < len(strip.x) {
				if next = column(strip.x[t+1] - gap/2); strip.x[t+1]-x <= outageSteps*gap {
					right = column((x + strip.x[t+1]) / 2)
					next = right
				}
			}
			if right > left {
				area := image.Rect(left, top, right, bottom)
				imagedraw.Draw(picture, area, image.NewUniform(stateColour(int(strip.path[t]))), image.Point{}, imagedraw.Src)
			}
			left = next
		}
	}
	return picture
}
