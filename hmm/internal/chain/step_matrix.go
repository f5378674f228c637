package chain

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// oneMatrix is a chain that pays no heed to positions.
type oneMatrix = Chain

// A stepMatrix is a dense chain that may serve a single step, so it reuses its memory and builds only what is read.
type stepMatrix struct {
	k       kernel.Set
	version int
	key     []float64
	probs   work.Buffer

	built    [forms]bool
	tables   [forms]work.Buffer
	edges    *Edges
	reversed bool // which way the latest extended sweep runs
}

// The forms of a stepMatrix, after the packed probabilities in each direction.
const (
	plainLogs = backward + 1 + iota
	packedLogs
	logsInto
	wideForward
	wideBackward
	forms
)

func (c *stepMatrix) reset(k kernel.Set) {
	c.k, c.version, c.built, c.edges = k, 0, [forms]bool{}, nil
	c.probs.Resize(k.States * k.States)
}

func (c *stepMatrix) table(form int) []float64 {
	if !c.built[form] {
		c.build(form)
		c.built[form] = true
	}
	return c.tables[form]
}

func (c *stepMatrix) build(form int) {
	n, table := c.k.States, &c.tables[form]
	switch form {
	case forward, backward:
		c.k.PackInto(table.Resize(c.k.Stride*c.k.Stride), c.probs, form == backward, 0)
		raiseForScaling(*table)
	case plainLogs:
		whole := (n*n + kernel.MostLanes - 1) &^ (kernel.MostLanes - 1) // vectors, for which a buffer has room
		logs := kernel.Log(table.Resize(n * n)[:whole], c.probs[:whole])
		for i, p := range c.probs {
			if p == 0 {
				logs[i] = vec.NegInf
			} else if logs[i] > 0 {
				logs[i] = 0
			}
		}
	case packedLogs:
		c.k.PackInto(table.Resize(c.k.Stride*c.k.Stride), c.table(plainLogs), false, vec.NegInf)
	case logsInto:
		c.k.Rows().PackInto(table.Resize(c.k.Stride*c.k.Stride), c.table(plainLogs), true, vec.NegInf)
	default:
		sources := wide.View(table.Resize(2 * n * n))
		for at, p := range c.probs {
			if form == wideForward {
				at = at%n*n + at/n
			}
			sources[at] = wide.New(p)
		}
	}
}

func (c *stepMatrix) NeedsExtended(*work.Meter) bool { return false }

func (c *stepMatrix) Sum(_ *work.Meter, _ int, s *kernel.Sweep) {
	s.Matrix = c.table(directionOf(s.Reverse))
	c.k.Sum(s)
}

func (c *stepMatrix) SumBoth(_ *work.Meter, _, _ int, f, b *kernel.Sweep) {
	f.Matrix, b.Matrix = c.table(forward), c.table(backward)
	c.k.SumBoth(f, b)
}

func (c *stepMatrix) SumExtended(_ *work.Meter, _ int, s *ExtendedSweep) {
	c.reversed = s.Reverse
	s.run(c.k, c)
}

// Propagate implements [propagator].
func (c *stepMatrix) Propagate(next, x []wide.Number, _ *work.Buffer) {
	sources := wide.View(c.table(wideForward + directionOf(c.reversed)))
	for j := range next {
		next[j] = wide.Dot(x, sources[j*len(x):])
	}
}

func (c *stepMatrix) Max(_ *work.Meter, _ int, s *kernel.Sweep) {
	s.Matrix = c.table(packedLogs)
	c.k.Max(s)
}

func (c *stepMatrix) Trace(_ *work.Meter, _ int, s *kernel.Sweep, path []int32, state int) {
	c.k.Trace(path, s, c.table(logsInto), state)
}

func (c *stepMatrix) Predecessors(m *work.Meter, _ int) (*Edges, int) {
	if c.edges == nil {
		n := c.k.States
		plan := &Markov{Kernels: kernel.For(kernel.Portable, n), States: n, Edges: vec.Nonzeros(c.probs)}
		c.edges = newEdges(m, plan, entriesOf(vec.Generate(n, func(i int) []float64 { return c.probs[i*n:][:n] })), false)
	}
	return c.edges, 0
}
