package kernel

import "math"

// HasBackpointers reports whether Trace can do without the transposed matrix.
func (k Set) HasBackpointers() bool { return k.run.trace == nil }

// Trace fills path with the best states for the first len(path) steps of a
// finished Max, given the state at the step after them. Row j of into holds the
// log probabilities of entering state j. Ties go to the earlier state.
func (k Set) Trace(path []int32, s *Sweep, into []float64, state int) {
	lanes := len(path) * k.Stride
	if k.run.trace != nil {
		// Finding the one winner again is cheaper than recording all of them.
		k.run.trace(path, s.Before[:lanes+k.Stride], s.After[:lanes], into[:k.States*k.Stride], k.Stride, state)
		return
	}
	// Each row begins with a byte per state: the shift that brings its predecessor's byte down.
	shift, after := uint64(8*state), s.After
	for t := len(path) - 1; t >= 0; t-- {
		lanes -= k.Stride
		shift = math.Float64bits(after[lanes]) >> (shift & 63)
		path[t] = int32(uint8(shift) / 8)
	}
}
