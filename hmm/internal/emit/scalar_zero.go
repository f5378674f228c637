package emit

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// With a mass p at zero, a density f becomes (1 − p) f(x), and the probability of 0 is p + (1 − p) P(0).

func (e *scalar) checkZero() error {
	switch {
	case e.Zero == nil:
		return nil
	case !e.TakesZero:
		return fault.BadParam(param.Zero, -1, "does not apply to this family; leave it out")
	case len(e.Zero) != e.k.States:
		return fault.WrongLength(param.Zero, -1, len(e.Zero), e.k.States)
	}
	if i := slices.IndexFunc(e.Zero, func(p float64) bool { return !(p >= 0 && p <= 1) }); i >= 0 {
		return fault.BadParam(param.Zero, i, "is %v; it must be from 0 to 1", e.Zero[i])
	}
	return nil
}

// nonzero returns values with the zeros missing.
func (e *scalar) nonzero(w *Workspace, values []float64) []float64 {
	masked := w.nonzero.Resize(len(values))
	for t, x := range values {
		masked[t] = x
		if x == 0 {
			masked[t] = math.NaN()
		}
	}
	return masked
}

// zeroProb returns the family's own probability of 0 at a step.
func (e *scalar) zeroProb(state int, channels Sequence, t int) float64 {
	if e.Continuous {
		return 0
	}
	return math.Exp(e.Family.(Regressible).Curve(e.states[state])(0, e.predictor(state, channels, t, math.NaN())))
}

// zeroProbs returns zeroProb for any step, and works it out only once if there is no regression.
func (e *scalar) zeroProbs(state int, channels Sequence) func(t int) float64 {
	if e.covariates() > 0 {
		return func(t int) float64 { return e.zeroProb(state, channels, t) }
	}
	p := e.zeroProb(state, channels, 0)
	return func(int) float64 { return p }
}

func (e *scalar) addWithZero(w *Workspace, rows, offsets []float64, channels Sequence, lo int) {
	values, stride := channels[0].Values[lo:][:len(offsets)], e.k.Stride
	e.addFamily(w, rows, offsets, e.nonzero(w, values), channels, lo)
	for i, p := range e.Zero {
		own, logRest := e.zeroProbs(i, channels), math.Log1p(-p)
		for t, x := range values {
			switch {
			case math.IsNaN(x) || len(e.On) > 0 && !e.hasCovariates(channels, lo+t):
			case x != 0:
				rows[t*stride+i] += logRest
			case p == 0 && !e.Continuous: // whose own probability may be too small for a float
				rows[t*stride+i] += e.Family.(Regressible).Curve(e.states[i])(0, e.predictor(i, channels, lo+t, 0))
			default:
				rows[t*stride+i] += vec.Log(p + (1-p)*own(lo+t))
				vec.Fill(rows[t*stride:][e.k.States:stride], vec.NegInf)
			}
		}
	}
}

// countZeros counts the share of each state's steps that come from its mass at zero, and returns what is left for
// the family.
func (e *scalar) countZeros(
	w *Workspace, moments []stats.Moments, gamma []float64, channels Sequence, lo int,
) (values, rest []float64) {
	stride := e.k.Stride
	values, rest = channels[0].Values[lo:][:len(gamma)/stride], w.shares.Resize(len(gamma))
	copy(rest, gamma)
	for i, p := range e.Zero {
		var total, extra float64
		own := e.zeroProbs(i, channels)
		for t, x := range values {
			if math.IsNaN(x) || len(e.On) > 0 && !e.hasCovariates(channels, lo+t) {
				continue
			}
			total += gamma[t*stride+i]
			if x == 0 && p > 0 {
				family := (1 - p) * own(lo+t)
				extra += gamma[t*stride+i] * p / (p + family)
				rest[t*stride+i] *= family / (p + family)
			}
		}
		moments[i].AddChannel(0, total, extra/total, extra*(1-extra/total))
	}
	if e.Continuous {
		values = e.nonzero(w, values)
	}
	return values, rest
}

// leastSmoothedZero keeps both 0 and other values possible in a model fitted with smoothing.
const leastSmoothedZero = 1e-6

func estimateZero(old float64, zeros *stats.Moments, smoothed bool) float64 {
	if old == 0 || zeros.Count[0] < stats.LeastCount {
		return old
	}
	// An extrapolation must not take it to 0 or 1 at once, since it could never leave.
	p := min(max(zeros.Mean[0], old/1000), 1-(1-old)/1000)
	if smoothed {
		return min(max(p, leastSmoothedZero), 1-leastSmoothedZero)
	}
	return p
}

// meanVariance is the family's, with the state's mass at zero.
func (e *scalar) meanVariance(state int, params []float64) (mean, variance float64) {
	mean, variance = e.Family.MeanVariance(params)
	if p := vec.AtOr(e.Zero, state, 0); p > 0 {
		return stats.Mix([]float64{p, 1 - p}, []float64{0, mean}, []float64{0, variance})
	}
	return mean, variance
}

// tailsWithZero is the family's, with the state's mass at zero.
func (e *scalar) tailsWithZero(state int, params []float64, x float64) (below, at, above float64) {
	p := vec.AtOr(e.Zero, state, 0)
	if e.Zero != nil && x == 0 && e.Continuous {
		return 0, p, 1 - p
	}
	below, at, above = e.Family.Tails(params, x)
	if x == 0 {
		return (1 - p) * below, p + (1-p)*at, (1 - p) * above
	}
	return p + (1-p)*below, (1 - p) * at, (1 - p) * above
}
