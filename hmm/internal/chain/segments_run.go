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

// Begin returns a run whose first stay begins with the next step.
func (r *StayRuns) Begin(state int) *StayRun {
	run := &StayRun{entering: vec.Filled(len(r.into), vec.NegInf), stays: make([][]float64, len(r.into)), first: state}
	run.entering[state] = 0
	return run
}

// Step takes a run over a step with the logs of its emissions. It returns the log of the factor that this took out of
// its weights, beside the best emission within its reach. That is -Inf if the run is impossible.
func (r *StayRuns) Step(m *work.Meter, run *StayRun, emissions []float64) (logScale float64) {
	run.steps++
	top := vec.NegInf
	for i, entering := range run.entering {
		if entering > vec.NegInf || len(run.stays[i]) > 0 {
			top = max(top, emissions[i])
		}
	}
	if logScale = slices.Max(run.entering); top == vec.NegInf {
		return top
	}
	for i, entering := range run.entering {
		stays := run.stays[i]
		if entering > vec.NegInf || len(stays) > 0 {
			stays = append(stays, entering)
		}
		kernel.Affine(stays, stays, 1, emissions[i]-top-logScale)
		r.leaving[i], run.stays[i] = r.leave(m, i, stays)
	}
	for j, into := range r.into {
		r.scores = append(r.scores[:0], r.leaving...)
		kernel.AddScaled(r.scores, r.scores, 1, into)
		run.entering[j] = r.total(r.scores)
	}
	return slices.Max(run.entering)
}

// leave returns the weight of leaving a state after a step, and those of its stays that may yet matter.
func (r *StayRuns) leave(m *work.Meter, state int, stays []float64) (leaving float64, kept []float64) {
	lengths := &r.lengths[state]
	lengths.reachLogs(m, len(stays))
	r.scores = append(r.scores[:0], stays...)
	kernel.AddScaled(r.scores, stays, 1, lengths.logWindow(len(stays), false))
	leaving = r.total(r.scores)
	m.AddNumbers(20 + len(stays) + len(r.into))
	for len(stays) > 0 && (stays[0] == vec.NegInf || stays[0]+lengths.logBounds[len(stays)-1] < leaving+r.negligible[state]) {
		stays = stays[1:]
	}
	return leaving, stays
}

// total returns the log of the sum of some weights, or of the greatest. It overwrites their logs.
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

// Cost returns that of a step of some runs, which hold so many numbers in all, in the units of [Markov.StepCost].
func (r *StayRuns) Cost(runs, numbers int) int {
	stateCost, numberCost := 500, 10 // as measured
	if r.best {
		stateCost, numberCost = 200, 5
	}
	return runs*len(r.into)*(stateCost+numberCost*len(r.into)) + numbers*numberCost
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

// Numbers counts its stays.
func (run *StayRun) Numbers() (count int) {
	for _, stays := range run.stays {
		count += len(stays)
	}
	return count
}

// InFirstStay reports whether that may yet matter.
func (run *StayRun) InFirstStay() bool { return len(run.stays[run.first]) == run.steps }

// Agrees reports whether two runs have the same stays, with weights that pass a comparison.
func (run *StayRun) Agrees(other *StayRun, same func(a, b []float64) bool) bool {
	return same(run.entering, other.entering) && slices.EqualFunc(run.stays, other.stays, same)
}
