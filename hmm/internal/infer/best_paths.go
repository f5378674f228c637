package infer

import (
	"cmp"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A detour describes a path: it follows an earlier result back from the end to step at+1, is in
// state at step at, and takes the best way into that. Every path is a detour from exactly one
// path that is at least as probable.
type detour struct {
	logProb float64
	parent  int
	at      int
	state   int32
}

// BestPaths returns the k most probable paths exactly, best first, or all the possible ones if
// they are fewer. It takes about k × length × states operations beyond Viterbi.
func (w *Workspace) BestPaths(m *Model, src *emit.Source, k int) (_ []Path, err error) {
	if f := w.FillIn(m, nil, src); f != nil {
		return f.bestPaths(w, m, k)
	}
	if m, err = w.bind(m, nil, src); err != nil {
		return nil, err
	}
	length := src.Len()
	if err := w.Reserve(float64(length) * float64(24+32*m.Kernels.Stride+4*k)); err != nil {
		return nil, err
	}
	if length == 0 {
		return []Path{{States: []int32{}}}, nil
	}
	var b emit.Block
	w.score(&b, m, src, 0, length, emit.AsLogs)
	delta, offsets := w.allDeltas(m, &b)
	offset := vec.Sum(offsets) // added last, since a far outlier makes it large enough to hide every difference

	queue := detourQueue{room: k, threshold: vec.NegInf}
	for i, score := range delta[length-1] {
		queue.offer(detour{score + m.LogStop[i], -1, length - 1, int32(i)})
	}
	var paths []Path
	for queue.trim() > 0 {
		next := queue.pop()
		states := work.Zeros[int32](&w.Meter, length)
		if next.parent >= 0 {
			copy(states, paths[next.parent].States)
		}
		states[next.at] = next.state
		var edges *chain.Edges
		for t, since := next.at-1, length; t >= 0; t-- {
			if t < since {
				edges, since = m.Predecessors(&w.Meter, t)
			}
			into := int(states[t+1])
			states[t] = int32(edges.BestInto(into, delta[t]))
			from, logs := edges.Into(into)
			best := delta[t][states[t]] + logs[slices.Index(from, states[t])]
			for edge, i := range from {
				if i != states[t] {
					queue.offer(detour{next.logProb - (best - (delta[t][i] + logs[edge])), len(paths), t, i})
				}
			}
			w.Add(20 * len(from))
		}
		paths = append(paths, Path{states, next.logProb + offset})
	}
	for _, path := range paths {
		m.toStates(path.States)
	}
	return paths, nil
}

// A detourQueue keeps the best detours, as many as there are paths still wanted.
type detourQueue struct {
	detours   []detour
	sorted    int // how many of the first detours are in order
	room      int
	threshold float64 // a detour must beat this to have a chance
}

func (q *detourQueue) offer(d detour) {
	if d.logProb > q.threshold {
		q.detours = append(q.detours, d)
		if len(q.detours) > 2*q.room {
			q.trim()
		}
	}
}

// trim sorts the detours, keeping the order of equals, and returns how many remain.
func (q *detourQueue) trim() int {
	if q.sorted < len(q.detours) {
		slices.SortStableFunc(q.detours, func(a, b detour) int { return cmp.Compare(b.logProb, a.logProb) })
	}
	q.sorted = min(len(q.detours), q.room)
	if q.sorted == q.room && q.room > 0 {
		q.threshold = q.detours[q.room-1].logProb
	}
	q.detours = q.detours[:q.sorted]
	return q.sorted
}

func (q *detourQueue) pop() detour {
	best := q.detours[0]
	q.detours = q.detours[1:]
	q.sorted--
	q.room--
	return best
}
