package emit

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"gonum.org/v1/gonum/floats"
)

func (e *scalar) checkRegression() error {
	family, regressible := e.Family.(Regressible)
	if e.Scalars.Shape().Stepwise {
		e.regressible = family
	}
	switch {
	case e.covariates() == 0:
		return nil
	case !regressible:
		return fault.BadParam(param.Coef, -1, "and ar do not apply to this family; leave them out")
	case e.Lags > 0 && e.LogLink:
		return fault.BadParam(param.Lag, -1, "does not apply to this family; give its earlier values as inputs")
	case e.Lags > MaxLags:
		return fault.BadParam(param.Lag, -1, "has %d lags; the limit is %d", e.Lags, MaxLags)
	case slices.ContainsFunc(e.On, func(input int) bool { return input < 0 || input >= e.inputs.Count }):
		return fault.BadParam(param.Coef, -1, "is for an input that the model does not have")
	case len(e.Slopes) != e.k.States:
		return fault.BadParam(param.Coef, -1, "or ar has %d rows for %d states", len(e.Slopes), e.k.States)
	}
	for i, slopes := range e.Slopes {
		if len(slopes) != e.covariates() ||
			slices.ContainsFunc(slopes, func(x float64) bool { return !(math.Abs(x) <= math.MaxFloat64) }) {
			return fault.BadParam(param.Coef, i, "or ar needs a finite number for each input and lag")
		}
	}
	return nil
}

// covariate returns input or lag number j at a step. The inputs are the last of channels, and count from their center.
func (e *scalar) covariate(channels Sequence, t, j int) float64 {
	if j < len(e.On) {
		return channels[len(channels)-e.inputs.Count+e.On[j]].Values[t] - e.inputs.CenterOf(e.On[j])
	}
	return e.lagged(channels, t, j-len(e.On)+1)
}

// lagged returns NaN for a lag that reaches across a gap, as it would if the gap held missing steps.
func (e *scalar) lagged(channels Sequence, t, lag int) float64 {
	for back := 0; e.inputs.Stepped && back < lag; back++ {
		// Before the first step the gaps are unknown, and Earlier already allows for them.
		if gap := channels[len(channels)-1].lagged(t, back); gap > 1 || gap == 0 {
			return math.NaN()
		}
	}
	return channels[0].lagged(t, lag)
}

func (e *scalar) hasCovariates(channels Sequence, t int) bool {
	for j := range e.covariates() {
		if math.IsNaN(e.covariate(channels, t, j)) {
			return false
		}
	}
	return true
}

func (e *scalar) latest(channels Sequence) []float64 {
	return vec.Generate(e.Lags, func(i int) float64 { return e.lagged(channels, channels.Len(), e.Lags-i) })
}

func (e *scalar) intercept(params []float64) float64 {
	if e.LogLink {
		return vec.Log(params[0])
	}
	return params[0]
}

// withoutLags returns a state's η at a step's inputs.
func (e *scalar) withoutLags(state int, channels Sequence, t int) float64 {
	eta := e.intercept(e.states[state])
	for j := range e.On {
		eta += e.Slopes[state][j] * e.covariate(channels, t, j)
	}
	return eta
}

// predictor returns a state's η at a step, with standIn for a missing lag.
func (e *scalar) predictor(state int, channels Sequence, t int, standIn float64) float64 {
	eta := e.withoutLags(state, channels, t)
	for j := len(e.On); j < e.covariates(); j++ {
		z := e.covariate(channels, t, j)
		if math.IsNaN(z) {
			z = standIn
		}
		eta += e.Slopes[state][j] * z
	}
	return eta
}

// Beyond these bounds on η, the families' own arithmetic would overflow.
const mostLogMean, mostLocation = 150, 1e150

func (e *scalar) bounded(eta float64) float64 {
	if e.LogLink {
		return min(max(eta, -mostLogMean), mostLogMean)
	}
	return min(max(eta, -mostLocation), mostLocation)
}

// paramsAt returns a state's parameters at a step, which may be in dst, or nil if a covariate is missing.
func (e *scalar) paramsAt(dst []float64, state int, channels Sequence, t int, standIn float64) []float64 {
	if e.covariates() == 0 {
		return e.states[state]
	}
	eta := e.predictor(state, channels, t, standIn)
	if math.IsNaN(eta) {
		return nil
	}
	copy(dst, e.states[state])
	e.regressible.Move(dst, e.bounded(eta))
	return dst
}

// design returns a batch with a row for each covariate and one for the response, in which a step that lacks
// anything is 0.
func (e *scalar) design(w *Workspace, values []float64, channels Sequence, lo int) batch {
	b := w.emptyBatch(e.covariates()+1, len(values))
	for t, x := range values {
		if math.IsNaN(x) {
			b.complete[t] = 0
		}
	}
	for j := range e.covariates() {
		row := b.row(b.values, j)
		for t := range row {
			row[t] = e.covariate(channels, lo+t, j)
			if math.IsNaN(row[t]) {
				row[t], b.complete[t] = 0, 0
			}
		}
	}
	return b
}

// predictors returns a state's η at every step of a design, in its last row.
func (e *scalar) predictors(b *batch, state int) []float64 {
	etas := b.row(b.values, e.covariates())
	vec.Fill(etas, e.intercept(e.states[state]))
	for j := range e.covariates() {
		floats.AddScaled(etas, e.Slopes[state][j], b.row(b.values, j))
	}
	for t, eta := range etas {
		if math.IsNaN(eta) { // two terms have overflowed
			etas[t] = e.bounded(mostLocation)
		} else if math.Abs(eta) > mostLogMean {
			etas[t] = e.bounded(eta)
		}
	}
	return etas
}

func (e *scalar) addRegression(w *Workspace, rows, values []float64, channels Sequence, lo int) {
	b, stride := e.design(w, values, channels, lo), e.k.Stride
	for i, curve := range e.curves {
		for t, eta := range e.predictors(&b, i) {
			if b.complete[t] == 1 {
				rows[t*stride+i] += max(kernel.LeastTerm, curve(values[t], eta))
			}
		}
	}
	for t := 0; t < len(values) && stride > e.k.States; t++ {
		vec.Fill(rows[t*stride:][e.k.States:stride], vec.NegInf)
	}
}

// startingPoint is Linearize where there are no parameters yet: each value stands for its own mean.
func (e *scalar) startingPoint(x, _ float64) (weight, response, statistic float64) {
	switch {
	case !e.LogLink:
		return 1, x, 0
	case e.Continuous:
		return 1, vec.Log(x), 0
	}
	return 1, math.Log(x + 0.5), 0
}

// countSquares adds to each state's least squares, and to the moments of its spread.
func (e *scalar) countSquares(
	w *Workspace, moments []stats.Moments, gamma, values []float64, channels Sequence, lo int,
) {
	b, n := e.design(w, values, channels, lo), e.k.States
	for i, params := range e.states {
		linearize := e.startingPoint
		if !e.fresh {
			linearize = e.regressible.Linearize(params)
		}
		var count, total, squares float64
		responses := e.predictors(&b, i)
		for t, eta := range responses {
			share := gamma[t*e.k.Stride+i] * b.complete[t]
			b.weights[t] = 0
			if share > 0 {
				weight, response, statistic := linearize(values[t], eta)
				b.weights[t], responses[t] = share*weight, response
				count += share
				total += share * statistic
				squares += share * statistic * statistic
			}
		}
		b.count(&moments[i])
		moments[n+i].AddChannel(0, count, total/count, max(0, squares-total*(total/count)))
		moments[n+i].AddChannel(1, count, 1/max(params[len(params)-1], 1e-100), 0)
	}
}
