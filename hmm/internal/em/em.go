// Package em is Baum-Welch: the E-step over a data set, and the iteration of that with a model's own update.
// It knows no family and no kind of time.
package em

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A Scheduler shares out the chunks of an E-step.
type Scheduler = work.Scheduler[infer.Workspace]

// A Fitter runs EM on some data.
type Fitter struct {
	*Data
	param.Options
	Labeled bool
	// UnlabeledWeight is what a step without a label weighs in the emissions. In channels of symbols it weighs
	// LeastSymbolWeight, if that is more.
	UnlabeledWeight, LeastSymbolWeight float64
}

// A Run is Baum-Welch from one starting point.
type Run struct {
	Params        model.Params
	History       []float64
	LogLikelihood float64
	Objective     float64   // see [model.Model.LogPrior]
	Visits        []float64 // expected steps in each state
	Converged     bool      // whether the latest update gained too little to go on
	Stalled       bool      // whether that is for want of a step, and not for being at a maximum
	Spurious      Spurious

	shortcuts   shortcuts
	longestStep float64 // of extrapolation
}

// Score is the objective less its spurious gains.
func (r *Run) Score() float64 { return r.Objective - r.Spurious.Total() }

// Restarted returns a run from other parameters that remembers how far this one could cut the data.
func (r *Run) Restarted(p model.Params) *Run {
	return &Run{Params: p, shortcuts: shortcuts{cutLevel: r.shortcuts.cutLevel}}
}

// Limits say when a run pauses.
type Limits struct {
	Updates   int // in all
	Tolerance float64
	// If CannotWin is not nil, it is asked after each cycle of updates, with what that gained.
	CannotWin func(logLikelihood, gain float64) bool
}

// A point is a model with its counts and its objective.
type point struct {
	*model.Model
	counts    *tally.Counts
	objective float64
}

// Iterate updates m until it converges or reaches a limit. Unless the tolerance is 0,
// every third update is an extrapolation, which is dropped if it gains nothing.
func (f *Fitter) Iterate(schedule Scheduler, meter *work.Meter, r *Run, m *model.Model, l Limits) error {
	at, err := f.evaluate(schedule, meter, r, m)
	if err != nil {
		return err
	}
	recent, before := []*tally.Counts{at.counts}, at.objective
	for r.Converged = false; len(r.History) < l.Updates && !r.Converged; {
		next, extrapolates := at, len(recent) == 3
		if extrapolates {
			next, err = f.extrapolate(schedule, meter, r, at, recent)
			recent = nil
		} else {
			next, err = f.update(schedule, meter, r, at)
			r.Converged = math.Abs(next.objective-at.objective) < l.Tolerance &&
				(f.Smoothing > 0 || !revives(meter, at.counts, next.counts))
		}
		if err != nil {
			return err
		}
		if next != at {
			at, r.History = next, append(r.History, next.counts.LogLikelihood)
		}
		if l.Tolerance > 0 && (!f.Labeled || !m.IsFixed() && f.UnlabeledWeight == 1) {
			recent = append(recent, at.counts)
		}
		if extrapolates {
			if l.CannotWin != nil && l.CannotWin(at.counts.LogLikelihood, at.objective-before) {
				break
			}
			before = at.objective
		}
	}
	r.Params, r.LogLikelihood, r.Objective = at.Given, at.counts.LogLikelihood, at.objective
	r.Visits = vec.Generate(m.States, at.counts.Visits)
	r.Spurious = spuriousGains(meter, at.Model, at.counts)
	return nil
}

// revives reports whether some start or move is growing back from almost nothing, to which it may have fallen without
// smoothing. The likelihood shows no gain until it has arrived.
func revives(meter *work.Meter, before, after *tally.Counts) bool {
	const leastGrowth = 10
	grown := append([][]float64{after.Start}, after.Transition...)
	for i, row := range meter.Rows(append([][]float64{before.Start}, before.Transition...)) {
		for j, count := range row {
			if count > 0 && grown[i][j] > leastGrowth*count {
				return true
			}
		}
	}
	return false
}

func (f *Fitter) evaluate(schedule Scheduler, meter *work.Meter, r *Run, m *model.Model) (point, error) {
	counts, err := f.eStep(schedule, meter, &r.shortcuts, m)
	if err != nil {
		return point{}, err
	}
	return point{m, counts, counts.LogLikelihood + m.LogPrior(meter, &f.Options)}, nil
}

// step returns the point that an M-step reaches from some counts, with a share of any Newton steps.
func (f *Fitter) step(
	schedule Scheduler, meter *work.Meter, r *Run, m *model.Model, from *tally.Counts, size float64,
) (point, error) {
	o := f.Options
	o.StepSize = size
	next, err := m.Update(meter, from, &o)
	if err != nil {
		return point{}, err
	}
	return f.evaluate(schedule, meter, r, next)
}

// stepSizes are the shares of a Newton step that are tried in turn, while it lowers the objective.
var stepSizes = []float64{1, 0.3, 0.1, 0.01, 1e-4, 0}

const (
	// roundingFall is the share of the objective that an update may lose to rounding.
	roundingFall = 1e-12
	// A run has stalled if even its shortest step falls, at a slope that would lose so much over the whole step.
	stallingSlope = 0.01
)

// update is one iteration. A starting model may break a constraint. Every step then falls, and the best is taken.
func (f *Fitter) update(schedule Scheduler, meter *work.Meter, r *Run, at point) (best point, err error) {
	var longer point
	for i, size := range stepSizes {
		next, err := f.step(schedule, meter, r, at.Model, at.counts, size)
		if err != nil {
			return at, err
		}
		if i == 0 || next.objective > best.objective {
			best = next
		}
		r.Stalled = size == 0 && next.objective-longer.objective > stallingSlope*stepSizes[i-1]
		if next.objective >= at.objective-roundingFall*math.Abs(at.objective) || f.UnlabeledWeight < 1 || !at.Stepwise() {
			break
		}
		longer = next
	}
	return best, nil
}
