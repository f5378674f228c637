package emit

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// Multinomial emits counts in several channels, as one draw of their total.
type Multinomial struct {
	Probs [][]float64 // [state][channel]
}

// Shape implements [Params].
func (p Multinomial) Shape() Shape {
	if len(p.Probs) == 0 {
		return Shape{}
	}
	return Shape{Channels: len(p.Probs[0])}
}

// Reordered implements [Params].
func (p Multinomial) Reordered(m *work.Meter, order []int) Params {
	return Multinomial{m.MapRows(vec.Pick(p.Probs, order), slices.Clone)}
}

// Flat implements [Params].
func (p Multinomial) Flat(states int) Params {
	return Multinomial{slices.Repeat([][]float64{vec.Uniform(p.Shape().Channels)}, states)}
}

// EachSlot implements [Params].
func (p Multinomial) EachSlot(visit func(param.Slot)) {
	for i, row := range p.Probs {
		group := param.Key{Name: param.Probs, State: i}
		for c := range row {
			visit(param.ShareSlot(param.Key{Name: param.Probs, State: i, Channel: c}, group, param.OtherRole, &row[c]))
		}
	}
}

type multinomial struct {
	Multinomial // rescaled
	k           kernel.Set
	terms       [][]float64 // for each channel: x log p, where a p of 0 is left to AddLogs
	hasZeros    bool
}

// Compile implements [Params].
func (p Multinomial) Compile(m *work.Meter, k kernel.Set, _ param.Inputs) (_ Emitter, err error) {
	channels := p.Shape().Channels
	if channels < 2 {
		return nil, fault.BadParam(param.Probs, -1,
			"needs at least two channels side by side; for one count use the poisson family")
	}
	e := &multinomial{k: k}
	if e.Probs, _, err = (stats.Distribution{Part: param.Probs, Size: channels}).RescaleRows(m, k.States, p.Probs,
		nil); err != nil {
		return nil, err
	}
	e.terms = vec.Generate(channels, func(c int) []float64 {
		terms := NewQuadratic(k)
		for i, row := range e.Probs {
			if row[c] > 0 {
				terms[2*k.Stride+i] = vec.LogProb(row[c])
			}
			e.hasZeros = e.hasZeros || row[c] == 0
		}
		return terms
	})
	return e, nil
}

func (e *multinomial) Check(channels Sequence, steps int) (bool, error) {
	return false, checkValues(channels, steps, stats.IsCount,
		"is not a count; the multinomial family takes whole numbers from 0")
}

func (e *multinomial) StepCost() int { return 12 * len(e.terms) * e.k.Stride }

// total returns the sum of a step's counts, and whether none is missing.
func total(channels Sequence, t int) (sum float64, complete bool) {
	complete = true
	for c := range channels {
		if x := channels[c].Values[t]; math.IsNaN(x) {
			complete = false
		} else {
			sum += x
		}
	}
	return sum, complete
}

// observedMass returns a state's probability of the channels that a step has. Their counts are one draw among those.
func (e *multinomial) observedMass(state int, channels Sequence, t int) (mass float64) {
	for c, p := range e.Probs[state] {
		if !math.IsNaN(channels[c].Values[t]) {
			mass += p
		}
	}
	return mass
}

// totals returns the sum of each step's counts, which is NaN if one is missing, and whether none is.
func totals(w *Workspace, channels Sequence, lo, steps int) (sums []float64, complete bool) {
	sums = w.statistic.Resize(steps)
	copy(sums, channels[0].Values[lo:])
	for _, c := range channels[1:] {
		kernel.AddScaled(sums, sums, 1, c.Values[lo:])
	}
	return sums, !math.IsNaN(kernel.Dot(sums, sums))
}

func (e *multinomial) AddLogs(w *Workspace, rows, offsets []float64, channels Sequence, lo int) {
	for c, terms := range e.terms {
		values := channels[c].Values[lo:][:len(offsets)]
		e.k.Quadratic(rows, values, terms)
		stats.AddLogFactorials(offsets, -1, values)
	}
	if sums, complete := totals(w, channels, lo, len(offsets)); complete && !e.hasZeros {
		stats.AddLogFactorials(offsets, 1, sums)
		return
	}
	for t := range offsets {
		sum, complete := total(channels, lo+t)
		offsets[t] += stats.LogFactorial(sum)
		for i := 0; i < e.k.States && sum > 0 && (e.hasZeros || !complete); i++ {
			rows[t*e.k.Stride+i] -= sum * math.Log(max(e.observedMass(i, channels, lo+t), stats.LeastFloor))
			for c, p := range e.Probs[i] {
				if p == 0 && channels[c].Values[lo+t] > 0 {
					rows[t*e.k.Stride+i] = vec.NegInf
				}
			}
		}
	}
}

func (e *multinomial) NewCounts(m *work.Meter) Counts {
	return Counts{Symbols: m.Matrix(len(e.terms), e.k.States)}
}

// Count gives a missing channel the count that is expected beside the observed ones.
func (e *multinomial) Count(w *Workspace, counts *Counts, gamma []float64, channels Sequence, lo int) {
	steps := len(gamma) / e.k.Stride
	_, complete := totals(w, channels, lo, steps)
	for c, row := range counts.Symbols {
		values := channels[c].Values[lo:][:steps]
		_, sums := w.weightedSums(e.k, gamma, values)
		floats.Add(row, sums)
		for t := 0; t < steps && !complete; t++ {
			if !math.IsNaN(values[t]) {
				continue
			}
			sum, _ := total(channels, lo+t)
			for i, share := range gamma[t*e.k.Stride:][:e.k.States] {
				if share*sum > 0 {
					row[i] += share * sum * e.Probs[i][c] / max(e.observedMass(i, channels, lo+t), 1e-100)
				}
			}
		}
	}
}

func (e *multinomial) Update(_ *work.Meter, counts *Counts, o *param.Options) (Params, error) {
	if o.Freezes(param.FreezeEmission) {
		return e.Multinomial, nil
	}
	return Multinomial{vec.Generate(e.k.States, func(i int) []float64 {
		return stats.Estimate(vec.Map(counts.Symbols, func(row []float64) float64 { return row[i] }), e.Probs[i], o.Smoothing)
	})}, nil
}

func (e *multinomial) Smoothed() [][]float64 { return e.Probs }

func (e *multinomial) Mean(state int) float64 { return e.Probs[state][0] }

func (e *multinomial) share(states []float64, c int) (p float64) {
	for i, share := range states {
		p += share * e.Probs[i][c]
	}
	return p
}

// Predict is for a draw of one, since the model says nothing of totals.
func (e *multinomial) Predict(_ *work.Meter, states []float64) []Expectation {
	return vec.Generate(len(e.terms), func(c int) Expectation {
		p := e.share(states, c)
		return Expectation{Mean: p, Variance: p * (1 - p)}
	})
}

// Sampler draws one, likewise.
func (e *multinomial) Sampler(m *work.Meter, rng *stats.Random) func(state int, channels Sequence) {
	draw := rng.Chooser(m, e.k.States, func(state int) []float64 { return e.Probs[state] })
	return func(state int, channels Sequence) {
		for c := range channels {
			channels[c].Values = append(channels[c].Values, 0)
		}
		channels[draw(state)].Values[len(channels[0].Values)-1] = 1
	}
}

// A multinomialChecker takes each count as binomial, given the step's total.
type multinomialChecker struct {
	*multinomial
	channels     Sequence
	lower, upper []float64 // the forecast on both sides of each count
}

func (e *multinomial) NewChecker(_ *work.Meter, channels Sequence) Checker {
	return multinomialChecker{e, channels, make([]float64, len(e.terms)), make([]float64, len(e.terms))}
}

func (m multinomialChecker) Expect(dst Sequence, states []float64, t int) {
	for c := range dst {
		dst[c].Values[t] = m.share(states, c)
	}
}

// binomialTails returns P(X ≤ x) and P(X ≥ x) for n trials.
func binomialTails(n, p, x float64) (atMost, atLeast float64) {
	odds := p / (1 - p)
	if below, at, above, ok := stats.SummedTails(n*math.Log1p(-p), n*odds, -odds, x); ok {
		return below + at, at + above
	}
	known := countTails.get(memoKey{params: [3]float64{n, p}, at: x}, func() [3]float64 {
		tails := [3]float64{1, 1}
		if x < n {
			tails[0] = stats.BetaBelow(n-x, x+1, 1-p, p)
		}
		if x > 0 {
			tails[1] = stats.BetaBelow(x, n-x+1, p, 1-p)
		}
		return tails
	})
	return known.value[0], known.value[1]
}

// eachTails visits the tails of each state in each channel that a step has.
func (m multinomialChecker) eachTails(t int, visit func(state, channel int, atMost, atLeast float64)) {
	n, _ := total(m.channels, t)
	for i, probs := range m.Probs {
		mass := max(m.observedMass(i, m.channels, t), stats.LeastFloor)
		for c, p := range probs {
			if x := m.channels[c].Values[t]; !math.IsNaN(x) {
				atMost, atLeast := binomialTails(n, min(1, p/mass), x)
				visit(i, c, atMost, atLeast)
			}
		}
	}
}

func (m multinomialChecker) Residuals(dst Sequence, states []float64, t int) {
	clear(m.lower)
	clear(m.upper)
	m.eachTails(t, func(i, c int, atMost, atLeast float64) {
		m.lower[c] += states[i] * (atMost + (1 - atLeast)) / 2
		m.upper[c] += states[i] * (atLeast + (1 - atMost)) / 2
	})
	for c := range dst {
		if !math.IsNaN(m.channels[c].Values[t]) {
			dst[c].Values[t] = stats.NormalQuantile(m.lower[c], m.upper[c])
		}
	}
}

// binomials are the distributions of one count in each state.
type binomials struct {
	trials float64
	probs  []float64
}

func (b binomials) tails(state int, x float64) (below, at, above float64) {
	if x >= b.trials {
		return 1, 0, 0
	}
	atMost, _ := binomialTails(b.trials, b.probs[state], x)
	_, above = binomialTails(b.trials, b.probs[state], x+1)
	return atMost, 0, above
}

// Quantile is for the step's total or, if it has no counts, for a draw of one.
func (m multinomialChecker) Quantile(channel int, states []float64, t int, tail Tail) float64 {
	b := binomials{1, vec.Map(m.Probs, func(probs []float64) float64 { return probs[channel] })}
	if t < m.channels.Len() && m.channels.Observed(t) {
		if math.IsNaN(m.channels[channel].Values[t]) {
			return math.NaN()
		}
		b.trials, _ = total(m.channels, t)
		for i, p := range b.probs {
			b.probs[i] = min(1, p/max(m.observedMass(i, m.channels, t), stats.LeastFloor))
		}
	}
	p := b.probs[vec.Argmax(states)]
	return mixture{states, b}.countAt(tail, b.trials*p, b.trials*p*(1-p))
}

// StatePValues joins the channels by Bonferroni's bound.
func (m multinomialChecker) StatePValues(dst []float64, t int) int {
	observed := 0.0
	vec.Fill(dst, 1)
	m.eachTails(t, func(i, _ int, atMost, atLeast float64) {
		if dst[i] = min(dst[i], 2*atMost, 2*atLeast); i == 0 {
			observed++
		}
	})
	for i := 0; i < len(dst) && observed > 2; i++ { // of two counts, each gives the other
		dst[i] = min(1, observed*dst[i])
	}
	return min(1, int(observed))
}
