package emit

import (
	"cmp"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A gaussianChecker sees the forecast as one mixture of all components of all states.
type gaussianChecker struct {
	*gaussian
	meter *work.Meter
	seq   Sequence
	parts []normalPart

	weights, pValues []float64 // of the components of one state
	x                []float64
	near             []interval
	solver           gapSolver
}

type normalPart struct {
	state    int
	weight   float64
	mean, sd []float64
}

type interval struct{ low, high float64 }

func (e *gaussian) NewChecker(m *work.Meter, channels Sequence) Checker {
	c := &gaussianChecker{gaussian: e, meter: m, seq: channels, x: make([]float64, e.channels)}
	for i, mixture := range e.States {
		for j, normal := range mixture.Components {
			sd := vec.Generate(e.channels, func(c int) float64 { return math.Sqrt(normal.covariance(c, c)) })
			c.parts = append(c.parts, normalPart{i, math.Exp(e.layers[j].logWeights[i]), normal.Mean, sd})
		}
	}
	return c
}

func (c *gaussianChecker) Expect(dst Sequence, states []float64, t int) {
	for channel := range dst {
		mean := 0.0
		for _, part := range c.parts {
			mean += states[part.state] * part.weight * part.mean[channel]
		}
		dst[channel].Values[t] = mean
	}
}

func (c *gaussianChecker) Residuals(dst Sequence, states []float64, t int) {
	for channel := range dst {
		x := c.seq[channel].Values[t]
		if math.IsNaN(x) {
			continue
		}
		var below, above float64
		for _, part := range c.parts {
			z, weight := (x-part.mean[channel])/part.sd[channel], states[part.state]*part.weight
			if tail := stats.NormalAbove(math.Abs(z)); z < 0 {
				below, above = below+weight*tail, above+weight*(1-tail)
			} else {
				below, above = below+weight*(1-tail), above+weight*tail
			}
		}
		dst[channel].Values[t] = stats.NormalQuantile(below, above)
	}
}

// StatePValues uses that the squared Mahalanobis distance of the observed channels is chi-square.
func (c *gaussianChecker) StatePValues(dst []float64, t int) bool {
	observed := 0
	for channel := range c.x {
		c.x[channel] = c.seq[channel].Values[t]
		if !math.IsNaN(c.x[channel]) {
			observed++
		}
	}
	if observed == 0 {
		return false
	}
	parts := c.parts
	for i, mixture := range c.States {
		c.weights, c.pValues = c.weights[:0], c.pValues[:0]
		for j, part := range parts[:len(mixture.Components)] {
			c.weights = append(c.weights, part.weight)
			c.pValues = append(c.pValues, stats.GammaAbove(float64(observed)/2, c.distance(part, j)/2))
		}
		dst[i], parts = stats.MixturePValue(c.weights, c.pValues), parts[len(mixture.Components):]
	}
	return true
}

func (c *gaussianChecker) distance(part normalPart, component int) (distance float64) {
	if c.joint != nil {
		c.meter.Add(len(c.x) * len(c.x))
		distance, _ = c.solver.solve(&c.joint.factors[part.state][component], c.x)
		return distance
	}
	for channel, x := range c.x {
		if z := (x - part.mean[channel]) / part.sd[channel]; !math.IsNaN(x) {
			distance += z * z
		}
	}
	return distance
}

// pValue has the statistic of [stats.MixturePValue]. The values that are less unusual
// than x fill an interval about each part's mean, and this is the mass outside all of those.
func (c *gaussianChecker) pValue(states []float64, t int) (p float64, ok bool) {
	x, statistic := c.seq[0].Values[t], 0.0
	if math.IsNaN(x) {
		return 0, false
	}
	for _, part := range c.parts {
		statistic = max(statistic, states[part.state]*part.weight*2*stats.NormalAbove(math.Abs(x-part.mean[0])/part.sd[0]))
	}
	if statistic < 1e-290 {
		return 0, true
	}
	c.near = c.near[:0]
	for _, part := range c.parts {
		if weight := states[part.state] * part.weight; weight > statistic {
			reach := part.sd[0] * stats.NormalQuantile(1, statistic/weight/2)
			c.near = append(c.near, interval{part.mean[0] - reach, part.mean[0] + reach})
		}
	}
	slices.SortFunc(c.near, func(a, b interval) int { return cmp.Compare(a.low, b.low) })
	covered := vec.NegInf
	for _, near := range c.near {
		if near.low > covered {
			p += c.mass(states, interval{covered, near.low})
		}
		covered = max(covered, near.high)
	}
	return p + c.mass(states, interval{covered, math.Inf(1)}), true
}

func (c *gaussianChecker) mass(states []float64, in interval) (mass float64) {
	for _, part := range c.parts {
		low, high := (in.low-part.mean[0])/part.sd[0], (in.high-part.mean[0])/part.sd[0]
		if high < 0 { // small upper tails keep their digits
			low, high = -high, -low
		}
		mass += states[part.state] * part.weight * (stats.NormalAbove(low) - stats.NormalAbove(high))
	}
	c.meter.AddNumbers(10 * len(c.parts))
	return mass
}
