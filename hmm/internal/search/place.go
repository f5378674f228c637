package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/initial"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/transit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// Starting points are made without regard to the layout. Their states then take the places in which the fewest of
// their moves are ruled out, and lose those moves. So every stage of the search serves any layout.

// Arrange readies the searcher for so many states, and returns how many that makes.
func (f *Searcher) Arrange(states int) int {
	ends := len(f.Like.Ends)
	if f.Init != nil {
		return states
	}
	if f.HasZeros() {
		f.layout = f.Structure.Layout(f.meter(), states, ends)
	}
	return f.Size(states, ends)
}

// flat returns parameters under which all that the layout allows is equally likely.
func (f *Searcher) flat(meter *work.Meter, states int) model.Params {
	p, l := f.Like.Flat(states, f.Gap), f.layout
	if l.States() == states {
		p.Start, p.Transitions = p.Start.Like(Evenly(l.Starts)), p.Transitions.Like(vec.Map(l.Moves, Evenly), f.Gap)
		p = p.WithClusters(l.Clusters).Absorbed(meter)
	}
	if f.Observed {
		shown := vec.Identity(states)
		if l != nil {
			shown = l.Within
		}
		p.Emissions = []emit.Params{emit.Showing(meter, p.Emissions[0].Shape().Symbols, shown)}
	}
	return p
}

// Evenly returns equal probabilities for what is allowed.
func Evenly(allowed []bool) []float64 { return confined(vec.Uniform(len(allowed)), allowed) }

// confined returns probabilities with the same sum, of which what is not allowed is shared among the rest.
func confined(probs []float64, allowed []bool) []float64 {
	kept, count := make([]float64, len(probs)), 0
	for i, p := range probs {
		if allowed[i] {
			kept[i], count = p, count+1
		}
	}
	total := vec.Sum(probs)
	lost := max(total-vec.Sum(kept), looseness*total)
	for i := range kept {
		if allowed[i] {
			kept[i] += lost / float64(count)
		}
	}
	floats.Scale(total/vec.Sum(kept), kept)
	return kept
}

// placed returns a plain model in its best places, or as it is if the layout is not for so many states.
func (f *Searcher) placed(meter *work.Meter, p model.Params) model.Params {
	return f.placings(meter, p, 1)[0]
}

// placings is [Searcher.placed] for the best few ways.
func (f *Searcher) placings(meter *work.Meter, p model.Params, most int) []model.Params {
	l := f.layout
	if l.States() != p.Start.States() {
		return []model.Params{p}
	}
	orders := [][]int{vec.Identity(l.States())}
	if !f.Labeled && !f.Observed && (f.Moves != nil || f.StartFirst) {
		orders = f.traffic(meter, p).bestOrders(meter, l, p.Ends, most)
	}
	return vec.Map(orders, func(order []int) model.Params {
		q := p.Reordered(meter, order)
		matrix := q.Transitions.(transit.Matrix)
		for i, row := range meter.Rows(matrix.Prob) {
			matrix.Prob[i] = confined(row, l.Moves[i])
		}
		q.Start = initial.Fixed(confined(q.Start.(initial.Fixed), l.Starts))
		return q.WithClusters(l.Clusters)
	})
}

// traffic is how often a typical sequence begins in each state, and makes each move.
type traffic struct {
	starts []float64
	moves  [][]float64
}

func (f *Searcher) traffic(meter *work.Meter, plain model.Params) traffic {
	const followed = 64 // steps, after which the shares are taken to stay as they are
	start, rows := plain.Start.(initial.Fixed), matrixOf(plain)
	shares, visits, left := start, make([]float64, len(start)), float64(f.Steps)/float64(len(f.Samples))-1
	for t := 0; t < followed && left > 1; t, left = t+1, left-1 {
		floats.Add(visits, shares)
		next := make([]float64, len(start))
		for i, row := range meter.Rows(rows) {
			floats.AddScaled(next, shares[i], row)
		}
		shares = next
	}
	floats.AddScaled(visits, max(1, left), shares)
	return traffic{start, vec.Generate(len(rows), func(i int) []float64 { return vec.Divided(rows[i], 1/visits[i]) })}
}

// lostAt returns the traffic that is ruled out to, from and at the start of one place.
func (t traffic) lostAt(l *Layout, order []int, place int) (lost float64) {
	state := order[place]
	if !l.Starts[place] {
		lost = t.starts[state]
	}
	for other, neighbour := range order {
		if !l.Moves[place][other] {
			lost += t.moves[state][neighbour]
		}
		if !l.Moves[other][place] {
			lost += t.moves[neighbour][state]
		}
	}
	return lost
}

func (t traffic) lost(l *Layout, order []int) (lost float64) {
	for place, state := range order {
		if !l.Starts[place] {
			lost += t.starts[state]
		}
		for other, allowed := range l.Moves[place] {
			if !allowed {
				lost += t.moves[state][order[other]]
			}
		}
	}
	return lost
}

// bestOrders returns the orders that lose the least, of which no two lose the same. A state stays in its cluster, and
// an end in its place. It follows the heaviest moves from a few states, and mends each such order by swaps.
func (t traffic) bestOrders(meter *work.Meter, l *Layout, ends []int, most int) [][]int {
	const mostFirsts = 8
	groups := vec.Map(l.groups(), func(places []int) []int {
		return slices.DeleteFunc(places, func(place int) bool { return slices.Contains(ends, place) })
	})
	best := vec.Identity(l.States())
	orders := [][]int{best}
	for _, places := range groups {
		firsts := slices.Clone(places)
		slices.SortStableFunc(firsts, func(a, b int) int { return cmp.Compare(t.starts[b], t.starts[a]) })
		for _, first := range firsts[:min(len(firsts), mostFirsts)] {
			order := t.following(best, places, first)
			t.mend(meter, l, order, places)
			orders = append(orders, order)
		}
		best = t.ranked(l, orders, 1)[0]
	}
	for _, places := range groups {
		for k := 1; k < len(places) && most > 1; k++ {
			order := slices.Clone(best)
			order[places[k-1]], order[places[k]] = order[places[k]], order[places[k-1]]
			orders = append(orders, order)
		}
	}
	return t.ranked(l, orders, most)
}

// sameTraffic is the share by which two losses differ if they only add the same moves in another order.
const sameTraffic = 1e-9

func (t traffic) ranked(l *Layout, orders [][]int, most int) (best [][]int) {
	losses := vec.Map(orders, func(order []int) float64 { return t.lost(l, order) })
	for least := slices.Min(losses); len(best) < most && !math.IsInf(least, 1); least = slices.Min(losses) {
		isLeast := func(loss float64) bool { return loss <= least*(1+sameTraffic) }
		best = append(best, orders[slices.IndexFunc(losses, isLeast)])
		for i, loss := range losses {
			if isLeast(loss) {
				losses[i] = math.Inf(1)
			}
		}
	}
	return best
}

// following returns an order in which each of some places has the state that the one before leads to most.
func (t traffic) following(order, places []int, state int) []int {
	order, left := slices.Clone(order), slices.Clone(places)
	for _, place := range places {
		order[place] = state
		if left = slices.DeleteFunc(left, func(other int) bool { return other == state }); len(left) > 0 {
			state = left[vec.Argmax(vec.Pick(t.moves[state], left))]
		}
	}
	return order
}

// mend swaps the states of two places for as long as that loses less.
func (t traffic) mend(meter *work.Meter, l *Layout, order, places []int) {
	lostAtBoth := func(a, b int) float64 {
		lost := t.lostAt(l, order, a) + t.lostAt(l, order, b)
		for _, move := range [][2]int{{a, b}, {b, a}} { // which both have counted
			if !l.Moves[move[0]][move[1]] {
				lost -= t.moves[order[move[0]]][order[move[1]]]
			}
		}
		return lost
	}
	for swapped := true; swapped; {
		swapped = false
		for k, a := range places {
			for _, b := range places[:k] {
				before := lostAtBoth(a, b)
				if order[a], order[b] = order[b], order[a]; lostAtBoth(a, b) < before*(1-sameTraffic)-sameTraffic {
					swapped = true
				} else {
					order[a], order[b] = order[b], order[a]
				}
			}
			meter.AddNumbers(8 * k * len(order))
		}
	}
}
