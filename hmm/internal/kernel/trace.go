package kernel

import "math"

// HasBackpointers reports whether Trace can do without the transposed matrix.
func (k Set) HasBackpointers() bool { return k.run.backpointers }

// Trace fills path with the best states for the first len(path) steps of a
// finished Max, given the state at the step after them. Row j of into holds the
// log probabilities of entering state j. Ties go to the earlier state.
func (k Set) Trace(path []int32, s *Sweep, into []float64, state int) {
	if k.run.backpointers {
		for t := len(path) - 1; t >= 0; t-- {
			state = int(math.Float64bits(s.After[t*k.Stride+state]))
			path[t] = int32(state)
		}
		return
	}
	// Finding the one winner again is cheaper than recording all of them.
	for t := len(path) - 1; t >= 0; t-- {
		best := s.Before[(t+1)*k.Stride+state]
		scores := s.After[t*k.Stride:][:k.States]
		entering := into[state*k.States:][:len(scores)]
		for i, score := range scores {
			if score+entering[i] >= best {
				state = i
				break
			}
		}
		path[t] = int32(state)
	}
}
