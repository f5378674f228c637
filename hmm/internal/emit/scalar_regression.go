package emit

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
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
	case e.Lags > 0 && e.Multiplies():
		return fault.BadParam(param.Lag, -1, "does not apply to this family; give its earlier values as inputs")
	case len(e.Slopes) != e.k.States:
		return fault.BadParam(param.Coef, -1, "or ar has %d rows for %d states", len(e.Slopes), e.k.States)
	}
	for i, slopes := range e.Slopes {
		if len(slopes) != e.covariates() ||
			slices.ContainsFunc(slopes, func(x float64) bool { return !(math.Abs(x) <= math.MaxFloat64) }) {
			return fault.BadParam(param.Coef, i, "or ar needs a finite number for each input and lag")
		}
	}
	return e.check()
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

func (e *scalar) mostEta() float64 {
	if e.LogLink {
		return mostLogMean
	}
	return mostLocation
}

func (e *scalar) bounded(eta float64) float64 { return min(max(eta, -e.mostEta()), e.mostEta()) }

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

// design returns a batch with a row for each covariate, and one for the response that holds the η of its points.
func (e *scalar) design(w *Workspace, values []float64, channels Sequence, lo int) *batch {
	b := e.newBatch(w, 1, channels, lo, len(values))
	b.points.Eta = b.row(b.values, e.covariates())
	b.fill(b.points.X, values, 0)
	return b
}

// points returns those of a design in a state.
func (e *scalar) points(b *batch, state int) *Points {
	etas := b.points.Eta
	if e.covariates() == 0 {
		kernel.Fill(etas, e.intercept(e.states[state]))
		return &b.points
	}
	kernel.Combination(etas, b.values, e.Slopes[state], b.pitch)
	kernel.Affine(etas, etas, 1, e.intercept(e.states[state]))
	kernel.Clamp(etas, etas, -e.mostEta(), e.mostEta())
	return &b.points
}

func (e *scalar) addRegression(w *Workspace, rows, values []float64, channels Sequence, lo int) {
	b := e.design(w, values, channels, lo)
	for i, curve := range e.curves {
		curve(b.spare, e.points(b, i))
		b.addTo(rows, i, e.k.Stride, b.spare)
	}
	excludePadding(e.k, rows)
}

// standForMeans is Linearize where there are no parameters yet: each value stands for its own mean.
func (e *scalar) standForMeans(p *Points) {
	vec.Fill(p.Weight, 1)
	clear(p.Statistic)
	switch copy(p.Eta, p.X); {
	case !e.Multiplies():
		return
	case e.Continuous:
		kernel.Clamp(p.Eta, p.Eta, math.SmallestNonzeroFloat64, math.MaxFloat64)
	default:
		kernel.Affine(p.Eta, p.Eta, 1, 0.5)
	}
	kernel.Log(p.Eta, p.Eta)
}

// mostStatistic keeps a square finite, so that a step without weight adds nothing.
const mostStatistic = 1e150

// countSquares adds to each state's least squares, and to the moments of its spread.
func (e *scalar) countSquares(
	w *Workspace, moments []stats.Moments, gamma, values []float64, channels Sequence, lo int,
) {
	b, n := e.design(w, values, channels, lo), e.k.States
	for i, params := range e.states {
		p := e.points(b, i)
		if e.fresh {
			e.standForMeans(p)
		} else {
			kernel.Clamp(p.Eta, p.Eta, -e.mostEta(), e.mostEta()) // also without covariates, since a mean divides
			e.regressible.Linearize(params, p)
		}
		b.weigh(gamma, i, e.k.Stride)
		kernel.Product(b.weights, b.weights, b.complete)
		kernel.Clamp(p.Statistic, p.Statistic, -mostStatistic, mostStatistic)
		kernel.Product(b.spare, b.weights, p.Statistic)
		count, total := kernel.Dot(b.weights, b.complete), kernel.Dot(b.weights, p.Statistic)
		moments[n+i].AddChannel(0, count, total/count, max(0, kernel.Dot(b.spare, p.Statistic)-total*(total/count)))
		moments[n+i].AddChannel(1, count, 1/max(params[len(params)-1], 1e-100), 0)
		kernel.Product(b.weights, b.weights, p.Weight)
		b.count(&moments[i])
	}
}
