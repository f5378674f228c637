package emit

import (
	"iter"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/solve"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// NewCounts has, for each state, the moments of the covariates and then the channels.
func (e *vector) NewCounts(m *work.Meter) Counts {
	return Counts{Moments: stats.NewMoments(m, e.base.k.States, e.count()+e.width, true)}.withSummary(m, e.width)
}

func (e *vector) Count(w *Workspace, counts *Counts, gamma []float64, channels Sequence, lo int) {
	b := e.design(w, channels, lo, len(gamma)/e.base.k.Stride)
	counted := b.covered
	if e.fresh { // defaults would put a missing value nowhere near the data
		counted = b.complete
	}
	partial := b.gaps && !slices.Equal(counted, b.complete)
	for i := range counts.Moments {
		b.weigh(gamma, i, e.base.k.Stride)
		if kernel.Product(b.weights, b.weights, counted); partial {
			e.impute(w, &b, i, &counts.Moments[i])
		}
		b.count(&counts.Moments[i])
	}
}

// impute fills in the missing channels of each step, and adds their covariance to a state's moments.
func (e *vector) impute(w *Workspace, b *vectorBatch, state int, moments *stats.Moments) {
	first, d := e.count(), e.width
	scatter := w.table.Resize(d * d)
	clear(scatter)
	e.whiten(b, state)
	for t, weight := range b.weights {
		if b.complete[t] == 1 || weight == 0 {
			continue
		}
		own := &b.residuals
		b.weights[t] = e.base.joint.impute(w, own, e.factor(state), own.channels, own.lo, t, weight, scatter)
		x := b.column(b.values, t)[:first]
		for _, c := range w.gaps.missing {
			b.row(b.values, first+c)[t] = b.row(b.residuals.values, c)[t] + floats.Dot(e.Slopes[state][c], x)
		}
	}
	for c := range d {
		floats.Add(moments.Scatter[(first+c)*(first+d)+first:][:d], scatter[c*d:][:d])
	}
}

// covariances returns the scatter of each of some variables with a weighted sum of them.
func covariances(m *stats.Moments, weights []float64) []float64 {
	return vec.Generate(len(weights), func(a int) float64 {
		return floats.Dot(m.Scatter[a*len(weights):][:len(weights)], weights)
	})
}

// residualOf returns the weights of the sum that is a channel less the terms of its slopes.
func (e *vector) residualOf(channel int, slopes []float64) []float64 {
	weights := make([]float64, e.count()+e.width)
	floats.ScaleTo(weights[:len(slopes)], -1, slopes)
	weights[len(slopes)+channel] = 1
	return weights
}

// residuals returns the counts of what some slopes leave of the channels, as the base takes them.
func (e *vector) residuals(m *work.Meter, counts *Counts, slopes [][][]float64) *Counts {
	residuals := &Counts{Moments: stats.NewMoments(m, len(slopes), e.width, true), Floors: counts.Floors}
	for i, own := range residuals.Moments {
		all := &counts.Moments[i]
		sums := vec.Generate(e.width, func(c int) []float64 { return e.residualOf(c, slopes[i][c]) })
		for a, weights := range sums {
			own.Count[a], own.Mean[a] = all.Count[0], floats.Dot(weights, all.Mean)
			with := covariances(all, weights)
			for b, others := range sums[:a+1] {
				own.Scatter[a*e.width+b] = floats.Dot(with, others)
				own.Scatter[b*e.width+a] = own.Scatter[a*e.width+b]
			}
			m.AddNumbers(2 * len(all.Scatter))
		}
	}
	return residuals
}

// line returns the least squares of one channel of p in a state. With givenOthers, the response is less what the
// residuals of the other channels say of its own.
func (e *vector) line(
	m *work.Meter, counts *Counts, p VectorRegression, state, channel int, givenOthers bool,
) *solve.Line {
	all, q, d := &counts.Moments[state], e.count(), e.width
	means, inverse := p.Base.States[state].Components[0].Mean, e.factor(state).inverse
	precision := func(other int) float64 { return floats.Dot(inverse[channel*d:][:d], inverse[other*d:][:d]) }
	l := &solve.Line{Moments: &stats.NewMoments(m, 1, q+1, true)[0], Intercept: means[channel],
		Slopes: p.Slopes[state][channel], Precision: precision(channel)}
	response, shift := e.residualOf(channel, make([]float64, q)), 0.0
	for other := 0; other < d && givenOthers; other++ {
		if other != channel {
			pull := precision(other) / l.Precision
			floats.AddScaled(response, pull, e.residualOf(other, p.Slopes[state][other]))
			shift -= pull * means[other]
		}
	}
	with := covariances(all, response)
	vec.Fill(l.Count, all.Count[0])
	copy(l.Mean, all.Mean[:q])
	for a := range q {
		copy(l.Scatter[a*(q+1):], all.Scatter[a*(q+d):][:q])
		l.Scatter[a*(q+1)+q], l.Scatter[q*(q+1)+a] = with[a], with[a]
	}
	l.Mean[q], l.Scatter[q*(q+1)+q] = floats.Dot(response, all.Mean)+shift, floats.Dot(response, with)
	m.AddNumbers(2 * len(all.Scatter))
	return l
}

// boundSweeps is how often an update goes round the channels if some slopes are frozen or shared. Each round leaves
// about the square of their correlation still to go.
const boundSweeps = 30

// Update finds the slopes, and then has the base estimate the rest from what those leave. Where all are free, each
// channel's own least squares are the best for any covariance.
func (e *vector) Update(m *work.Meter, counts *Counts, o *param.Options) (Params, error) {
	n := e.base.k.States
	next := e.Reordered(m, vec.Identity(n)).(VectorRegression)
	if next.fresh = false; o.Freezes(param.FreezeEmission) {
		return next, nil
	}
	sweeps, together := 1, 1
	next.EachSlot(func(slot param.Slot) {
		if slot.Role == param.MeanRole && o.Shared(slot.Key, slot.Role) {
			sweeps, together = boundSweeps, n
		} else if slot.Role == param.MeanRole && o.Frozen(slot.Key, slot.Role) {
			sweeps = boundSweeps
		}
	})
	for sweep := 0; sweep < sweeps && !o.Freezes(param.FreezeMean); sweep++ {
		for c := range e.width {
			for first := 0; first < n; first += together {
				e.step(m, next, c, first, o, vec.Generate(together, func(i int) *solve.Line {
					return e.line(m, counts, next, first+i, c, sweeps > 1)
				}))
			}
		}
	}
	residuals := e.residuals(m, counts, next.Slopes)
	for i := range residuals.Moments {
		e.raiseToRounding(m, counts, next, i, &residuals.Moments[i])
	}
	base, err := e.base.Update(m, residuals, o)
	if err != nil {
		return nil, err
	}
	next.Base = base.(Gaussian)
	return next.WithMatrices(), nil
}

// raiseToRounding does for the residuals of a state of p what [scalar.squares] does, in every direction.
func (e *vector) raiseToRounding(m *work.Meter, counts *Counts, p VectorRegression, state int, own *stats.Moments) {
	if own.Count[0] < stats.LeastCount {
		return
	}
	least := vec.Generate(e.width, func(c int) float64 {
		l := e.line(m, counts, p, state, c, false)
		if e.fresh {
			return max(l.Rounding(), stats.LeastFloor)
		}
		return max(min(l.Rounding(), own.Count[0]/l.Precision), stats.LeastFloor)
	})
	copy(own.Scatter, slices.Concat(floored(m, own.Scatter, least)...))
}

// step moves one channel of p to the least squares of some states, from the first on.
func (e *vector) step(m *work.Meter, p VectorRegression, channel, first int, o *param.Options, lines []*solve.Line) {
	for i, l := range lines {
		l.Anchored = o.Frozen(param.Key{Name: param.Mean, State: first + i, Channel: channel}, param.MeanRole)
	}
	solve.Number(lines, func(i, j int) param.Key { return e.key(first+i, channel, j) }, param.MeanRole, &o.Mask)
	solve.Step(m, lines, solve.Limits{Size: 1, MostIntercept: mostLocation})
	for i, l := range lines {
		p.Base.States[first+i].Components[0].Mean[channel] = l.Intercept
	}
}

func (e *vector) Score(counts *Counts, add param.Score) {
	m := new(work.Meter) // it takes less than the counting did
	e.base.Score(e.residuals(m, counts, e.Slopes), add)
	for i := range e.Slopes {
		for c := range e.width {
			_, slopes := e.line(m, counts, e.VectorRegression, i, c, true).Gradient()
			for j, derivative := range slopes {
				add(e.key(i, c, j), derivative)
			}
		}
	}
}

func (*vector) Smoothed() [][]float64 { return nil }

func (e *vector) Spreads(counts *Counts, c int) iter.Seq[Spread] {
	return func(yield func(Spread) bool) {
		for i := range e.Base.States {
			s := e.base.spread(i, 0, c, counts.Moments[i].Count[0])
			if s.Coefficients += e.count(); !yield(s) {
				return
			}
		}
	}
}

func (e *vector) AtFloor(m *work.Meter, state int, counts *Counts) (channel int, found bool) {
	floors := slices.Clone(counts.Floors)
	for c := range floors {
		if l := e.line(m, counts, e.VectorRegression, state, c, false); l.Count[0] >= stats.LeastCount {
			floors[c].Variance = max(floors[c].Variance, roundingMargin*l.Rounding()/l.Count[0])
		}
	}
	return e.base.AtFloor(m, state, &Counts{Floors: floors})
}
