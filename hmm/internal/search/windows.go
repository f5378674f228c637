package search

import (
	"math"
	"slices"
	"sort"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

const (
	sampledWindows   = 500
	sampledQuantiles = 128
	symbolBuckets    = 32 // a larger alphabet is folded into these
)

// windowFeatures turns a window of steps into a point, in units that do not depend on those of the data.
type windowFeatures struct {
	window  int
	buckets []int // per channel; 0 for a numeric one
	data    stats.Moments
	weights []float64 // per channel, so that starts attend to different ones
	// quantiles, if not nil, holds a sorted sample of each channel, and numbers count by their rank in it.
	// Regimes of very different scales are then equally far apart.
	quantiles [][]float64
}

func (f *Searcher) newWindowFeatures(meter *work.Meter, window int, rng *stats.Random) *windowFeatures {
	w := &windowFeatures{window: window}
	for _, e := range f.Like.Emissions {
		shape := e.Shape()
		for range shape.Channels {
			w.buckets = append(w.buckets, min(shape.Symbols, symbolBuckets))
			w.weights = append(w.weights, math.Exp(rng.Normal()/2))
		}
	}
	w.data = stats.NewMoments(meter, 1, len(w.buckets), false)[0]
	for _, s := range f.Samples {
		for c, channel := range s.Sequence[:len(w.buckets)] {
			w.data.AddValues(c, channel.Values)
		}
		meter.Add(10 * s.Len() * len(w.buckets))
	}
	return w
}

func (w *windowFeatures) sampleQuantiles(randomStep func() (emit.Sequence, int)) {
	w.quantiles = make([][]float64, len(w.buckets))
	for range sampledQuantiles {
		seq, t := randomStep()
		for c, channel := range seq[:len(w.buckets)] {
			if w.buckets[c] == 0 && !math.IsNaN(channel.Values[t]) {
				w.quantiles[c] = append(w.quantiles[c], channel.Values[t])
			}
		}
	}
	for _, sample := range w.quantiles {
		slices.Sort(sample)
	}
}

// point appends the features of the window that starts at step lo.
func (w *windowFeatures) point(features []float64, seq emit.Sequence, lo int) []float64 {
	hi := min(lo+w.window, seq.Len())
	for c, buckets := range w.buckets {
		first := len(features)
		if buckets > 0 {
			features = appendFrequencyRoots(features, seq[c].Symbols[lo:hi], buckets)
		} else {
			features = w.appendMeanAndDeviation(features, c, seq[c].Values[lo:hi])
		}
		floats.Scale(w.weights[c], features[first:])
	}
	return features
}

func appendFrequencyRoots(features []float64, symbols []int32, buckets int) []float64 {
	first := len(features)
	features = append(features, make([]float64, buckets)...)
	for _, symbol := range symbols {
		if symbol != emit.Missing {
			features[first+int(symbol)%buckets]++
		}
	}
	for i := first; i < len(features); i++ {
		features[i] = math.Sqrt(features[i] / float64(len(symbols)))
	}
	return features
}

// appendMeanAndDeviation takes the values standardised, or by their rank.
func (w *windowFeatures) appendMeanAndDeviation(features []float64, c int, values []float64) []float64 {
	var count, total, squares float64
	unit := math.Sqrt(w.data.Scatter[c] / w.data.Count[c])
	for _, x := range values {
		z := (x - w.data.Mean[c]) / unit
		if w.quantiles != nil && !math.IsNaN(x) {
			z = math.Sqrt(12) * (float64(sort.SearchFloat64s(w.quantiles[c], x))/float64(len(w.quantiles[c])) - 0.5)
		}
		if !math.IsNaN(z) && !math.IsInf(z, 0) {
			count++
			total += z
			squares += z * z
		}
	}
	mean := total / max(1, count)
	return append(features, mean, math.Sqrt(max(0, squares/max(1, count)-mean*mean)))
}

// stepChooser returns a function that draws a step, with all of them equally likely.
func (f *Searcher) stepChooser(rng *stats.Random) func() (emit.Sequence, int) {
	ends, total := make([]int, len(f.Samples)), 0
	for k, s := range f.Samples {
		total += s.Len()
		ends[k] = total
	}
	return func() (emit.Sequence, int) {
		step := rng.IntN(total)
		k := sort.SearchInts(ends, step+1)
		return f.Samples[k].Sequence, step - (ends[k] - f.Samples[k].Len())
	}
}

// clusterWindows guesses that windows which look alike are in the same state.
func (f *Searcher) clusterWindows(meter *work.Meter, states, window int, byRank bool, rng *stats.Random) labeler {
	features, randomStep := f.newWindowFeatures(meter, window, rng), f.stepChooser(rng)
	if byRank {
		features.sampleQuantiles(randomStep)
	}
	points := make([][]float64, max(min(sampledWindows, f.Steps/window), 2*states))
	var all []float64
	for i := range points {
		seq, lo := randomStep()
		first := len(all)
		all = features.point(all, seq, lo-lo%window)
		points[i] = all[first:]
		meter.Add(20 * window * len(points[i]))
	}
	centers := stats.KMeans(meter, points, states, rng)
	var point []float64
	return func(src *emit.Source) []int32 {
		labels := work.Zeros[int32](meter, src.Len())
		for lo := 0; lo < len(labels); lo += window {
			point = features.point(point[:0], src.Sequence, lo)
			vec.Fill(labels[lo:min(lo+window, len(labels))], int32(stats.Nearest(centers, point)))
			meter.Add((20*window + 4*states) * len(point))
		}
		return labels
	}
}
