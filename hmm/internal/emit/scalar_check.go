package emit

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

type scalarChecker struct {
	*scalar
	values []float64
}

func (e *scalar) NewChecker(_ *work.Meter, channels Sequence) Checker {
	return scalarChecker{e, channels[0].Values}
}

func (c scalarChecker) Expect(dst Sequence, states []float64, t int) {
	dst[0].Values[t] = floats.Dot(states, c.means[:len(states)])
}

func (c scalarChecker) Residuals(dst Sequence, states []float64, t int) {
	if math.IsNaN(c.values[t]) {
		return
	}
	var lower, upper float64
	for i, params := range c.states {
		below, at, above := c.Family.Tails(params, c.values[t])
		lower += states[i] * (below + at/2)
		upper += states[i] * (above + at/2)
	}
	dst[0].Values[t] = stats.NormalQuantile(lower, upper)
}

func (c scalarChecker) StatePValues(dst []float64, t int) bool {
	if math.IsNaN(c.values[t]) {
		return false
	}
	for i, params := range c.states {
		below, at, above := c.Family.Tails(params, c.values[t])
		dst[i] = min(1, 2*(at+min(below, above)))
	}
	return true
}
