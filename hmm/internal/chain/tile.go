package chain

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A tile is the matrices into a run of steps, as [kernel.Varying] reads them. Where the drivers change at nearly every
// step, a law makes and counts those a tile at a time. They serve scaled floats only, and are raised for that.
type tile struct {
	k        kernel.Varying
	lo, hi   int         // its steps; none if it is stale
	drivers  [][]float64 // of those
	matrices work.Buffer
	// which numbers the matrix of each step. It has one more at each end, for a sweep that steps outside the sequence.
	which []int32

	classes tileClasses // of a clock
	waves   work.Buffer // of cycles, a series after another
}

const (
	// A sequence whose matrices take no more floats than this is one tile, which serves every pass.
	mostTileFloats = 1 << 18
	// tileBytes bounds a tile that is so large, which has the most steps at two states.
	tileBytes = 3 * 8 * mostTileFloats
)

func (t *tile) held() int {
	return work.Held(t.matrices, t.waves, t.classes.tables, t.classes.means, t.classes.factors) +
		4*(cap(t.which)+cap(t.classes.of))
}

func (t *tile) steps() int { return t.hi - t.lo }

// giveEachAMatrix makes room for those, in the order of the steps.
func (t *tile) giveEachAMatrix() {
	t.matrices.Resize(t.steps() * t.k.Size)
	for step := range t.which[1:] {
		t.which[1+step] = int32(step)
	}
}

// layOut copies a flat matrix into the rows of the kernels.
func layOut(k kernel.Varying, dst, matrix []float64) {
	clear(dst[:k.Size])
	for i := range k.States {
		copy(dst[i*k.Stride:], matrix[i*k.States:][:k.States])
	}
}

func raiseForScaling(probs []float64) {
	for i, p := range probs {
		if p < wide.RaisedFloor && p > 0 {
			probs[i] = wide.RaisedFloor
		}
	}
}

// changesOften reports whether the drivers change at over a share of the steps, as judged by a few.
func changesOften(drivers [][]float64, share float64) bool {
	const enough = 64
	looks, changes := min(enough, len(drivers[0])-2), 0
	for look := range looks {
		// Scrambled places, since even ones could fall in step with a rhythm.
		t := 2 + int(uint64(look+1)*0x9e3779b97f4a7c15>>32*uint64(len(drivers[0])-2)>>32)
		if slices.ContainsFunc(drivers, func(values []float64) bool { return values[t] != values[t-1] }) {
			changes++
		}
	}
	return looks > 0 && float64(changes) > share*float64(looks)
}

// tileOf returns a tile that has the steps from lo up to hi, as far as the sequence has transitions into them.
// It is valid until the next call for that direction.
func (v *varying) tileOf(m *work.Meter, lo, hi, direction int) *tile {
	t, length, k := &v.tiles[direction], len(v.drivers[0]), v.Kernels.Varying()
	if length*k.Size <= mostTileFloats {
		t, lo, hi = &v.tiles[forward], 1, length
	}
	if lo, hi = min(max(lo, 1), length-1), max(min(hi, length), 2); lo >= t.lo && hi <= t.hi {
		return t
	}
	t.k, t.lo, t.hi, t.drivers = k, 0, 0, t.drivers[:0]
	for _, values := range v.drivers {
		t.drivers = append(t.drivers, values[lo:hi])
	}
	t.which = slices.Grow(t.which[:0], hi-lo+2)[:hi-lo+2]
	t.lo, t.hi = lo, hi
	v.generator.fillTile(m, t)
	t.which[0], t.which[hi-lo+1] = t.which[1], t.which[hi-lo]
	return t
}

// matricesFor gives a sweep its matrices, and returns which one each step takes. See [varying.each].
func (v *varying) matricesFor(m *work.Meter, at int, s *kernel.Sweep) []int32 {
	if !s.Reverse {
		at++
	}
	t := v.tileOf(m, at, at+len(s.Rows), directionOf(s.Reverse))
	s.Matrix = t.matrices
	return t.which[at-t.lo+1:]
}
