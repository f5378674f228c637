package emit

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

type scalarChecker struct {
	*scalar
	meter            *work.Meter
	channels         Sequence
	moved            [][]float64 // room for each state's parameters at a step
	current          [][]float64 // those at the latest step
	means, variances []float64
	exact            pValuer
}

func (e *scalar) NewChecker(m *work.Meter, channels Sequence) Checker {
	n := e.k.States
	return &scalarChecker{scalar: e, meter: m, channels: channels, moved: vec.Matrix(n, len(e.Parameters)),
		current: make([][]float64, n), means: make([]float64, n), variances: make([]float64, n)}
}

// moveTo finds the parameters at a step, and reports false if a covariate is missing.
func (c *scalarChecker) moveTo(t int) bool {
	for i := range c.current {
		if c.current[i] = c.paramsAt(c.moved[i], i, c.channels, t, math.NaN()); c.current[i] == nil {
			return false
		}
	}
	return true
}

func (c *scalarChecker) forecastMean(states []float64) float64 {
	for i, params := range c.current {
		c.means[i], c.variances[i] = c.meanVariance(i, params)
	}
	return c.mix(states, c.means, c.variances).Mean
}

func (c *scalarChecker) Expect(dst Sequence, states []float64, t int) {
	if c.moveTo(t) {
		dst[0].Values[t] = c.forecastMean(states)
	}
}

// observed also moves to the step.
func (c *scalarChecker) observed(t int) (x float64, ok bool) {
	x = c.channels[0].Values[t]
	return x, !math.IsNaN(x) && c.moveTo(t)
}

// tails takes any number, also beyond the ends of the family.
func (c *scalarChecker) tails(state int, x float64) (below, at, above float64) {
	switch {
	case c.Circular, x == 0 && c.Zero != nil, !math.IsInf(x, 0) && (c.Supports == nil || c.Supports(x)):
		return c.tailsWithZero(state, c.current[state], x)
	case x <= 0:
		return 0, 0, 1
	}
	return 1, 0, 0
}

func (c *scalarChecker) Residuals(dst Sequence, states []float64, t int) {
	x, ok := c.observed(t)
	if !ok {
		return
	}
	var lower, middle, upper, opposite float64
	if c.Circular {
		opposite = c.forecastMean(states) + math.Pi
	}
	for i, share := range states {
		below, at, above := c.tails(i, x)
		if c.Circular { // all states must count from one angle
			origin, _, _ := c.tails(i, opposite)
			below = math.Mod(below-origin+1, 1)
			above = 1 - below
		}
		lower += share * below
		middle += share * at
		upper += share * above
	}
	dst[0].Values[t] = stats.NormalQuantile(lower+middle/2, upper+middle/2)
}

func (c *scalarChecker) StatePValues(dst []float64, t int) int {
	x, ok := c.observed(t)
	if !ok {
		return 0
	}
	for i := range dst {
		dst[i] = twoSided(c.tails(i, x))
	}
	return 1
}

func (c *scalarChecker) pValue(states []float64, t int) (p float64, ok bool) {
	x, ok := c.observed(t)
	if !ok {
		return 0, false
	}
	c.exact.weights = states
	if c.Circular {
		c.exact.angles = c.Columns[0]
	}
	p = c.exact.of(c, x)
	c.meter.AddNumbers(100 * len(states) * len(c.exact.usual))
	return p, true
}

func (c *scalarChecker) usual(state int, tail, x float64, exact bool) interval {
	if c.Supports == nil || c.Circular {
		return c.usualAboutCenter(state, tail, x, exact)
	}
	ends := interval{x, x}
	below, _, above := c.tails(state, x)
	if !exact || below >= above {
		ends.low = c.end(state, tail, -1)
	}
	if !exact || below < above {
		ends.high = c.end(state, tail, +1)
	}
	return ends
}

// usualAboutCenter serves the families that are symmetric about their first parameter.
func (c *scalarChecker) usualAboutCenter(state int, tail, x float64, exact bool) interval {
	center, furthest := c.current[state][0], math.MaxFloat64
	reach := math.Abs(x - center)
	if c.Circular {
		turn := math.Remainder(center-x, 2*math.Pi)
		center, reach, furthest = x+math.Mod(turn+2*math.Pi, 2*math.Pi), math.Abs(turn), math.Pi*(1-tie)
	}
	if z := stats.NormalQuantile(1, tail); !exact {
		reach = stats.PositiveRoot(func(d float64) float64 {
			_, _, above := c.tails(state, center+d)
			return z - stats.NormalQuantile(1, above)
		}, z*math.Sqrt(c.width(state)), stats.LeastFloor, furthest)
	}
	return interval{center - reach, center + reach}
}

// end returns the innermost value on the lower or the upper side of a family of positive numbers that has at most so
// much in its tail, or -1 if no value is low enough.
func (c *scalarChecker) end(state int, tail, side float64) float64 {
	// outward is below 0 where the tail is small enough.
	z := stats.NormalQuantile(1, tail)
	outward := func(x float64) float64 {
		below, at, above := c.tails(state, x)
		if side < 0 {
			return z + stats.NormalQuantile(below+at, above)
		}
		return z - stats.NormalQuantile(below, at+above)
	}
	if side < 0 && outward(0) > tie {
		return -1
	}
	mean, variance := c.Family.MeanVariance(c.current[state])
	guess := mean * math.Exp(min(max(side*z*math.Sqrt(variance)/mean, -mostLogMean), mostLogMean))
	if c.Continuous {
		return stats.PositiveRoot(func(x float64) float64 { return side * outward(x) }, guess, stats.LeastFloor,
			stats.LargestFitted)
	}
	if guess = mean + side*z*math.Sqrt(variance); side < 0 {
		return stats.FirstCount(func(x float64) bool { return outward(x) > tie }, guess) - 1
	}
	return stats.FirstCount(func(x float64) bool { return outward(x) <= tie }, guess)
}

// tie keeps rounding from telling apart two tails that are equal, or from taking an angle past half a turn.
const tie = 1e-12
