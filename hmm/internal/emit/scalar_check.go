package emit

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

type scalarChecker struct {
	*scalar
	channels                     Sequence
	moved, means, variances, own []float64
}

func (e *scalar) NewChecker(_ *work.Meter, channels Sequence) Checker {
	n := e.k.States
	return &scalarChecker{e, channels, make([]float64, len(e.Parameters)), make([]float64, n), make([]float64, n),
		make([]float64, n)}
}

// forecastMean returns NaN if a covariate is missing.
func (c *scalarChecker) forecastMean(states []float64, t int) float64 {
	if !c.hasCovariates(c.channels, t) {
		return math.NaN()
	}
	for i := range states {
		c.means[i], c.variances[i] = c.meanVariance(i, c.paramsAt(c.moved, i, c.channels, t, 0))
	}
	return c.mix(states, c.means, c.variances).Mean
}

func (c *scalarChecker) Expect(dst Sequence, states []float64, t int) {
	dst[0].Values[t] = c.forecastMean(states, t)
}

func (c *scalarChecker) observed(t int) bool {
	return !math.IsNaN(c.channels[0].Values[t]) && c.hasCovariates(c.channels, t)
}

func (c *scalarChecker) tailsAt(state, t int, x float64) (below, at, above float64) {
	return c.tails(state, c.paramsAt(c.moved, state, c.channels, t, 0), x)
}

func (c *scalarChecker) Residuals(dst Sequence, states []float64, t int) {
	if c.observed(t) {
		below, at, above := c.forecastTails(states, t)
		dst[0].Values[t] = stats.NormalQuantile(below+at/2, above+at/2)
	}
}

// pValue joins two by Bonferroni's bound. That of the forecast's own tails is exact however the
// states overlap, and gets most of the weight. That of the mixture sees a value between two states.
func (c *scalarChecker) pValue(states []float64, t int) (p float64, ok bool) {
	const tailWeight = 0.9
	if !c.StatePValues(c.own, t) {
		return 0, false
	}
	between := stats.MixturePValue(states, c.own)
	if len(states) == 1 {
		return between, true
	}
	below, at, above := c.forecastTails(states, t)
	return min(2*(at+min(below, above))/tailWeight, between/(1-tailWeight)), true
}

func (c *scalarChecker) forecastTails(states []float64, t int) (lower, middle, upper float64) {
	var opposite float64
	if c.Circular {
		opposite = c.forecastMean(states, t) + math.Pi
	}
	for i, share := range states {
		below, at, above := c.tailsAt(i, t, c.channels[0].Values[t])
		if c.Circular { // all states must count from one angle
			origin, _, _ := c.tailsAt(i, t, opposite)
			below = math.Mod(below-origin+1, 1)
			above = 1 - below
		}
		lower += share * below
		middle += share * at
		upper += share * above
	}
	return lower, middle, upper
}

func (c *scalarChecker) StatePValues(dst []float64, t int) bool {
	if !c.observed(t) {
		return false
	}
	for i := range dst {
		below, at, above := c.tailsAt(i, t, c.channels[0].Values[t])
		dst[i] = min(1, 2*(at+min(below, above)))
	}
	return true
}
