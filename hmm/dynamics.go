package hmm

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/transit"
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
	// Ongoing gives the first stay the age of one that is met at a random step. Otherwise it begins at the first step.
	Ongoing bool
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

// transitions returns the part that the parameters describe.
func (p *Params) transitions() (transit.Part, error) {
	var parts []transit.Part
	if p.Stepped {
		parts = append(parts, transit.Matrix{Prob: p.Transition, Stepped: true})
	}
	if p.Rates != nil {
		parts = append(parts, transit.Rates(p.Rates))
	}
	if p.TransitionCoef != nil {
		parts = append(parts, transit.Logit{Prob: p.Transition, On: p.TransitionOn, Coef: p.TransitionCoef})
	}
	if p.Durations != nil {
		parts = append(parts, transit.Durations{Prob: p.Transition, Stays: p.Durations, Ongoing: p.Ongoing})
	}
	switch {
	case p.Ongoing && p.Durations == nil:
		return nil, fault.BadParam("first_stay", -1, "belongs to durations; give each state a duration, or leave it out")
	case parts == nil:
		return transit.Matrix{Prob: p.Transition, Stop: p.Stop}, nil
	case len(parts) > 1:
		return nil, errSeveralKinds
	case p.Stop != nil:
		return nil, transit.ErrStop
	case p.Rates != nil && p.Transition != nil:
		return nil, fault.BadParam(param.Rates, -1, "take the place of transition; give one of the two")
	}
	return parts[0], nil
}

var errSeveralKinds = fault.BadParam("the model", -1,
	"has more than one of step, rates, transition_coef and duration, which do not combine; keep one")

func (p *Params) setTransitions(part transit.Part) {
	switch part := part.(type) {
	case transit.Matrix:
		p.Transition, p.Stop, p.Stepped = part.Prob, part.Stop, part.Stepped
	case transit.Rates:
		p.Rates = part
	case transit.Logit:
		p.Transition, p.TransitionOn, p.TransitionCoef = part.Prob, part.On, part.Coef
	case transit.Durations:
		p.Transition, p.Durations, p.Ongoing = part.Prob, part.Stays, part.Ongoing
	}
}

// Time is how a fit treats the time between steps.
type Time int

// The treatments.
const (
	Ordered    Time = iota // one transition leads from each step to the next
	Stepped                // see [Dynamics.Stepped]
	Continuous             // see [Dynamics.Rates]
)

// FirstStay is what a fit with durations takes the first stay of each sequence to be.
type FirstStay int

// The choices.
const (
	EitherFirstStay  FirstStay = iota // whichever suits the data
	FreshFirstStay                    // it begins at the first step
	OngoingFirstStay                  // see [Dynamics.Ongoing]
)

// contradicts reports whether a model has durations with another first stay than this.
func (f FirstStay) contradicts(m *Model) bool {
	return f != EitherFirstStay && m.given.Durations != nil && m.given.Ongoing != (f == OngoingFirstStay)
}

// like returns parameters that have the kinds of start and of transitions that the options ask for, and no states.
func (o *Options) like() Params {
	p := Params{Inputs: o.Inputs, StartOn: o.StartOn,
		Dynamics: Dynamics{Stepped: o.Time == Stepped, TransitionOn: o.TransitionOn}}
	if o.Time == Continuous {
		p.Rates = [][]float64{}
	}
	if o.TransitionOn != nil {
		p.TransitionCoef = [][][]float64{}
	}
	if o.Durations {
		p.Durations, p.Ongoing = []Duration{}, o.FirstStay == OngoingFirstStay
	}
	return p
}
