// Package search looks for the best of a model's optima. The fit's heuristics are all here. A stage stays only
// if the scoreboard of cmd/bench, or one of package hmm's hard fits, is worse without it.
//
// A model is grown from one state by splitting states. It races against random starts, and the winner then trades
// states that it needs little for further splits.
package search

import (
	"errors"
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
	OneCount   bool // whether a single number of states is tried
	Structure
}

// A Searcher holds what the searches for every number of states share.
type Searcher struct {
	em.Fitter
	Plan
	Pool *work.Pool[infer.Workspace]
	// Progress is told what share of the current search is done.
	Progress func(share float64)

	// within is the workspace of the pool's task that it runs in, if it does.
	within   *infer.Workspace
	isSample bool    // whether its data stand for more
	layout   *Layout // of the models that are asked for, if it rules anything out
	// ranksPoorly says that its plain models stand for others, which may well prefer another of their optima.
	ranksPoorly bool
	// rivalPath is the state of each step under a model that knows no labels, if those need such a rival.
	rivalPath []int32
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

var errAllImpossible = errors.New("every starting point rules out some step of the data; raise smoothing, " +
	"or allow more moves")

// Best returns the best run for a template. One below the log-likelihood toBeat is not worth much work.
func (f *Searcher) Best(template *model.Model, toBeat float64) (winner *em.Run, err error) {
	// A search would take a change of known states that no model allows for the fault of one.
	if f.Observed && !f.Labeled || f.Like.Ends != nil && f.HasZeros() && f.grows() {
		if _, err := f.Counts(f.each, f.meter(), template); err != nil {
			return nil, err
		}
	}
	if f.Labeled {
		f.LeastSymbolWeight = f.leastSymbolWeight(template)
	}
	search, indirect := f.search, f.searchesAmongPlain(template)
	if indirect {
		search = f.viaPlain
	}
	leaders, err := search(template, toBeat)
	if err != nil {
		return nil, err
	}
	if winner = leaders[0]; winner.LogLikelihood == vec.NegInf && winner.Visits == nil {
		return nil, errAllImpossible
	}
	if winner.LogLikelihood >= toBeat {
		winner, err = f.againstRivals(template, winner)
	}
	if !indirect {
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
	if f.hasSurplus(template.States) {
		return f.searchWithSurplus(template, toBeat)
	}
	if f.Labeled {
		if f.rivalPath, err = f.findRivalPath(template); err != nil {
			return nil, err
		}
		if f.UnlabeledWeight, err = f.chooseUnlabeledWeight(template); err != nil {
			return nil, err
		}
	}
	leaders, err := f.searchOnce(template, toBeat)
	if err != nil {
		return nil, err
	}
	return f.insist(template, leaders)
}

func (f *Searcher) searchOnce(template *model.Model, toBeat float64) ([]*em.Run, error) {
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
	if f.isClustered(template) {
		return f.screenClusters(template, toBeat)
	}
	var runs []*em.Run
	grows := f.grows() && template.States > 1 && !f.Observed
	if grows {
		runs, err = f.ownStarts(template)
	} else {
		runs, err = f.startsFromRivalPath(f.workspace(), template)
	}
	if err != nil {
		return nil, err
	}
	least, most := f.restarts(template)
	rugged := false
	for done := 0; done < least || rugged && done < most; runs = nil {
		batch, err := f.randomStarts(template, done, min(largestBatch, least, most-done))
		if runs = append(runs, batch...); err == nil && len(runs)+most > 2 {
			err = f.race(runs, screening, toBeat)
		}
		if err != nil {
			return nil, err
		}
		done, leaders = done+len(batch), f.distinct(slices.Concat(leaders, runs))
		f.Progress(shareOfStarts * float64(done) / float64(most))
		rugged = leaders[0].LogLikelihood >= toBeat && f.isRugged(template, leaders, runs)
	}
	if !grows || leaders[0].LogLikelihood < toBeat {
		return leaders, nil
	}
	if leaders, err = f.rearrange(leaders); err == nil {
		leaders, err = f.improve(template, leaders, false)
	}
	if err != nil || !rugged {
		return leaders, err
	}
	return f.shake(template, leaders, f.starter(template), plainCost)
}

// ownStarts returns the starting points that come from the shape of the data, and not from chance.
func (f *Searcher) ownStarts(template *model.Model) ([]*em.Run, error) {
	grown, err := f.grown(template.States)
	if err != nil {
		return nil, err
	}
	segmented, err := f.segmented(template)
	if err != nil {
		return nil, err
	}
	grouped, err := f.startsFromGroups(template)
	return slices.Concat(grown, segmented, grouped), err
}

// isRugged reports whether a third of the runs miss the best optimum, while another is near it.
func (f *Searcher) isRugged(template *model.Model, leaders, runs []*em.Run) bool {
	hits := vec.Count(runs, func(r *em.Run) bool { return f.alike(r, leaders[0]) })
	return 3*hits <= 2*len(runs) && (len(leaders) > 1 || isDealt(template.Given))
}

// isDealt reports whether a model has symbols or components. Those can be dealt among the states in so many ways that
// its optima are many, however far apart they lie.
func isDealt(p model.Params) bool {
	return slices.ContainsFunc(p.Shapes(), func(s emit.Shape) bool { return s.Symbols > 0 || s.Components > 1 })
}

const (
	largestBatch  = 32  // of runs that are held at once
	shareOfStarts = 0.5 // in the time of a search, roughly
)
