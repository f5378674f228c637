package search

import (
	"cmp"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Sorted returns the order of states that best follows some ranks, among those that leave the layout as it is and
// move no state that is pinned. Clusters of one size change places whole, by their own ranks.
func (f *Searcher) Sorted(ranks, clusterRanks []float64, pinned []bool) []int {
	l, meter := f.layout, f.meter()
	if l == nil {
		l = f.Layout(meter, len(ranks), 0)
	}
	order, groups := vec.Identity(l.States()), l.groups()
	waiting := vec.Identity(len(groups))
	slices.SortStableFunc(waiting, func(a, b int) int { return cmp.Compare(clusterRanks[a], clusterRanks[b]) })
	for _, places := range groups {
		next := slices.IndexFunc(waiting, func(g int) bool { return len(groups[g]) == len(places) })
		states := slices.Clone(groups[waiting[next]])
		waiting = slices.Delete(waiting, next, next+1)
		slices.SortStableFunc(states, func(a, b int) int { return cmp.Compare(ranks[a], ranks[b]) })
		l.fill(meter, order, places, states, pinned)
	}
	return order
}

// fill gives each place in turn the first of some states with which the rest can still be placed.
func (l *Layout) fill(meter *work.Meter, order, places, states []int, pinned []bool) {
	type role struct {
		starts         bool
		entries, exits int
	}
	roles := make([]role, l.States())
	for i, row := range l.Moves {
		roles[i].starts = l.Starts[i]
		for j, allowed := range row {
			if allowed {
				roles[i].exits, roles[j].entries = roles[i].exits+1, roles[j].entries+1
			}
		}
	}
	taken, ends := make([]bool, l.States()), l.Clusters.Members(model.NoCluster)
	var from func(k int) bool
	from = func(k int) bool {
		if k == len(places) {
			return true
		}
		place := places[k]
		meter.AddNumbers(len(places))
		return slices.ContainsFunc(states, func(state int) bool {
			differs := func(other int) bool {
				return l.Moves[place][other] != l.Moves[state][order[other]] ||
					l.Moves[other][place] != l.Moves[order[other]][state]
			}
			toEnd := func(end int) bool { return l.Moves[place][end] != l.Moves[state][end] }
			if taken[state] || roles[state] != roles[place] || (pinned[state] || pinned[place]) && state != place ||
				slices.ContainsFunc(places[:k], differs) || slices.ContainsFunc(ends, toEnd) {
				return false
			}
			order[place], taken[state] = state, true
			taken[state] = from(k + 1)
			return taken[state]
		})
	}
	from(0)
}
