package emit

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
)

// A laned emitter can also take sequences that lie side by side in the lanes of vectors. values has those of
// its own channels.
type laned interface {
	worksInLanes() bool
	addLogsInLanes(l *LaneSet, logs []float64, values [][]float64)
	// countInLanes adds the posteriors of the steps that counted says, as in [kernel.LaneSweep].
	countInLanes(l *LaneSet, counts *Counts, values [][]float64, posteriors, counted []float64)
}

// WorksInLanes reports whether the set can be a [LaneSet].
func (s *Set) WorksInLanes() bool {
	return s.Ends == nil && !slices.ContainsFunc(s.Emitters, func(e Placed) bool {
		own, ok := e.Emitter.(laned)
		return !ok || !own.worksInLanes()
	})
}

// A LaneSet scores and counts sequences in lanes. It serves one goroutine.
type LaneSet struct {
	*Set
	w    *Workspace
	k    kernel.Lanes
	sums []float64
}

// InLanes returns the set for a workspace.
func (s *Set) InLanes(w *Workspace, k kernel.Lanes) *LaneSet {
	return &LaneSet{s, w, k, k.Vectors(3 * k.States)}
}

// Score returns the emissions, and as much room for posteriors. offsets gets the log of what it took out of each lane.
func (l *LaneSet) Score(values [][]float64, offsets []float64) (probs, room []float64) {
	size := len(values[0]) * l.k.States
	probs, room = l.w.probs.Resize(size), l.w.logs.Resize(size)
	clear(probs)
	clear(offsets)
	if l.table != nil {
		l.k.Gather(probs, values[0], l.tableProbs.Get(&l.w.Meter))
		return probs, room
	}
	for _, e := range l.Emitters {
		e.Emitter.(laned).addLogsInLanes(l, probs, values[e.First:e.End])
	}
	l.k.Normalize(probs, offsets)
	l.Kernels.Exp(probs, probs, wide.LogNegligible, wide.LogNegligible)
	return probs, room
}

// Count adds the posteriors of the steps that counted says.
func (l *LaneSet) Count(counts []Counts, values [][]float64, posteriors, counted []float64) {
	for i, e := range l.Emitters {
		e.Emitter.(laned).countInLanes(l, &counts[i], values[e.First:e.End], posteriors, counted)
	}
}

func (e *categorical) worksInLanes() bool { return e.Spelling == nil }

func (e *categorical) addLogsInLanes(l *LaneSet, logs []float64, values [][]float64) {
	l.k.Gather(logs, values[0], e.logs.Get(&l.w.Meter))
}

func (*categorical) countInLanes(l *LaneSet, counts *Counts, values [][]float64, posteriors, counted []float64) {
	l.k.Scatter(counts.table, values[0], posteriors, counted)
}

// mostLaneComponents bounds those of all states of a mixture in lanes. More would not stay in the cache.
const mostLaneComponents = 8

func (e *gaussian) worksInLanes() bool {
	return e.joint == nil && (len(e.layers) == 1 || len(e.layers)*e.k.States <= mostLaneComponents)
}

func (e *gaussian) addLogsInLanes(l *LaneSet, logs []float64, values [][]float64) {
	if len(e.layers) == 1 {
		e.layers[0].addInLanes(l, logs, values)
		return
	}
	_, totals, tops := e.mixInLanes(l, values)
	addMixed(logs, totals, tops)
}

func (y *layer) addInLanes(l *LaneSet, logs []float64, values [][]float64) {
	for c, terms := range y.terms {
		l.k.Normals(logs, values[c], terms)
	}
}

func (e *gaussian) mixInLanes(l *LaneSet, values [][]float64) (shares, totals, tops []float64) {
	return e.mix(l.w, len(values[0])*l.k.States, func(logs []float64, j int) {
		for at := range l.k.States * l.k.Width {
			logs[at] = e.layers[j].logWeights[at/l.k.Width]
		}
		repeatFirst(logs, l.k.States*l.k.Width)
		e.layers[j].addInLanes(l, logs, values)
	})
}

func (e *gaussian) countInLanes(l *LaneSet, counts *Counts, values [][]float64, posteriors, counted []float64) {
	var shares, totals []float64
	if len(e.layers) > 1 {
		shares, totals, _ = e.mixInLanes(l, values)
		kernel.Quotient(totals, posteriors, totals)
	}
	for j, layer := range e.layers {
		weights, moments := posteriors, counts.Moments[j*l.k.States:][:l.k.States]
		if shares != nil {
			weights = shares[j*len(totals):][:len(totals)]
			kernel.Product(weights, weights, totals)
			var centers [kernel.MostLanes]float64
			l.k.Moments(l.sums, totals[:len(values[0])], weights, counted, centers[:]) // any values will do but NaN
			for i := range moments {
				moments[i].Weight += vec.Sum(l.sums[3*i*l.k.Width:][:l.k.Width])
			}
		}
		for c, terms := range layer.terms {
			l.countChannel(moments, c, values[c], terms, weights, counted)
		}
	}
}

func (l *LaneSet) countChannel(moments []stats.Moments, c int, values, terms, posteriors, counted []float64) {
	var centers [kernel.MostLanes]float64
	var sums [3 * kernel.MostLanes]float64
	copy(centers[:l.k.States], terms)
	addAbout(moments, c, centers[:], sums[:], func() {
		l.k.Moments(l.sums, values, posteriors, counted, centers[:])
		for i := range l.k.States {
			for power := range 3 {
				sums[power*len(centers)+i] = vec.Sum(l.sums[(3*i+power)*l.k.Width:][:l.k.Width])
			}
		}
	})
}
