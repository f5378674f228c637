package emit

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/mat"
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

// settled returns where the lags take a state's mean in the long run, or the mean itself if they take it nowhere.
func (e *vector) settled(state int, mean []float64) []float64 {
	left := mat.NewDense(e.width, e.width, nil)
	for c, slopes := range e.Slopes[state] {
		left.Set(c, c, 1)
		for j, slope := range slopes[len(e.on):] {
			left.Set(c, j%e.width, left.At(c, j%e.width)-slope)
		}
	}
	var lu mat.LU
	var settled mat.VecDense
	lu.Factorize(left)
	if log, sign := lu.LogDet(); sign <= 0 || math.IsInf(log, -1) {
		return mean
	}
	_ = lu.SolveVecTo(&settled, false, mat.NewVecDense(e.width, mean)) // channels in unlike units pass for ill-conditioned
	return settled.RawVector().Data
}

// Mean is the one that the first channel tends to, if it does, at the center of the inputs.
func (e *vector) Mean(state int) float64 { return e.settled(state, e.factor(state).mean)[0] }

// Predict has the means that the channels tend to, and the variances of one step.
func (e *vector) Predict(m *work.Meter, states []float64) []Expectation {
	normals := vec.Generate(len(states), func(i int) Normal {
		normal := e.Base.States[i].Components[0]
		if states[i] > 0 {
			normal.Mean = e.settled(i, normal.Mean)
			m.AddNumbers(e.width * e.width * e.width)
		}
		return normal
	})
	return mixNormals(states, normals)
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
	return func(state int, channels Sequence) {
		t := len(channels[0].Values)
		if !e.read(x, channels, t) {
			standIn := e.settled(state, e.meanAt(mean, state, x[:len(e.on)]))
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
