package search

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// A starting point takes its places by rough counts, and EM never moves a state from a wrong one. So a winner may
// make any move for a while, which shows where its states belong.

// rearrange does that for as long as it gains.
func (f *Searcher) rearrange(leaders []*em.Run) ([]*em.Run, error) {
	for round, won := 0, true; won && round < leaders[0].Params.Start.States(); round++ {
		rivals, err := f.rearranged(leaders[0])
		if err == nil {
			leaders, won, err = f.challenge(leaders, rivals, duel)
		}
		if err != nil {
			return nil, err
		}
	}
	return leaders, nil
}

// rearranged returns rivals of a run in other places, or none if the places are all alike.
func (f *Searcher) rearranged(r *em.Run) ([]*em.Run, error) {
	if !f.hasOrder() || f.layout.States() != r.Params.Start.States() {
		return nil, nil
	}
	p := f.loosened(r).Params
	free := f.withAnyMoves(p.Clusters)
	opened, err := free.withStates(p, vec.Identity(p.Start.States()), nil)
	if err == nil {
		err = free.resume([]*em.Run{opened}, min(screening.first, f.MaxIter), f.RoughTol(), vec.NegInf)
	}
	if err != nil {
		return nil, err
	}
	return vec.Map(f.placings(f.meter(), opened.Params, finalists),
		func(p model.Params) *em.Run { return &em.Run{Params: p} }), nil
}

// withAnyMoves returns a searcher that rules out only the moves between some clusters, which may be nil.
func (f *Searcher) withAnyMoves(clusters model.Clusters) *Searcher {
	free := *f
	if free.Moves, free.StartFirst, free.layout = nil, false, nil; clusters != nil {
		free.layout = free.LayoutOf(f.meter(), clusters)
	}
	return &free
}
