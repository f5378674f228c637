package search

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// A sequence can only move to a cluster that has the states it needs, and a cluster only learns the states that its
// sequences need. A trade breaks that deadlock: a cluster gets one more state, the sequences settle, and a state
// is dropped.

// traded returns rivals of a run that have each gained a state and lost one.
func (f *Searcher) traded(r *em.Run, rng *stats.Random) (rivals []*em.Run, err error) {
	const kept = 2 // of the larger models
	larger, err := f.enlarged(f.loosened(r).Params, rng)
	if err == nil {
		err = f.race(larger, heats{trial.first, trial.last, kept}, vec.NegInf)
	}
	if err != nil {
		return nil, err
	}
	larger = slices.CompactFunc(larger, f.alike)
	for _, own := range larger[:min(kept, len(larger))] {
		p := f.loosened(own).Params
		for state := range p.Clusters {
			if order := f.orderWithout(p.Clusters, state); order != nil {
				rival, err := f.withStates(p, order, nil)
				if err != nil {
					return nil, err
				}
				rivals = append(rivals, rival)
			}
		}
	}
	return rivals, nil
}

// enlarged returns models in which a cluster has one more state: half of one of its own, or a copy of another's.
func (f *Searcher) enlarged(p model.Params, rng *stats.Random) (runs []*em.Run, err error) {
	const mostCopies, entry = 8, 0.01
	n := len(p.Clusters)
	growing := func(cluster int) *Searcher { return f.withAnyMoves(append(slices.Clip(p.Clusters), cluster)) }
	splits, err := f.splits(p, nil, false)
	for i := 0; i < min(len(splits), finalists) && err == nil; i++ {
		var r *em.Run
		r, err = growing(p.Clusters[splits[i].state]).withSplits(p, splits[i:i+1])
		runs = append(runs, r)
	}
	others := p.Clusters.Count() - 1
	for _, pair := range rng.Perm(n * others)[:min(n*others, mostCopies)] {
		if err != nil {
			return nil, err
		}
		var r *em.Run
		state := pair / others
		cluster := (p.Clusters[state] + 1 + pair%others) % (others + 1)
		r, err = growing(cluster).withStates(p, append(vec.Identity(n), state),
			func(_ []float64, rows [][]float64, _ []emit.Params) {
				for i, row := range rows[:n] {
					if row[n] = 0; p.Clusters[i] == cluster {
						row[n] = entry
					}
				}
				rows[n][state] = 0
			})
		runs = append(runs, r)
	}
	return runs, err
}

// orderWithout returns the other states in the order of the layout, or nil if their clusters do not have its sizes.
func (f *Searcher) orderWithout(clusters model.Clusters, dropped int) (order []int) {
	left := vec.Generate(clusters.Count(), func(cluster int) []int {
		return slices.DeleteFunc(clusters.Members(cluster), func(state int) bool { return state == dropped })
	})
	for _, places := range f.layout.groups() {
		next := slices.IndexFunc(left, func(states []int) bool { return len(states) == len(places) })
		if next < 0 {
			return nil
		}
		order, left = append(order, left[next]...), slices.Delete(left, next, next+1)
	}
	return order
}
