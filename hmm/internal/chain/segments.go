package chain

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Segments is the forward-backward algorithm of a chain with stays, in terms of whole stays (Guédon, 2003):
//
//	leaving(t, i)    = Σₛ entering(s, i) × P(a stay of t − s + 1 steps) × the emissions of i from s to t
//	entering(t+1, j) = Σᵢ leaving(t, i) × A(i, j)
//
// Nothing is held for each age, and a step costs one dot product for each state, so it is far quicker than a chain of
// cells. Those remain for what it gives up on: stays too unlikely for a float, or longer than [MostAges].
type Segments struct {
	stays  *stays
	states []stateStays
	into   [][]float64 // the transitions by destination

	stride, length    int
	keeps             bool // whether a backward pass is to follow
	entering, leaving []wide.Number
	shares, terms     []float64   // of leaving, at its top level
	moves             [][]float64 // by destination
	gamma             work.Buffer
}

// segmentBytes is what a backward pass needs for each step and state.
const segmentBytes = 96

// SegmentBytes is what [Segments] and [BestSegments] together hold for each step and state.
const SegmentBytes = segmentBytes + 8

// Segments readies a forward pass over a sequence of one step or more. It returns nil if the plan has no stays, or
// if there is too little memory to keep what a backward pass needs.
func (b *Binding) Segments(m *work.Meter, plan *Markov, s Span, keeps bool) (*Segments, error) {
	if plan.stays == nil || plan.Cells != nil ||
		keeps && !m.Affords(segmentBytes*float64(s.Steps)*float64(plan.States)) {
		return nil, nil
	}
	plan, err := b.enter(plan, s)
	if err != nil {
		return nil, err
	}
	c := &b.segments
	if c.stays != plan.stays {
		c.open(m, plan)
	}
	c.length, c.keeps = s.Steps, keeps
	for i := range c.states {
		c.entering[i] = c.states[i].begin(m, plan.Start.Extended[i], s.Steps, keeps)
	}
	return c, nil
}

func (c *Segments) open(m *work.Meter, plan *Markov) {
	n := plan.States
	c.stays, c.stride, c.moves = plan.stays, plan.Kernels.Stride, m.Matrix(n, n)
	c.entering, c.leaving = make([]wide.Number, n), make([]wide.Number, n)
	c.shares, c.terms = make([]float64, n), make([]float64, n)
	c.into = vec.Generate(n, func(j int) []float64 {
		return vec.Map(plan.rows, func(row []float64) float64 { return row[j] })
	})
	c.states = slices.Grow(c.states[:0], n)[:n]
	for i := range c.states {
		c.states[i].lengths = stayLengths{stays: plan.stays, state: i}
		c.states[i].k = plan.Kernels.Flat()
	}
}

func (c *Segments) held() int {
	bytes := work.Held(c.gamma)
	for _, s := range c.states[:cap(c.states)] {
		bytes += segmentBytes * cap(s.entries)
	}
	return bytes
}

// Forward takes the next block of steps, which has both forms of emissions. It reports false if it gives up.
func (c *Segments) Forward(m *work.Meter, b *emit.Block) bool {
	for k, row := range b.Rows {
		t, at, cost := b.First+k, int(row+1)*c.stride, 0
		// Each state's sum is begun before any is looked at, so that they overlap in the processor.
		for i := range c.states {
			emission := wide.From(b.Probs[at+i])
			if emission.Mantissa < wide.LevelDown {
				emission = wide.Exp(b.Logs[at+i])
			}
			if !c.states[i].enter(m, c.entering[i], emission, t == c.length-1) {
				return false
			}
		}
		for i := range c.states {
			s, sound := &c.states[i], false
			if c.leaving[i], sound = s.leave(m, t, t == c.length-1); !sound {
				return false
			}
			cost += s.cost()
		}
		top := c.shareLeaving()
		for j := range c.entering {
			sum, level := c.termsInto(j, top)
			c.entering[j] = wide.Number{Mantissa: sum, Level: level}.Normal()
		}
		m.Add(cost + 20*len(c.into)*len(c.into))
	}
	return true
}

// shareLeaving sets shares, and returns their level.
func (c *Segments) shareLeaving() (top float64) {
	top = topLevel(c.leaving)
	for i, x := range c.leaving {
		c.shares[i] = shareAt(x, top)
	}
	return top
}

// termsInto sets terms to the ways into a state, and returns their sum and their level.
// That is the level of the shares, unless some that have underflowed could matter.
func (c *Segments) termsInto(j int, top float64) (sum, level float64) {
	shares, terms := c.shares[:len(c.into[j])], c.terms[:len(c.into[j])]
	for i, p := range c.into[j] {
		terms[i] = shares[i] * p
		sum += terms[i]
	}
	if sum >= leastWindowSum {
		return sum, top
	}
	total := wide.Zero
	for i, p := range c.into[j] {
		total = total.Plus(c.leaving[i].Times(wide.New(p))).Normal()
	}
	for i, p := range c.into[j] {
		terms[i] = c.leaving[i].Times(wide.New(p)).Over(wide.Number{Mantissa: 1, Level: total.Level})
	}
	return total.Mantissa, total.Level
}

// LogLikelihood follows the last block, and leaves out the offsets of the emissions.
func (c *Segments) LogLikelihood() float64 { return wide.Sum(c.leaving).Log() }

// Backward follows the forward pass over a possible sequence, and makes that one block. It works in posterior
// probabilities alone: that of a stay's end is shared among its beginnings, and that of a beginning among the
// ends before it, each as in the forward pass.
func (c *Segments) Backward(m *work.Meter, block *Smoothed) {
	n, total := len(c.states), wide.Sum(c.leaving)
	if cap(c.gamma) < c.length*c.stride {
		c.gamma = work.UnclearedFloats(c.length * c.stride)
	}
	gamma := c.gamma[:c.length*c.stride]
	ends, begins := vec.Map(c.leaving, func(x wide.Number) float64 { return x.Over(total) }), make([]float64, n)
	for i := range c.states {
		c.states[i].turn(m)
		clear(c.moves[i])
	}
	for t := c.length - 1; t >= 0; t-- {
		row, cost := gamma[t*c.stride:][:c.stride], 0
		clear(row)
		for i := range c.states {
			row[i], begins[i] = c.states[i].backward(t, ends[i], t == c.length-1)
			cost += 2 * c.states[i].cost()
		}
		if t > 0 {
			c.shareMoves(t-1, ends, begins)
		}
		m.Add(cost + 20*n*n)
	}
	*block = Smoothed{Gamma: gamma, Halo: block.Halo, segments: c, weight: 1}
}

// shareMoves sets the posteriors of the ends at step t, given those of the beginnings that follow.
func (c *Segments) shareMoves(t int, ends, begins []float64) {
	clear(ends)
	for i := range c.states {
		c.leaving[i] = c.states[i].steps[t].leaving
	}
	top := c.shareLeaving()
	for j, posterior := range begins {
		if posterior == 0 {
			continue
		}
		sum, _ := c.termsInto(j, top)
		weight, moves := posterior/sum, c.moves[j][:len(ends)]
		for i, term := range c.terms[:len(ends)] {
			ends[i] += term * weight
			moves[i] += term * weight
		}
	}
}

// count adds what the backward pass found, so many times.
func (c *Segments) count(m *work.Meter, counts *tally.Counts, times float64) {
	for j, into := range m.Rows(c.moves) {
		for i, moves := range into {
			counts.Transition[i][j] += times * moves
		}
		c.states[j].count(m, counts, times)
	}
}
