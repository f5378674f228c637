package chain

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// The directions of a recursion.
const (
	forward = iota
	backward
)

func directionOf(reverse bool) int {
	if reverse {
		return backward
	}
	return forward
}

// matrix is what dense and sparse chains share: one matrix for all steps, and its edges.
type matrix struct {
	plan  *Markov
	edges [2]work.Lazy[*Edges] // by direction
}

func (c *matrix) init(plan *Markov, all entries) {
	c.plan = plan
	for direction := range c.edges {
		c.edges[direction].Build = func(m *work.Meter) *Edges { return newEdges(m, plan, all, direction == backward) }
	}
}

func (c *matrix) Predecessors(m *work.Meter, _ int) (*Edges, int) { return c.edges[forward].Get(m), 0 }

// An ExtendedSweep is a [kernel.Sweep] whose rows hold numbers of extended range.
type ExtendedSweep struct {
	Probs, Logs []float64 // the emissions in both forms; step t uses row Rows[t]+1
	Rows        []int32

	Before, After []float64
	Advance       int       // floats from one step's row to the next, or 0 to work in place
	Levels        []float64 // per step, what was taken out of its row of After
	Reverse       bool

	LogScale float64 // the log of all those levels is added to this
	Halo     work.Buffer
}

func (c *matrix) SumExtended(m *work.Meter, _ int, s *ExtendedSweep) {
	s.run(c.plan.Kernels, c.edges[directionOf(s.Reverse)].Get(m))
}

// A propagator sets next to x times a matrix.
type propagator interface {
	Propagate(next, x []wide.Number, halo *work.Buffer)
}

func (s *ExtendedSweep) run(k kernel.Set, matrix propagator) {
	stride, width := k.Stride, 2*k.States
	for step := range s.Rows {
		t, from, to := step, step, step+1
		if s.Reverse {
			t = len(s.Rows) - 1 - step
			from, to = t+1, t
		}
		x, row := wide.View(s.After[t*s.Advance:][:width]), int(s.Rows[t]+1)*stride
		s.Levels[t] = multiplyEmissions(x, wide.View(s.Before[from*s.Advance:][:width]), s.Probs[row:], s.Logs[row:])
		s.LogScale += s.Levels[t] * wide.LogLevel
		matrix.Propagate(wide.View(s.Before[to*s.Advance:][:width]), x, &s.Halo)
	}
}

// multiplyEmissions sets x to entry times the emissions, less the highest level, which it returns.
func multiplyEmissions(x, entry []wide.Number, probs, logs []float64) float64 {
	top := vec.NegInf
	entry, probs = entry[:len(x)], probs[:len(x)]
	for i := range x {
		product := entry[i].Scaled(probs[i])
		if product.Mantissa < wide.LevelDown {
			if probs[i] < wide.LevelDown && entry[i].Mantissa > 0 {
				product = entry[i].Times(wide.Exp(logs[i]))
			}
			product = product.Normal()
		}
		x[i] = product
		if product.Level > top {
			top = product.Level
		}
	}
	if top == 0 || top == vec.NegInf {
		return 0
	}
	for i := range x {
		x[i].Level -= top
	}
	return top
}
