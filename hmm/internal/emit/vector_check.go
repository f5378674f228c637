package emit

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A vectorChecker moves the means of its base's checker to each step.
type vectorChecker struct {
	*vector
	channels Sequence
	moved    *gaussianChecker
	x        []float64
}

func (e *vector) NewChecker(m *work.Meter, channels Sequence) Checker {
	own := *e.base
	own.joint = &joint{&own, vec.Map(e.base.joint.factors, slices.Clone)}
	moved := own.NewChecker(m, channels[:e.width]).(*gaussianChecker)
	for i, mean := range vec.Matrix(len(moved.parts), e.width) {
		moved.parts[i].mean, own.joint.factors[i][0].mean = mean, mean
	}
	return &vectorChecker{e, channels, moved, make([]float64, e.count())}
}

// moveTo reports false if a covariate is missing.
func (c *vectorChecker) moveTo(t int) bool {
	if !c.read(c.x, c.channels, t) {
		return false
	}
	for i, part := range c.moved.parts {
		c.meanAt(part.mean, i, c.x)
	}
	c.moved.meter.AddNumbers(len(c.moved.parts) * c.width * len(c.x))
	return true
}

func (c *vectorChecker) Expect(dst Sequence, states []float64, t int) {
	if c.moveTo(t) {
		c.moved.Expect(dst[:c.width], states, t)
	}
}

func (c *vectorChecker) Residuals(dst Sequence, states []float64, t int) {
	if c.moveTo(t) {
		c.moved.Residuals(dst[:c.width], states, t)
	}
}

func (c *vectorChecker) StatePValues(dst []float64, t int) int {
	if !c.moveTo(t) {
		return 0
	}
	return c.moved.StatePValues(dst, t)
}

func (c *vectorChecker) Quantile(channel int, states []float64, t int, tail Tail) float64 {
	if !c.moveTo(t) {
		return math.NaN()
	}
	return c.moved.Quantile(channel, states, t, tail)
}

func (e *vector) Mean(state int) float64 { return e.base.Mean(state) }

func (e *vector) Settled(m *work.Meter, state int) []float64 {
	return e.longRun(m, e.Slopes[state]).means(e.factor(state).mean)
}

// Predict leaves out the terms of the inputs and the lags.
func (e *vector) Predict(m *work.Meter, states []float64) []Expectation {
	return e.base.Predict(m, states)
}

func (e *vector) newForecaster(m *work.Meter, future Sequence) Forecaster {
	x := make([]float64, len(e.on))
	return (&switchingForecast{regressors: &e.regressors, meter: m, channels: future, slopes: e.Slopes,
		atInputs: func(state, t int) Normal {
			e.read(x, future, t)
			normal := e.Base.States[state].Components[0]
			normal.Mean = e.meanAt(make([]float64, e.width), state, x)
			return normal
		}}).next
}

// Sampler has the first steps follow on from the state's own mean.
func (e *vector) Sampler(m *work.Meter, rng *stats.Random) func(state int, channels Sequence) {
	draw, x, mean := e.base.Sampler(m, rng), make([]float64, e.count()), make([]float64, e.width)
	runs := make([]*longRun, len(e.Slopes))
	return func(state int, channels Sequence) {
		t := len(channels[0].Values)
		if !e.read(x, channels, t) {
			if runs[state] == nil {
				runs[state] = e.longRun(m, e.Slopes[state])
			}
			standIn := runs[state].starts(e.meanAt(mean, state, x[:len(e.on)]))
			for j := len(e.on); j < len(x); j++ {
				if c, _ := e.lagOf(j); math.IsNaN(x[j]) {
					x[j] = standIn[c]
				}
			}
		}
		draw(state, channels[:e.width])
		for c, moved := range e.meanAt(mean, state, x) {
			channels[c].Values[t] += moved - e.factor(state).mean[c]
		}
		m.AddNumbers(e.width * len(x))
	}
}
