package infer

import (
	"cmp"
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A recursion is the forward or the backward one in progress:
//
//	after(t)    = before(t) ∘ emission(t)
//	before(t+1) = after(t) × A, rescaled
//
// or the same from the end with A transposed. So forward, after is α; backward, before is β.
type recursion struct {
	m        *Model
	reverse  bool
	extended bool // whether its rows hold numbers of extended range
	width    int  // floats in a row
	advance  int  // from one step's row to the next: width, or 0 to keep only the latest

	before, after work.Buffer
	scales        work.Buffer // in extended range, the levels taken out of each row of after
	summed        work.Buffer // one row, by state

	exponent int     // the powers of two taken out so far
	logScale float64 // and the log of the other factors

	sweep         kernel.Sweep
	extendedSweep chain.ExtendedSweep
}

func (r *recursion) held() int { return work.Held(r.before, r.after, r.scales, r.extendedSweep.Halo) }

func (r *recursion) release() {
	r.m, r.sweep = nil, kernel.Sweep{}
	r.extendedSweep = chain.ExtendedSweep{Halo: r.extendedSweep.Halo}
}

func rowWidth(m *Model, extended bool) int {
	if extended {
		return 2 * m.States
	}
	return m.Kernels.Stride
}

func (w *Workspace) beginForward(m *Model, entry *chain.Vector, extended bool, steps int, keep bool) *recursion {
	w.forward.begin(m, entry, extended, steps, keep)
	return &w.forward
}

func (w *Workspace) beginBackward(m *Model, extended bool, steps int, keep bool) *recursion {
	w.backward.reverse = true
	w.backward.begin(m, &m.Stop, extended, steps, keep)
	return &w.backward
}

// begin readies the recursion for blocks of up to the given steps, and puts entry in row 0.
func (r *recursion) begin(m *Model, entry *chain.Vector, extended bool, steps int, keep bool) {
	r.m, r.extended = m, extended
	r.exponent, r.logScale = 0, 0
	r.width, r.advance = rowWidth(m, extended), 0
	if keep {
		r.advance = r.width
	}
	r.before.Resize(steps*r.advance + r.width)
	r.after.Resize(steps*r.advance + r.width)
	r.scales.Resize(steps + 1)
	if extended {
		copy(wide.View(r.before), entry.Extended)
	} else {
		copy(r.before, entry.Scaled)
	}
}

// reads returns the form in which it needs emissions.
func (r *recursion) reads() emit.Form {
	if r.extended {
		return emit.AsLogs | emit.AsProbs
	}
	return emit.AsProbs
}

func (r *recursion) beforeRow(t int) []float64 { return r.before[t*r.advance:][:r.width] }

func (r *recursion) afterRow(t int) []float64 { return r.after[t*r.advance:][:r.width] }

// run takes steps lo up to hi of a block, from row lo of before or, in reverse, from row hi.
func (r *recursion) run(meter *work.Meter, b *emit.Block, lo, hi int) error {
	m := r.m
	for done := 0; done < hi-lo; done += m.SliceSteps {
		first, end := r.nextSlice(lo, hi, done)
		if r.extended {
			r.runExtended(meter, b, first, end)
		} else {
			m.Sum(meter, b.First+first, r.aim(b, first, end))
			if !r.accept() {
				return errUnderflow
			}
		}
		meter.Add((end - first) * m.StepCost)
	}
	r.logScale += b.Offset(lo, hi)
	return nil
}

// runBoth has both recursions take the first steps of a block. Scaled, they interleave to fill the processor.
func (w *Workspace) runBoth(b *emit.Block, steps int) error {
	alpha, beta, m := &w.forward, &w.backward, w.forward.m
	if alpha.extended {
		return cmp.Or(beta.run(&w.Meter, b, 0, steps), alpha.run(&w.Meter, b, 0, steps))
	}
	for done := 0; done < steps; done += m.SliceSteps {
		first, end := alpha.nextSlice(0, steps, done)
		firstBack, endBack := beta.nextSlice(0, steps, done)
		m.SumBoth(&w.Meter, b.First+first, b.First+firstBack, alpha.aim(b, first, end), beta.aim(b, firstBack, endBack))
		if !alpha.accept() || !beta.accept() {
			return errUnderflow
		}
		w.Add(2 * (end - first) * m.StepCost)
	}
	offset := b.Offset(0, steps)
	alpha.logScale += offset
	beta.logScale += offset
	return nil
}

// nextSlice returns the next of the steps lo up to hi, once some are done.
func (r *recursion) nextSlice(lo, hi, done int) (first, end int) {
	if r.reverse {
		return max(lo, hi-done-r.m.SliceSteps), hi - done
	}
	return lo + done, min(hi, lo+done+r.m.SliceSteps)
}

// aim sets up the sweep over some steps.
func (r *recursion) aim(b *emit.Block, lo, hi int) *kernel.Sweep {
	s := &r.sweep
	s.Table, s.Rows = b.Probs, b.Rows[lo:hi]
	s.Before, s.After = r.before[lo*r.advance:], r.after[lo*r.advance:]
	s.Scales = r.scales[lo:hi]
	s.Reverse, s.InPlace = r.reverse, r.advance == 0
	return s
}

// accept takes in the finished sweep, and reports whether it can be trusted.
func (r *recursion) accept() bool {
	s := &r.sweep
	r.exponent += s.Exponent
	if !r.m.Mixing {
		return s.Least >= wide.LeastShare
	}
	// Only the entry vector, which may hold zeros, can starve a mixing model.
	first := s.Scales[0]
	if s.Reverse {
		first = s.Scales[len(s.Scales)-1]
	}
	return first <= 1/wide.LeastShare
}

func (r *recursion) runExtended(meter *work.Meter, b *emit.Block, lo, hi int) {
	s := &r.extendedSweep
	s.Probs, s.Logs, s.Rows = b.Probs, b.Logs, b.Rows[lo:hi]
	s.Before, s.After = r.before[lo*r.advance:], r.after[lo*r.advance:]
	s.Advance, s.Levels = r.advance, r.scales[lo:hi]
	s.Reverse, s.LogScale = r.reverse, r.logScale
	r.m.SumExtended(meter, b.First+lo, s)
	r.logScale = s.LogScale
}

// logTotal returns the log probability of the steps so far, the last of which
// is step t of the block, with each state weighted by exit.
func (r *recursion) logTotal(t int, exit *chain.Vector) (float64, error) {
	row := r.afterRow(t)
	if r.extended {
		return wide.Dot(wide.View(row), exit.Extended).Log() + r.logScale, nil
	}
	total := 0.0
	for i, x := range row {
		total += x * exit.Scaled[i]
	}
	if r.m.Mixing && total < wide.LeastShare*wide.LeastMixing || !r.m.Mixing && total > 0 && total < wide.LeastShare {
		return 0, errUnderflow
	}
	// The exponent already counts the scale that this row is yet to get.
	return math.Log(total*r.scales[t]) + float64(r.exponent)*math.Ln2 + r.logScale, nil
}

// logShares sets dst to the logs of a row.
func (r *recursion) logShares(dst, row []float64) {
	for i := range dst {
		if r.extended {
			dst[i] = wide.View(row)[i].Log()
		} else {
			dst[i] = vec.Log(row[i])
		}
	}
}
