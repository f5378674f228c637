package chain

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// An ending is the chain of a sequence in real time that enters an end. Up to the step before, it is that of the law.
// From there on one matrix serves, which has only the ways into the end and the stay in it.
type ending struct {
	before    *varying
	at, state int

	headKey, lastKey []float64 // the drivers of the two parts of the way
	head, last       work.Buffer
	scale            float64 // that the ways have been divided by, since a density may exceed 1
	matrix           stepMatrix

	part         kernel.Sweep
	extendedPart ExtendedSweep
}

// A Factor belongs to one step of a sequence, in all states alike.
type Factor struct {
	At  int
	Log float64
}

// bindLaw returns the chain of a plan with a law.
func (b *Binding) bindLaw(m *work.Meter, plan *Markov, s Span) (*Markov, error) {
	v := &b.varying
	if err := v.bind(m, plan, s); err != nil || plan.ends == nil {
		return &v.Markov, err
	}
	if err := plan.CheckEnd(s); err != nil {
		return nil, err
	}
	if at, state := plan.ExactEntry(s); at >= 0 {
		b.ending.bind(m, v, at, state)
	}
	return &v.Markov, nil
}

// bind puts the ending in the place of a sequence's chain.
func (e *ending) bind(m *work.Meter, v *varying, at, state int) {
	n := v.States
	e.before, e.at, e.state, e.lastKey = v, at, state, e.lastKey[:0]
	for _, values := range v.drivers {
		e.lastKey = append(e.lastKey, values[at])
	}
	if gap := &e.lastKey[len(e.lastKey)-1]; v.ends.continuous {
		e.headKey = append(e.headKey[:0], e.lastKey...)
		copy(e.last.Resize(n*n), v.generator.(jumper).ratesAt(m, e.lastKey))
	} else {
		e.headKey, *gap = shortened(e.headKey[:0], e.lastKey, v.law, *gap-1), 1
		v.generator.fill(m, e.last.Resize(n*n), e.lastKey)
		e.last[state*n+state] = 0
	}
	v.generator.fill(m, e.head.Resize(n*n), e.headKey)

	e.matrix.reset(v.Kernels)
	ways := e.matrix.probs
	clear(ways)
	for i := range n {
		for k, p := range e.head[i*n:][:n] {
			ways[i*n+state] += p * e.last[k*n+state]
		}
	}
	if e.scale = slices.Max(ways); e.scale == 0 {
		e.scale = 1
	}
	vec.Divide(ways, e.scale)
	raiseToLeast(ways)
	ways[state*n+state] = 1
	v.Chain, v.Factor = e, Factor{at, math.Log(e.scale)}
}

// each visits the two parts of a sweep in the order that it runs, as [varying.each] does.
func (e *ending) each(at, steps int, reverse bool, visit func(c Chain, lo, hi int)) {
	cut := e.at - at
	if !reverse {
		cut--
	}
	cut = min(max(cut, 0), steps)
	if cut > 0 && !reverse {
		visit(e.before, 0, cut)
	}
	if cut < steps {
		visit(&e.matrix, cut, steps)
	}
	if cut > 0 && reverse {
		visit(e.before, 0, cut)
	}
}

// Sum implements [Chain].
func (e *ending) Sum(m *work.Meter, at int, s *kernel.Sweep) {
	s.Exponent, s.Least = 0, math.Inf(1)
	e.each(at, len(s.Rows), s.Reverse, func(c Chain, lo, hi int) {
		sumPart(m, c, at+lo, s, narrow(&e.part, s, e.before.Kernels.Stride, lo, hi), lo)
	})
}

// SumBoth implements [Chain].
func (e *ending) SumBoth(m *work.Meter, forwardAt, backwardAt int, f, b *kernel.Sweep) {
	e.Sum(m, backwardAt, b)
	e.Sum(m, forwardAt, f)
}

// SumExtended implements [Chain].
func (e *ending) SumExtended(m *work.Meter, at int, s *ExtendedSweep) {
	e.each(at, len(s.Rows), s.Reverse, func(c Chain, lo, hi int) {
		sumExtendedPart(m, c, at+lo, s, &e.extendedPart, lo, hi)
	})
}

// NeedsExtended implements [Chain].
func (e *ending) NeedsExtended(*work.Meter) bool { return false }

// Max implements [Chain].
func (e *ending) Max(m *work.Meter, at int, s *kernel.Sweep) {
	e.each(at, len(s.Rows), false, func(c Chain, lo, hi int) {
		c.Max(m, at+lo, narrow(&e.part, s, e.before.Kernels.Stride, lo, hi))
	})
}

// Trace implements [Chain].
func (e *ending) Trace(m *work.Meter, at int, s *kernel.Sweep, path []int32, state int) {
	stride := e.before.Kernels.Stride
	e.each(at+1, len(path), true, func(c Chain, lo, hi int) {
		e.part.Before, e.part.After = s.Before[lo*stride:], s.After[lo*stride:]
		c.Trace(m, at+lo, &e.part, path[lo:hi], state)
		state = int(path[lo])
	})
}

// Predecessors implements [Chain].
func (e *ending) Predecessors(m *work.Meter, at int) (*Edges, int) {
	if at+1 < e.at {
		return e.before.Predecessors(m, at)
	}
	edges, _ := e.matrix.Predecessors(m, 0)
	return edges, at
}

// An endingCounter is the [Counter] of a chain with exact ends.
type endingCounter struct {
	*lawCounter
	head, last []float64 // the weights of the two parts of the way into an end
	between    []float64 // the visits to the step between those, which is no row, as negative numbers
}

func newEndingCounter(plan *Markov) *endingCounter {
	n := plan.States
	return &endingCounter{newLawCounter(plan), make([]float64, n*n), make([]float64, n*n), make([]float64, n)}
}

// Add implements [Counter]. It leaves out the stay in an end, which is certain.
func (c *endingCounter) Add(m *work.Meter, at, steps int, block *Smoothed) {
	e, ends := block.Chain.(*ending)
	if !ends {
		c.lawCounter.Add(m, at, steps, block)
		return
	}
	cut := e.at - 1 - at
	if cut > 0 {
		block.Chain = e.before
		c.lawCounter.Add(m, at, min(cut, steps), block)
	}
	if cut >= 0 && cut < steps {
		c.sumOuter(block, cut, cut+1)
		c.addEntry(m, e)
	}
}

// addEntry shares the weights of the ways into the end between their two parts.
func (c *endingCounter) addEntry(m *work.Meter, e *ending) {
	n := c.plan.States
	clear(c.last)
	for i := range n {
		weight := min(c.weights[i*n+e.state]/e.scale, mostWeight)
		for k, p := range e.head[i*n:][:n] {
			c.head[i*n+k] = weight * e.last[k*n+e.state]
			c.last[k*n+e.state] += weight * p
		}
	}
	c.generator.count(m, c.head, e.headKey)
	if c.plan.ends.continuous {
		for k := range n {
			c.last[k*n+e.state] *= e.last[k*n+e.state]
		}
		c.generator.(jumper).countJumps(m, c.last, e.lastKey)
		return
	}
	c.generator.count(m, c.last, e.lastKey)
	for k := range n {
		c.between[k] -= c.last[k*n+e.state] * e.last[k*n+e.state]
	}
}

// Flush implements [Counter].
func (c *endingCounter) Flush(m *work.Meter, counts *tally.Counts) {
	c.lawCounter.Flush(m, counts)
	counts.AddDepartures(c.between)
	clear(c.between)
}
