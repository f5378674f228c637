package emit

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// A Forecaster returns the predictions for each future step in turn, given the probabilities of its states.
type Forecaster func(states []float64) []Prediction

// NewForecaster takes a sequence whose channels hold only their Earlier values, and whose inputs are those of the
// future steps.
func (s *Set) NewForecaster(m *work.Meter, transition [][]float64, future Sequence) Forecaster {
	parts := vec.Map(s.Emitters, func(e Placed) Forecaster {
		if own, ok := e.Emitter.(*scalar); ok && own.covariates() > 0 {
			return (&switchingForecast{scalar: own, meter: m, transition: transition, channels: e.Of(future)}).next
		}
		return func(states []float64) []Prediction { return e.Predict(m, states) }
	})
	return func(states []float64) (all []Prediction) {
		for _, part := range parts {
			all = append(all, part(states)...)
		}
		return all
	}
}

// A switchingForecast gives the exact mean and variance of an autoregression whose states switch. For each state
// it keeps the mean and covariance of the latest values, given that state. Those mix by the chance of each
// earlier state, and then take one step.
type switchingForecast struct {
	*scalar
	meter      *work.Meter
	transition [][]float64
	channels   Sequence

	step   int
	states []float64       // of the latest step
	latest []stats.Moments // for each state, with the covariance as Scatter
}

func (f *switchingForecast) next(states []float64) []Prediction {
	lags, inputs := f.Lags, len(f.On)
	means, variances, moved := make([]float64, len(states)), make([]float64, len(states)), make([]float64,
		len(f.Parameters))
	latest := stats.NewMoments(f.meter, len(states), lags, true)
	for j := range states {
		eta := f.intercept(f.scalar.states[j])
		for a := range inputs {
			eta += f.Slopes[j][a] * f.covariate(f.channels, f.step, a)
		}
		copy(moved, f.scalar.states[j])
		f.regressible.Move(moved, f.bounded(eta))
		means[j], variances[j] = f.meanVariance(j, moved)
		if lags > 0 && states[j] > 0 {
			f.mixInto(&latest[j], j)
			means[j], variances[j] = advance(&latest[j], f.Slopes[j][inputs:], means[j], variances[j])
		}
	}
	f.step, f.states, f.latest = f.step+1, states, latest
	return []Prediction{f.mix(states, means, variances)}
}

func (f *switchingForecast) mixInto(mixed *stats.Moments, state int) {
	if f.step == 0 {
		for lag := range mixed.Mean {
			mixed.Mean[lag] = f.channels[0].lagged(0, lag+1)
		}
		return
	}
	for i, share := range f.states {
		if weight := share * f.transition[i][state]; weight > 0 {
			mixed.AddPoint(weight, f.latest[i].Mean)
			floats.AddScaled(mixed.Scatter, weight, f.latest[i].Scatter)
			f.meter.AddNumbers(len(mixed.Scatter))
		}
	}
	vec.Divide(mixed.Scatter, max(mixed.Count[0], math.SmallestNonzeroFloat64))
}

// advance puts a new value before the latest ones, and returns its mean and variance, given those without the lags.
func advance(latest *stats.Moments, slopes []float64, mean, variance float64) (float64, float64) {
	p := len(slopes)
	with := vec.Generate(p, func(a int) float64 { return floats.Dot(latest.Scatter[a*p:][:p], slopes) })
	mean += floats.Dot(slopes, latest.Mean)
	variance += floats.Dot(slopes, with)
	copy(latest.Mean[1:], latest.Mean)
	for a := p - 1; a > 0; a-- {
		copy(latest.Scatter[a*p+1:][:p-1], latest.Scatter[(a-1)*p:])
		latest.Scatter[a*p] = with[a-1]
	}
	copy(latest.Scatter[1:p], with)
	// An infinite variance would turn into NaN beside a slope of 0.
	latest.Mean[0], latest.Scatter[0] = mean, min(variance, Infinite/1e8)
	return mean, variance
}
