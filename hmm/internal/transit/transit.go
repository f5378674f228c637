// Package transit has the kinds of transitions, each in a file: one matrix, which may count steps across gaps; rates
// in continuous time, and hazards on inputs; a logit on inputs and cycles; and durations. A kind checks, lists,
// reorders and updates its own parameters, and tells package chain how to run and count them.
package transit

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A Part is a model's transitions. Its methods that take a [Step] take the one that Check gave.
type Part interface {
	param.List
	Traits() Traits
	// Check validates the part for a model of so many states and inputs.
	Check(m *work.Meter, states, inputs int) (Step, error)
	// Reordered returns a deep copy whose state i is state order[i].
	Reordered(m *work.Meter, order []int) Part
	// Like returns a part of the same kind that acts about as a plain matrix does, for rows that lie so far apart.
	Like(rows [][]float64, gap float64) Part

	// Extend gives the chain of the step whatever else the part has.
	Extend(c *chain.Markov, step Step, inputs param.Inputs)
	// MeanStay returns how long a state lasts at the center of the inputs: in steps, or in units of time.
	MeanStay(step Step, state int) float64

	// Update is the M-step. What is held singly need not stay, since the caller restores it.
	Update(m *work.Meter, step Step, counts *tally.Counts, o *param.Options) Part
	// Score gives the derivatives of the log-likelihood.
	Score(m *work.Meter, step Step, counts *tally.Counts, add param.Score)
	// Smoothed returns the probabilities that get a pseudocount.
	Smoothed(step Step) [][]float64
}

// A Step is a part's matrix with each row made to sum to 1 with its stop. Stop may be nil.
type Step struct {
	Prob [][]float64
	Stop []float64
}

// Traits are what others need to know of a kind.
type Traits struct {
	Plain    bool  // whether it is one matrix for all rows
	Timed    bool  // whether sequences end with a channel of gaps
	Stepped  bool  // whether those count steps
	On       []int // the inputs that it reads
	Stepwise bool  // whether an update is a Newton step, which may overshoot
	Cycled   bool  // whether a channel of phases comes before the gaps
	Slopes   int   // of each move, on inputs and cycles
	// OnEarlier says that its inputs belong to the step which is left, and not to the next.
	OnEarlier bool
	// Jumps says that its step has only the changes of state, and leaves out how long the stays are.
	Jumps bool
	// Slow says that it costs many times what a plain matrix does, so that a search is better made with one.
	Slow bool
	// QuickBytes is what its quickest recursions hold for each step and state, where a meter affords them.
	QuickBytes int
}

// TimeChannels counts those that follow the inputs.
func (t Traits) TimeChannels() int {
	switch {
	case t.Cycled:
		return 2
	case t.Timed:
		return 1
	}
	return 0
}

// Steady reports whether all rows that lie equally far apart have one matrix.
func (t Traits) Steady() bool { return t.Slopes == 0 && !t.Jumps }

// A LongRun is a part whose start can be tied to its stationary distribution.
type LongRun interface {
	// Tie follows Update, which gave next. It returns the transitions and the start that are best together.
	Tie(m *work.Meter, step Step, next Part, counts *tally.Counts, o *param.Options) (Part, []float64, error)
	// ScoreStart gives the derivatives that come by way of such a start.
	ScoreStart(m *work.Meter, step Step, counts *tally.Counts, add param.Score)
}

// A Formed part has a choice of form that no update makes.
type Formed interface {
	// OtherForms returns the same parameters in each other form that a fit may choose.
	OtherForms(mask *param.Mask) []Part
}

// A Scaled part is one of real time. Where its moves are far too quick or too slow for the gaps, the likelihood is all
// but flat in them, and EM comes to rest there.
type Scaled interface {
	// Rescaled returns the part with moves that so many rows can show, which lie a gap apart, or nil if it has those.
	Rescaled(step Step, gap, rows float64, mask *param.Mask) Part
}

// ErrStop refuses stops beside any kind but a plain matrix.
var ErrStop = fault.BadParam(param.Stop, -1,
	"does not combine with real time, inputs to transitions or durations; leave it out")

// CheckStates applies to every kind but a plain matrix.
func CheckStates(states int) error {
	if states > chain.MostVaryingStates {
		return fault.BadParam(param.Start, -1, "has %d states; with real time, inputs to transitions or durations "+
			"the limit is %d", states, chain.MostVaryingStates)
	}
	return nil
}

// reordered returns a square matrix whose state i is state order[i].
func reordered(m *work.Meter, rows [][]float64, order []int) [][]float64 {
	return m.MapRows(vec.Pick(rows, order), func(row []float64) []float64 { return vec.Pick(row, order) })
}

// leaving returns a matrix without its diagonal.
func leaving(rows [][]float64) [][]float64 {
	return vec.Generate(len(rows), func(i int) []float64 {
		row := slices.Clone(rows[i])
		row[i] = 0
		return row
	})
}

// Guess is Update for counts of the moves from row to row, which take no account of gaps, inputs or ages.
func Guess(m *work.Meter, p Part, step Step, counts *tally.Counts, gap float64, o *param.Options) Part {
	traits := p.Traits()
	switch {
	case traits.Plain:
		return p.Update(m, step, counts, o)
	case o.Freezes(param.FreezeTransition):
		return p
	}
	next := p.Like(vec.Generate(len(step.Prob), func(i int) []float64 {
		allowed := slices.Clone(step.Prob[i])
		if traits.Jumps || traits.Timed && !traits.Stepped {
			allowed[i] = 1
		}
		return stats.Estimate(counts.Transition[i], allowed, 0)
	}), gap)
	old := param.Slots(p)
	for i, slot := range param.Slots(next) {
		if o.Freezes(slot.Role) {
			slot.Set(*old[i].Value)
		}
	}
	return next
}
