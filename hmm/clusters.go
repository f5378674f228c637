package hmm

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
)

const (
	sampledWindows   = 1000
	sampledQuantiles = 128
	symbolBuckets    = 32 // a larger alphabet is folded into these
)

// A lens turns a window of steps into a point, in units that do not depend on those of the data.
type lens struct {
	window  int
	buckets []int // per channel; 0 for a numeric one
	data    Moments
	weights []float64 // per channel, so that starts attend to different ones
	// quantiles, if not nil, holds a sorted sample of each channel, and numbers count by their rank in it.
	// Regimes of very different scales are then equally far apart.
	quantiles [][]float64
}

func (f *fitter) newLens(w *Workspace, window int, rng *random) *lens {
	l := &lens{window: window}
	for _, shape := range f.Shapes {
		for range max(1, shape.Channels) {
			l.buckets = append(l.buckets, min(shape.Symbols, symbolBuckets))
			l.weights = append(l.weights, math.Exp(rng.normal()/2))
		}
	}
	l.data = w.newMoments(1, len(l.buckets), false)[0]
	for _, s := range f.data {
		for c, channel := range s.Sequence {
			l.data.addValues(c, channel.Values)
		}
		w.spend(10 * s.Len() * len(l.buckets))
	}
	return l
}

// point appends the features of the window that starts at step lo: the roots of
// symbol frequencies, and the standardised mean and deviation of numbers.
func (l *lens) point(features []float64, seq Sequence, lo int) []float64 {
	hi := min(lo+l.window, seq.Len())
	for c, buckets := range l.buckets {
		first := len(features)
		if buckets > 0 {
			features = append(features, make([]float64, buckets)...)
			for _, symbol := range seq[c].Symbols[lo:hi] {
				if symbol != Missing {
					features[first+int(symbol)%buckets]++
				}
			}
			for i := first; i < len(features); i++ {
				features[i] = math.Sqrt(features[i] / float64(hi-lo))
			}
		} else {
			var count, total, squares float64
			unit := math.Sqrt(l.data.Scatter[c] / l.data.Count[c])
			for _, x := range seq[c].Values[lo:hi] {
				z := (x - l.data.Mean[c]) / unit
				if l.quantiles != nil && !math.IsNaN(x) {
					z = math.Sqrt(12) * (float64(sort.SearchFloat64s(l.quantiles[c], x))/float64(len(l.quantiles[c])) - 0.5)
				}
				if !math.IsNaN(z) && !math.IsInf(z, 0) {
					count, total, squares = count+1, total+z, squares+z*z
				}
			}
			mean := total / max(1, count)
			features = append(features, mean, math.Sqrt(max(0, squares/max(1, count)-mean*mean)))
		}
		floats.Scale(l.weights[c], features[first:])
	}
	return features
}

// clusterWindows guesses that windows which look alike are in the same state.
func (f *fitter) clusterWindows(w *Workspace, states, window int, byRank bool, rng *random) guess {
	l := f.newLens(w, window, rng)
	ends, total := make([]int, len(f.data)), 0
	for k, s := range f.data {
		total += s.Len()
		ends[k] = total
	}
	randomStep := func() (Sequence, int) {
		step := rng.IntN(total)
		k := sort.SearchInts(ends, step+1)
		return f.data[k].Sequence, step - (ends[k] - f.data[k].Len())
	}
	if byRank {
		l.quantiles = make([][]float64, len(l.buckets))
		for range sampledQuantiles {
			seq, t := randomStep()
			for c, channel := range seq {
				if l.buckets[c] == 0 && !math.IsNaN(channel.Values[t]) {
					l.quantiles[c] = append(l.quantiles[c], channel.Values[t])
				}
			}
		}
		for _, sample := range l.quantiles {
			slices.Sort(sample)
		}
	}
	points := make([][]float64, max(sampledWindows, 2*states))
	for i := range points {
		seq, lo := randomStep()
		points[i] = l.point(nil, seq, lo-lo%window)
		w.spend(20 * window * len(points[i]))
	}
	centers := kMeans(w, points, states, rng)
	var point []float64
	return func(src *source) []int32 {
		labels := zerosOf[int32](w, src.Len())
		for lo := 0; lo < len(labels); lo += window {
			point = l.point(point[:0], src.Sequence, lo)
			state := int32(nearest(centers, point))
			for t := lo; t < min(lo+window, len(labels)); t++ {
				labels[t] = state
			}
			w.spend((20*window + 4*states) * len(point))
		}
		return labels
	}
}

// kMeans seeds centers far apart, as k-means++ does, or less so, which outliers
// sway less. It then takes a random few of Lloyd's steps, to keep starts varied.
func kMeans(w *Workspace, points [][]float64, k int, rng *random) [][]float64 {
	power := [...]float64{1, 1, 0.5, 0.1}[rng.IntN(4)]
	centers, chances := make([][]float64, k), filled(len(points), math.MaxFloat64/float64(2*len(points)))
	for i := range centers {
		centers[i] = slices.Clone(points[max(0, rng.choose(cumulative(chances)))])
		for p, point := range points {
			chances[p] = min(chances[p], math.Pow(squaredDistance(point, centers[i]), power))
		}
		w.spend(len(points) * (200 + 4*len(points[0])))
	}
	for range [...]int{8, 0, 2}[rng.IntN(3)] {
		sums, sizes := matrix(k, len(points[0])), make([]float64, k)
		for _, point := range points {
			i := nearest(centers, point)
			floats.Add(sums[i], point)
			sizes[i]++
			w.spend(4 * k * len(point))
		}
		for i, size := range sizes {
			if size > 0 {
				centers[i] = divided(sums[i], size)
			}
		}
	}
	return centers
}

func nearest(centers [][]float64, point []float64) (best int) {
	least := math.Inf(1)
	for i, center := range centers {
		if distance := squaredDistance(center, point); distance < least {
			best, least = i, distance
		}
	}
	return best
}

func squaredDistance(a, b []float64) (total float64) {
	for i, x := range a {
		total += (x - b[i]) * (x - b[i])
	}
	return total
}
