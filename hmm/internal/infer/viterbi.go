package infer

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// viterbi runs δₜ(j) = maxᵢ [δₜ₋₁(i) + log A(i, j)] + log emissionₜ(j).
//
// It keeps the scores of a window of blocks, and a checkpoint for every block. When the window
// fills, it traces back from the state that is best so far. Best paths soon merge, so that guess
// is nearly always wrong only at its very end, and the few blocks concerned are later recomputed.
type viterbi struct {
	w   *Workspace
	m   *Model
	src emit.Source

	size, blocks  int
	before, after work.Buffer // the window, with size+1 rows for each block
	checkpoints   work.Buffer
	lastScores    work.Buffer
	block         emit.Block // the emissions of the latest block
	sweep         kernel.Sweep
	path          []int32
	assumed       []int32 // for each block, the state that it was traced back from
}

const (
	windowBlocks = 16
	// Scores below this leave too few bits to tell paths apart.
	leastPreciseScore = -1e9
)

func (v *viterbi) held() int {
	return work.Held(v.before, v.after, v.checkpoints, v.lastScores) + 4*(cap(v.path)+cap(v.assumed))
}

func (v *viterbi) release() {
	v.m, v.src = nil, emit.Source{}
	v.block, v.sweep = emit.Block{}, kernel.Sweep{}
}

// Viterbi returns the most probable path, whose states are valid until the next call.
// Besides the path, its memory grows with the square root of the length.
func (w *Workspace) Viterbi(m *Model, seq emit.Sequence) (Path, error) {
	v := &w.viterbi
	if err := m.Emissions.Check(&v.src, seq); err != nil {
		return Path{}, err
	}
	if seq.Len() == 0 {
		return Path{States: []int32{}}, nil
	}
	if f := w.FillIn(m, nil, &v.src); f != nil {
		return f.viterbi(w, m)
	}
	if path, err := w.viterbiBySegments(m, &v.src); path.States != nil || err != nil {
		return path, err
	}
	m, err := w.bind(m, nil, &v.src)
	if err != nil {
		return Path{}, err
	}
	v.w, v.m = w, m
	return v.decode()
}

func (v *viterbi) decode() (Path, error) {
	m, length, stride := v.m, v.src.Len(), v.m.Kernels.Stride
	if err := v.allocate(); err != nil {
		return Path{}, err
	}
	copy(v.checkpoints, m.LogStart)
	logProb := 0.0
	for k := range v.blocks {
		logProb += v.run(k)
		if k == v.blocks-1 {
			break
		}
		next := v.checkpoints[(k+1)*stride:][:stride]
		copy(next, v.before[v.offset(k)+v.size*stride:][:m.States])
		vec.Fill(next[m.States:], vec.NegInf)
		best := vec.Argmax(next)
		logProb += vec.SubtractMax(next)
		if logProb == vec.NegInf {
			return Path{LogProb: vec.NegInf}, nil
		}
		if k%windowBlocks == windowBlocks-1 {
			v.traceWindow(k, best)
		}
	}

	last := len(v.block.Rows) - 1
	scores := v.lastScores.Resize(m.States)
	entry, emission := v.before[v.offset(v.blocks-1)+last*stride:], v.block.LogRow(last, stride)
	for i := range scores {
		scores[i] = entry[i] + emission[i] + m.LogStop[i]
	}
	best := vec.Argmax(scores)
	if scores[best] == vec.NegInf {
		return Path{LogProb: vec.NegInf}, nil
	}
	v.path[length-1] = int32(best)
	v.traceWindow(v.blocks-1, best)
	v.retraceWrongGuesses()
	m.toStates(v.path)
	return Path{v.path, logProb + scores[best]}, nil
}

func (v *viterbi) allocate() error {
	length, stride := v.src.Len(), v.m.Kernels.Stride
	v.size, v.blocks = length, 1
	if length*stride > 2048 {
		v.size = min(length, max(2048/stride, 64, int(math.Sqrt(float64(length)))/4))
		v.blocks = (length + v.size - 1) / v.size
	}
	window := min(v.blocks, windowBlocks) * (v.size + 1) * stride
	if err := v.w.Reserve(4*float64(length) + 8*float64(3*window+v.blocks*stride)); err != nil {
		return err
	}
	v.before.Resize(window)
	v.after.Resize(window)
	v.checkpoints.Resize(v.blocks * stride)
	v.resizePath(&v.w.Meter, length)
	v.assumed = slices.Grow(v.assumed[:0], v.blocks)[:v.blocks]
	return nil
}

func (v *viterbi) resizePath(m *work.Meter, length int) []int32 {
	if cap(v.path) < length {
		v.path = work.Zeros[int32](m, length)
	}
	v.path = v.path[:length]
	return v.path
}

// offset returns where the rows of block k begin in the window.
func (v *viterbi) offset(k int) int { return k % windowBlocks * (v.size + 1) * v.m.Kernels.Stride }

// run computes block k from its checkpoint, and returns what it took out of the scores.
func (v *viterbi) run(k int) (offset float64) {
	m, stride, b := v.m, v.m.Kernels.Stride, &v.block
	lo := k * v.size
	steps := min(v.size, v.src.Len()-lo)
	v.w.score(b, m, &v.src, lo, lo+steps, emit.AsLogs)
	before, after := v.before[v.offset(k):], v.after[v.offset(k):]
	copy(before, v.checkpoints[k*stride:][:stride])
	offset = vec.Sum(b.Offsets)
	v.w.runMax(m, b, before, after, 0, steps)
	if b.Offsets == nil {
		return offset
	}
	if top := slices.Max(before[steps*stride:][:m.States]); top > leastPreciseScore || top == vec.NegInf {
		return offset
	}
	// A far outlier hit every reachable state. Go again, taking each step's best out as it comes.
	for t := range steps {
		offset += subtractReachableMax(b.LogRow(t, stride)[:m.States], before[t*stride:])
		v.w.runMax(m, b, before, after, t, t+1)
	}
	return offset
}

// subtractReachableMax is [vec.SubtractMax] for a step's emissions, among the states that a path can enter.
func subtractReachableMax(emission, entry []float64) float64 {
	for i := range emission {
		if entry[i] == vec.NegInf {
			emission[i] = vec.NegInf
		}
	}
	return vec.SubtractMax(emission)
}

// runMax takes the Viterbi recursion over steps lo up to hi of a block, in the rows of a [kernel.Sweep].
func (w *Workspace) runMax(m *Model, b *emit.Block, before, after []float64, lo, hi int) {
	s, stride := &w.viterbi.sweep, m.Kernels.Stride
	for ; lo < hi; lo += m.SliceSteps {
		s.Table, s.Rows = b.Logs, b.Rows[lo:min(lo+m.SliceSteps, hi)]
		s.Before, s.After = before[lo*stride:], after[lo*stride:]
		m.Max(&w.Meter, b.First+lo, s)
		w.Add(len(s.Rows) * m.StepCost)
	}
}

// trace fills the path of block k, which must be in the window, given the state that follows.
// The sequence's last step counts as following the last block.
func (v *viterbi) trace(k, state int) {
	v.assumed[k] = int32(state)
	v.sweep.Before, v.sweep.After = v.before[v.offset(k):], v.after[v.offset(k):]
	v.m.Trace(&v.w.Meter, k*v.size, &v.sweep, v.path[k*v.size:min((k+1)*v.size, len(v.path)-1)], state)
}

func (v *viterbi) traceWindow(last, state int) {
	for k := last; k >= last-last%windowBlocks; k-- {
		v.trace(k, state)
		state = int(v.path[k*v.size])
	}
}

func (v *viterbi) retraceWrongGuesses() {
	for k := v.blocks - 2; k >= 0; k-- {
		if next := v.path[(k+1)*v.size]; next != v.assumed[k] {
			v.run(k)
			v.trace(k, int(next))
		}
	}
}
