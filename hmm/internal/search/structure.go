package search

import (
	"cmp"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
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
func (s Structure) HasZeros() bool { return s.hasOrder() || s.Clusters != nil }

// hasOrder reports whether it matters which place a state has among those of its cluster.
func (s Structure) hasOrder() bool { return s.Moves != nil || s.StartFirst }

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

// AcrossGaps returns the layout that allows whatever some chain of moves can do.
func (l *Layout) AcrossGaps(meter *work.Meter) *Layout {
	if l == nil {
		return nil
	}
	closed := *l
	closed.Moves = stats.Reachable(meter, l.States(), func(from, to int) bool { return l.Moves[from][to] })
	return &closed
}

// groups returns the states of each cluster, or all as one.
func (l *Layout) groups() [][]int {
	if l.Clusters == nil {
		return [][]int{vec.Identity(l.States())}
	}
	return vec.Generate(l.Clusters.Count(), l.Clusters.Members)
}
