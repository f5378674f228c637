package hmm

import (
	"cmp"
	"fmt"
	"slices"
)

// BestPaths returns the k most probable paths, best first, or all the possible
// ones if they are fewer. The result is exact.
func (m *Model) BestPaths(seq Sequence, k int) ([]Path, error) {
	return new(Workspace).BestPaths(m, seq, k)
}

// A detour describes a path: it follows an earlier result back from the end to
// step at+1, is in state at step at, and takes the best way into that.
// Every path is a detour from exactly one path that is at least as probable.
type detour struct {
	logProb float64
	parent  int
	at      int
	state   int32
}

// BestPaths is [Model.BestPaths]. It takes about k × length × states operations beyond Viterbi.
func (w *Workspace) BestPaths(m *Model, seq Sequence, k int) (_ []Path, err error) {
	defer catchInterruption(&err)
	if k < 1 || k > MaxPaths {
		return nil, fmt.Errorf("k is %d; it must be from 1 to %d", k, MaxPaths)
	}
	length := seq.Len()
	var b block
	delta, offsets, err := w.allScores(&b, m, seq, float64(length)*float64(24+32*m.kernels.Stride+4*k))
	if err != nil {
		return nil, err
	}
	if length == 0 {
		return []Path{{States: []int32{}}}, nil
	}

	queue := shortlist{room: k, bar: negInf}
	offset := sum(offsets) // added last, since a far outlier makes it large enough to hide every difference
	for i, score := range delta[length-1] {
		queue.offer(detour{score + m.logStop[i], -1, length - 1, int32(i)})
	}
	var paths []Path
	for edges := m.forward.edges(w); queue.trim() > 0; {
		next := queue.pop()
		states := zerosOf[int32](w, length)
		if next.parent >= 0 {
			copy(states, paths[next.parent].States)
		}
		states[next.at] = next.state
		for t := next.at - 1; t >= 0; t-- {
			into := int(states[t+1])
			states[t] = int32(edges.bestInto(into, delta[t]))
			lo, hi := edges.starts[into], edges.starts[into+1]
			from, logs := edges.from[lo:hi], edges.logs[lo:hi]
			best := delta[t][states[t]] + logs[slices.Index(from, states[t])]
			for edge, i := range from {
				if i != states[t] {
					queue.offer(detour{next.logProb - (best - (delta[t][i] + logs[edge])), len(paths), t, i})
				}
			}
			w.spend(20 * len(from))
		}
		paths = append(paths, Path{states, next.logProb + offset})
	}
	return paths, nil
}

// A shortlist keeps the best detours, as many as there are paths still wanted.
type shortlist struct {
	detours []detour
	sorted  int // how many of the first detours are in order
	room    int
	bar     float64 // a detour must beat this to have a chance
}

func (s *shortlist) offer(d detour) {
	if d.logProb > s.bar {
		if s.detours = append(s.detours, d); len(s.detours) > 2*s.room {
			s.trim()
		}
	}
}

// trim sorts the detours, keeping the order of equals, and returns how many remain.
func (s *shortlist) trim() int {
	if s.sorted < len(s.detours) {
		slices.SortStableFunc(s.detours, func(a, b detour) int { return cmp.Compare(b.logProb, a.logProb) })
	}
	if s.sorted = min(len(s.detours), s.room); s.sorted == s.room && s.room > 0 {
		s.bar = s.detours[s.room-1].logProb
	}
	s.detours = s.detours[:s.sorted]
	return s.sorted
}

func (s *shortlist) pop() detour {
	best := s.detours[0]
	s.detours, s.sorted, s.room = s.detours[1:], s.sorted-1, s.room-1
	return best
}
