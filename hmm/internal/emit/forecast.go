package emit

import (
	"math"
	"slices"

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
	*regressors
	meter    *work.Meter
	channels Sequence
	slopes   [][][]float64 // [state][channel][covariate]
	// atInputs returns a state's mean and variance at a step's inputs, without the lags.
	atInputs func(state, t int) Normal

	step   int
	cells  []float64       // of the latest step
	latest []stats.Moments // for each cell, in the order of the covariates, with the covariance as Scatter
}

func (e *scalar) newForecaster(m *work.Meter, future Sequence) Forecaster {
	moved := make([]float64, len(e.Parameters))
	return (&switchingForecast{regressors: &e.regressors, meter: m, channels: future,
		slopes: slices.Collect(slices.Chunk(e.Slopes, 1)),
		atInputs: func(state, t int) Normal {
			copy(moved, e.states[state])
			e.regressible.Move(moved, e.bounded(e.withoutLags(state, future, t)))
			mean, variance := e.meanVariance(state, moved)
			return Normal{Mean: []float64{mean}, Variance: []float64{variance}}
		}}).next
}

// mixNormals returns the mean and the variance of each channel in a mixture.
func mixNormals(weights []float64, parts []Normal) []Expectation {
	return vec.Generate(len(parts[0].Mean), func(c int) (p Expectation) {
		p.Mean, p.Variance = stats.Mix(weights, vec.Map(parts, func(n Normal) float64 { return n.Mean[c] }),
			vec.Map(parts, func(n Normal) float64 { return n.covariance(c, c) }))
		return p
	})
}

func (f *switchingForecast) next(o *Outlook) []Expectation {
	states := vec.Generate(len(o.States), func(state int) Normal { return f.atInputs(state, f.step) })
	defer func() { f.step++ }()
	if f.lags == 0 {
		return mixNormals(o.States, states)
	}
	latest := stats.NewMoments(f.meter, len(o.Cells), f.lags*f.width, true)
	cells := make([]Normal, len(o.Cells))
	for cell, share := range o.Cells {
		j := cell
		if o.Owners != nil {
			j = int(o.Owners[cell])
		}
		if cells[cell] = states[j]; share > 0 {
			f.mixInto(&latest[cell], o, cell)
			cells[cell] = f.advance(&latest[cell], f.slopes[j], states[j])
		}
	}
	f.cells, f.latest = o.Cells, latest
	return mixNormals(o.Cells, cells)
}

func (f *switchingForecast) mixInto(mixed *stats.Moments, o *Outlook, cell int) {
	if f.step == 0 || f.inputs.Stepped && f.channels[len(f.channels)-1].Values[f.step] != 1 {
		for j := range mixed.Mean {
			mixed.Mean[j] = f.covariate(f.channels, f.step, len(f.on)+j)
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

// advance puts new values before the latest ones, and returns their means and variances, given those without the lags.
func (f *switchingForecast) advance(latest *stats.Moments, slopes [][]float64, alone Normal) Normal {
	d, n := f.width, len(latest.Mean)
	next := Normal{Mean: make([]float64, d), Variance: make([]float64, d)}
	with := vec.Map(slopes, func(own []float64) []float64 { return covariances(latest, own[len(f.on):]) })
	for c, own := range slopes {
		next.Mean[c] = alone.Mean[c] + floats.Dot(own[len(f.on):], latest.Mean)
	}
	copy(latest.Mean[d:], latest.Mean)
	copy(latest.Mean, next.Mean)
	for a := n - 1; a >= d; a-- {
		copy(latest.Scatter[a*n+d:][:n-d], latest.Scatter[(a-d)*n:])
		for c := range d {
			latest.Scatter[a*n+c] = with[c][a-d]
		}
	}
	for c := range d {
		row := latest.Scatter[c*n:][:n]
		copy(row[d:], with[c])
		for other, own := range slopes {
			row[other] = alone.covariance(c, other) + floats.Dot(own[len(f.on):], with[c])
		}
		// An infinite variance would turn into NaN beside a slope of 0. This one leaves room for the next step's sums.
		const mostVariance = 1e300
		next.Variance[c], row[c] = row[c], min(row[c], mostVariance)
	}
	f.meter.AddNumbers(d * n * n)
	return next
}
