package chain

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// An Entry is a start that depends on the inputs of a sequence's first step.
type Entry interface {
	// Probs returns that of each state.
	Probs(inputs emit.Sequence) ([]float64, error)
	// Prepare adds what it counts, and Count adds the posterior of a first step to that.
	Prepare(m *work.Meter, counts *tally.Counts)
	Count(counts *tally.Counts, inputs emit.Sequence, gamma []float64)
}

// A Binding makes the chain that a model has for one sequence, which is valid until the next call.
// It keeps its tables for the next. The zero value is ready.
type Binding struct {
	entered      Markov
	varying      varying
	ending       ending
	segments     Segments
	bestSegments BestSegments

	stays *stays
	ages  []*ages // that have been built for those

	walked int // the steps of the latest gap that a walk has taken one by one, which stop at an end
}

// Held bounds the bytes that it holds.
func (b *Binding) Held() (bytes int) {
	for _, ages := range b.ages {
		bytes += cellBytes * ages.Markov.Edges
	}
	if b.varying.plan != nil {
		bytes += int(varyingBytes(b.varying.States))
	}
	bytes += b.segments.held() + 8*cap(b.bestSegments.choices)
	return bytes + b.varying.tiles[forward].held() + b.varying.tiles[backward].held()
}

// Release lets go of the model and the sequence.
func (b *Binding) Release() {
	b.entered, b.stays, b.ages = Markov{}, nil, nil
	b.varying.release()
	b.ending.part, b.ending.extendedPart = kernel.Sweep{}, ExtendedSweep{}
}

// A Span is one or more steps that follow a belief, which may be nil.
type Span struct {
	Previous *Belief
	Inputs   emit.Sequence // with any gaps
	Steps    int
	Checked  bool // whether the inputs have passed [Markov.CheckInputs]
	// If it Ends, the steps from Lifetime on are in the one that End numbers.
	Ends          bool
	Lifetime, End int
	HasEnded      bool // whether the belief is in an end
}

func (s Span) continues() bool { return s.Previous != nil && s.Previous.Steps > 0 }

// An Overflow returns the first of some states whose last cell the observations make matter, or -1.
type Overflow func(c *Markov, states []int) (int, error)

// Bind returns the chain of a plan over a span. overflow is nil if that has no observations.
func (b *Binding) Bind(m *work.Meter, plan *Markov, s Span, overflow Overflow) (*Markov, error) {
	switch plan, err := b.enter(plan, s); {
	case err != nil:
		return nil, err
	case plan.law != nil:
		return b.bindLaw(m, plan, plan.withIdleInputs(s))
	case plan.stays != nil && overflow == nil:
		return b.agesAhead(m, plan, s)
	case plan.stays != nil:
		return b.agesInUse(m, plan, s, overflow)
	default:
		return plan, nil
	}
}

// enter returns a plan with the start that a span has.
func (b *Binding) enter(plan *Markov, s Span) (*Markov, error) {
	if plan.Entry == nil || s.continues() {
		return plan, nil
	}
	probs, err := plan.Entry.Probs(s.Inputs)
	if err != nil {
		return nil, err
	}
	b.entered = *plan
	b.entered.setStart(probs)
	return &b.entered, nil
}

// CheckInputs returns an error for inputs of a whole sequence that no chain can be made from.
func (c *Markov) CheckInputs(s Span) error {
	inputs := s.Inputs
	if c.Entry != nil {
		if _, err := c.Entry.Probs(inputs); err != nil {
			return err
		}
	}
	if c.FillsGaps() {
		return checkStayGaps(inputs.Gaps(), 1)
	}
	if c.law == nil {
		return nil
	}
	return c.law.Check(c.appendDrivers(nil, c.withIdleInputs(s), new(work.Buffer)), 1)
}

// CountStart adds the posterior of a sequence's first step.
func (c *Markov) CountStart(counts *tally.Counts, inputs emit.Sequence, gamma []float64) {
	floats.Add(counts.Start, gamma)
	if c.Entry != nil {
		c.Entry.Count(counts, inputs, gamma)
	}
}

// Walk returns what draws the state of step t, given the one before. It is asked once for each step, in order, and
// gives one more than the last state for a stop.
func (b *Binding) Walk(
	m *work.Meter, plan *Markov, inputs emit.Sequence, steps int, rng *stats.Random,
) (_ func(state, t int) int, err error) {
	start := plan.start
	if plan.Entry != nil && steps > 0 {
		start, err = plan.Entry.Probs(inputs)
	}
	if plan.law != nil && steps > 0 && err == nil {
		err = b.varying.bind(m, plan, Span{Inputs: inputs})
	}
	var places Places
	if err == nil {
		places, err = plan.PlacesOf(m, Span{Inputs: inputs, Steps: steps})
	}
	next := rng.Chooser(m, plan.States, func(state int) []float64 {
		return append(slices.Clip(plan.rows[state]), vec.AtOr(plan.stop, state, 0))
	})
	row, left := make([]float64, plan.States), 0.0 // of the current stay
	draw := func(state, t int) int {
		switch {
		case t == 0:
			return rng.Choose(stats.Cumulative(start))
		case plan.law != nil:
			b.varying.row(m, row, state, t)
			return rng.Choose(floats.CumSum(row, row))
		case plan.stays != nil && plan.stays.ongoing && t == 1:
			left = plan.stays.durations[state].SampleOngoing(rng)
		case plan.stays != nil && left == 0:
			left = plan.stays.durations[state].Sample(rng)
		}
		if left = max(0, left-1); left > 0 {
			return state
		}
		return next(state)
	}
	return func(state, t int) int {
		switch {
		case t > 0 && t == steps:
			return state
		case t == 0 || places == nil:
			return draw(state, t)
		}
		for step := places[t-1] + 1; step <= places[t]; step++ {
			if plan.ends != nil && slices.Contains(plan.ends.states, state) {
				break
			}
			state, b.walked = draw(state, step), step-places[t-1]
			m.AddNumbers(10)
		}
		return state
	}, err
}
