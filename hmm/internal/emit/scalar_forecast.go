package emit

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// An Outlook is the chain at a future step. Its cells are the states or, with durations, their ages.
type Outlook struct {
	States, Cells []float64 // probabilities
	Owners        []int32   // the state of each cell; nil if they are the same
	// Into returns the cells of the previous step that lead to one, and the logs of those transitions.
	Into func(cell int) (from []int32, logs []float64)
}

// A Forecaster returns the predictions for each future step in turn.
type Forecaster func(*Outlook) []Expectation

// NewForecaster takes a sequence whose channels hold only their Earlier values, and whose inputs are those of the
// future steps.
func (s *Set) NewForecaster(m *work.Meter, future Sequence) Forecaster {
	parts := vec.Map(s.Emitters, func(e Placed) Forecaster {
		if e.regression != nil {
			return e.regression.newForecaster(m, e.Of(future))
		}
		return func(o *Outlook) []Expectation { return e.Predict(m, o.States) }
	})
	return func(o *Outlook) (all []Expectation) {
		for _, part := range parts {
			all = append(all, part(o)...)
		}
		return all
	}
}

// A switchingForecast gives the exact mean and variance of an autoregression whose states switch. For each cell
// it keeps the mean and covariance of the latest values, given that cell. Those mix by the chance of each
// earlier cell, and then take one step.
type switchingForecast struct {
	*scalar
	meter    *work.Meter
	channels Sequence

	step   int
	cells  []float64       // of the latest step
	latest []stats.Moments // for each cell, with the covariance as Scatter
}

func (e *scalar) newForecaster(m *work.Meter, future Sequence) Forecaster {
	return (&switchingForecast{scalar: e, meter: m, channels: future}).next
}

func (f *switchingForecast) next(o *Outlook) []Expectation {
	means, variances := f.atInputs()
	defer func() { f.step++ }()
	if f.Lags == 0 {
		return []Expectation{f.mix(o.States, means, variances)}
	}
	latest := stats.NewMoments(f.meter, len(o.Cells), f.Lags, true)
	cellMeans, cellVariances := make([]float64, len(o.Cells)), make([]float64, len(o.Cells))
	for cell, share := range o.Cells {
		j := cell
		if o.Owners != nil {
			j = int(o.Owners[cell])
		}
		if share > 0 {
			f.mixInto(&latest[cell], o, cell)
			cellMeans[cell], cellVariances[cell] = advance(&latest[cell], f.Slopes[j][len(f.On):], means[j], variances[j])
		}
	}
	f.cells, f.latest = o.Cells, latest
	return []Expectation{f.mix(o.Cells, cellMeans, cellVariances)}
}

// atInputs returns each state's mean and variance at the step's inputs, without the lags.
func (f *switchingForecast) atInputs() (means, variances []float64) {
	means, variances = make([]float64, len(f.states)), make([]float64, len(f.states))
	moved := make([]float64, len(f.Parameters))
	for j, params := range f.states {
		copy(moved, params)
		f.regressible.Move(moved, f.bounded(f.withoutLags(j, f.channels, f.step)))
		means[j], variances[j] = f.meanVariance(j, moved)
	}
	return means, variances
}

func (f *switchingForecast) mixInto(mixed *stats.Moments, o *Outlook, cell int) {
	if f.step == 0 || f.inputs.Stepped && f.channels[len(f.channels)-1].Values[f.step] != 1 {
		for lag := range mixed.Mean {
			mixed.Mean[lag] = f.lagged(f.channels, f.step, lag+1)
		}
		return
	}
	from, logs := o.Into(cell)
	for edge, i := range from {
		if weight := f.cells[i] * math.Exp(logs[edge]); weight > 0 {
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
