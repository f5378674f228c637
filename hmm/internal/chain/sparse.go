package chain

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// sparse follows the nonzero transitions, where they are few.
type sparse struct {
	matrix
	stride int
}

func newSparse(plan *Markov, rows [][]float64) *sparse {
	c := &sparse{stride: plan.Kernels.Stride}
	c.init(plan, entriesOf(rows))
	return c
}

// A long band is as quick in extended range, and would nearly always come to need it.
func (c *sparse) NeedsExtended(m *work.Meter) bool { return c.edges[forward].Get(m).band != nil }

func (c *sparse) Sum(m *work.Meter, _ int, s *kernel.Sweep) {
	edges := c.edges[directionOf(s.Reverse)].Get(m)
	c.plan.Kernels.SumWith(s, func(next, x []float64, t int) { edges.multiply(next, x, s.Scales[t]) })
}

func (c *sparse) SumBoth(m *work.Meter, forwardAt, backwardAt int, f, b *kernel.Sweep) {
	c.Sum(m, backwardAt, b)
	c.Sum(m, forwardAt, f)
}

func (e *Edges) multiply(next, x []float64, scale float64) {
	from, probs := e.from, e.raised[:len(e.from)]
	for _, s := range e.spans {
		total := 0.0
		for edge, upTo := uint(s.first), from[:s.end]; edge < uint(len(upTo)); edge++ {
			total += x[upTo[edge]] * probs[edge]
		}
		next[s.state] = total * scale
	}
}

func (c *sparse) Max(m *work.Meter, _ int, s *kernel.Sweep) {
	c.maxWith(s, c.edges[forward].Get(m).relax)
}

func (c *sparse) maxWith(s *kernel.Sweep, relax func(next, scores []float64)) {
	stride, states := c.stride, c.plan.States
	for t, row := range s.Rows {
		scores := s.After[t*stride:][:states]
		floats.AddTo(scores, s.Before[t*stride:][:states], s.Table[int(row+1)*stride:][:states])
		relax(s.Before[(t+1)*stride:][:states], scores)
	}
}

// relax sets next(j) to the maximum over i of scores(i) + log A(i, j).
func (e *Edges) relax(next, scores []float64) {
	from, logs := e.from, e.logs[:len(e.from)]
	for _, s := range e.spans {
		// No score is positive, so the best has the lowest bits, and integers compare without a branch.
		best := math.Float64bits(vec.NegInf)
		for edge, upTo := uint(s.first), from[:s.end]; edge < uint(len(upTo)); edge++ {
			best = min(best, math.Float64bits(scores[upTo[edge]]+logs[edge]))
		}
		next[s.state] = math.Float64frombits(best)
	}
}

func (c *sparse) Trace(m *work.Meter, _ int, s *kernel.Sweep, path []int32, state int) {
	edges := c.edges[forward].Get(m)
	for t := len(path) - 1; t >= 0; t-- {
		state = edges.BestInto(state, s.After[t*c.stride:])
		path[t] = int32(state)
	}
}
