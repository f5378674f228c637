package transit

import (
	"cmp"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/solve"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// Durations give each state's stays a length. Prob, whose diagonal is 0, says which state follows a stay.
// A state that is never left follows itself, with stays of one step.
type Durations struct {
	Prob  [][]float64
	Stays []chain.Duration
	// Ongoing gives the first stay the age of one that is met at a random step. Otherwise it begins at the first.
	Ongoing bool
	Stepped bool // whether a gap of k stands for k steps
}

// Traits implements [Part].
func (p Durations) Traits() Traits {
	return Traits{Timed: p.Stepped, Stepped: p.Stepped, Jumps: true, QuickBytes: chain.SegmentBytes, Slow: true}
}

// EachSlot implements [Part].
func (p Durations) EachSlot(visit func(param.Slot)) {
	Matrix{Prob: p.Prob}.EachSlot(visit)
	for i := range p.Stays {
		visit(param.Slot{Key: param.Key{Name: param.DurationMean, State: i}, Value: &p.Stays[i].Mean, Range: param.FromOne,
			Role: param.FreezeDuration, Fixed: p.isNeverLeft(i)})
		visit(param.Slot{Key: param.Key{Name: param.DurationSize, State: i}, Value: &p.Stays[i].Size, Range: param.Positive,
			Role: param.FreezeDuration, Fixed: p.isNeverLeft(i)})
	}
}

func (p Durations) isNeverLeft(state int) bool {
	return p.Prob[state][state] != 0 && vec.Nonzeros(p.Prob[state]) == 1 && p.Stays[state].Mean == 1
}

// Check implements [Part].
func (p Durations) Check(m *work.Meter, states, inputs int) (Step, error) {
	if err := cmp.Or(CheckStates(states), p.checkStays(states)); err != nil {
		return Step{}, err
	}
	return Matrix{Prob: p.Prob}.Check(m, states, inputs)
}

func (p Durations) checkStays(states int) error {
	const name = "duration"
	if len(p.Stays) != states {
		return fault.WrongLength(name, -1, len(p.Stays), states)
	}
	if states == 1 {
		return fault.BadParam(name, -1, "needs two states or more, since another follows each stay")
	}
	for i, d := range p.Stays {
		switch {
		case !(d.Mean >= 1 && d.Mean <= chain.MostMeanStay):
			return fault.BadParam(name, i, "has the mean %v; it must be from 1 to 1e9 steps", d.Mean)
		case !(d.Size >= chain.LeastStaySize && d.Size <= emit.Infinite):
			return fault.BadParam(name, i, "has the size %v; it must be at least %v", d.Size, chain.LeastStaySize)
		case i < len(p.Prob) && i < len(p.Prob[i]) && p.Prob[i][i] != 0 && !p.isNeverLeft(i):
			return fault.BadParam(param.Transition, i, "leads to the state itself, but with durations it says "+
				"which other state follows a stay; leave that out, and let the rest sum to 1 or, "+
				"if the state is never left, give it the mean 1")
		}
	}
	return nil
}

// Reordered implements [Part].
func (p Durations) Reordered(m *work.Meter, order []int) Part {
	return Durations{reordered(m, p.Prob, order), vec.Pick(p.Stays, order), p.Ongoing, p.Stepped}
}

// Like implements [Part]. A size of 1 gives the geometric stays of a plain matrix.
func (p Durations) Like(rows [][]float64, gap float64) Part {
	const leastMean = 1 + 1e-3 // a mean of 1 would stay for good
	p = Durations{Prob: leaving(Matrix{Stepped: p.Stepped}.Like(rows, gap).(Matrix).Prob), Ongoing: p.Ongoing,
		Stepped: p.Stepped}
	for i, row := range p.Prob {
		p.Stays = append(p.Stays, chain.Duration{Mean: min(max(1/vec.Sum(row), leastMean), chain.MostMeanStay), Size: 1})
		if vec.Sum(row) == 0 {
			row[i], p.Stays[i].Mean = 1, 1
		}
		vec.Divide(row, vec.Sum(row))
	}
	return p
}

// Extend implements [Part].
func (p Durations) Extend(c *chain.Markov, _ Step, _ param.Inputs) {
	if c.SetStays(p.Stays, p.Ongoing); p.Stepped {
		c.CountSteps()
	}
}

// MeanStay implements [Part].
func (p Durations) MeanStay(step Step, state int) float64 {
	return p.Stays[state].Mean / (1 - step.Prob[state][state])
}

// Update implements [Part].
func (p Durations) Update(m *work.Meter, step Step, counts *tally.Counts, o *param.Options) Part {
	next := p
	next.Prob, next.Stays = Matrix{Prob: p.Prob}.Update(m, step, counts, o).(Matrix).Prob, slices.Clone(p.Stays)
	for i := range next.Stays {
		free := func(name string) bool { return !o.Frozen(param.Key{Name: name, State: i}, param.FreezeDuration) }
		fitStay(m, &next.Stays[i], p.ageCounts(counts, i), free(param.DurationMean), free(param.DurationSize))
	}
	return next
}

// OtherForms implements [Formed] with the other kind of first stay.
func (p Durations) OtherForms(mask *param.Mask) []Part {
	if mask.KeepFirstStay || mask.Freezes(param.FreezeDuration) {
		return nil
	}
	p.Ongoing = !p.Ongoing
	return []Part{p}
}

// ageCounts are the stays that ended, and that went on, at each age.
type ageCounts struct{ ended, lasted []float64 }

// ageCounts returns those of a state. Any second counts are of ongoing first stays.
func (p Durations) ageCounts(counts *tally.Counts, state int) []ageCounts {
	own := []ageCounts{{counts.Ended[state], counts.Lasted[state]}}
	if first := len(p.Stays) + state; p.Ongoing {
		own = append(own, ageCounts{counts.Ended[first], counts.Lasted[first]})
	}
	return own
}

// stayObjective returns Σ ended(a) log h(a) + lasted(a) log(1 − h(a)) over the ages a, where h is the chance of ending.
func stayObjective(m *work.Meter, counts []ageCounts) func(mean, size float64) float64 {
	ages := 0
	for _, c := range counts {
		ages = max(ages, len(c.ended))
	}
	ending, lasting, logs := m.Floats(ages), m.Floats(ages), m.Floats(ages)
	return func(mean, size float64) (total float64) {
		trial := chain.Duration{Mean: mean, Size: size}
		trial.Hazards(m, 0, ending, lasting)
		for row, c := range counts {
			if row > 0 {
				trial.ToOngoing(0, ending, lasting)
			}
			total += floats.Dot(c.ended, kernel.Log(logs, ending[:len(c.ended)]))
			total += floats.Dot(c.lasted, kernel.Log(logs, lasting[:len(c.ended)]))
		}
		return total
	}
}

// Beyond these, a fit could not tell a duration from a fixed one, or from a Poisson one.
const leastExtraStay, mostStaySize = 1e-9, 1e7

// fitStay maximises [stayObjective]. It takes the logs of the mean and of the size in turn, since those are all but
// independent.
func fitStay(m *work.Meter, d *chain.Duration, counts []ageCounts, freeMean, freeSize bool) {
	const mostRounds, leastGain = 20, 1e-9
	total := 0.0
	for _, c := range counts {
		total += vec.Sum(c.ended) + vec.Sum(c.lasted)
	}
	if total < stats.LeastCount || d.Mean == 1 {
		return
	}
	score := stayObjective(m, counts)
	for round, before := 0, vec.NegInf; round < mostRounds && score(d.Mean, d.Size) > before+leastGain; round++ {
		before = score(d.Mean, d.Size)
		if freeMean {
			d.Mean = 1 + solve.AscendLog(d.Mean-1, leastExtraStay, chain.MostMeanStay-1,
				func(extra float64) float64 { return score(1+extra, d.Size) })
		}
		if freeSize {
			d.Size = solve.AscendLog(d.Size, chain.LeastStaySize, mostStaySize,
				func(size float64) float64 { return score(d.Mean, size) })
		}
	}
}

// Smoothed implements [Part].
func (Durations) Smoothed(step Step) [][]float64 { return step.Prob }
