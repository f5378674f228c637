package search

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// A winner may have a state that explains no more than noise would. Either the data have fewer states than were asked
// for, or the search has missed one that is faint or rare. Most misses look so, and those winners alone get more work.

// insist returns the best of some leaders, of a second search, and of other uses for a spare state, if there is one.
func (f *Searcher) insist(template *model.Model, leaders []*em.Run) ([]*em.Run, error) {
	// With two states, the other use is the split that the search began with.
	if !f.OneCount || !f.grows() || f.Restarts > 0 || f.Observed || template.States < 3 || template.States > mostRivals ||
		leaders[0].LogLikelihood == vec.NegInf {
		return leaders, nil
	}
	const mostParameters = 20_000 // as of a large alphabet, beyond which noise is so great that any state seems spare
	if f.Parameters(template.Given) > mostParameters {
		return leaders, nil
	}
	probe := f
	if size := f.sampleSize(template); size < f.Steps {
		probe = f.sampled(size)
	}
	spare, loss, err := probe.leastNeeded(f.loosened(leaders[0]))
	if err != nil || loss > f.noise(template) {
		return leaders, err
	}
	again := *f
	again.Seed, again.Progress = ^f.Seed, func(float64) {}
	rivals, err := again.searchOnce(template, vec.NegInf)
	if err == nil && !f.isClustered(template) {
		var others []*em.Run
		others, err = f.reallocated(leaders[0], spare)
		rivals = append(rivals, others...)
	}
	if err != nil {
		return nil, err
	}
	return f.final(f.distinct(append(leaders, rivals...)), vec.NegInf)
}

// reallocated returns runs that lack a state and have the best splits of the others, however faint those are.
func (f *Searcher) reallocated(winner *em.Run, spare int) ([]*em.Run, error) {
	smaller, err := f.withoutState(winner.Params, spare)
	if err == nil {
		err = f.race([]*em.Run{smaller}, trial, vec.NegInf)
	}
	if err != nil || smaller.LogLikelihood == vec.NegInf {
		return nil, err
	}
	splits, err := f.splits(smaller.Params, nil, false)
	if err != nil {
		return nil, err
	}
	rivals, err := f.eachSplit(smaller.Params, splits)
	if err == nil {
		err = f.race(rivals, duel, winner.Score())
	}
	return rivals, err
}

// leastNeeded returns the state of a run that is missed least, with what the others lose without it.
func (f *Searcher) leastNeeded(whole *em.Run) (state int, loss float64, err error) {
	runs, err := f.withoutEach(whole.Params, whole.Params.Start.States())
	if err == nil {
		err = f.resume(append(runs, whole), min(trial.first, f.MaxIter), 0, vec.NegInf)
	}
	if err != nil {
		return 0, 0, err
	}
	best := slices.MinFunc(runs, better)
	return slices.Index(runs, best), whole.Score() - best.Score(), nil
}

// noise is what a state gains by chance, which is about 1 for each of its parameters.
func (f *Searcher) noise(template *model.Model) float64 {
	return float64(f.Parameters(template.Given)) / float64(template.States)
}
