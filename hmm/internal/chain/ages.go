package chain

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// stays make a chain semi-Markov: each state has a duration, and the transitions say what follows a stay.
type stays struct {
	durations []Duration
	ongoing   bool // whether the first stay began before the first step
	// likely has for each state the age that its stays rarely reach. It is 1 if all last one step.
	likely work.Lazy[[]int]
	// horizon is nil unless gaps count steps. See [stays.findHorizon].
	horizon *work.Lazy[int]
}

// cellsFor returns the cells of a state that tells so many ages apart.
func (s *stays) cellsFor(ages int) int {
	if s.ongoing {
		return 2*ages - 1
	}
	return ages
}

// Cells divide each state of a model into several of the chain that runs it, which all have its emissions.
type Cells struct {
	First  []int   // the cells of state i are First[i] up to First[i+1]
	Fresh  []int   // the cell in which a stay begins; any before it are those of an ongoing first stay
	Owners []int32 // the state of each cell
}

// ages is the Markov chain over pairs of a state and the age of its stay.
// A state's last cell takes all the greater ages, and keeps its own chance of ending.
// An ongoing first stay has cells of its own, by the steps since the start, and shares only the last.
type ages struct {
	sparse
	Cells
	Markov Markov

	transition, logTransition [][]float64
	ending, lasting           []float64
	logEnding, logLasting     []float64
	leaving, entering         []float64 // for each state, during one step
}

// newAges returns the chain of a plan with stays, with so many cells for each state. It serves one goroutine.
func newAges(m *work.Meter, plan *Markov, counts []int) *ages {
	n := plan.States
	c := &ages{Cells: Cells{First: make([]int, n+1), Fresh: make([]int, n)}, transition: plan.rows,
		leaving: make([]float64, n), entering: make([]float64, n)}
	edges, leastMove := 0, 1.0
	for i, ages := range counts {
		count := plan.stays.cellsFor(ages)
		c.First[i+1], c.Fresh[i] = c.First[i]+count, c.First[i]+count-ages
		c.Owners = append(c.Owners, slices.Repeat([]int32{int32(i)}, count)...)
		edges += count * (1 + vec.Nonzeros(c.transition[i]))
		leastMove = min(leastMove, slices.Min(slices.Delete(slices.Clone(c.transition[i]), i, i+1)))
	}
	cells := c.First[n]
	c.ending, c.lasting = m.Floats(cells), m.Floats(cells)
	k := kernel.For(plan.Kernels.Level, cells)
	c.Markov = Markov{Chain: c, Kernels: k, States: cells, Sparse: true, Cells: &c.Cells, stays: plan.stays,
		LogStop: make([]float64, cells)}
	for i, d := range plan.stays.durations {
		lo, fresh, hi := c.First[i], c.Fresh[i], c.First[i+1]
		d.Hazards(m, 0, c.ending[fresh:hi], c.lasting[fresh:hi])
		copy(c.ending[lo:fresh], c.ending[fresh:])
		copy(c.lasting[lo:fresh], c.lasting[fresh:])
		d.ToOngoing(0, c.ending[lo:fresh], c.lasting[lo:fresh])
	}
	c.Markov.Edges = edges - (cells - vec.Nonzeros(c.lasting))
	// Every state is then refilled at every step, and no age has better prospects than another by more than that.
	c.Markov.Mixing = plan.allowMixing && min(leastMove*slices.Min(c.ending), slices.Min(c.lasting)) >= wide.LeastMixing
	c.Markov.setStart(plan.start)
	c.Markov.Stop = c.Markov.NewVector(slices.Repeat([]wide.Number{wide.One}, cells))
	c.Markov.StepCost = plan.StepCost + 20*edges
	c.Markov.SliceSteps = max(1, min(work.PollEvery/c.Markov.StepCost, 4096/k.Stride))
	c.stride = k.Stride
	c.init(&c.Markov, c.entries)
	return c
}

// has reports whether its states have so many ages.
func (c *ages) has(counts []int) bool {
	for i, count := range counts {
		if c.First[i+1]-c.Fresh[i] != count {
			return false
		}
	}
	return true
}

// older returns the cell that follows one while its stay lasts.
func (c *ages) older(cell int) int {
	state := c.Owners[cell]
	if last := c.First[state+1] - 1; cell == last || cell+1 == c.Fresh[state] {
		return last
	}
	return cell + 1
}

func (c *ages) entries(m *work.Meter, visit func(from, to int, p float64)) {
	for cell, i := range c.Owners {
		if c.lasting[cell] > 0 {
			visit(cell, c.older(cell), c.lasting[cell])
		}
		for j, p := range c.transition[i] {
			if p > 0 {
				visit(cell, c.Fresh[j], max(p*c.ending[cell], math.SmallestNonzeroFloat64))
			}
		}
		m.AddNumbers(len(c.transition))
	}
}

// NeedsExtended implements [Chain]. The shares of old ages soon underflow, which only a mixing chain can bear.
func (c *ages) NeedsExtended(*work.Meter) bool { return !c.Markov.Mixing }

// Sum implements [Chain].
func (c *ages) Sum(_ *work.Meter, _ int, s *kernel.Sweep) {
	c.Markov.Kernels.SumWith(s, func(next, x []float64, t int) {
		if s.Reverse {
			c.multiplyBackward(next, x, s.Scales[t])
		} else {
			c.multiplyForward(next, x, s.Scales[t])
		}
	})
}

// SumBoth implements [Chain].
func (c *ages) SumBoth(m *work.Meter, forwardAt, backwardAt int, f, b *kernel.Sweep) {
	c.Sum(m, backwardAt, b)
	c.Sum(m, forwardAt, f)
}

// negligibleShare is where a cell becomes 0, since subnormal numbers are slow.
const negligibleShare = 0x1p-300

func (c *ages) multiplyForward(next, x []float64, scale float64) {
	clear(c.entering)
	for i, row := range c.transition {
		lo, hi := c.First[i], c.First[i+1]
		floats.AddScaled(c.entering, scale*floats.Dot(x[lo:hi], c.ending[lo:hi]), row)
	}
	for i, entering := range c.entering {
		lo, hi := c.First[i], c.First[i+1]
		own, lasting, share := next[lo:hi], c.lasting[lo:hi], 0.0
		for age, old := range x[lo:hi] {
			own[age] = share
			share = old * lasting[age] * scale
			if share < negligibleShare {
				share = 0
			}
		}
		fresh := &next[c.Fresh[i]]
		share, *fresh = share+*fresh, entering
		own[len(own)-1] += share
	}
}

func (c *ages) multiplyBackward(next, x []float64, scale float64) {
	for j := range c.entering {
		c.entering[j] = x[c.Fresh[j]]
	}
	for i, row := range c.transition {
		lo, hi, leaving := c.First[i], c.First[i+1], scale*floats.Dot(row, c.entering)
		own, ending, lasting := next[lo:hi], c.ending[lo:hi], c.lasting[lo:hi]
		for age, older := range x[lo+1 : hi] {
			own[age] = ending[age]*leaving + lasting[age]*older*scale
		}
		own[len(own)-1] = ending[len(own)-1]*leaving + lasting[len(own)-1]*x[hi-1]*scale
		if cell := c.Fresh[i] - 1; cell >= lo {
			next[cell] = c.ending[cell]*leaving + c.lasting[cell]*x[hi-1]*scale
		}
	}
}

// Max implements [Chain].
func (c *ages) Max(m *work.Meter, _ int, s *kernel.Sweep) {
	if c.logEnding == nil {
		logs := func(probs []float64) []float64 { return vec.Map(probs, vec.LogProb) }
		c.logEnding, c.logLasting, c.logTransition = logs(c.ending), logs(c.lasting), m.MapRows(c.transition, logs)
	}
	c.maxWith(s, c.relax)
}

func (c *ages) relax(next, scores []float64) {
	for i := range c.leaving {
		lo, hi := c.First[i], c.First[i+1]
		own, ending, lasting := next[lo:hi], c.logEnding[lo:hi], c.logLasting[lo:hi]
		best, older := vec.NegInf, vec.NegInf
		for age, score := range scores[lo:hi] {
			own[age], older = older, score+lasting[age]
			if leaving := score + ending[age]; leaving > best {
				best = leaving
			}
		}
		fresh := &next[c.Fresh[i]]
		older, *fresh = max(older, *fresh), vec.NegInf
		own[len(own)-1], c.leaving[i] = max(own[len(own)-1], older), best
	}
	for i, row := range c.logTransition {
		for j, logProb := range row {
			next[c.Fresh[j]] = max(next[c.Fresh[j]], c.leaving[i]+logProb)
		}
	}
}

// stayCounter counts the edges between cells, and folds them into those between states.
type stayCounter struct {
	plan   *Markov
	ages   *ages
	byEdge *matrixCounter
	folded tally.Counts
}

func (c *stayCounter) Add(m *work.Meter, at, steps int, block *Smoothed) {
	if block.segments != nil {
		c.prepare(m)
		block.segments.count(m, &c.folded, block.weight)
		return
	}
	if own := block.Chain.(*ages); own != c.ages {
		c.fold(m)
		c.ages, c.byEdge = own, &matrixCounter{matrix: &own.matrix}
	}
	cells := *block
	cells.Gamma = block.CellGamma
	c.byEdge.Add(m, at, steps, &cells)
}

func (c *stayCounter) prepare(m *work.Meter) {
	if c.folded.Transition == nil {
		c.plan.PrepareCounts(m, &c.folded)
	}
}

func (c *stayCounter) fold(m *work.Meter) {
	c.prepare(m)
	if c.ages == nil {
		return
	}
	a, own := c.ages, &c.folded
	n := len(a.Fresh)
	for row := range own.Ended {
		own.MakeRoom(row, a.First[row%n+1]-a.Fresh[row%n])
	}
	c.byEdge.takeEdges(m, func(from, to int, count float64) {
		i, j := a.Owners[from], a.Owners[to]
		own.Transition[i][j] += count
		row, age := int(i), from-a.Fresh[i]
		if age < 0 {
			row, age = n+row, from-a.First[i]
		}
		if i == j {
			own.Lasted[row][age] += count
		} else {
			own.Ended[row][age] += count
		}
	})
}

func (c *stayCounter) Flush(m *work.Meter, counts *tally.Counts) {
	c.fold(m)
	counts.MergeMoves(m, &c.folded)
	c.folded = tally.Counts{}
}
