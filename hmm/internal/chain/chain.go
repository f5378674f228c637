// Package chain holds a model's Markov chain in the forms that the algorithms read.
package chain

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A Chain is the transitions between states. Each method takes a slice of steps, so that the call
// costs nothing beside them. at is the position in the sequence of the slice's first step, for
// chains whose matrix varies. What is passed by pointer must live in a workspace, or it escapes.
type Chain interface {
	// Sum runs the forward recursion on scaled floats or, in reverse, the backward one.
	Sum(m *work.Meter, at int, s *kernel.Sweep)
	// SumBoth is Sum of a forward and a reverse sweep of equally many steps.
	SumBoth(m *work.Meter, forwardAt, backwardAt int, forward, backward *kernel.Sweep)
	// SumExtended is Sum on numbers of extended range.
	SumExtended(m *work.Meter, at int, s *ExtendedSweep)
	// NeedsExtended reports whether scaled floats are not worth a try.
	NeedsExtended(m *work.Meter) bool

	// Max runs the Viterbi recursion on logs.
	Max(m *work.Meter, at int, s *kernel.Sweep)
	// Trace fills path with the best states of a finished Max, given the state that follows them.
	Trace(m *work.Meter, at int, s *kernel.Sweep, path []int32, state int)

	// Predecessors lists the ways to enter each state from position at, and from any as early as since.
	Predecessors(m *work.Meter, at int) (edges *Edges, since int)
}

// Markov is a chain with its ends, and with what the algorithms need to plan a pass over it.
type Markov struct {
	Chain
	Kernels kernel.Set
	States  int
	Edges   int // nonzero transitions

	Start, Stop       Vector // Stop is all 1 in a model without stops
	LogStart, LogStop []float64

	// With an entry, a law or stays, the algorithms run on a chain that a [Binding] makes for each sequence.
	Entry Entry
	law   Law
	stays *stays
	Cells *Cells // nil unless its states are those of such a chain
	ends  *ends
	// Factor is what such a chain has taken out of the way into an end. It belongs with that step's emissions.
	Factor Factor

	// Earlier counts the first drivers of the law that come from the step which is left, and not from the next.
	Earlier int

	Mixing bool // see package wide
	Sparse bool // whether following nonzero transitions beats the vector kernels

	StepCost   int // rough operations for one step, with its emissions
	SliceSteps int // between chances to interrupt; their rows fit the first-level cache

	matrix *matrix
	// What it was made from.
	start, stop []float64
	rows        [][]float64
	allowMixing bool
}

// A Vector is one probability for each state, in both representations.
type Vector struct {
	Scaled   []float64
	Extended []wide.Number
}

// Emissions is what a chain's plan depends on besides its own numbers.
type Emissions struct {
	StepCost int
	// AllowMixing is false if some symbol is so rare in every state that it could underflow.
	AllowMixing bool
}

// New returns the chain of valid probabilities, dense or sparse as suits them. stop may be nil.
func New(m *work.Meter, k kernel.Set, start []float64, transition [][]float64, stop []float64, e Emissions) *Markov {
	n := k.States
	c := &Markov{Kernels: k, States: n, Mixing: e.AllowMixing, start: start, stop: stop, rows: transition,
		allowMixing: e.AllowMixing}
	for _, row := range m.Rows(transition) {
		c.Edges += vec.Nonzeros(row)
		for _, p := range row {
			c.Mixing = c.Mixing && p >= wide.LeastMixing
		}
	}
	// The cost of following one edge, in entries of a dense product.
	edgeCost := [...]int{kernel.Portable: 4, kernel.AVX2: 20, kernel.AVX512: 32, kernel.NEON: 10}[k.Level]
	c.Sparse = edgeCost*(c.Edges+n) < n*n
	c.StepCost = 100 + min(n*n, edgeCost*c.Edges) + e.StepCost
	c.SliceSteps = max(1, min(work.PollEvery/c.StepCost, 4096/k.Stride))

	if stop == nil {
		stop = vec.Filled(n, 1)
	}
	c.setStart(start)
	c.Stop = c.NewVector(vec.Map(stop, wide.New))
	c.LogStop = vec.Map(stop, vec.LogProb)

	if c.Sparse {
		own := newSparse(c, transition)
		c.Chain, c.matrix = own, &own.matrix
	} else {
		own := newDense(c, transition)
		c.Chain, c.matrix = own, &own.matrix
	}
	return c
}

// setStart takes a probability for each state, which with cells goes to its first.
func (c *Markov) setStart(probs []float64) {
	extended := slices.Repeat([]wide.Number{wide.Zero}, c.States)
	c.start, c.LogStart = probs, vec.Filled(c.Kernels.Stride, vec.NegInf)
	for i, p := range probs {
		if c.Cells != nil {
			i = c.Cells.First[i]
		}
		extended[i], c.LogStart[i] = wide.New(p), vec.LogProb(p)
	}
	c.Start = c.NewVector(extended)
}

// SetLaw makes the matrix vary. The one that the chain was made with is then that of a single whole step.
func (c *Markov) SetLaw(law Law) {
	c.law, c.Mixing = law, c.allowMixing && law.mayMix()
	c.Start = c.NewVector(c.Start.Extended)
}

// SetStays gives the states durations. The matrix that the chain was made with says what follows a stay.
// If the first stay is ongoing, it has the age of one that is met at a random step.
func (c *Markov) SetStays(durations []Duration, ongoing bool) {
	c.stays = &stays{durations: durations, ongoing: ongoing}
	c.stays.likely.Build = func(m *work.Meter) []int {
		return vec.Map(durations, func(d Duration) int { return d.likelyAges(m) })
	}
}

// IsPlain reports whether there is one matrix for all steps.
func (c *Markov) IsPlain() bool { return c.law == nil && c.stays == nil }

// IsFixed reports whether it is the same for every sequence.
func (c *Markov) IsFixed() bool { return c.IsPlain() && c.Entry == nil }

// HasCells reports whether it runs on several cells for each state, so that a state alone does not tell what follows.
func (c *Markov) HasCells() bool { return c.stays != nil }

// Opened returns the chain of a part of a sequence. Unless the part has the first step, every state is
// equally likely at its start, and unless it has the last, it need not stop.
func (c *Markov) Opened(first, last bool) *Markov {
	opened := *c
	if !first {
		opened.Entry = nil
		opened.setStart(vec.Filled(c.States, 1))
	}
	if !last {
		opened.Stop = c.NewVector(slices.Repeat([]wide.Number{wide.One}, c.States))
	}
	return &opened
}

// PrepareCounts adds what the start and the transitions count.
func (c *Markov) PrepareCounts(m *work.Meter, counts *tally.Counts) {
	counts.Transition = m.Matrix(c.States, c.States)
	if c.Entry != nil {
		c.Entry.Prepare(m, counts)
	}
	if c.law != nil {
		c.law.prepare(m, counts)
	}
	if c.stays != nil {
		if c.FillsGaps() {
			counts.CountGaps(false)
		}
		rows := c.States
		if c.stays.ongoing {
			rows *= 2
		}
		counts.Ended, counts.Lasted = make([][]float64, rows), make([][]float64, rows)
	}
}

// NewCounter returns what counts the expected transitions.
func (c *Markov) NewCounter() Counter {
	switch {
	case c.law != nil && c.ends != nil:
		return newEndingCounter(c)
	case c.law != nil:
		return newLawCounter(c)
	case c.stays != nil:
		return &stayCounter{plan: c}
	}
	return &matrixCounter{matrix: c.matrix}
}

// NewVector returns probabilities with their scaled form.
func (c *Markov) NewVector(extended []wide.Number) Vector {
	scaled, raise := make([]float64, c.Kernels.Stride), wide.Raiser(c.Mixing)
	for i, x := range extended {
		if x.Mantissa > 0 {
			scaled[i] = raise(max(x.Float(), math.SmallestNonzeroFloat64))
		}
	}
	return Vector{scaled, extended}
}
