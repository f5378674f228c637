package emit

import (
	"iter"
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

// scored returns values without those whose step lacks an input, in w.nonzero.
func (e *scalar) scored(w *Workspace, values []float64, channels Sequence, lo int) []float64 {
	kept := w.nonzero.Resize(len(values))
	copy(kept, values)
	for t := 0; t < len(kept) && len(e.On) > 0; t++ {
		if !e.hasCovariates(channels, lo+t) {
			kept[t] = math.NaN()
		}
	}
	return kept
}

// zeros visits the steps whose value is 0, with the log of the family's own probability of that in each state.
func (e *scalar) zeros(w *Workspace, values []float64, channels Sequence, lo int) iter.Seq2[int, []float64] {
	return func(yield func(int, []float64) bool) {
		steps, advance := 1, 0
		if len(e.On) > 0 && !e.Continuous {
			steps, advance = len(values), e.k.Stride
		}
		all := w.zeroLogs.Resize(steps * (e.k.Stride + 2))
		logs, rest := all[:steps*e.k.Stride], all[steps*e.k.Stride:]
		if clear(all); e.Continuous {
			vec.Fill(logs, vec.NegInf)
		} else {
			e.addFamily(w, logs, rest[:steps], rest[steps:], channels, lo) // a count of 0 has no offset
		}
		for t, x := range values {
			if x == 0 && !yield(t, logs[t*advance:][:e.k.States]) {
				return
			}
		}
	}
}

func (e *scalar) addWithZero(w *Workspace, rows, offsets, values []float64, channels Sequence, lo int) {
	values = e.scored(w, values, channels, lo)
	for t, own := range e.zeros(w, values, channels, lo) {
		row := rows[t*e.k.Stride:][:e.k.Stride]
		for i, p := range e.Zero {
			if p == 0 { // whose own probability may be too small for a float
				row[i] += own[i]
			} else {
				row[i] += vec.Log(p + (1-p)*math.Exp(own[i]))
			}
		}
		vec.Fill(row[e.k.States:], vec.NegInf)
		values[t] = math.NaN()
	}
	e.addFamily(w, rows, offsets, values, channels, lo)
	e.k.Quadratic(rows, values, e.nonzeroLog)
}

// countZeros counts the share of each state's steps that come from its mass at zero, and returns what is left for
// the family.
func (e *scalar) countZeros(
	w *Workspace, moments []stats.Moments, gamma, values []float64, channels Sequence, lo int,
) (kept, rest []float64) {
	kept, rest = e.scored(w, values, channels, lo), gamma
	if !e.Continuous {
		rest = w.shares.Resize(len(gamma))
		copy(rest, gamma)
	}
	steps, extra := w.weightedSums(e.k, gamma, kept)
	clear(extra)
	for t, own := range e.zeros(w, kept, channels, lo) {
		for i, p := range e.Zero {
			if at, family := t*e.k.Stride+i, (1-p)*math.Exp(own[i]); p > 0 {
				extra[i] += gamma[at] * p / (p + family)
				if !e.Continuous {
					rest[at] *= family / (p + family)
				}
			}
		}
		if e.Continuous {
			kept[t] = math.NaN()
		}
	}
	for i, total := range steps {
		moments[i].AddChannel(0, total, extra[i]/total, max(0, extra[i]*(1-extra[i]/total)))
	}
	return kept, rest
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
