package emit

import (
	"math"
	"sort"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A Checker compares the steps of one sequence with their forecasts. states
// holds the probabilities of the states before step t is seen.
type Checker interface {
	// Expect sets step t of each channel of dst to the forecast's mean, or its likeliest symbol.
	Expect(dst Sequence, states []float64, t int)
	// Residuals sets step t of each observed numeric channel of dst to the normal quantile of its value.
	Residuals(dst Sequence, states []float64, t int)
	// StatePValues sets dst to each state's p-value for step t, and returns for how many normal values
	// it stands. That is 0 if nothing was observed.
	StatePValues(dst []float64, t int) (degrees int)
	// Quantile returns one of the forecast of a channel, or NaN if it has none. The step may lie beyond the values.
	Quantile(channel int, states []float64, t int, tail Tail) float64
}

// NoResiduals returns room for those of a sequence, all missing.
func NoResiduals(seq Sequence) Sequence {
	return vec.Map(seq, func(Channel) Channel { return Channel{Values: vec.Filled(seq.Len(), math.NaN())} })
}

// A sharpChecker can give a p-value for one channel that is exact, where [stats.MixturePValue] is a bound.
type sharpChecker interface {
	pValue(states []float64, t int) (p float64, ok bool)
}

// A SetChecker is the checkers of all of a model's emitters. It forecasts a step given that it is in no end.
type SetChecker struct {
	set                    *Set
	meter                  *work.Meter
	checkers               []Checker
	own, distances, living []float64
}

// NewChecker returns one for a checked sequence that is not empty.
func (s *Set) NewChecker(m *work.Meter, seq Sequence) *SetChecker {
	checkers := vec.Map(s.Emitters, func(e Placed) Checker { return e.NewChecker(m, e.Of(seq)) })
	rows := vec.Matrix(3, s.Kernels.States)
	return &SetChecker{s, m, checkers, rows[0], rows[1], rows[2]}
}

func (c *SetChecker) addStep() { c.meter.AddNumbers(20 * c.set.Channels * len(c.own)) }

// Expect is [Checker.Expect] for all channels.
func (c *SetChecker) Expect(dst Sequence, states []float64, t int) {
	if states, _ = c.set.Living(c.living, states); states == nil {
		return
	}
	for i, e := range c.set.Emitters {
		c.checkers[i].Expect(e.Of(dst), states, t)
	}
	c.addStep()
}

// Residuals is [Checker.Residuals] for all channels.
func (c *SetChecker) Residuals(dst Sequence, states []float64, t int) {
	if states, _ = c.set.Living(c.living, states); states == nil {
		return
	}
	for i, e := range c.set.Emitters {
		c.checkers[i].Residuals(e.Of(dst), states, t)
	}
	c.addStep()
}

// Quantile is [Checker.Quantile] for any of the model's channels.
func (c *SetChecker) Quantile(channel int, states []float64, t int, tail Tail) float64 {
	if states, _ = c.set.Living(c.living, states); states == nil {
		return math.NaN()
	}
	i := sort.Search(len(c.checkers), func(i int) bool { return c.set.Emitters[i].End > channel })
	c.meter.AddNumbers(quantileCost * len(states))
	return c.checkers[i].Quantile(channel-c.set.Emitters[i].First, states, t, tail)
}

// PValue returns NaN for a missing step. Within a state the emitters are independent, so their
// p-values are joined as those of normal channels are: by the sum of the squared distances that they stand for.
func (c *SetChecker) PValue(states []float64, t int) float64 {
	if states, _ = c.set.Living(c.living, states); states == nil {
		return math.NaN()
	}
	c.addStep()
	if only, ok := c.checkers[0].(sharpChecker); ok && c.set.Channels == 1 {
		if p, ok := only.pValue(states, t); ok {
			return min(1, p)
		}
	}
	observed := 0
	clear(c.distances)
	for _, checker := range c.checkers {
		degrees := checker.StatePValues(c.own, t)
		if degrees == 0 {
			continue
		}
		if len(c.checkers) == 1 {
			return stats.MixturePValue(states, c.own)
		}
		observed += degrees
		for i, q := range c.own {
			c.distances[i] += stats.ChiSquareQuantile(degrees, q)
		}
	}
	if observed == 0 {
		return math.NaN()
	}
	for i, distance := range c.distances {
		c.own[i] = stats.GammaAbove(float64(observed)/2, distance/2)
	}
	return stats.MixturePValue(states, c.own)
}
