package train

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// stepGrowth is the factor by which the bound on a step grows each time that it is reached.
const stepGrowth = 4

// extrapolate is SQUAREM (Varadhan and Roland, 2008) on the counts of three updates in a row:
//
//	x = x₀ + 2a r + a² v,  r = x₁ − x₀,  v = x₂ − 2x₁ + x₀,  a = |r| / |v|
//
// Counts serve in place of parameters since every family has them in one form, and the M-step turns any
// into a valid model. Their coordinates are roots and standard scores, so that a does not depend on units.
// The result takes the memory of the first counts.
func (r *emRun) extrapolate(meter *work.Meter, recent []*Counts, continuous bool) *Counts {
	var first, second float64
	eachCoordinate(meter, recent, continuous, func(x0, x1, x2, weight float64) float64 {
		first += weight * (x1 - x0) * (x1 - x0)
		second += weight * (x2 - 2*x1 + x0) * (x2 - 2*x1 + x0)
		return x0
	})
	r.longestStep = max(r.longestStep, stepGrowth)
	a := math.Sqrt(first / second)
	if !(a < r.longestStep) {
		a = r.longestStep
		r.longestStep *= stepGrowth
	}
	a = max(a, 1)
	eachCoordinate(meter, recent, continuous,
		func(x0, x1, x2, _ float64) float64 { return x0 + 2*a*(x1-x0) + a*a*(x2-2*x1+x0) })
	return recent[0]
}

// A move takes three values of a coordinate and its weight in a distance, and returns its new first value.
type move func(x0, x1, x2, weight float64) float64

// counts moves their roots. One that is being driven to 0 must not get there, since zeros are structural.
func (f move) counts(a, b, c []float64) {
	for i := range a {
		if a[i] != 0 || c[i] != 0 {
			root := f(math.Sqrt(a[i]), math.Sqrt(b[i]), math.Sqrt(c[i]), 4)
			a[i] = max(max(0, root)*root, 1e-2*min(a[i], c[i]))
		}
	}
}

func (f move) moments(a, b, c *stats.Moments) {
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
			deviation := f(math.Sqrt(a.Scatter[at]/na), math.Sqrt(b.Scatter[at]/nb), math.Sqrt(variance), 2*weight)
			a.Scatter[at] = na * deviation * deviation
		}
	}
	weights := [...]float64{a.Weight, b.Weight, c.Weight}
	f.counts(weights[:1], weights[1:2], weights[2:])
	a.Weight = weights[0]
}

func eachCoordinate(meter *work.Meter, recent []*Counts, continuous bool, f move) {
	a, b, c := recent[0], recent[1], recent[2]
	f.counts(a.Start, b.Start, c.Start)
	f.counts(a.Stop, b.Stop, c.Stop)
	for i, row := range meter.Rows(a.Transition) {
		if !continuous {
			f.counts(row, b.Transition[i], c.Transition[i])
			continue
		}
		// The time in a state has a unit, so it follows the other coordinates and adds nothing to the distance.
		timeless := move(func(x0, x1, x2, _ float64) float64 { return f(x0, x1, x2, 0) })
		f.counts(row[:i], b.Transition[i], c.Transition[i])
		timeless.counts(row[i:i+1], b.Transition[i][i:], c.Transition[i][i:])
		f.counts(row[i+1:], b.Transition[i][i+1:], c.Transition[i][i+1:])
	}
	for i := range a.Logits {
		f.moments(&a.Logits[i], &b.Logits[i], &c.Logits[i])
	}
	chain.MatchAges(&a.Counts, &b.Counts, &c.Counts)
	for i, ended := range meter.Rows(a.Ended) {
		f.counts(ended, b.Ended[i], c.Ended[i])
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
