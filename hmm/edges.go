package hmm

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
)

// edges lists the nonzero transitions by destination, and runs the recursions
// at a cost in proportion to their number.
type edges struct {
	starts  []int32 // the edges into state j are starts[j] up to starts[j+1]
	from    []int32
	weights []wide
	logs    []float64
}

func newEdges(states, count int, transition func(i, j int) float64) *edges {
	e := &edges{make([]int32, 1, states+1), make([]int32, 0, count), make([]wide, 0, count), make([]float64, 0, count)}
	for j := range states {
		for i := range states {
			if p := transition(i, j); p > 0 {
				e.from, e.weights, e.logs = append(e.from, int32(i)), append(e.weights, widen(p)), append(e.logs, logProb(p))
			}
		}
		e.starts = append(e.starts, int32(len(e.from)))
	}
	return e
}

// propagate sets next to x times the transition matrix.
func (e *edges) propagate(next, x []wide) {
	from, weights, ends := e.from, e.weights[:len(e.from)], e.starts[1:][:len(next)]
	edge := 0
	for j := range next {
		total := wideZero
		if end := int(ends[j]); edge < end {
			total = x[from[edge]].times(weights[edge])
			for edge++; edge < end; edge++ {
				if term := x[from[edge]].times(weights[edge]); term.level == total.level {
					total.mantissa += term.mantissa
				} else {
					total = total.plus(term)
				}
			}
		}
		next[j] = total.normal()
	}
}

// max is the twin of [kernel.Set.Max].
func (e *edges) max(s *kernel.Sweep, stride int) {
	states := len(e.starts) - 1
	from, logs, ends := e.from, e.logs[:len(e.from)], e.starts[1:]
	none := math.Float64bits(negInf)
	for t, row := range s.Rows {
		scores := s.After[t*stride:][:states]
		entry, emission := s.Before[t*stride:][:states], s.Table[int(row+1)*stride:][:states]
		for i := range scores {
			scores[i] = entry[i] + emission[i]
		}
		next := s.Before[(t+1)*stride:][:len(ends)]
		edge := 0
		for j, end := range ends {
			// No score is positive, so the best has the lowest bits, and integers compare without a branch.
			best := none
			for ; edge < int(end); edge++ {
				best = min(best, math.Float64bits(scores[from[edge]]+logs[edge]))
			}
			next[j] = math.Float64frombits(best)
		}
	}
}

// trace is the twin of [kernel.Set.Trace].
func (e *edges) trace(path []int32, s *kernel.Sweep, stride, state int) {
	for t := len(path) - 1; t >= 0; t-- {
		state = e.bestInto(state, s.After[t*stride:])
		path[t] = int32(state)
	}
}

// bestInto returns the best predecessor of a state, given their scores, or -1 if none leads there.
func (e *edges) bestInto(state int, scores []float64) int {
	best, winner := negInf, -1
	for edge := e.starts[state]; edge < e.starts[state+1]; edge++ {
		if score := scores[e.from[edge]] + e.logs[edge]; score > best {
			best, winner = score, int(e.from[edge])
		}
	}
	return winner
}
