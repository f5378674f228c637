package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Heats are the rules of a race. After the first updates the worse half drops out, and again each time that the
// updates have doubled, until they reach the last. Some stay in to the end.
type heats struct{ first, last, staying int }

var (
	// An earlier cut among random starts would favour the quick ones, which are often wrong.
	screening = heats{first: 24, last: screeningUpdates, staying: finalists}
	// Starts that lie near an optimum sort themselves sooner.
	duel = heats{first: 6, last: screeningUpdates, staying: 1}
	// A good split shows within a few updates.
	trial = heats{first: 2, last: 8, staying: 1}
	// One update shows which state a model misses least.
	culling = heats{first: 1, last: screeningUpdates, staying: 1}
)

const (
	finalists          = 3
	screeningUpdates   = 192
	screeningTolerance = 2e-7 // per observation
)

// RoughTol returns a tolerance that is enough to compare optima by.
func (f *Searcher) RoughTol() float64 {
	if f.Tol == 0 {
		return 0
	}
	return max(f.Tol, screeningTolerance*float64(f.Observations))
}

// Converge takes a run on until it is level by the full tolerance.
func (f *Searcher) Converge(r *em.Run) error {
	return f.resume([]*em.Run{r}, f.MaxIter, f.Tol, vec.NegInf)
}

// better ranks runs by score. Among equals, a stable sort keeps the earlier one first.
func better(a, b *em.Run) int { return cmp.Compare(b.Score(), a.Score()) }

// alike reports whether two runs have probably found the same optimum.
func (f *Searcher) alike(a, b *em.Run) bool {
	// Runs that have stopped early fall short of it by some updates' worth.
	const least, updates = 0.01, 20
	return math.Abs(a.Score()-b.Score()) < least+updates*screeningTolerance*float64(f.Observations)
}

// beats reports whether a rival has found a better optimum.
func (f *Searcher) beats(rival, winner *em.Run) bool {
	return rival.Score() > winner.Score() && !f.alike(rival, winner)
}

// distinct returns the best few optima among some runs, without those that are too far behind for it to be chance.
// The best comes first. On a sample, the rest need not be in order of score.
func (f *Searcher) distinct(runs []*em.Run) []*em.Run {
	slices.SortStableFunc(runs, better)
	runs = slices.CompactFunc(runs, f.alike)
	const reach = 2 // for each parameter
	least, kept := runs[0].Score()-reach*float64(f.Parameters(runs[0].Params)), finalists
	if f.isSample {
		least, kept = min(least, runs[0].Score()-sampleLead*math.Sqrt(float64(f.Observations))), promoted
	}
	if f.ranksPoorly {
		kept = max(kept, mostClimbs)
	}
	runs = slices.DeleteFunc(slices.Clone(runs), func(r *em.Run) bool { return r.Score() < least })
	if f.isSample && isDealt(runs[0].Params) {
		runs = f.followersLast(runs)
	}
	return slices.Clone(runs[:min(len(runs), kept)])
}

// race runs EM until each run is nearly level or has dropped out, and puts the best first.
func (f *Searcher) race(runs []*em.Run, h heats, toBeat float64) error {
	climbing := runs
	for updates, kept := h.first, len(runs); len(climbing) > 0; updates *= 2 {
		updates = min(updates, h.last, f.MaxIter)
		if err := f.resume(climbing, updates, f.RoughTol(), toBeat); err != nil {
			return err
		}
		slices.SortStableFunc(runs, better)
		kept, toBeat = min(kept, max(h.staying, kept/2)), max(toBeat, runs[0].Score())
		climbing = slices.DeleteFunc(slices.Clone(runs[:kept]), func(r *em.Run) bool {
			return r.Converged || len(r.History) < updates || len(r.History) >= min(h.last, f.MaxIter) ||
				r != runs[0] && f.alike(r, runs[0])
		})
	}
	return nil
}

// challenge races rivals against the first of some leaders. It returns the best of both, and whether a rival has won.
func (f *Searcher) challenge(leaders, rivals []*em.Run, h heats) (best []*em.Run, won bool, err error) {
	winner := leaders[0]
	if err := f.race(rivals, h, winner.Score()); err != nil {
		return nil, false, err
	}
	best = f.distinct(append(leaders, rivals...))
	return best, f.beats(best[0], winner), nil
}

// final runs the leaders to convergence, or until they plainly cannot catch the first, and puts the best first.
func (f *Searcher) final(leaders []*em.Run, toBeat float64) ([]*em.Run, error) {
	first := leaders[0]
	if err := f.resume(leaders[:1], f.MaxIter, f.Tol, toBeat); err != nil || first.LogLikelihood < toBeat {
		return leaders[:1], err
	}
	// What a run can still gain once it is level by the tolerance of the races.
	const laterUpdates = 1000
	slack := 1 + laterUpdates*f.RoughTol()
	rivals := slices.DeleteFunc(slices.Clone(leaders[1:]),
		func(r *em.Run) bool { return r.Converged && r.Score() < first.Score()-slack })
	err := f.resume(rivals, f.MaxIter, f.Tol, first.Score())
	return f.distinct(leaders), err
}

// resume takes runs up to so many updates in all, unless they would need too many more to reach toBeat.
func (f *Searcher) resume(runs []*em.Run, updates int, tolerance, toBeat float64) error {
	const patience = 30 // cycles of updates, at the gain of the latest
	limits := em.Limits{Updates: updates, Tolerance: tolerance,
		CannotWin: func(logLikelihood, gain float64) bool { return logLikelihood+patience*gain < toBeat }}
	return f.inParallel(len(runs), func(schedule em.Scheduler, w *infer.Workspace, i int) error {
		m, err := model.Compile(&w.Meter, runs[i].Params)
		if err != nil {
			return err
		}
		if err = f.Iterate(schedule, &w.Meter, runs[i], m, limits); fault.IsImpossible(err) && f.grows() {
			// Without smoothing, a model that lacks a state may rule out some step. It has simply lost.
			runs[i].Objective, runs[i].LogLikelihood, runs[i].Converged = vec.NegInf, vec.NegInf, true
			return nil
		}
		return err
	})
}

// inParallel gives each task a thread or, if they are too few for that, gives each in turn the whole pool.
func (f *Searcher) inParallel(count int, task func(schedule em.Scheduler, w *infer.Workspace, i int) error) error {
	const leastSharedSteps = 50_000
	if count >= f.Threads || count > 1 && f.Steps < leastSharedSteps {
		return f.each(count, func(w *infer.Workspace, i int) error { return task(work.Serial(w), w, i) })
	}
	for i := range count {
		if err := task(f.each, f.workspace(), i); err != nil {
			return err
		}
	}
	return nil
}
