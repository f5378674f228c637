package hmm

import (
	"errors"
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"gonum.org/v1/gonum/floats"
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

// run takes the first steps of a block, from row 0 of before or, in reverse, from row steps.
func (p *pass) run(w *Workspace, b *block, steps int) error {
	m := p.m
	for done := 0; done < steps; done += m.slice {
		lo, hi := done, min(done+m.slice, steps)
		if p.dir.reverse {
			lo, hi = steps-hi, steps-lo
		}
		if p.exact {
			p.runExact(w, b, lo, hi)
		} else if !p.runScaled(w, b, lo, hi) {
			return errUnderflow
		}
		w.spend((hi - lo) * m.work)
	}
	if b.offsets != nil {
		p.logScale += floats.Sum(b.offsets[:steps])
	}
	return nil
}

func (p *pass) runScaled(w *Workspace, b *block, lo, hi int) (trusted bool) {
	s := kernel.Sweep{
		Table: b.probs, Rows: b.rows[lo:hi],
		Before: p.before[lo*p.advance:], After: p.after[lo*p.advance:], Scales: p.scales[lo:],
		Reverse: p.dir.reverse, InPlace: p.advance == 0,
	}
	exponent, least := 0, 0.0
	if p.m.sparse {
		exponent, least = p.dir.edges(w).sum(&s, p.width)
	} else {
		s.Matrix = p.dir.matrix(w)
		exponent, least = p.m.kernels.Sum(&s)
	}
	p.exponent += exponent
	if !p.m.mixing {
		return least >= leastShare
	}
	// Only the entry vector, which may hold zeros, can starve a mixing model.
	first := lo
	if p.dir.reverse {
		first = hi - 1
	}
	return p.scales[first] <= 1/leastShare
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
