package emit

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// WorksInLanes reports whether the set can be a [LaneSet]: it has only plain normals and plain symbols.
func (s *Set) WorksInLanes() bool {
	return !slices.ContainsFunc(s.Emitters, func(e Placed) bool {
		switch e := e.Emitter.(type) {
		case *gaussian:
			return e.joint != nil || len(e.layers) > 1
		case *categorical:
			return e.Spelling != nil
		}
		return true
	})
}

// A LaneSet scores and counts sequences that lie side by side in the lanes of vectors.
type LaneSet struct {
	*Set
	k      kernel.Lanes
	tables [][]float64 // for each channel: the terms of its normals, or its symbols' rows
	sums   []float64
}

// InLanes returns the set for one goroutine.
func (s *Set) InLanes(m *work.Meter, k kernel.Lanes) *LaneSet {
	l := &LaneSet{Set: s, k: k, sums: k.Vectors(3 * k.States)}
	for _, e := range s.Emitters {
		switch e := e.Emitter.(type) {
		case *gaussian:
			l.tables = append(l.tables, e.layers[0].terms...)
		case *categorical:
			if s.table != nil {
				l.tables = append(l.tables, s.tableProbs.Get(m))
			} else {
				l.tables = append(l.tables, e.logs.Get(m))
			}
		}
	}
	return l
}

// Score returns the emissions, and as much room for posteriors. offsets gets the log of what it took out of each lane.
func (l *LaneSet) Score(w *Workspace, values [][]float64, offsets []float64) (probs, room []float64) {
	size := len(values[0]) * l.k.States
	probs, room = w.probs.Resize(size), w.logs.Resize(size)
	clear(probs)
	clear(offsets)
	for _, e := range l.Emitters {
		for c := e.First; c < e.End; c++ {
			if _, symbolic := e.Emitter.(*categorical); symbolic {
				l.k.Gather(probs, values[c], l.tables[c])
			} else {
				l.k.Normals(probs, values[c], l.tables[c])
			}
		}
	}
	if l.table == nil {
		l.k.Normalize(probs, offsets)
		l.Kernels.Exp(probs, probs, wide.LogNegligible, wide.LogNegligible)
	}
	return probs, room
}

// Count adds the posteriors of the steps that counted says, as in [kernel.LaneSweep].
func (l *LaneSet) Count(counts []Counts, values [][]float64, posteriors, counted []float64) {
	for i, e := range l.Emitters {
		for c := e.First; c < e.End; c++ {
			if _, symbolic := e.Emitter.(*categorical); symbolic {
				l.k.Scatter(counts[i].table, values[c], posteriors, counted)
			} else {
				l.countChannel(counts[i].Moments, c-e.First, values[c], l.tables[c], posteriors, counted)
			}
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
