package hmm

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/train"
)

// Dynamics are what a chain may have besides one matrix for all steps. A model has at most one
// kind, no Stop beside it, and at most [MaxDynamicStates] states.
//
// With Stepped or Rates, a [Sequence] ends with one more channel. Its Values are the gaps: the time
// since the previous step. The first is read only where a sequence goes on from a [Belief].
type Dynamics struct {
	// Stepped makes a gap of k, which is whole, stand for k transitions.
	Stepped bool
	// Rates, [from][to] with a diagonal of 0, take the place of Transition. The matrix across a gap is exp(Q·gap).
	Rates [][]float64

	// TransitionCoef is [from][to], with a slope for each of the inputs that TransitionOn numbers.
	// P(i → j) is in proportion to Transition[i][j] · exp(Σ c·x), where x belongs to the step being entered.
	TransitionOn   []int
	TransitionCoef [][][]float64

	// Durations gives each state's stays. Transition then has a diagonal of 0, and says what follows one.
	Durations []Duration
}

// A Duration is the length of a stay, with a Mean and a Size. [chain.Duration] has its distribution.
type Duration = chain.Duration

// Limits on a model with [Dynamics].
const (
	MaxDynamicStates = chain.MostVaryingStates
	MaxGap           = chain.MostGap
	MaxAges          = chain.MostAges // of a stay that its duration makes likely
)

// Timed reports whether sequences end with a channel of gaps.
func (d *Dynamics) Timed() bool { return d.Stepped || d.Rates != nil }

// IsPlain reports whether there are none.
func (d *Dynamics) IsPlain() bool { return !d.Timed() && d.TransitionCoef == nil && d.Durations == nil }

func (d *Dynamics) internal() model.Dynamics {
	return model.Dynamics{Stepped: d.Stepped, Rates: d.Rates, TransitionOn: d.TransitionOn,
		TransitionCoef: d.TransitionCoef, Durations: d.Durations}
}

func dynamicsOf(d model.Dynamics) Dynamics {
	return Dynamics{d.Stepped, d.Rates, d.TransitionOn, d.TransitionCoef, d.Durations}
}

// Time is how a fit treats the time between steps.
type Time int

// The treatments.
const (
	Ordered    Time = iota // one transition leads from each step to the next
	Stepped                // see [Dynamics.Stepped]
	Continuous             // see [Dynamics.Rates]
)

func (o *Options) form() train.Form {
	return train.Form{Stepped: o.Time == Stepped, Continuous: o.Time == Continuous, Durations: o.Durations,
		TransitionOn: o.TransitionOn}
}
