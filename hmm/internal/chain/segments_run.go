package chain

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// StayRuns is a recursion over whole stays, in logs, for many runs at once that each begin with one stay.
// A path has the same weight from either end, so it also goes backward.
type StayRuns struct {
	lengths []stayLengths
	into    [][]float64 // the logs of the transitions, by the state that comes later in its direction
	best    bool        // whether it takes maxima, as Viterbi does, in place of sums
	// A stay is dropped once it is sure to count for so much less, in logs, than a younger one of its state.
	negligible []float64

	leaving, scores []float64
}

// A StayRun is the weight of each stay that may yet matter.
type StayRun struct {
	entering []float64   // by state, for the next step
	stays    [][]float64 // by state, oldest first, without the probability of their lengths
	first    int         // the state of the first stay
	steps    int
	logScale float64  // that has been taken out of its weights
	origins  *origins // nil unless it is a sum of runs
}

// logNegligibleShare is the log of a share that changes no sum.
const logNegligibleShare = -33

// NewStayRuns returns the recursion of a chain with stays.
func (c *Markov) NewStayRuns(reverse, best bool) *StayRuns {
	r := &StayRuns{best: best, leaving: make([]float64, c.States)}
	for j, d := range c.stays.durations {
		r.lengths = append(r.lengths, stayLengths{stays: c.stays, state: j})
		r.into = append(r.into, vec.Generate(c.States, func(i int) float64 {
			if reverse {
				return vec.LogProb(c.rows[j][i])
			}
			return vec.LogProb(c.rows[i][j])
		}))
		negligible := float64(logNegligibleShare)
		if best {
			negligible = -tieMargin
		}
		r.negligible = append(r.negligible, negligible-d.logHeadStart())
	}
	return r
}

// logHeadStart bounds how much better the prospects of a stay are, as against its ending earlier, if it has some
// unknown age x at the first step. For any ages a > b,
//
//	p(a + x) / p(b + x) ≤ headStart × p(a) / p(b)
//
// With a size of 1 or more, p is log-concave and age never helps. With a smaller one, the bound is that of
// [stayLengths] at the last age that has a chance of ending of its own.
func (d Duration) logHeadStart() float64 {
	if d.Size >= 1 {
		return 0
	}
	return math.Log(MostAges / d.Size)
}

// HasHeadStart reports whether that bound holds. It does not where the chance of ending at once is raised to
// [LeastProb].
func (d Duration) HasHeadStart() bool { return d.Mean == 1 || d.logProb(0) > math.Log(LeastProb) }

// EndingEvidence returns about how many nats against a state make a stay in it negligible. They must outweigh the odds
// against two short stays, in which a path leaves the state and comes back.
func (r *StayRuns) EndingEvidence() (nats float64) {
	for _, l := range r.lengths {
		if d := l.durations[l.state]; d.Mean > 1 {
			nats = max(nats, -2*d.logProb(0))
		}
	}
	const spare = 10
	return nats + spare - slices.Min(r.negligible)
}

// Begin returns a run whose first stay begins with the next step, in any of some states.
func (r *StayRuns) Begin(states ...int) *StayRun {
	run := &StayRun{entering: vec.Filled(len(r.into), vec.NegInf), stays: make([][]float64, len(r.into)), first: states[0]}
	for _, state := range states {
		run.entering[state] = 0
	}
	return run
}

// Step takes a run over a step with the logs of its emissions. It returns the log of the factor that this took out of
// its weights, beside the best emission within its reach. That is -Inf if the run is impossible.
func (r *StayRuns) Step(m *work.Meter, run *StayRun, emissions []float64) float64 {
	run.steps++
	top := vec.NegInf
	for i, entering := range run.entering {
		if entering > vec.NegInf || len(run.stays[i]) > 0 {
			top = max(top, emissions[i])
		}
	}
	if top == vec.NegInf {
		return top
	}
	logScale, o := slices.Max(run.entering), run.origins
	run.logScale += top + logScale
	for i := range run.entering {
		r.stepState(m, run, i, emissions[i]-top-logScale)
	}
	for j, into := range r.into {
		r.scores = append(r.scores[:0], r.leaving...)
		kernel.AddScaled(r.scores, r.scores, 1, into)
		if run.entering[j] = r.total(r.scores); o != nil {
			o.entering[j] = o.average(r.scores, o.leaving)
		}
	}
	return slices.Max(run.entering)
}

// stepState finds the weight of leaving a state after a step, and keeps those of its stays that may yet matter.
func (r *StayRuns) stepState(m *work.Meter, run *StayRun, state int, emission float64) {
	stays, o, lengths, negligible := run.stays[state], run.origins, &r.lengths[state], r.negligible[state]
	if entering := run.entering[state]; entering > vec.NegInf || len(stays) > 0 {
		if stays = append(stays, entering); o != nil {
			o.stays[state] = append(o.stays[state], o.entering[state])
		}
	}
	kernel.Affine(stays, stays, 1, emission)
	lengths.reachLogs(m, len(stays))
	r.scores = append(r.scores[:0], stays...)
	kernel.AddScaled(r.scores, stays, 1, lengths.logWindow(len(stays), false))
	r.leaving[state] = r.total(r.scores)
	const callNumbers = 20 // that the calls above cost, however few the stays
	m.AddNumbers(callNumbers + len(stays) + len(r.into))
	if o != nil {
		o.leaving[state], negligible = o.average(r.scores, o.stays[state]), negligible-originsReserve
		m.Add(len(stays) * o.count)
	}
	least := r.leaving[state] + negligible
	for len(stays) > 0 && (stays[0] == vec.NegInf || stays[0]+lengths.logBounds[len(stays)-1] < least) {
		stays = stays[1:]
	}
	if run.stays[state] = stays; o != nil {
		o.stays[state] = o.stays[state][len(o.stays[state])-len(stays):]
	}
}

// Leaving returns the log of the weight with which a state is left after a run's step, which must be the latest one.
func (r *StayRuns) Leaving(run *StayRun, state int) float64 { return r.leaving[state] + run.logScale }

// total returns the log of the sum of some weights, or of the greatest. In place of their logs, a sum other than 0
// leaves their ratios to the greatest.
func (r *StayRuns) total(logs []float64) float64 {
	const leastLog = -700 // that the kernel takes, and far too small to count
	top := vec.NegInf
	for _, x := range logs {
		if x > top {
			top = x
		}
	}
	if r.best || top == vec.NegInf {
		return top
	}
	for k, x := range logs {
		logs[k] = max(x-top, leastLog)
	}
	kernel.Exp(logs, logs)
	return top + math.Log(vec.Sum(logs))
}

// Cost returns that of a step of some runs, which hold so many numbers, in the units of [Markov.StepCost].
func (r *StayRuns) Cost(runs, stays, shares int) int {
	stateCost, numberCost := 500, 10 // as measured
	if r.best {
		stateCost, numberCost = 200, 5
	}
	return runs*len(r.into)*(stateCost+numberCost*len(r.into)) + stays*numberCost + shares
}

// FilterCost returns about how many times as long a step takes to filter as to decode, since filters run on cells.
func (c *Markov) FilterCost() float64 {
	const costPerMeanStep = 0.4 // as measured
	cost := 1.0
	for i := 0; c.stays != nil && i < c.States; i++ {
		cost += costPerMeanStep * min(c.stays.durations[i].Mean, MostRareAges)
	}
	return cost
}

// Numbers counts its stays, and the shares that those have.
func (run *StayRun) Numbers() (stays, shares int) {
	for _, own := range run.stays {
		stays += len(own)
	}
	if run.origins != nil {
		shares = stays * run.origins.count
	}
	return stays, shares
}

// InFirstStay reports whether that may yet matter.
func (run *StayRun) InFirstStay() bool { return len(run.stays[run.first]) == run.steps }

// Agrees reports whether two runs have the same stays, with weights that pass a comparison.
func (run *StayRun) Agrees(other *StayRun, same func(a, b []float64) bool) bool {
	return same(run.entering, other.entering) && slices.EqualFunc(run.stays, other.stays, same)
}
