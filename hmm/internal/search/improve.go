package search

import (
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
	for range template.States {
		winner := leaders[0]
		splits, err := f.splits(winner.Params, nil, evident)
		if err != nil || len(splits) == 0 || splits[0].gain < f.noise(template) {
			return leaders, err
		}
		larger, err := f.eachSplit(winner.Params, splits)
		if err == nil {
			err = f.race(larger, trial, vec.NegInf)
		}
		if err != nil {
			return nil, err
		}
		rivals, err := f.shrunk(larger[0].Params, winner.Score())
		if err != nil {
			return nil, err
		}
		if leaders = f.distinct(append(leaders, rivals...)); !f.beats(leaders[0], winner) {
			break
		}
	}
	return leaders, nil
}

// shrunk returns the runs that each lack one state of a larger model. Its last state is new, and stays.
func (f *Searcher) shrunk(larger model.Params, toBeat float64) (_ []*em.Run, err error) {
	runs := make([]*em.Run, larger.Start.States()-1)
	for i := 0; i < len(runs) && err == nil; i++ {
		runs[i], err = f.withoutState(larger, i)
	}
	if err == nil {
		err = f.race(runs, heats{first: 1, last: screeningUpdates, staying: 1}, toBeat)
	}
	return runs, err
}
