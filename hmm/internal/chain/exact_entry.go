package chain

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// In real time an end is entered at exactly the time of its row, and not just somewhere in the gap before it.
// So the way from state i into the end e is a head, which stays clear of the ends, and then a last move:
//
//	Σₖ A^(gap−1)(i, k) A(k, e)   in whole steps
//	Σₖ exp(Q·gap)(i, k) Q(k, e)  in continuous time, where it is a density
//
// The last driver of a law of real time is the gap.

// ends are those of a chain in real time.
type ends struct {
	states     []int
	continuous bool
}

// SetExactEnds says that some states are entered at exactly the time of their row.
func (c *Markov) SetExactEnds(states []int, continuous bool) { c.ends = &ends{states, continuous} }

// HasExactEnds reports whether the way into an end is other than the ordinary transition.
func (c *Markov) HasExactEnds() bool { return c.ends != nil }

// A jumper is the generator of a law of continuous time.
type jumper interface {
	// ratesAt returns the rates within a gap, with a diagonal of 0.
	ratesAt(m *work.Meter, drivers []float64) []float64
	// countJumps adds expected jumps that took no time.
	countJumps(m *work.Meter, jumps, drivers []float64)
}

// A cyclic law has drivers besides the gap that depend on the time of a row.
type cyclic interface {
	// rewind makes them those of a row that comes so much earlier.
	rewind(drivers []float64, by float64)
}

// shortened appends to dst the drivers of a row that has only the first part of another's gap.
func shortened(dst, drivers []float64, law Law, gap float64) []float64 {
	dst = append(dst, drivers...)
	if cycle, ok := law.(cyclic); ok {
		cycle.rewind(dst, dst[len(dst)-1]-gap)
	}
	dst[len(dst)-1] = gap
	return dst
}

// entry returns the step at which a span enters an end, and that state. The step is -1 if it enters none, as one
// that only goes on in an end does not.
func (e *ends) entry(s Span) (at, state int) {
	if !s.Ends {
		return -1, 0
	}
	state = e.states[s.End]
	if s.continues() && s.Previous.LogProbs[state] > vec.NegInf {
		return -1, 0
	}
	return s.Lifetime, state
}

// ExactEntry returns the step at which a span enters an end by another way than one ordinary transition, and that
// state. The step is -1 if there is none.
func (c *Markov) ExactEntry(s Span) (at, state int) {
	at, state = c.ends.entry(s)
	if at < 0 || at == 0 && !s.continues() || !c.ends.continuous && s.Inputs.Gaps()[at] <= 1 {
		return -1, 0
	}
	return at, state
}

// CheckEnd returns an error if a span enters an end that no time leads up to.
func (c *Markov) CheckEnd(s Span) error {
	if c.ends == nil {
		return nil
	}
	switch at, _ := c.ends.entry(s); {
	case at < 0:
	case at == 0 && !s.continues():
		if c.ends.continuous {
			return &fault.Value{Value: math.NaN(), Problem: "is an end, which in continuous time cannot come first; " +
				"add a row for when the sequence began, or leave the sequence out"}
		}
	case s.Inputs.Gaps()[at] == 0:
		return &fault.Value{Position: at, Value: math.NaN(), Problem: "is an end at the same time as the row before it; " +
			"give it a later time, or leave out that row"}
	}
	return nil
}

// TimeEntry takes the inputs of a [Binding.Walk] whose last step is its first in an end. It moves that step back to
// when the end was entered.
func (b *Binding) TimeEntry(m *work.Meter, plan *Markov, inputs emit.Sequence, from, end int, rng *stats.Random) {
	t := inputs.Len() - 1
	if plan.law == nil {
		inputs.Gaps()[t] = min(inputs.Gaps()[t], float64(max(1, b.walked)))
		return
	}
	drivers := vec.Map(b.varying.drivers, func(values []float64) float64 { return values[t] })
	sooner := shortened(nil, drivers, plan.law, b.varying.drawEntry(m, drivers, from, end, rng))
	for k, input := range plan.law.Drivers() {
		if sooner[k] != drivers[k] {
			inputs[input].Values[t] = sooner[k]
		}
	}
}

// drawEntry returns how far into a gap an end was entered. It inverts the chance of having entered it, by bisection.
func (v *varying) drawEntry(m *work.Meter, drivers []float64, from, end int, rng *stats.Random) float64 {
	matrix, key := make([]float64, v.States*v.States), make([]float64, len(drivers))
	entered := func(gap float64) float64 {
		v.generator.fill(m, matrix, shortened(key[:0], drivers, v.law, gap))
		return matrix[from*v.States+end]
	}
	const precision = 1e-12 // of the gap that is drawn
	low, high := 0.0, drivers[len(drivers)-1]
	for chance := rng.Open() * entered(high); ; {
		middle := (low + high) / 2
		if !v.ends.continuous {
			middle = math.Floor(middle)
		}
		switch {
		case middle == low || high-low < precision*high:
			return high
		case entered(middle) < chance:
			low = middle
		default:
			high = middle
		}
	}
}
