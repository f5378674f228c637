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
		f.layout = f.Layout(f.meter(), states, ends)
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

// placings is [Searcher.placed] for the best few ways and, if it may give several, for the places as they are.
func (f *Searcher) placings(meter *work.Meter, p model.Params, most int) []model.Params {
	l := f.layout
	if l.States() != p.Start.States() {
		return []model.Params{p}
	}
	orders := [][]int{vec.Identity(l.States())}
	if !f.Labeled && !f.Observed && f.hasOrder() {
		orders = f.traffic(meter, p).bestOrders(meter, l, p.Ends, most)
	}
	// Long gaps skip states, so the commonest moves may mislead where the order that was found across gaps does not.
	if found := vec.Identity(l.States()); most > 1 &&
		!slices.ContainsFunc(orders, func(order []int) bool { return slices.Equal(order, found) }) {
		orders = append(orders, found)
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

// open stands in an order for a place that has no state yet.
const open = -1

// lost returns the traffic that an order rules out, however its open places are filled. leaves and enters say for each
// place whether it has a move to an open one, and from one.
func (t traffic) lost(l *Layout, order, waiting []int, leaves, enters []bool) (lost float64) {
	for place, state := range order {
		if state == open {
			continue
		}
		if !l.Starts[place] {
			lost += t.starts[state]
		}
		for other, next := range order {
			if next != open && !l.Moves[place][other] {
				lost += t.moves[state][next]
			}
		}
		for _, other := range waiting {
			if !leaves[place] {
				lost += t.moves[state][other]
			}
			if !enters[place] {
				lost += t.moves[other][state]
			}
		}
	}
	for place, state := range order {
		if state == open && l.Starts[place] {
			return lost
		}
	}
	return lost + vec.Sum(vec.Pick(t.starts, waiting))
}

// bestOrders returns the orders that lose the least, of which no two lose the same. A state stays in its cluster, and
// an end in its place. It is a beam search, which fills one place after another.
func (t traffic) bestOrders(meter *work.Meter, l *Layout, ends []int, most int) [][]int {
	const (
		narrowest, widest = 4, 64
		operations        = 2e6  // that a beam between those may take
		sameLoss          = 1e-9 // the share by which sums of the same moves in another order differ
	)
	type partial struct {
		order, waiting []int
		lost           float64
	}
	n := l.States()
	places := slices.DeleteFunc(vec.Identity(n), func(place int) bool { return slices.Contains(ends, place) })
	beam := []partial{{order: vec.Identity(n), waiting: places}}
	for _, place := range places {
		beam[0].order[place] = open
	}
	width := min(max(int(operations/math.Pow(float64(n), 4)), narrowest), widest)
	for k, place := range places {
		leaves, enters := make([]bool, n), make([]bool, n)
		for _, later := range places[k+1:] {
			for other := range n {
				leaves[other], enters[other] = leaves[other] || l.Moves[other][later], enters[other] || l.Moves[later][other]
			}
		}
		var next []partial
		for _, b := range beam {
			for i, state := range b.waiting {
				if l.Clusters != nil && l.Clusters[state] != l.Clusters[place] {
					continue
				}
				own := partial{order: slices.Clone(b.order), waiting: slices.Delete(slices.Clone(b.waiting), i, i+1)}
				own.order[place] = state
				own.lost = t.lost(l, own.order, own.waiting, leaves, enters)
				next = append(next, own)
				meter.AddNumbers(n * n)
			}
		}
		slices.SortStableFunc(next, func(a, b partial) int { return cmp.Compare(a.lost, b.lost) })
		beam = next[:min(len(next), width)]
	}
	beam = slices.CompactFunc(beam, func(a, b partial) bool { return math.Abs(a.lost-b.lost) <= sameLoss*a.lost })
	return vec.Map(beam[:min(len(beam), most)], func(b partial) []int { return b.order })
}
