package emit

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/solve"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// line returns a state's least squares, with its row of some slopes.
func (e *scalar) line(counts *Counts, state int, slopes [][]float64) *solve.Line {
	l := &solve.Line{Moments: &counts.Moments[state], Intercept: e.intercept(e.states[state]), Precision: 1}
	if slopes != nil {
		l.Slopes = slopes[state]
	}
	if !e.LogLink {
		l.Precision = 1 / e.aboutLine(e.states[state])
	}
	return l
}

// regress updates the parameters and the slopes of all states.
func (e *scalar) regress(m *work.Meter, states, slopes [][]float64, counts *Counts, o *param.Options) error {
	n := e.k.States
	steps := vec.Generate(n, func(i int) float64 { return counts.Moments[n+i].Count[0] })
	lines := vec.Generate(n, func(i int) *solve.Line {
		l := e.line(counts, i, slopes)
		l.Anchored = e.frozen(o, i, 0)
		if family, ok := e.Family.(Proportional); ok && e.frozen(o, i, 1) && steps[i] >= stats.LeastCount {
			gradient, curvature := family.ShapeScore(states[i], counts.Moments[n+i].Mean[0])
			l.Pull(steps[i]*gradient, steps[i]*curvature)
		}
		return l
	})
	together := 1
	if o.SharedLags || o.SharedInputs != nil {
		together = n
	}
	for first := 0; first < n; first += together {
		key := func(i, j int) param.Key { return e.key(first+i, 0, j) }
		solve.Number(lines[first:first+together], key, param.MeanRole, &o.Mask)
		solve.Step(m, lines[first:first+together], e.limits(o))
	}
	squares := 0.0
	for i, l := range lines {
		if e.LogLink && l.Count[0] >= stats.LeastCount && !e.Continuous && l.Typical() < leastLogCount {
			l.Intercept += leastLogCount - l.Typical()
		}
		squares += e.squares(l, i, steps[i])
	}
	for i, l := range lines {
		if !(squares/max(vec.Sum(steps), 1) < mostLocation*mostLocation) {
			return fault.BadParam(e.Parameters[0].Name, -1,
				"overflows, since the values span too many orders of magnitude; fit their logarithms or drop the extremes")
		}
		if steps[i] < stats.LeastCount && !o.SharedVariance {
			continue
		}
		spread := &counts.Moments[n+i]
		r := Residuals{
			Variance: e.squares(l, i, steps[i]) / steps[i], Mean: spread.Mean[0], Reciprocal: spread.Mean[1],
			Typical: e.bounded(l.Typical()), Fresh: e.fresh,
			Square: spread.Scatter[0]/max(steps[i], stats.LeastCount) + spread.Mean[0]*spread.Mean[0],
		}
		if o.SharedVariance && !e.LogLink {
			r.Variance = squares / max(vec.Sum(steps), stats.LeastCount)
		}
		e.regressible.Move(states[i], l.Intercept)
		e.regressible.EstimateSpread(states[i], r, e.constraints(counts, o, i))
	}
	return nil
}

// squares returns those of a state's residuals, or their rounding if that is more. The rounding moves with the weights,
// so it never raises a variance, which could lower the likelihood.
func (e *scalar) squares(l *solve.Line, state int, steps float64) float64 {
	if e.LogLink || e.covariates() == 0 {
		return l.Squares()
	}
	least := l.Rounding()
	if !e.fresh {
		least = min(least, steps*e.aboutLine(e.states[state]))
	}
	return max(l.Squares(), least)
}

const (
	// leastLogCount keeps a state that sees only zeros from driving its mean down for ever.
	leastLogCount = -20
	// Under a log link the squares hold only so far from the old line, for values within two deviations of typical.
	logReach = 2
)

func (e *scalar) limits(o *param.Options) solve.Limits {
	if !e.LogLink {
		return solve.Limits{Size: o.StepSize, MostIntercept: mostLocation}
	}
	limits := solve.Limits{Size: o.StepSize, MostIntercept: mostLogIntercept}
	if !e.fresh {
		limits.Trusted = func(change *solve.Line) float64 {
			return logReach / max(logReach, math.Abs(change.Typical())+2*math.Sqrt(change.Variance()))
		}
	}
	return limits
}
