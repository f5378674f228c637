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
	into   [][]wide.Number // the transitions by destination

	stride, length    int
	keeps             bool // whether a backward pass is to follow
	entering, leaving []wide.Number
	moves             [][]float64
	gamma             work.Buffer
}

// segmentBytes is what a backward pass needs for each step and state.
const segmentBytes = 96

// Segments readies a forward pass over a sequence of one step or more. It returns nil if the plan has no stays, or
// if there is too little memory to keep what a backward pass needs.
func (b *Binding) Segments(m *work.Meter, plan *Markov, s Span, keeps bool) (*Segments, error) {
	if plan.stays == nil || plan.Cells != nil || keeps && m.Reserve(segmentBytes*float64(s.Steps)*float64(plan.States)) != nil {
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
	c.into = vec.Generate(n, func(j int) []wide.Number {
		return vec.Map(plan.rows, func(row []float64) wide.Number { return wide.New(row[j]) })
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
		for i := range c.states {
			emission := wide.From(b.Probs[at+i])
			if emission.Mantissa < wide.LevelDown {
				emission = wide.Exp(b.Logs[at+i])
			}
			s, sound := &c.states[i], false
			if c.leaving[i], sound = s.forward(m, t, c.entering[i], emission, t == c.length-1); !sound {
				return false
			}
			cost += s.cost()
		}
		for j, into := range c.into {
			c.entering[j] = wide.Dot(c.leaving, into)
		}
		m.Add(cost + 20*len(c.into)*len(c.into))
	}
	return true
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
	for j, into := range c.into {
		if begins[j] == 0 {
			continue
		}
		inverse := wide.One.DividedBy(wide.Dot(c.leaving, into))
		for i, p := range into {
			move := c.leaving[i].Times(p).Times(inverse).Float() * begins[j]
			ends[i] += move
			c.moves[i][j] += move
		}
	}
}

// count adds what the backward pass found, so many times.
func (c *Segments) count(m *work.Meter, counts *tally.Counts, times float64) {
	for i, row := range m.Rows(c.moves) {
		for j, moves := range row {
			counts.Transition[i][j] += times * moves
		}
		c.states[i].count(m, counts, times)
	}
}
