package hmm

import (
	"errors"
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
)

// errUnderflow says that the scaled recursion cannot be trusted and must be repeated exactly.
var errUnderflow = errors.New("underflow")

// withFallback runs an algorithm on scaled floats, and on wide numbers if those do not suffice.
func (w *Workspace) withFallback(m *Model, run func(exact bool) error) error {
	// A long band is as quick on wide numbers, and would nearly always come to need them.
	if !m.sparse || m.forward.edges(w).band == nil {
		if err := run(false); !errors.Is(err, errUnderflow) {
			return err
		}
	}
	return run(true)
}

// A pass is the forward or the backward recursion in progress. Its rows are
// those of a [kernel.Sweep], and hold wide numbers if it is exact.
type pass struct {
	m       *Model
	dir     *direction
	exact   bool
	width   int // floats in a row
	advance int // from one step's row to the next: width, or 0 to keep only the latest

	before, after []float64
	scales        []float64 // if exact, the levels taken out of each row of after

	scratch []float64

	exponent int     // the powers of two taken out so far
	logScale float64 // and the log of the other factors
}

func (m *Model) rowWidth(exact bool) int {
	if exact {
		return 2 * m.n
	}
	return m.kernels.Stride
}

// begin readies the pass for blocks of up to the given steps, and enters the chain in row 0.
func (p *pass) begin(m *Model, dir *direction, exact bool, steps int, keep bool) {
	p.m, p.dir, p.exact, p.width, p.advance = m, dir, exact, m.rowWidth(exact), 0
	p.exponent, p.logScale = 0, 0
	if keep {
		p.advance = p.width
	}
	sized(&p.before, steps*p.advance+p.width)
	sized(&p.after, steps*p.advance+p.width)
	sized(&p.scales, steps+1)
	if exact {
		copy(wides(p.before), dir.entry.exact)
	} else {
		copy(p.before, dir.entry.scaled)
	}
}

func (p *pass) reads() form {
	if p.exact {
		return asLogs | asProbs
	}
	return asProbs
}

func (p *pass) beforeRow(t int) []float64 { return p.before[t*p.advance:][:p.width] }

func (p *pass) afterRow(t int) []float64 { return p.after[t*p.advance:][:p.width] }

// run takes steps lo up to hi of a block, from row lo of before or, in reverse, from row hi.
func (p *pass) run(w *Workspace, b *block, lo, hi int) error {
	m := p.m
	for done := 0; done < hi-lo; done += m.slice {
		first, end := p.slice(lo, hi, done)
		if p.exact {
			p.runExact(w, b, first, end)
		} else if !p.runScaled(w, b, first, end) {
			return errUnderflow
		}
		w.spend((end - first) * m.work)
	}
	p.logScale += b.offset(lo, hi)
	return nil
}

// runBoth has the forward and the backward pass take the first steps of a block.
func (w *Workspace) runBoth(b *block, steps int) error {
	alpha, beta, m := &w.forward, &w.backward, w.forward.m
	if alpha.exact || m.sparse {
		if err := beta.run(w, b, 0, steps); err != nil {
			return err
		}
		return alpha.run(w, b, 0, steps)
	}
	for done := 0; done < steps; done += m.slice {
		first, end := alpha.slice(0, steps, done)
		firstBack, endBack := beta.slice(0, steps, done)
		var forward, backward kernel.Sweep
		alpha.aim(w, &forward, b, first, end)
		beta.aim(w, &backward, b, firstBack, endBack)
		if m.kernels.SumBoth(&forward, &backward); !alpha.accept(&forward) || !beta.accept(&backward) {
			return errUnderflow
		}
		w.spend(2 * (end - first) * m.work)
	}
	offset := b.offset(0, steps)
	alpha.logScale, beta.logScale = alpha.logScale+offset, beta.logScale+offset
	return nil
}

// slice returns the next of the steps lo up to hi, once some are done.
func (p *pass) slice(lo, hi, done int) (first, end int) {
	if p.dir.reverse {
		return max(lo, hi-done-p.m.slice), hi - done
	}
	return lo + done, min(hi, lo+done+p.m.slice)
}

func (p *pass) runScaled(w *Workspace, b *block, lo, hi int) (trusted bool) {
	var s kernel.Sweep
	if p.aim(w, &s, b, lo, hi); p.m.sparse {
		p.dir.edges(w).sum(&s, p.width)
	} else {
		p.m.kernels.Sum(&s)
	}
	return p.accept(&s)
}

// aim sets up a sweep over some steps of a scaled pass.
func (p *pass) aim(w *Workspace, s *kernel.Sweep, b *block, lo, hi int) {
	s.Table, s.Rows = b.probs, b.rows[lo:hi]
	s.Before, s.After, s.Scales = p.before[lo*p.advance:], p.after[lo*p.advance:], p.scales[lo:hi]
	if s.Reverse, s.InPlace = p.dir.reverse, p.advance == 0; !p.m.sparse {
		s.Matrix = p.dir.matrix(w)
	}
}

// accept takes in a finished sweep, and reports whether it can be trusted.
func (p *pass) accept(s *kernel.Sweep) bool {
	if p.exponent += s.Exponent; !p.m.mixing {
		return s.Least >= leastShare
	}
	// Only the entry vector, which may hold zeros, can starve a mixing model.
	first := s.Scales[0]
	if s.Reverse {
		first = s.Scales[len(s.Scales)-1]
	}
	return first <= 1/leastShare
}

func (p *pass) runExact(w *Workspace, b *block, lo, hi int) {
	edges, stride := p.dir.edges(w), p.m.kernels.Stride
	for step := lo; step < hi; step++ {
		t, from, to := step, step, step+1
		if p.dir.reverse {
			t = lo + hi - 1 - step
			from, to = t+1, t
		}
		x, row := wides(p.afterRow(t)), int(b.rows[t]+1)*stride
		p.scales[t] = emitExact(x, wides(p.beforeRow(from)), b.probs[row:], b.logs[row:])
		p.logScale += p.scales[t] * logLevel
		edges.propagate(wides(p.beforeRow(to)), x, &p.scratch)
	}
}

// emitExact sets x to entry times the emissions, less the highest level, which it returns.
func emitExact(x, entry []wide, probs, logs []float64) float64 {
	top := negInf
	entry, probs = entry[:len(x)], probs[:len(x)]
	for i := range x {
		product := wide{entry[i].mantissa * probs[i], entry[i].level}
		if product.mantissa < levelDown {
			if probs[i] < levelDown && entry[i].mantissa > 0 {
				product = entry[i].times(wideFromLog(logs[i]))
			}
			product = product.normal()
		}
		if x[i] = product; product.level > top {
			top = product.level
		}
	}
	if top == 0 || top == negInf {
		return 0
	}
	for i := range x {
		x[i].level -= top
	}
	return top
}

// logTotal returns the log probability of the steps so far, the last of which
// is step t of the block, with each state weighted by exit.
func (p *pass) logTotal(t int, exit *vector) (float64, error) {
	row := p.afterRow(t)
	if p.exact {
		return wideDot(wides(row), exit.exact).log() + p.logScale, nil
	}
	total := 0.0
	for i, x := range row {
		total += x * exit.scaled[i]
	}
	if p.m.mixing && total < leastShare*leastMixing || total > 0 && total < leastShare && !p.m.mixing {
		return 0, errUnderflow
	}
	// The exponent already counts the scale that this row is yet to get.
	return math.Log(total*p.scales[t]) + float64(p.exponent)*math.Ln2 + p.logScale, nil
}

// logShares sets dst to the logs of a row.
func (p *pass) logShares(dst, row []float64) {
	for i := range dst {
		if p.exact {
			dst[i] = wides(row)[i].log()
		} else {
			dst[i] = logOf(row[i])
		}
	}
}
