package em

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// stepGrowth is the factor by which the bound on a step grows each time that it is reached.
const stepGrowth = 4

// extrapolate is SQUAREM (Varadhan and Roland, 2008) on the counts of three updates in a row:
//
//	x = x₀ + 2a r + a² v,  r = x₁ − x₀,  v = x₂ − 2x₁ + x₀,  a = |r| / |v|
//
// Counts serve in place of parameters since every family has them in one form, and the M-step turns any
// into a valid model. It changes the first counts, and returns at itself if it gains nothing.
func (f *Fitter) extrapolate(
	schedule Scheduler, meter *work.Meter, r *Run, at point, recent []*tally.Counts,
) (point, error) {
	var first, second float64
	tally.Move(func(x0, x1, x2, weight float64) float64 {
		first += weight * (x1 - x0) * (x1 - x0)
		second += weight * (x2 - 2*x1 + x0) * (x2 - 2*x1 + x0)
		return x0
	}).Apply(meter, recent[0], recent[1], recent[2])
	r.longestStep = max(r.longestStep, stepGrowth)
	a := math.Sqrt(first / second)
	if !(a < r.longestStep) {
		a = r.longestStep
		r.longestStep *= stepGrowth
	}
	a = max(a, 1)
	tally.Move(func(x0, x1, x2, _ float64) float64 {
		return x0 + 2*a*(x1-x0) + a*a*(x2-2*x1+x0)
	}).Apply(meter, recent[0], recent[1], recent[2])
	next, err := f.step(schedule, meter, r, at.Model, recent[0], 1)
	if err == nil && next.objective >= at.objective {
		return next, nil
	}
	r.longestStep /= stepGrowth * stepGrowth
	if fault.IsImpossible(err) || fault.IsParam(err) {
		return at, nil
	}
	return at, err
}
