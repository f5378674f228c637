package emit

import (
	"math"
	"slices"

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
	means, variances []float64   // likewise, once described is set
	described        bool
	exact            pValuer

	standardized Standardized // nil for counts
	tailCurves   []tailCurve
	nearCounts   [][256]*memoEntry[[3]float64] // for each state, the latest that it has had from the memo
}

func (e *scalar) NewChecker(m *work.Meter, channels Sequence) Checker {
	n := e.k.States
	c := &scalarChecker{scalar: e, meter: m, channels: channels, moved: vec.Matrix(n, len(e.Parameters)),
		current: slices.Clone(e.states), means: make([]float64, n), variances: make([]float64, n)}
	if e.Continuous {
		c.standardized, c.tailCurves = e.Family.(Standardized), vec.Generate(n, e.tailCurve)
	} else if e.covariates() == 0 {
		c.nearCounts = slices.Grow(c.nearCounts, n)[:n]
	}
	return c
}

// moveTo finds the parameters at a step, and reports false if a covariate is missing.
func (c *scalarChecker) moveTo(t int) bool {
	for i := 0; i < len(c.current) && c.covariates() > 0; i++ {
		c.described = false
		if c.current[i] = c.paramsAt(c.moved[i], i, c.channels, t, math.NaN()); c.current[i] == nil {
			return false
		}
	}
	return true
}

func (c *scalarChecker) forecastMean(states []float64) float64 {
	for i := 0; i < len(c.current) && !c.described; i++ {
		c.means[i], c.variances[i] = c.meanVariance(i, c.current[i])
	}
	c.described = true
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

// tails takes any number, also beyond the ends of the family, and allows for the mass at zero.
func (c *scalarChecker) tails(state int, x float64) (below, at, above float64) {
	p := vec.AtOr(c.Zero, state, 0)
	switch {
	case x == 0 && c.Zero != nil && c.Continuous:
		return 0, p, 1 - p
	case c.Circular, !math.IsInf(x, 0) && (c.Supports == nil || c.Supports(x)):
		below, at, above = c.familyTails(state, x)
	case x <= 0:
		return 0, 0, 1
	default:
		return 1, 0, 0
	}
	if x == 0 {
		return (1 - p) * below, p + (1-p)*at, (1 - p) * above
	}
	return p + (1-p)*below, (1 - p) * at, (1 - p) * above
}

func (c *scalarChecker) familyTails(state int, x float64) (below, at, above float64) {
	params := c.current[state]
	switch {
	case c.Continuous:
		return c.tailCurves[state].tails(c.standardized.Standardize(params, x))
	case c.covariates() > 0:
		return c.Family.Tails(params, x)
	}
	near := &c.nearCounts[state][uint64(x)%uint64(len(c.nearCounts[state]))]
	if *near == nil || (*near).key.at != x {
		key := memoKey{family: c.Description, at: x}
		copy(key.params[:], params)
		*near = countTails.get(key, func() [3]float64 {
			below, at, above := c.Family.Tails(params, x)
			return [...]float64{below, at, above}
		})
	}
	known := &(*near).value
	return known[0], known[1], known[2]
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
			below -= origin + math.Floor(below-origin)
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

func (c *scalarChecker) Quantile(_ int, states []float64, t int, tail Tail) float64 {
	forecast := mixture{states, c}
	switch {
	case c.Circular || !c.moveTo(t):
		return math.NaN()
	case !c.Continuous:
		mean, variance := c.Family.MeanVariance(c.current[vec.Argmax(states)])
		return shortOf(stats.LargestCount, forecast.countAt(tail, mean, variance))
	case c.Supports == nil:
		return forecast.valueAt(tail, func(state int) float64 { return c.valueWith(state, tail.Share, tail.Side) })
	case c.Zero != nil && forecast.reaches(tail, 0):
		return 0
	}
	return shortOf(stats.LargestFitted, forecast.valueAt(tail, func(state int) float64 {
		return max(c.end(state, tail.Share, tail.Side), stats.LeastFloor)
	}))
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
	center := c.current[state][0]
	offset, furthest := center-x, math.MaxFloat64
	if c.Circular {
		offset, furthest = Turn(offset), math.Pi*(1-tie)
	}
	reach := math.Abs(offset)
	if !exact {
		reach = min(c.valueWith(state, tail, +1)-center, furthest)
	}
	if c.Circular { // the circle is cut open at x
		if center = x + offset; offset < 0 {
			center += 2 * math.Pi
		}
	}
	return interval{center - reach, center + reach}
}

// valueWith returns the value that has so much of a continuous family beyond it, on the lower or the upper side.
func (c *scalarChecker) valueWith(state int, tail, side float64) float64 {
	return c.standardized.Restore(c.current[state], c.tailCurves[state].quantile(side, tail))
}

// end returns the innermost value on the lower or the upper side of a family of positive numbers that has at most so
// much in its tail, or -1 if no value is low enough.
func (c *scalarChecker) end(state int, tail, side float64) float64 {
	within := func(x float64) bool {
		below, at, above := c.tails(state, x)
		if side < 0 {
			return below+at <= tail*(1+tie)
		}
		return at+above <= tail*(1+tie)
	}
	if c.Continuous {
		p := vec.AtOr(c.Zero, state, 0)
		if side < 0 && !within(0) {
			return -1
		} else if side < 0 {
			tail -= p
		}
		if tail <= 0 || tail >= 1-p {
			return stats.LeastFloor
		}
		return min(max(c.valueWith(state, tail/(1-p), side), stats.LeastFloor), stats.LargestFitted)
	}
	mean, variance := c.Family.MeanVariance(c.current[state])
	guess := mean + side*stats.NormalQuantile(1, tail)*math.Sqrt(variance)
	if side < 0 {
		return stats.FirstCount(func(x float64) bool { return !within(x) }, guess) - 1
	}
	return stats.FirstCount(within, guess)
}

// tie keeps rounding from telling apart two tails that are equal, or from taking an angle past half a turn.
const tie = 1e-12
