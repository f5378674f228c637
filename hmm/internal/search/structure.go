package search

import (
	"cmp"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A Structure is what is known of a chain before it is fitted.
type Structure struct {
	// Moves, if not nil, says which changes of state are allowed. Staying always is. With clusters, it is asked about
	// the places of the states within one.
	Moves func(from, to int) bool
	// StartFirst makes every sequence begin in the first state, or in that of its cluster.
	StartFirst bool
	// Observed says that the one channel holds the state itself, or its place within its cluster.
	Observed bool
	// Clusters has the number of states of each, or 0 for the number that is being tried.
	Clusters []int
}

// HasZeros reports whether some start or some move is ruled out.
func (s Structure) HasZeros() bool { return s.Moves != nil || s.StartFirst || s.Clusters != nil }

// Size returns how many states a model has in all, if so many are being tried. All clusters share the ends.
func (s Structure) Size(states, ends int) int {
	if s.Clusters == nil {
		return states
	}
	size := ends
	for _, own := range s.Clusters {
		size += cmp.Or(own, states) - ends
	}
	return size
}

// A Layout is a structure for one number of states: the places that a model's states are to fill.
type Layout struct {
	Starts   []bool
	Moves    [][]bool
	Clusters model.Clusters
	// Within has each state's place in its cluster.
	Within []int
}

// Layout returns the one for so many states, of which the last few are ends.
func (s Structure) Layout(meter *work.Meter, states, ends int) *Layout {
	var of model.Clusters
	sizes := []int{states}
	if s.Clusters != nil {
		sizes = vec.Map(s.Clusters, func(own int) int { return cmp.Or(own, states) })
	}
	for cluster, size := range sizes {
		of = append(of, slices.Repeat([]int{cluster}, size-ends)...)
	}
	return s.LayoutOf(meter, append(of, slices.Repeat([]int{model.NoCluster}, ends)...))
}

// LayoutOf returns the one for states that are in some clusters. Those in none are ends, and come last in each.
func (s Structure) LayoutOf(meter *work.Meter, of model.Clusters) *Layout {
	l, sizes := new(Layout), map[int]int{}
	for _, cluster := range of {
		l.Within = append(l.Within, sizes[cluster])
		sizes[cluster]++
	}
	for i, cluster := range of {
		l.Starts = append(l.Starts, cluster != model.NoCluster && l.Within[i] == 0 || !s.StartFirst)
		l.Moves = append(l.Moves, vec.Generate(len(of), func(j int) bool {
			to := l.Within[j]
			if of[j] == model.NoCluster {
				to += sizes[cluster]
			} else if of[j] != cluster {
				return false
			}
			return i == j || cluster != model.NoCluster && (s.Moves == nil || s.Moves(l.Within[i], to))
		}))
		meter.AddNumbers(4 * len(of))
	}
	if s.Clusters != nil {
		l.Clusters = of
	}
	return l
}

// States returns their number, which is 0 for no layout.
func (l *Layout) States() int {
	if l == nil {
		return 0
	}
	return len(l.Starts)
}

// Part returns the layout of some of the states.
func (l *Layout) Part(states []int) *Layout {
	if l == nil {
		return nil
	}
	return &Layout{vec.Pick(l.Starts, states),
		vec.Map(vec.Pick(l.Moves, states), func(row []bool) []bool { return vec.Pick(row, states) }),
		vec.Pick(l.Clusters, states), vec.Pick(l.Within, states)}
}

// AcrossGaps returns the layout that allows whatever some chain of moves can do, by Warshall's algorithm.
func (l *Layout) AcrossGaps(meter *work.Meter) *Layout {
	if l == nil {
		return nil
	}
	closed := l.Part(vec.Identity(l.States()))
	for k, onward := range closed.Moves {
		for _, row := range closed.Moves {
			for j := 0; j < len(row) && row[k]; j++ {
				row[j] = row[j] || onward[j]
			}
		}
		meter.AddNumbers(len(onward) * len(onward))
	}
	return closed
}

// groups returns the states of each cluster, or all as one.
func (l *Layout) groups() [][]int {
	if l.Clusters == nil {
		return [][]int{vec.Identity(l.States())}
	}
	return vec.Generate(l.Clusters.Count(), l.Clusters.Members)
}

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
