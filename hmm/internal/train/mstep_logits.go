package train

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// mostLogitStep bounds how far an update moves a logit, in the root mean square over the steps that bear on it.
const mostLogitStep = 3

// updateLogits takes a Newton step for each transition against its state's baseline.
func updateLogits(
	meter *work.Meter, m *model.Model, counts *tally.Counts, o *UpdateOptions,
) (transition [][]float64, coefs [][][]float64) {
	p, n := &m.Given, m.States
	for i, row := range m.Rescaled.Transition {
		baseline, fixed := chain.Baseline(p.Transition, i), o.holdsRow(i, n)
		next, slopes := make([]float64, n), meter.MapRows(p.TransitionCoef[i], slices.Clone)
		next[baseline] = 1
		for j := range row {
			if j == baseline || row[j] == 0 {
				continue
			}
			l := logit{intercept: vec.Log(row[j]) - vec.Log(row[baseline]), slopes: slopes[j], fixed: fixed,
				held: vec.Map(p.TransitionOn, func(input int) bool { return o.Held[model.CoefKey(i, j, input)] })}
			floats.Sub(l.slopes, slopes[baseline])
			l.update(meter, &counts.Logits[i*n+j], 1-o.Caution)
			floats.Add(l.slopes, slopes[baseline])
			next[j] = math.Exp(min(max(l.intercept, -model.MostLogOdds), model.MostLogOdds))
		}
		vec.Divide(next, vec.Sum(next))
		if fixed {
			next = p.Transition[i]
		}
		transition, coefs = append(transition, next), append(coefs, slopes)
	}
	return transition, coefs
}

// holdsRow reports whether any of a state's transitions is frozen. With inputs, that freezes them all.
func (o *UpdateOptions) holdsRow(state, states int) bool {
	for j := 0; j < states && o.Held != nil; j++ {
		if o.Held[emit.Key{Name: model.TransitionName, State: state, Other: j}] {
			return true
		}
	}
	return false
}

// A logit is the log odds of a transition, as a line in the inputs.
type logit struct {
	intercept float64
	slopes    []float64
	fixed     bool   // whether the intercept is frozen
	held      []bool // and each slope
}

// update goes a share of the way to the least squares of the response, which is last in squares.
func (l *logit) update(meter *work.Meter, squares *stats.Moments, share float64) {
	if squares.Count[0] < stats.LeastCount {
		return
	}
	inputs := len(l.slopes)
	means := squares.Mean[:inputs]
	covariance := func(a int) []float64 { return vec.Divided(squares.Scatter[a*(inputs+1):][:inputs+1], squares.Count[0]) }
	residual := squares.Mean[inputs] - l.intercept - floats.Dot(l.slopes, means)
	// solve returns the change in the slopes, where the intercept is free or makes a given change.
	solve := func(given bool, shift float64) (_ float64, changes []float64) {
		system, target := vec.Matrix(inputs, inputs), make([]float64, inputs)
		for a, row := range system {
			if own := covariance(a); !l.held[a] { // an empty row gives no change
				copy(row, own)
				target[a] = own[inputs] - floats.Dot(l.slopes, own[:inputs])
			}
			if given && !l.held[a] {
				floats.AddScaled(row, means[a], means)
				target[a] += means[a] * (residual - shift)
			}
		}
		changes = stats.SolveSemidefinite(meter, system, target)
		if !given {
			shift = residual - floats.Dot(changes, means)
		}
		return shift, changes
	}
	shift, changes := solve(l.fixed, 0)
	if bounded := min(max(l.intercept+shift, -model.MostLogOdds), model.MostLogOdds); bounded != l.intercept+shift && !l.fixed {
		shift, changes = solve(true, bounded-l.intercept)
	}
	moved := math.Pow(shift+floats.Dot(changes, means), 2)
	for a, change := range changes {
		moved += change * floats.Dot(changes, covariance(a)[:inputs])
	}
	share *= min(1, mostLogitStep/math.Sqrt(math.Abs(moved)))
	if share > 0 {
		l.intercept += share * shift
		floats.AddScaled(l.slopes, share, changes)
	}
}

// atIntercept reports whether a state has a transition that is as unlikely at the center as a fit allows.
func atIntercept(row []float64) bool {
	return slices.ContainsFunc(row, func(p float64) bool { return p > 0 && p < math.Exp(1-model.MostLogOdds) })
}
