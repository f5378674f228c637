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
	// The logs of those three, which cannot underflow.
	logProbs, logSurvivals, logBounds []float64
}

// reach sees that the tables have so many ages.
func (l *stayLengths) reach(m *work.Meter, ages int) {
	if ages <= len(l.bounds) {
		return
	}
	size := l.sizeFor(m, ages)
	l.probs, l.survivals, l.bounds = m.Floats(size+kernel.MostLanes), m.Floats(size+kernel.MostLanes), m.Floats(size)
	survival := 1.0
	for age := range size {
		at := min(age, len(l.ending)-1)
		l.probs[size-1-age], l.survivals[size-1-age] = survival*l.ending[at], survival
		survival *= l.lasting[at]
	}
	l.eachBound(size, func(age int, factor, least float64) { l.bounds[age] = max(l.probs[size-1-age]*factor, least) })
	m.AddNumbers(4 * size)
}

// reachLogs is reach for the logs.
func (l *stayLengths) reachLogs(m *work.Meter, ages int) {
	if ages <= len(l.logBounds) {
		return
	}
	size, survival := l.sizeFor(m, ages), 0.0
	l.logProbs, l.logSurvivals, l.logBounds = m.Floats(size), m.Floats(size), m.Floats(size)
	for age := range size {
		at := min(age, len(l.ending)-1)
		l.logProbs[size-1-age], l.logSurvivals[size-1-age] = survival+vec.Log(l.ending[at]), survival
		survival += vec.Log(l.lasting[at])
	}
	l.eachBound(size, func(age int, factor, least float64) {
		l.logBounds[age] = max(l.logProbs[size-1-age]+vec.Log(factor), vec.Log(least))
	})
	m.AddNumbers(40 * size)
}

// sizeFor returns that of tables with so many ages, and sees to their hazards.
func (l *stayLengths) sizeFor(m *work.Meter, ages int) int {
	size := leastAges
	for size < ages {
		size *= 2
	}
	l.reachHazards(m, size)
	return size
}

// eachBound gives the bound of each age as the greater of its probability times a factor, and a least value.
func (l *stayLengths) eachBound(ages int, visit func(age int, factor, least float64)) {
	d := l.durations[l.state]
	mode, peak := d.mode()
	for age := range ages {
		switch {
		case d.Mean == 1: // no stay goes on
			visit(age, 0, 0)
		case d.Size < 1:
			visit(age, float64(age+1)/d.Size, 0)
		case float64(age) < mode:
			visit(age, 1, peak)
		default:
			visit(age, 1, 0)
		}
	}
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

// logWindow is window for the logs.
func (l *stayLengths) logWindow(width int, cut bool) []float64 {
	if cut {
		return l.logSurvivals[len(l.logBounds)-width:]
	}
	return l.logProbs[len(l.logBounds)-width:]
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
