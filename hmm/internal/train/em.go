package train

import (
	"errors"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

type scheduler = work.Scheduler[infer.Workspace]

// An emRun is Baum-Welch from one starting point.
type emRun struct {
	start         int
	params        model.Params
	history       []float64
	logLikelihood float64
	objective     float64   // see [LogPrior]
	visits        []float64 // expected steps in each state
	converged     bool      // whether the latest update gained too little to go on
	stalled       bool      // whether that is for want of a step, and not for being at a maximum
	cutLevel      int       // of cuts, the first that has not failed
	longestStep   float64   // of extrapolation
	floorFailed   bool      // whether the transition floor has once changed the counts

	// The parts of the objective that mean nothing.
	collapseGain, gridGain float64
}

// score is the objective less its spurious gains.
func (r *emRun) score() float64 { return r.objective - r.collapseGain - r.gridGain }

// limits say when a run pauses.
type limits struct {
	updates   int // in all
	tolerance float64
	// If hopeless is not nil, it is asked after each cycle of updates, with what that gained.
	hopeless func(logLikelihood, gain float64) bool
}

// iterate updates m until it converges or reaches a limit. Unless the tolerance is 0,
// every third update is an extrapolation, which is dropped if it gains nothing.
func (f *fitter) iterate(schedule scheduler, meter *work.Meter, r *emRun, m *model.Model, l limits) error {
	counts, err := f.quickEStep(schedule, meter, r, m)
	if err != nil {
		return err
	}
	r.objective, r.converged = counts.LogLikelihood+LogPrior(meter, m, f.Smoothing), false
	recent, before := []*tally.Counts{counts}, r.objective
	for len(r.history) < l.updates && !r.converged {
		from, leap := counts, len(recent) == 3
		if leap {
			from, recent = r.extrapolate(meter, recent), nil
		}
		next, nextCounts, objective, err := f.update(schedule, meter, r, m, from, leap)
		if err != nil && (!leap || !fault.IsImpossible(err) && !fault.IsParam(err)) {
			return err
		}
		if leap && !(objective >= r.objective) {
			r.longestStep /= stepGrowth * stepGrowth
		} else {
			r.converged = !leap && math.Abs(objective-r.objective) < l.tolerance
			m, counts, r.objective = next, nextCounts, objective
			r.history = append(r.history, counts.LogLikelihood)
		}
		if l.tolerance > 0 && (!f.labeled || !m.IsPlain() && f.unlabeledWeight == 1) {
			recent = append(recent, counts)
		}
		if leap {
			if l.hopeless != nil && l.hopeless(counts.LogLikelihood, r.objective-before) {
				break
			}
			before = r.objective
		}
	}
	r.params, r.logLikelihood = m.Given, counts.LogLikelihood
	r.visits = vec.Generate(m.States, counts.Visits)
	r.collapseGain, r.gridGain = spuriousGains(meter, m, counts)
	return nil
}

// cautions are the shares of a Newton step that are given up in turn, while it lowers the objective.
var cautions = []float64{0, 0.7, 0.9, 0.99, 0.9999, 1}

const (
	// roundingFall is the share of the objective that an update may lose to rounding.
	roundingFall = 1e-12
	// A run has stalled if even its shortest step falls, at a slope that would lose so much over the whole step.
	stallingSlope = 0.01
)

// update returns the next model, its counts and its objective, which is -Inf after an error.
func (f *fitter) update(
	schedule scheduler, meter *work.Meter, r *emRun, m *model.Model, from *tally.Counts, leap bool,
) (best *model.Model, bestCounts *tally.Counts, bestObjective float64, err error) {
	o, longer := f.UpdateOptions, 0.0
	mayFall := !leap && f.unlabeledWeight == 1 && (m.Given.TransitionCoef != nil ||
		slices.ContainsFunc(f.Like, func(e emit.Params) bool { return e.Shape().Stepwise }))
	for i, caution := range cautions {
		o.Caution = caution
		next, err := Update(meter, m, from, &o)
		var counts *tally.Counts
		if err == nil {
			counts, err = f.quickEStep(schedule, meter, r, next)
		}
		if err != nil {
			return nil, nil, vec.NegInf, err
		}
		// A starting model may break a constraint. Every step then falls, and the best of them is taken.
		objective := counts.LogLikelihood + LogPrior(meter, next, f.Smoothing)
		if best == nil || objective > bestObjective {
			best, bestCounts, bestObjective = next, counts, objective
		}
		r.stalled = caution == 1 && objective-longer > stallingSlope*(1-cautions[i-1])
		if !mayFall || objective >= r.objective-roundingFall*math.Abs(r.objective) {
			break
		}
		longer = objective
	}
	return best, bestCounts, bestObjective, nil
}

// quickEStep tries the transition floor, until that has once failed in this run.
func (f *fitter) quickEStep(schedule scheduler, meter *work.Meter, r *emRun, m *model.Model) (*tally.Counts, error) {
	if !r.floorFailed && !f.labeled {
		if floored := WithTransitionFloor(meter, m); floored != nil {
			counts, err := f.cutEStep(schedule, meter, r, floored)
			// Only the true model can say where a sequence becomes impossible.
			if !fault.IsImpossible(err) && (err != nil || UndoTransitionFloor(meter, m, counts)) {
				return counts, err
			}
			r.floorFailed = true
		}
	}
	return f.cutEStep(schedule, meter, r, m)
}

var errBorders = errors.New("the pieces disagree at a border")

// cutEStep tries ever longer overlaps, and remembers for the run which were too short.
func (f *fitter) cutEStep(schedule scheduler, meter *work.Meter, r *emRun, m *model.Model) (*tally.Counts, error) {
	for ; r.cutLevel < uncut && m.Mixing && m.Stays == nil && m.States <= mostCutStates && !f.labeled; r.cutLevel++ {
		counts, err := f.eStep(schedule, meter, m, r.cutLevel)
		if !errors.Is(err, errBorders) && !fault.IsImpossible(err) {
			return counts, err
		}
	}
	return f.eStep(schedule, meter, m, uncut)
}

// eStep sums chunks in a fixed order, so threads change no bit.
func (f *fitter) eStep(schedule scheduler, meter *work.Meter, m *model.Model, level int) (*tally.Counts, error) {
	cut := f.cuttings[level].Get(meter)
	at := newBorders(m.States, cut.borders)
	chunks := inChunks(cut.tasksFor(meter, m, f.labeled), f.chunksFor(m), (*task).steps)
	parts := make([]*tally.Counts, len(chunks))
	err := schedule(len(chunks), func(w *infer.Workspace, i int) error {
		counter := f.newCounter(w, m)
		counter.unlabeledWeight = f.unlabeledWeight
		if err := counter.addTasks(chunks[i], f.gap, at); err != nil {
			return err
		}
		w.Add(20_000 + int(m.Size())) // making counts is work too
		parts[i] = counter.Counts()
		return nil
	})
	if err != nil {
		return nil, err
	}
	if !at.agree() {
		return nil, errBorders
	}
	for _, part := range parts[1:] {
		parts[0].Merge(meter, part)
	}
	return parts[0], nil
}

// spuriousGains returns two parts of a log-likelihood that mean nothing.
//
// collapse is what distributions owe to having shrunk onto a handful of steps: what they would lose
// with the typical variance of the others. A spike on a glitch wins even without that gain.
// grid is what they owe to [stats.Floor.LogMass].
func spuriousGains(meter *work.Meter, m *model.Model, counts *tally.Counts) (collapse, grid float64) {
	const handful = 10
	for i, e := range m.Emissions.Emitters {
		for c, floor := range counts.Emissions[i].Floors {
			var collapsed, sound, soundLogs float64
			for s := range e.Emitter.(emit.Continuous).Spreads(&counts.Emissions[i], c) {
				grid += s.Count * floor.LogMass(s.Mean, s.Variance)
				if s.Count < handful && s.Variance <= 2*floor.Variance || s.Singular {
					collapsed += s.Count
				} else {
					sound += s.Count
					soundLogs += s.Count * math.Log(s.Variance/floor.Variance)
				}
				meter.AddNumbers(10)
			}
			if sound > 0 {
				collapse += collapsed * max(0, soundLogs/sound) / 2
			}
		}
	}
	return collapse, grid
}
