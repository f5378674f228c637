package chain

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// stayLengths tabulates a state's duration by age, as far as a window has reached. An age is a length less 1.
//
// Two stays of one state meet the same emissions for as long as both last, so no later evidence can change the odds
// between them. Only their lengths can. With p the probability of an age, and for any younger age b and any wait w,
//
//	p(a + w) ≤ bounds(a) × p(b + w) / p(b)
//
// So a stay whose share times its bound is negligible beside the sum of the younger ones is negligible for good.
// With a size of 1 or more, p is log-concave, and the bound is the greatest p from a on. With a smaller size, the
// tail is heavier, but by no more than (a + 1) / size.
type stayLengths struct {
	*stays
	state int

	ending, lasting           []float64
	firstEnding, firstLasting []float64
	complete                  bool // whether those have every distinct age
	bounds                    []float64
	// probs and survivals are those of exactly and of at least an age. They run from the oldest, and end in a vector of 0.
	probs, survivals []float64
}

// reach sees that the tables have so many ages.
func (l *stayLengths) reach(m *work.Meter, ages int) {
	if ages <= len(l.bounds) {
		return
	}
	l.reachHazards(m, ages)
	d, size := l.durations[l.state], len(l.ending)
	for size < ages {
		size *= 2
	}
	l.probs, l.survivals, l.bounds = m.Floats(size+kernel.MostLanes), m.Floats(size+kernel.MostLanes), m.Floats(size)
	survival := 1.0
	for age := range size {
		at := min(age, len(l.ending)-1)
		l.probs[size-1-age], l.survivals[size-1-age] = survival*l.ending[at], survival
		survival *= l.lasting[at]
	}
	mode, peak := d.mode()
	for age := range l.bounds {
		switch p := l.probs[size-1-age]; {
		case d.Mean == 1: // no stay goes on
		case d.Size < 1:
			l.bounds[age] = p * float64(age+1) / d.Size
		case float64(age) < mode:
			l.bounds[age] = peak
		default:
			l.bounds[age] = p
		}
	}
	m.AddNumbers(4 * size)
}

// reachHazards extends those by doubling, so that no entry depends on how far they have come.
func (l *stayLengths) reachHazards(m *work.Meter, ages int) {
	d := l.durations[l.state]
	for from := len(l.ending); from < ages && from < l.distinctAges(m, from+1); from = len(l.ending) {
		part := vec.Matrix(2, l.distinctAges(m, max(leastAges, 2*from))-from)
		d.Hazards(m, from, part[0], part[1])
		l.ending, l.lasting = slices.Concat(l.ending, part[0]), slices.Concat(l.lasting, part[1])
		if l.ongoing {
			d.ToOngoing(from, part[0], part[1])
			l.firstEnding, l.firstLasting = slices.Concat(l.firstEnding, part[0]), slices.Concat(l.firstLasting, part[1])
		}
	}
}

// distinctAges returns how many of so many ages have a chance of ending of their own.
func (l *stayLengths) distinctAges(m *work.Meter, ages int) int {
	if ages <= MostRareAges {
		return ages
	}
	return min(ages, max(MostRareAges, agesLimit(l.likely.Get(m)[l.state])))
}

// window returns the probabilities for a window of so many stays, which may be cut off by the sequence's end.
func (l *stayLengths) window(width int, cut bool) []float64 {
	if cut {
		return l.survivals[len(l.bounds)-width:]
	}
	return l.probs[len(l.bounds)-width:]
}

// firstHazards returns the chances that an ongoing first stay ends after step t, and that it does not.
// At the last distinct age it becomes a stay like any other.
func (l *stayLengths) firstHazards(m *work.Meter, t int) (ending, lasting float64) {
	if t+1 >= len(l.ending) && !l.complete {
		l.reachHazards(m, t+2)
		l.complete = t+1 >= len(l.ending)
	}
	if last := len(l.ending) - 1; t >= last {
		return l.ending[last], l.lasting[last]
	}
	return l.firstEnding[t], l.firstLasting[t]
}
