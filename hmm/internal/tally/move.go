package tally

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A Move takes three values of a coordinate and its weight in a distance, and returns its new first value.
type Move func(x0, x1, x2, weight float64) float64

const (
	// A coordinate weighs the reciprocal of its variance. The root of a count has the variance 1/4, and a standard
	// deviation has half that of its mean.
	rootWeight, deviationWeight = 4, 2
	// leastKept is the share of a count that any move leaves.
	leastKept = 1e-2
)

// counts moves their roots. One that is being driven to 0 must not get there, since zeros are structural.
func (f Move) counts(a, b, c []float64) {
	for i := range a {
		if a[i] != 0 || c[i] != 0 {
			root := f(math.Sqrt(a[i]), math.Sqrt(b[i]), math.Sqrt(c[i]), rootWeight)
			a[i] = max(max(0, root)*root, leastKept*min(a[i], c[i]))
		}
	}
}

func (f Move) moments(a, b, c *stats.Moments) {
	channels := len(a.Mean)
	for at := range a.Scatter {
		channel, diagonal := at, true
		if a.Full() {
			channel, diagonal = at/channels, at/channels == at%channels
		}
		na, nb, nc := a.Count[channel], b.Count[channel], c.Count[channel]
		if min(na, nb, nc) < stats.LeastCount {
			continue
		}
		variance, weight := c.Scatter[at]/nc, 0.0
		if diagonal && variance > 0 {
			weight = nc / variance
		}
		if diagonal {
			a.Mean[channel] = f(a.Mean[channel], b.Mean[channel], c.Mean[channel], weight)
		}
		if a.Full() {
			a.Scatter[at] = na * f(a.Scatter[at]/na, b.Scatter[at]/nb, variance, 0)
		} else {
			deviation := f(math.Sqrt(a.Scatter[at]/na), math.Sqrt(b.Scatter[at]/nb), math.Sqrt(variance), deviationWeight*weight)
			a.Scatter[at] = na * deviation * deviation
		}
	}
	weights := [...]float64{a.Weight, b.Weight, c.Weight}
	f.counts(weights[:1], weights[1:2], weights[2:])
	a.Weight = weights[0]
}

// Apply moves each coordinate of the first of three counts. The coordinates are roots and standard scores, so that
// distances do not depend on units.
func (f Move) Apply(meter *work.Meter, a, b, c *Counts) {
	f.counts(a.Start, b.Start, c.Start)
	for i := range a.StartLogits {
		f.moments(&a.StartLogits[i], &b.StartLogits[i], &c.StartLogits[i])
	}
	f.counts(a.Stop, b.Stop, c.Stop)
	for i, row := range meter.Rows(a.Transition) {
		if !a.timed {
			f.counts(row, b.Transition[i], c.Transition[i])
			continue
		}
		// The time in a state has a unit, so it follows the other coordinates and adds nothing to the distance.
		timeless := Move(func(x0, x1, x2, _ float64) float64 { return f(x0, x1, x2, 0) })
		f.counts(row[:i], b.Transition[i], c.Transition[i])
		timeless.counts(row[i:i+1], b.Transition[i][i:], c.Transition[i][i:])
		f.counts(row[i+1:], b.Transition[i][i+1:], c.Transition[i][i+1:])
	}
	for i := range a.Logits {
		f.moments(&a.Logits[i], &b.Logits[i], &c.Logits[i])
	}
	for i := range meter.Rows(a.Ended) {
		for _, each := range []*Counts{a, b, c} {
			each.MakeRoom(i, max(len(a.Ended[i]), len(b.Ended[i]), len(c.Ended[i])))
		}
		f.counts(a.Ended[i], b.Ended[i], c.Ended[i])
		f.counts(a.Lasted[i], b.Lasted[i], c.Lasted[i])
	}
	for e := range a.Emissions {
		a, b, c := &a.Emissions[e], &b.Emissions[e], &c.Emissions[e]
		for i, row := range meter.Rows(a.Symbols) {
			f.counts(row, b.Symbols[i], c.Symbols[i])
		}
		for i := range a.Moments {
			f.moments(&a.Moments[i], &b.Moments[i], &c.Moments[i])
			meter.AddNumbers(10 * len(a.Moments[i].Scatter))
		}
	}
}
