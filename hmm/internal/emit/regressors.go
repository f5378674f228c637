package emit

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// regressors find the covariates of a regression: some inputs, then the latest value of each of its own channels,
// then the one before, and so on. They read a sequence that begins with those channels and ends with the inputs.
type regressors struct {
	on          []int
	lags, width int
	inputs      param.Inputs // all of the model's
}

func (r *regressors) count() int { return len(r.on) + r.lags*r.width }

// key names the slope of one channel on covariate j.
func (r *regressors) key(state, channel, j int) param.Key {
	if j < len(r.on) {
		return param.Key{Name: param.Coef, State: state, Channel: channel, Other: r.on[j]}
	}
	source, lag := r.lagOf(j)
	return param.Key{Name: param.Lag, State: state, Channel: channel, Component: lag - 1, Other: source}
}

func (r *regressors) lagOf(j int) (channel, lag int) {
	return (j - len(r.on)) % r.width, (j-len(r.on))/r.width + 1
}

func (r *regressors) check() error {
	switch {
	case r.lags < 0 || r.lags*r.width > MaxLags:
		return fault.BadParam(param.Lag, -1, "has %d lags, counting those of each channel; the limit is %d",
			r.lags*r.width, MaxLags)
	case slices.ContainsFunc(r.on, func(input int) bool { return input < 0 || input >= r.inputs.Count }):
		return fault.BadParam(param.Coef, -1, "is for an input that the model does not have")
	}
	return nil
}

func (r *regressors) input(channels Sequence, j int) (values []float64, center float64) {
	return channels[len(channels)-r.inputs.Count+r.on[j]].Values, r.inputs.CenterOf(r.on[j])
}

// covariate returns number j at a step. The inputs count from their center.
func (r *regressors) covariate(channels Sequence, t, j int) float64 {
	if j < len(r.on) {
		values, center := r.input(channels, j)
		return values[t] - center
	}
	channel, lag := r.lagOf(j)
	return r.lagged(channels, channel, t, lag)
}

// read sets dst to the first covariates at a step, and reports whether none is missing.
func (r *regressors) read(dst []float64, channels Sequence, t int) bool {
	for j := range dst {
		dst[j] = r.covariate(channels, t, j)
	}
	return !slices.ContainsFunc(dst, math.IsNaN)
}

// lagged returns NaN for a lag that reaches across a gap, as it would if the gap held missing steps.
func (r *regressors) lagged(channels Sequence, channel, t, lag int) float64 {
	for back := 0; r.inputs.Stepped && back < lag; back++ {
		// Before the first step the gaps are unknown, and Earlier already allows for them.
		if gap := channels[len(channels)-1].lagged(t, back); gap > 1 || gap == 0 {
			return math.NaN()
		}
	}
	return channels[channel].lagged(t, lag)
}

func (r *regressors) hasCovariates(channels Sequence, t int) bool {
	for j := range r.count() {
		if math.IsNaN(r.covariate(channels, t, j)) {
			return false
		}
	}
	return true
}

func (r *regressors) latest(channels Sequence) [][]float64 {
	return vec.Generate(r.width, func(c int) []float64 {
		return vec.Generate(r.lags, func(i int) float64 { return r.lagged(channels, c, channels.Len(), r.lags-i) })
	})
}

// newBatch returns one with a row for each covariate, and then so many for responses.
func (r *regressors) newBatch(w *Workspace, responses int, channels Sequence, lo, steps int) *batch {
	b := w.emptyBatch(r.count()+responses, steps)
	for j := range r.count() {
		row := b.row(b.values, j)
		if j < len(r.on) {
			values, center := r.input(channels, j)
			b.fill(row, values[lo:], center)
			continue
		}
		channel, lag := r.lagOf(j)
		t := 0
		for ; t < steps && (lo+t < lag || r.inputs.Stepped); t++ {
			row[t] = r.lagged(channels, channel, lo+t, lag)
		}
		copy(row[t:steps], channels[channel].Values[max(0, lo+t-lag):])
		b.fill(row, row, 0)
	}
	return b
}

// pivots lists the slopes of lags in some states, given the name of an intercept.
func (r *regressors) pivots(counts *Counts, states int, intercept string) (pivots []param.Pivot) {
	for i := range states {
		for c := range r.width {
			for j := len(r.on); j < r.count(); j++ {
				pivots = append(pivots, param.Pivot{Slope: r.key(i, c, j),
					Intercept: param.Key{Name: intercept, State: i, Channel: c}, Level: counts.Moments[i].Mean[j]})
			}
		}
	}
	return pivots
}
