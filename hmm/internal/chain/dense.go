package chain

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// dense runs on the vector kernels. Its packed matrices are large, so each is built on first use.
type dense struct {
	matrix
	kernels kernel.Set
	probs   [2]work.Lazy[[]float64] // by direction
	logs    work.Lazy[[]float64]
	logInto work.Lazy[[]float64] // transposed, as plain rows
}

func newDense(plan *Markov, rows [][]float64) *dense {
	c := &dense{kernels: plan.Kernels}
	c.init(plan, entriesOf(rows))
	raise := wide.Raiser(plan.Mixing)
	c.probs[forward].Build = c.packer(plan.Kernels, false, raise)
	c.probs[backward].Build = c.packer(plan.Kernels, true, raise)
	c.logs.Build = c.packer(plan.Kernels, false, vec.LogProb)
	c.logInto.Build = c.packer(plan.Kernels.Rows(), true, vec.LogProb)
	return c
}

// packer returns what lays out f of the transitions for k, padded with f(0).
func (c *dense) packer(k kernel.Set, transposed bool, f func(float64) float64) func(*work.Meter) []float64 {
	return func(m *work.Meter) []float64 {
		return k.Pack(func(i, j int) float64 {
			m.AddNumbers(1)
			if transposed {
				i, j = j, i
			}
			return f(c.plan.rows[i][j])
		}, f(0))
	}
}

func (c *dense) NeedsExtended(*work.Meter) bool { return false }

func (c *dense) Sum(m *work.Meter, _ int, s *kernel.Sweep) {
	s.Matrix = c.probs[directionOf(s.Reverse)].Get(m)
	c.kernels.Sum(s)
}

func (c *dense) SumBoth(m *work.Meter, _, _ int, f, b *kernel.Sweep) {
	f.Matrix = c.probs[forward].Get(m)
	b.Matrix = c.probs[backward].Get(m)
	c.kernels.SumBoth(f, b)
}

func (c *dense) Max(m *work.Meter, _ int, s *kernel.Sweep) {
	s.Matrix = c.logs.Get(m)
	c.kernels.Max(s)
}

func (c *dense) Trace(m *work.Meter, _ int, s *kernel.Sweep, path []int32, state int) {
	if c.kernels.HasBackpointers() {
		c.kernels.Trace(path, s, nil, state)
	} else {
		c.kernels.Trace(path, s, c.logInto.Get(m), state)
	}
}
