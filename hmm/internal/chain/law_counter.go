package chain

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A lawCounter is the [Counter] of a chain with a law.
type lawCounter struct {
	plan      *Markov
	generator generator
	key       []float64
	outer     []float64 // as the kernel pads it
	weights   []float64
}

func newLawCounter(plan *Markov) *lawCounter {
	n, stride := plan.States, plan.Kernels.Stride
	return &lawCounter{plan, plan.law.open(), make([]float64, len(plan.law.Drivers())), work.Floats(stride * stride),
		make([]float64, n*n)}
}

// mostWeight stands in for the weight of an impossible transition, which may be infinite.
const mostWeight = 1e200

// Add implements [Counter].
func (c *lawCounter) Add(m *work.Meter, at, steps int, block *Smoothed) {
	v := block.Chain.(*varying)
	if v.tiled && !block.Extended {
		for lo := 0; lo < steps; lo += c.plan.SliceSteps {
			first, end := at+1+lo, at+1+min(steps, lo+c.plan.SliceSteps)
			t := v.tileOf(m, first, end, forward)
			c.generator.countTile(m, t, first-t.lo, end-t.lo, block.Alpha[lo*block.Width:], block.Beta[(lo+1)*block.Width:])
		}
		return
	}
	for lo := 0; lo < steps; {
		hi := stretch(c.key, v.drivers, at+1+lo, at+1+min(steps, lo+8*c.plan.SliceSteps)) - at - 1
		c.sumOuter(block, lo, hi)
		c.generator.count(m, c.weights, c.key)
		m.Add((hi - lo) * c.plan.StepCost)
		lo = hi
	}
}

// sumOuter sets weights to Σₜ Alpha(t, i) × Beta(t+1, j).
func (c *lawCounter) sumOuter(block *Smoothed, lo, hi int) {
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

// Matrix implements [SteadyCounter].
func (c *lawCounter) Matrix(m *work.Meter, gap float64) [][]float64 {
	flat := make([]float64, len(c.weights))
	c.generator.fill(m, flat, []float64{gap})
	return slices.Collect(slices.Chunk(flat, c.plan.States))
}

// AddOuter implements [SteadyCounter].
func (c *lawCounter) AddOuter(m *work.Meter, _ *tally.Counts, outer []float64, gap float64) {
	c.generator.count(m, outer, []float64{gap})
}

// Flush implements [Counter].
func (c *lawCounter) Flush(m *work.Meter, counts *tally.Counts) { c.generator.flush(m, counts) }

func addOuterExtended(outer []float64, stride int, alpha, beta []float64) {
	for i, a := range wide.View(alpha) {
		for j, b := range wide.View(beta) {
			outer[i*stride+j] += a.Times(b).Float()
		}
	}
}
