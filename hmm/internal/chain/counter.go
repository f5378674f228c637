package chain

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// A Counter accumulates the expected transitions Σₜ ξₜ(i, j).
type Counter interface {
	// Add counts the transitions out of the first steps of a block that begins at a position.
	Add(m *work.Meter, at, steps int, block *Smoothed)
	// Flush adds what has been counted to some counts, and starts again from nothing.
	Flush(m *work.Meter, counts *tally.Counts)
}

// A SteadyCounter can also count steps whose sums have been taken elsewhere, if they all follow the same gap.
type SteadyCounter interface {
	// Matrix returns the transitions across a gap, which must be all that they depend on.
	Matrix(m *work.Meter, gap float64) [][]float64
	// AddOuter counts Σₜ Alpha(t, i) × Beta(t+1, j), which is at i × states + j.
	AddOuter(m *work.Meter, counts *tally.Counts, outer []float64, gap float64)
}

// Smoothed is a block of the forward-backward algorithm, scaled so that
//
//	ξₜ(i, j) = Alpha(t, i) × A(i, j) × Beta(t+1, j)
//
// where Beta includes the emission of its own step.
type Smoothed struct {
	Chain       Chain // that the block was run on
	Alpha, Beta []float64
	Width       int  // floats in a row of those
	Extended    bool // whether they hold numbers of extended range
	Gamma       []float64
	CellGamma   []float64 // with stays, as wide as Alpha; Gamma is its sum for each state
	Halo        work.Buffer

	// A block that segments gave has Gamma alone. They hold its other counts, which are yet to get the weight.
	segments *Segments
	weight   float64
}

func (s *Smoothed) rows(t int) (alpha, beta []float64) {
	return s.Alpha[t*s.Width:][:s.Width], s.Beta[(t+1)*s.Width:][:s.Width]
}

// Filtered sets row to α at step t, on some scale.
func (s *Smoothed) Filtered(row []float64, t int) {
	alpha := s.Alpha[t*s.Width:][:s.Width]
	if !s.Extended {
		copy(row, alpha)
		return
	}
	total := wide.Sum(wide.View(alpha))
	for i, x := range wide.View(alpha) {
		row[i] = x.Over(total)
	}
}

// Weigh has a block count as if it had been seen so many times.
func (s *Smoothed) Weigh(times float64, stride int) {
	if times == 1 {
		return
	}
	floats.Scale(times, s.Gamma)
	s.weight *= times
	alpha := s.Alpha[:len(s.Gamma)/stride*s.Width]
	if !s.Extended {
		floats.Scale(times, alpha)
		return
	}
	for i, x := range wide.View(alpha) {
		if x.Mantissa > 0 {
			wide.View(alpha)[i] = x.Scaled(times).Normal()
		}
	}
}

type matrixCounter struct {
	*matrix
	outer  []float64 // Σₜ Alpha(t, i) × Beta(t+1, j), which is yet to be multiplied by A(i, j)
	byEdge []float64 // counts at the slots of the backward edges
}

func (c *matrixCounter) Add(m *work.Meter, _, steps int, block *Smoothed) {
	if block.Extended || c.plan.Sparse {
		c.addByEdge(m, steps, block)
		return
	}
	if c.outer == nil {
		c.outer = m.Floats(block.Width * block.Width)
	}
	batch := max(8, 8*work.PollEvery/c.plan.StepCost)
	for t := 0; t < steps; t += batch {
		end := min(t+batch, steps)
		c.plan.Kernels.Outer(c.outer, block.Alpha[t*block.Width:end*block.Width], block.Beta[(t+1)*block.Width:])
		m.Add((end - t) * c.plan.StepCost)
	}
}

func (c *matrixCounter) addByEdge(m *work.Meter, steps int, block *Smoothed) {
	edges := c.edges[backward].Get(m)
	if c.byEdge == nil {
		c.byEdge = m.Floats(edges.slotCount())
	}
	for t := range steps {
		alpha, beta := block.rows(t)
		if block.Extended {
			gamma := block.Gamma[t*c.plan.Kernels.Stride:]
			edges.countExtended(c.byEdge, gamma, wide.View(alpha), wide.View(beta), &block.Halo)
		} else {
			edges.countScaled(c.byEdge, alpha, beta)
		}
		m.Add(c.plan.StepCost)
	}
}

func (c *matrixCounter) Flush(m *work.Meter, counts *tally.Counts) {
	if c.outer != nil {
		for i, row := range m.Rows(c.plan.rows) {
			for j, p := range row {
				if p > 0 { // elsewhere the sum may be infinite
					counts.Transition[i][j] += p * c.outer[i*c.plan.Kernels.Stride+j]
				}
			}
		}
	}
	c.outer = nil
	c.takeEdges(m, func(from, to int, count float64) { counts.Transition[from][to] += count })
}

func (c *matrixCounter) Matrix(*work.Meter, float64) [][]float64 { return c.plan.rows }

func (c *matrixCounter) AddOuter(_ *work.Meter, counts *tally.Counts, outer []float64, _ float64) {
	for i, row := range c.plan.rows {
		for j, p := range row {
			counts.Transition[i][j] += p * outer[i*len(row)+j]
		}
	}
}

// takeEdges visits what has been counted edge by edge, and forgets it.
func (c *matrixCounter) takeEdges(m *work.Meter, visit func(from, to int, count float64)) {
	if c.byEdge == nil {
		return
	}
	edges := c.edges[backward].Get(m)
	for edge, target := range edges.from {
		visit(int(edges.to[edge]), int(target), c.byEdge[edges.slot(edge)])
		m.AddNumbers(2)
	}
	c.byEdge = nil
}

// slotCount returns the length of a slice that has a number for each edge at its slot.
func (e *Edges) slotCount() int {
	if e.band != nil {
		return len(wide.View(e.band.weights))
	}
	return len(e.from)
}

func (e *Edges) slot(edge int) int {
	if e.band != nil {
		return int(e.band.slots[edge])
	}
	return edge
}

// countExtended adds ξ to each edge of the backward direction, which lists them by source.
// Where a state's gamma is 0, so is all that leaves it.
func (e *Edges) countExtended(counts, gamma []float64, alpha, beta []wide.Number, halo *work.Buffer) {
	if e.band != nil {
		e.band.count(counts, gamma, alpha, beta, halo)
		return
	}
	for i, source := range alpha {
		if gamma[i] == 0 {
			continue
		}
		for edge := e.starts[i]; edge < e.starts[i+1]; edge++ {
			product := source.Times(beta[e.from[edge]])
			if p := e.probs[edge]; p >= wide.LevelDown {
				counts[edge] += product.Scaled(p).Float()
			} else {
				counts[edge] += product.Normal().Times(wide.New(p)).Float()
			}
		}
	}
}

// countScaled is [Edges.countExtended] for rows of floats, on which no band runs.
func (e *Edges) countScaled(counts, alpha, beta []float64) {
	sources, targets, probs := e.to[:len(counts)], e.from[:len(counts)], e.probs[:len(counts)]
	for edge := range counts {
		counts[edge] += alpha[sources[edge]] * probs[edge] * beta[targets[edge]]
	}
}
