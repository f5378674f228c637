package chain

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A LawCounter is the [Counter] of a chain with a law.
type LawCounter struct {
	plan      *Markov
	generator generator
	key       []float64
	outer     []float64 // as the kernel pads it
	weights   []float64
}

func newLawCounter(plan *Markov) *LawCounter {
	n, stride := plan.States, plan.Kernels.Stride
	return &LawCounter{plan, plan.Law.open(), make([]float64, len(plan.Law.Drivers())), work.Floats(stride * stride),
		make([]float64, n*n)}
}

// mostWeight stands in for the weight of an impossible transition, which may be infinite.
const mostWeight = 1e200

// Add implements [Counter].
func (c *LawCounter) Add(m *work.Meter, at, steps int, block *Smoothed) {
	drivers := block.Chain.(*Varying).Drivers
	for lo := 0; lo < steps; {
		hi := stretch(c.key, drivers, at+1+lo, at+1+min(steps, lo+8*c.plan.SliceSteps)) - at - 1
		c.sumOuter(block, lo, hi)
		c.generator.count(m, c.weights, c.key)
		m.Add((hi - lo) * c.plan.StepCost)
		lo = hi
	}
}

// sumOuter sets weights to Σₜ Alpha(t, i) × Beta(t+1, j).
func (c *LawCounter) sumOuter(block *Smoothed, lo, hi int) {
	n := c.plan.States
	clear(c.outer)
	if !block.Extended {
		c.plan.Kernels.Outer(c.outer, block.Alpha[lo*block.Width:hi*block.Width], block.Beta[(lo+1)*block.Width:])
	}
	for t := lo; t < hi && block.Extended; t++ {
		alpha, beta := block.rows(t)
		addOuterExtended(c.outer, c.plan.Kernels.Stride, alpha, beta)
	}
	for i := range n {
		for j, x := range c.outer[i*c.plan.Kernels.Stride:][:n] {
			if x > mostWeight {
				x = mostWeight
			}
			c.weights[i*n+j] = x
		}
	}
}

// Matrix returns the transitions for some drivers.
func (c *LawCounter) Matrix(m *work.Meter, drivers ...float64) [][]float64 {
	n := c.plan.States
	flat := make([]float64, n*n)
	c.generator.fill(m, flat, drivers)
	return vec.Generate(n, func(i int) []float64 { return flat[i*n:][:n] })
}

// AddOuter counts Σₜ Alpha(t, i) × Beta(t+1, j) of steps that have the same drivers.
func (c *LawCounter) AddOuter(m *work.Meter, outer []float64, drivers ...float64) {
	c.generator.count(m, outer, drivers)
}

// Flush implements [Counter].
func (c *LawCounter) Flush(m *work.Meter, counts *tally.Counts) { c.generator.flush(m, counts) }

func addOuterExtended(outer []float64, stride int, alpha, beta []float64) {
	for i, a := range wide.View(alpha) {
		for j, b := range wide.View(beta) {
			outer[i*stride+j] += a.Times(b).Float()
		}
	}
}
