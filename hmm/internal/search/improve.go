package search

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// mostRivals bounds the states for each of which a search holds a whole model, since that memory grows with their cube.
const mostRivals = 256

// improve mends the commonest fault of an optimum, that one state covers two while two others share one.
// It splits a state and drops another for as long as that gains. With evident, it tries only evident splits.
func (f *Searcher) improve(template *model.Model, leaders []*em.Run, evident bool) ([]*em.Run, error) {
	if template.States > mostRivals {
		return leaders, nil
	}
	noise := f.noise(template)
	for round, won := 0, true; won && round < template.States; round++ {
		splits, err := f.splits(leaders[0].Params, nil, evident)
		if err != nil || len(splits) == 0 || splits[0].gain < noise {
			return leaders, err
		}
		larger, err := f.eachSplit(leaders[0].Params, splits)
		if err == nil {
			err = f.race(larger, trial, vec.NegInf)
		}
		if err != nil {
			return nil, err
		}
		rivals, err := f.withoutEach(larger[0].Params, larger[0].Params.Start.States()-1) // the last is new, and stays
		if err == nil {
			leaders, won, err = f.challenge(leaders, rivals, culling)
		}
		if err != nil {
			return nil, err
		}
	}
	return leaders, nil
}

// withoutEach returns a run without each of a model's first so many states.
func (f *Searcher) withoutEach(p model.Params, states int) (runs []*em.Run, err error) {
	runs = make([]*em.Run, states)
	for i := 0; i < states && err == nil; i++ {
		runs[i], err = f.withoutState(p, i)
	}
	return runs, err
}

func (f *Searcher) withoutState(p model.Params, state int) (*em.Run, error) {
	return f.withStates(p, slices.Delete(vec.Identity(p.Start.States()), state, state+1), nil)
}
