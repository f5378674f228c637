package hmm

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
)

// A Path is a sequence of states with its joint probability with the observations.
type Path struct {
	States  []int32 // nil if the observations are impossible
	LogProb float64
}

// Viterbi returns the most probable path.
func (m *Model) Viterbi(seq Sequence) (Path, error) { return new(Workspace).Viterbi(m, seq) }

// Viterbi is [Model.Viterbi]. The states are valid until the next call.
// Besides the path, its memory grows with the square root of the length.
func (w *Workspace) Viterbi(m *Model, seq Sequence) (_ Path, err error) {
	defer catchInterruption(&err)
	d := &w.decoder
	if d.src, err = m.check(seq); err != nil {
		return Path{}, err
	}
	if seq.Len() == 0 {
		return Path{States: []int32{}}, nil
	}
	d.w, d.m = w, m
	return d.decode()
}

// A decoder keeps the scores of a window of blocks, and a checkpoint for every
// block. When the window fills, it traces back from the state that is best so
// far. Best paths soon merge, so that guess is nearly always wrong only at its
// very end, and the few blocks concerned are later recomputed.
type decoder struct {
	w   *Workspace
	m   *Model
	src source

	size, blocks  int
	before, after []float64 // the window, with size+1 rows for each block
	block         block     // the emissions of the latest block
	path          []int32
	assumed       []int32 // for each block, the state that it was traced back from
}

const (
	windowBlocks = 16
	// Scores below this leave too few bits to tell paths apart.
	leastPreciseScore = -1e9
)

func (d *decoder) decode() (Path, error) {
	m, length, stride := d.m, d.src.Len(), d.m.kernels.Stride
	if err := d.allocate(); err != nil {
		return Path{}, err
	}
	copy(d.w.checkpoints, m.logStart)
	logProb := 0.0
	for k := range d.blocks {
		logProb += d.run(k)
		if k == d.blocks-1 {
			break
		}
		next := d.w.checkpoints[(k+1)*stride:][:stride]
		copy(next, d.sweep(k).Before[d.size*stride:][:m.n])
		fill(next[m.n:], negInf)
		best := Argmax(next)
		if logProb += recenter(next); logProb == negInf {
			return Path{LogProb: negInf}, nil
		}
		if k%windowBlocks == windowBlocks-1 {
			d.traceWindow(k, best)
		}
	}

	last := len(d.block.rows) - 1
	scores := sized(&d.w.scratch[0], m.n)
	entry, emission := d.sweep(d.blocks - 1).Before[last*stride:], d.block.logRow(last, stride)
	for i := range scores {
		scores[i] = entry[i] + emission[i] + m.logStop[i]
	}
	best := Argmax(scores)
	if scores[best] == negInf {
		return Path{LogProb: negInf}, nil
	}
	logProb += scores[best]
	d.path[length-1] = int32(best)
	d.traceWindow(d.blocks-1, best)
	d.mendGuesses()
	return Path{d.path, logProb}, nil
}

func (d *decoder) allocate() error {
	length, stride := d.src.Len(), d.m.kernels.Stride
	d.size, d.blocks = length, 1
	if length*stride > 2048 {
		d.size = min(length, max(2048/stride, 64, int(math.Sqrt(float64(length)))/4))
		d.blocks = (length + d.size - 1) / d.size
	}
	window := min(d.blocks, windowBlocks) * (d.size + 1) * stride
	if err := d.w.reserve(4*float64(length) + 8*float64(3*window+d.blocks*stride)); err != nil {
		return err
	}
	sized(&d.before, window)
	sized(&d.after, window)
	sized(&d.w.checkpoints, d.blocks*stride)
	if cap(d.path) < length {
		d.path = zerosOf[int32](d.w, length)
	}
	d.path = d.path[:length]
	d.assumed = slices.Grow(d.assumed[:0], d.blocks)[:d.blocks]
	return nil
}

func (d *decoder) sweep(k int) kernel.Sweep {
	at := k % windowBlocks * (d.size + 1) * d.m.kernels.Stride
	return kernel.Sweep{Before: d.before[at:], After: d.after[at:]}
}

// run computes block k from its checkpoint and returns what it took out of the scores.
func (d *decoder) run(k int) (offset float64) {
	m, stride := d.m, d.m.kernels.Stride
	lo := k * d.size
	steps := min(d.size, d.src.Len()-lo)
	d.w.score(&d.block, m, &d.src, lo, lo+steps, asLogs)
	s := d.sweep(k)
	copy(s.Before, d.w.checkpoints[k*stride:][:stride])
	offset = sum(d.block.offsets)
	if d.w.runMax(m, &d.block, &s, 0, steps); d.src.direct {
		return offset
	}
	if top := slices.Max(s.Before[steps*stride:][:m.n]); top > leastPreciseScore || top == negInf {
		return offset
	}
	// A far outlier hit every reachable state. Go again, taking each step's best out as it comes.
	for t := range steps {
		offset += recenterReachable(d.block.logRow(t, stride)[:m.n], s.Before[t*stride:])
		d.w.runMax(m, &d.block, &s, t, t+1)
	}
	return offset
}

// recenterReachable is [recenter] for a step's emissions, among the states that a path can enter.
func recenterReachable(emission, entry []float64) float64 {
	for i := range emission {
		if entry[i] == negInf {
			emission[i] = negInf
		}
	}
	return recenter(emission)
}

// runMax takes the Viterbi recursion over steps lo up to hi of a block, in the rows of s.
func (w *Workspace) runMax(m *Model, b *block, s *kernel.Sweep, lo, hi int) {
	stride := m.kernels.Stride
	for ; lo < hi; lo += m.slice {
		part := kernel.Sweep{Table: b.logs, Rows: b.rows[lo:min(lo+m.slice, hi)], Before: s.Before[lo*stride:], After: s.After[lo*stride:]}
		if m.sparse {
			m.forward.edges(w).max(&part, stride)
		} else {
			part.Matrix = m.logMatrix(w)
			m.kernels.Max(&part)
		}
		w.spend(len(part.Rows) * m.work)
	}
}

// recenter subtracts the largest of some logs from all of them, and returns it.
func recenter(logs []float64) float64 {
	top := logs[Argmax(logs)]
	if top != negInf {
		for i := range logs {
			logs[i] -= top
		}
	}
	return top
}

// trace fills the path of block k, which must be in the window, given the state that follows.
// The sequence's last step counts as following the last block.
func (d *decoder) trace(k, state int) {
	m, s := d.m, d.sweep(k)
	path := d.path[k*d.size : min((k+1)*d.size, len(d.path)-1)]
	d.assumed[k] = int32(state)
	switch {
	case m.sparse:
		m.forward.edges(d.w).trace(path, &s, m.kernels.Stride, state)
	case m.kernels.HasBackpointers():
		m.kernels.Trace(path, &s, nil, state)
	default:
		m.kernels.Trace(path, &s, m.logInto(d.w), state)
	}
}

func (d *decoder) traceWindow(last, state int) {
	for k := last; k >= last-last%windowBlocks; k-- {
		d.trace(k, state)
		state = int(d.path[k*d.size])
	}
}

func (d *decoder) mendGuesses() {
	for k := d.blocks - 2; k >= 0; k-- {
		if next := d.path[(k+1)*d.size]; next != d.assumed[k] {
			d.run(k)
			d.trace(k, int(next))
		}
	}
}
