package emit

import (
	"math"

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
	channel          int // of the tails
	exact            pValuer
	solver           gapSolver
}

type normalPart struct {
	state    int
	weight   float64
	mean, sd []float64
}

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
			less, _, more := stats.NormalTails((x - part.mean[channel]) / part.sd[channel])
			weight := states[part.state] * part.weight
			below, above = below+weight*less, above+weight*more
		}
		dst[channel].Values[t] = stats.NormalQuantile(below, above)
	}
}

// StatePValues uses that the squared Mahalanobis distance of the observed channels is chi-square.
func (c *gaussianChecker) StatePValues(dst []float64, t int) (observed int) {
	for channel := range c.x {
		c.x[channel] = c.seq[channel].Values[t]
		if !math.IsNaN(c.x[channel]) {
			observed++
		}
	}
	if observed == 0 {
		return 0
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
	return observed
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

func (c *gaussianChecker) pValue(states []float64, t int) (p float64, ok bool) {
	x := c.seq[0].Values[t]
	if math.IsNaN(x) {
		return 0, false
	}
	c.weigh(states)
	p = c.exact.of(c, x)
	c.meter.AddNumbers(10 * len(c.parts) * len(c.exact.usual))
	return p, true
}

func (c *gaussianChecker) weigh(states []float64) []float64 {
	c.exact.weights = c.exact.weights[:0]
	for _, part := range c.parts {
		c.exact.weights = append(c.exact.weights, states[part.state]*part.weight)
	}
	return c.exact.weights
}

func (c *gaussianChecker) tails(part int, x float64) (below, at, above float64) {
	return stats.NormalTails((x - c.parts[part].mean[c.channel]) / c.parts[part].sd[c.channel])
}

func (c *gaussianChecker) Quantile(channel int, states []float64, _ int, tail Tail) float64 {
	c.channel = channel
	c.meter.AddNumbers(quantileCost * len(c.parts))
	z := tail.Side * stats.NormalQuantile(1, tail.Share)
	return mixture{c.weigh(states), c}.valueAt(tail, func(part int) float64 {
		return c.parts[part].mean[channel] + z*c.parts[part].sd[channel]
	})
}

func (c *gaussianChecker) usual(part int, tail, x float64, exact bool) interval {
	mean := c.parts[part].mean[0]
	reach := math.Abs(x - mean)
	if !exact {
		reach = c.parts[part].sd[0] * stats.NormalQuantile(1, tail)
	}
	return interval{mean - reach, mean + reach}
}
