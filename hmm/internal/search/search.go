// Package search looks for the best of a model's optima. The fit's heuristics are all here, and each stays only
// if the scoreboard of cmd/bench is worse without it.
//
// A model is grown from one state by splitting states. It races against random starts, and the winner then trades
// states that it needs little for further splits.
package search

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A Plan says what to search for, and how hard. Restarts is 0 or less for automatic.
type Plan struct {
	// Like has a part of each kind and size to be fitted, at the center of the fit. Init may be nil.
	Like       model.Params
	Init       *model.Model
	Components int
	MaxIter    int
	Tol        float64
	Restarts   int
	Seed       uint64
	Threads    int
}

// A Searcher holds what the searches for every number of states share.
type Searcher struct {
	em.Fitter
	Plan
	Pool *work.Pool[infer.Workspace]
	// Progress is told what share of the current search is done.
	Progress func(share float64)

	// within is the workspace of the pool's task that it runs in, if it does.
	within *infer.Workspace
	// The latest winner, and that among plain models, from which the next number of states grows.
	latest, latestPlain *em.Run
}

func (f *Searcher) workspace() *infer.Workspace {
	if f.within != nil {
		return f.within
	}
	return f.Pool.Caller()
}

func (f *Searcher) meter() *work.Meter { return &f.workspace().Meter }

// each is its [em.Scheduler].
func (f *Searcher) each(count int, task func(w *infer.Workspace, i int) error) error {
	if f.within != nil {
		return work.Serial(f.within)(count, task)
	}
	return f.Pool.Each(count, task)
}

// Best returns the best run for a template. One below the log-likelihood toBeat is not worth much work.
func (f *Searcher) Best(template *model.Model, toBeat float64) (winner *em.Run, err error) {
	search := f.search
	if f.searchesAmongPlain(template) {
		search = f.viaPlain
	}
	leaders, err := search(template, toBeat)
	if err != nil {
		return nil, err
	}
	if winner = leaders[0]; winner.LogLikelihood >= toBeat {
		winner, err = f.againstRivals(winner)
	}
	if !f.searchesAmongPlain(template) {
		f.latestPlain = winner
	}
	f.latest = winner
	return winner, err
}

// grows reports whether the search may add starting points of its own to those that were asked for.
func (f *Searcher) grows() bool {
	return !f.Labeled && f.Init == nil && f.Restarts != 1 && f.Tol != 0
}

func (f *Searcher) searchFor(states int, toBeat float64) ([]*em.Run, error) {
	template, err := f.Template(states)
	if err != nil {
		return nil, err
	}
	return f.search(template, toBeat)
}

// search returns the winner, and after it any rivals that came near.
func (f *Searcher) search(template *model.Model, toBeat float64) (_ []*em.Run, err error) {
	if f.Labeled {
		if f.UnlabeledWeight, err = f.chooseUnlabeledWeight(template); err != nil {
			return nil, err
		}
	}
	if size := f.sampleSize(template); size < f.Steps {
		return f.searchOnSample(template, toBeat, size)
	}
	leaders, err := f.screen(template, toBeat)
	if err != nil {
		return nil, err
	}
	return f.final(leaders, toBeat)
}

// screen returns the best few of the distinct optima that it finds, short of convergence.
func (f *Searcher) screen(template *model.Model, toBeat float64) (leaders []*em.Run, err error) {
	var entrants, all []*em.Run
	grows := f.grows() && template.States > 1
	if grows {
		if entrants, err = f.grown(template.States); err != nil {
			return nil, err
		}
	}
	least, most := f.restarts(template)
	rugged := false
	for done := 0; done < least || done < most && rugged; entrants = nil {
		count := min(max(least, done), largestBatch, most-done)
		batch, err := f.randomStarts(template, done, count)
		if entrants = append(entrants, batch...); err == nil && (most > 1 || len(entrants) > 1) {
			err = f.race(entrants, screening, toBeat)
		}
		if err != nil {
			return nil, err
		}
		done += count
		f.Progress(0.8 * float64(done) / float64(most))
		leaders = f.distinct(append(leaders, entrants...))
		for _, r := range entrants {
			all = append(all, &em.Run{Objective: r.Score()})
		}
		hits := vec.Count(all, func(r *em.Run) bool { return f.alike(r, leaders[0]) })
		// The optima of a mixture are many, however far apart they lie.
		rugged = (len(leaders) > 1 || f.Components > 1) && leaders[0].LogLikelihood >= toBeat &&
			2*hits < len(all) && hits < enoughHits
	}
	if !grows || leaders[0].LogLikelihood < toBeat {
		return leaders, nil
	}
	winner, err := f.improve(template, leaders[0], false)
	if err == nil && rugged {
		winner, err = f.shake(template, winner, most)
	}
	return f.distinct(append(leaders, winner)), err
}

// Random starts race in batches that double. They go on while the likelihood is rugged: while another optimum is near
// the best, and fewer than half of all starts and than enoughHits have reached that.
const firstBatch, largestBatch, mostStarts, enoughHits = 4, 32, 64, 8

// MostRuns bounds the runs that a search for so many states holds at once.
func (p *Plan) MostRuns(states int) int {
	return finalists + max(states, min(largestBatch, max(p.Restarts, 8)))
}

// restarts returns the least and the most random starts, which cost about the same on any data, within bounds.
func (f *Searcher) restarts(template *model.Model) (least, most int) {
	const budget, overhead = 3e8, 400 // operations for one update of all starts, and for each step of any model
	isMixture := slices.ContainsFunc(template.Given.Shapes(), func(s emit.Shape) bool { return s.Components > 1 })
	switch {
	case f.Restarts > 0:
		return f.Restarts, f.Restarts
	case f.Init != nil, (f.Labeled || template.States == 1) && !isMixture:
		return 1, 1
	}
	most = max(2, min(mostStarts, int(budget/float64(f.Steps)/float64(template.StepCost+overhead))))
	// Few parameters have few optima.
	return max(1, firstBatch*most/mostStarts), min(most, 2*f.Count(template.Given))
}
