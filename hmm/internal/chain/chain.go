// Package chain holds a model's Markov chain in the forms that the algorithms read.
package chain

import (
	"math"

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

	// With a Law or Stays, the algorithms run on a [Varying] or [Ages] chain that is made for each sequence.
	Law   Law
	Stays *Stays
	Ages  *Ages // nil unless the states are its cells

	Mixing bool // see package wide
	Sparse bool // whether following nonzero transitions beats the vector kernels

	StepCost   int // rough operations for one step, with its emissions
	SliceSteps int // between chances to interrupt; their rows fit the first-level cache

	matrix *matrix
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
	c := &Markov{Kernels: k, States: n, Mixing: e.AllowMixing}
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
	c.Start = c.NewVector(vec.Map(start, wide.New))
	c.Stop = c.NewVector(vec.Map(stop, wide.New))
	c.LogStart = append(vec.Map(start, vec.LogProb), vec.Filled(k.Stride-n, vec.NegInf)...)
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

// SetLaw makes the matrix vary. The one that the chain was made with is then that of a single whole step.
func (c *Markov) SetLaw(law Law, e Emissions) {
	c.Law, c.Mixing = law, e.AllowMixing && law.mayMix()
	c.Start = c.NewVector(c.Start.Extended)
}

// SetStays gives the states durations. The matrix that the chain was made with says what follows a stay.
func (c *Markov) SetStays(durations []Duration, transition [][]float64, e Emissions) {
	c.Stays = &Stays{Durations: durations, Transition: transition, AllowMixing: e.AllowMixing}
	c.Stays.likely.Build = func(m *work.Meter) []int {
		return vec.Map(durations, func(d Duration) int { return d.likelyAges(m) })
	}
}

// IsPlain reports whether there is one matrix for all steps.
func (c *Markov) IsPlain() bool { return c.Law == nil && c.Stays == nil }

// PrepareCounts adds what the transitions count.
func (c *Markov) PrepareCounts(m *work.Meter, counts *tally.Counts) {
	counts.Transition = m.Matrix(c.States, c.States)
	if c.Law != nil {
		c.Law.prepare(m, counts)
	}
	if c.Stays != nil {
		counts.Ended, counts.Lasted = make([][]float64, c.States), make([][]float64, c.States)
	}
}

// NewCounter returns what counts the expected transitions.
func (c *Markov) NewCounter() Counter {
	switch {
	case c.Law != nil:
		return newLawCounter(c)
	case c.Stays != nil:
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
