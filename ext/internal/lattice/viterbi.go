// Package lattice finds the best path through moves that are listed one by one, so that each step may have states of
// its own. It is the work of hmm_best_path.
package lattice

import (
	"math"
	"math/bits"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A move goes from a state at the step before into one at its own step. One that is not allowed has no states.
type move struct {
	from, to int32
	score    float64
}

// none is the number of NULL, which is where a path comes from.
const none = 0

// A node is a state that some path reaches at some step, with the node before it on the best of those paths.
type node struct{ state, back int32 }

// viterbi extends the best paths by one step at a time.
type viterbi struct {
	meter *work.Meter
	// precedes orders the states. It settles ties, which the order of the moves must not.
	precedes func(a, b int32) bool

	nodes []node // step after step, from one that stands for none
	first int32  // the first node of the latest step
	// scores are those of the latest step's nodes, less total, which is the best of them.
	scores, spare []float64
	total         float64
	// nodeOf has each state's latest node among the even steps, and among the odd ones.
	nodeOf [2][]int32
}

func newViterbi(meter *work.Meter, states int, precedes func(a, b int32) bool) *viterbi {
	v := &viterbi{meter: meter, precedes: precedes, nodes: make([]node, 1), scores: []float64{0}}
	v.nodeOf = [2][]int32{slices.Repeat([]int32{-1}, states), slices.Repeat([]int32{-1}, states)}
	v.nodeOf[0][none] = 0
	return v
}

// advance takes the moves of a step, and reports whether any path goes on.
func (v *viterbi) advance(moves []move) bool {
	before, now := v.nodeOf[0], v.nodeOf[1]
	first, scores := int32(len(v.nodes)), v.spare[:0]
	for part := range slices.Chunk(moves, movesPerPoll) {
		for _, m := range part {
			back := before[m.from]
			if back < v.first || m.to == none {
				continue
			}
			score, at := v.scores[back-v.first]+m.score, now[m.to]
			if math.IsInf(score, -1) { // the sum has overflowed
				continue
			}
			if at < first {
				now[m.to] = int32(len(v.nodes))
				v.nodes, scores = append(v.nodes, node{m.to, back}), append(scores, score)
			} else if best := scores[at-first]; score > best ||
				score == best && v.precedes(m.from, v.nodes[v.nodes[at].back].state) {
				v.nodes[at].back, scores[at-first] = back, score
			}
		}
		v.meter.AddNumbers(2 * len(part))
	}
	if len(scores) == 0 {
		return false
	}
	best := slices.Max(scores) // is taken out, so that a long path keeps the digits that tell its ends apart
	for i := range scores {
		scores[i] -= best
	}
	v.total += best
	v.first, v.scores, v.spare, v.nodeOf = first, scores, v.scores, [2][]int32{now, before}
	return true
}

// trace returns the states of the best path through so many steps.
func (v *viterbi) trace(steps int) []int32 {
	at := int32(-1)
	for i, score := range v.scores {
		if end := v.first + int32(i); score == 0 && (at < 0 || v.precedes(v.nodes[end].state, v.nodes[at].state)) {
			at = end
		}
		v.meter.AddNumbers(1)
	}
	path := work.Zeros[int32](v.meter, steps)
	for t := range slices.Backward(path) {
		path[t], at = v.nodes[at].state, v.nodes[at].back
		v.meter.AddNumbers(2)
	}
	return path
}

// movesPerPoll is how many a quick loop takes between reports to its meter.
const movesPerPoll = 1 << 10

// A moveSet finds a move that a step has twice. It is a hash table of pairs of states.
type moveSet []uint64

func (s *moveSet) findRepeat(meter *work.Meter, moves []move) (repeat move, found bool) {
	if len(moves) < 2 {
		return move{}, false
	}
	size := 1 << bits.Len(uint(3*len(moves)))
	if size > cap(*s) {
		*s = work.Zeros[uint64](meter, size)
	}
	table := (*s)[:size]
	clear(table)
	for part := range slices.Chunk(moves, movesPerPoll) {
		for _, m := range part {
			pair := uint64(m.from)<<32 | uint64(m.to)
			at := key{low: pair}.hash() & uint64(size-1)
			for ; table[at] != 0; at = (at + 1) & uint64(size-1) {
				if table[at] == pair {
					return m, true
				}
			}
			table[at] = pair // which is 0 for a move that is not allowed
		}
		meter.AddNumbers(2 * len(part))
	}
	return move{}, false
}

// largestScore leaves room for the sum of as many as there can be.
const largestScore = 1e298
