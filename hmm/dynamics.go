package hmm

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/transit"
)

// Dynamics are what a chain may have besides one matrix for all steps. A model with any has no Stop, and at most
// [MaxDynamicStates] states. Stepped combines with all but Rates, and TransitionCoef with all but Durations.
//
// With Stepped or Rates, a [Sequence] ends with one more channel. Its Values are the gaps: the time
// since the previous step. The first is read only where a sequence goes on from a [Belief].
// With Cycles, a channel of phases comes before that: the steps since the longest cycle last began.
type Dynamics struct {
	// Stepped makes a gap of k, which is whole, stand for k transitions.
	Stepped bool
	// Rates, [from][to] with a diagonal of 0, take the place of Transition. The matrix across a gap is exp(Q·gap).
	Rates [][]float64

	// TransitionCoef is [from][to], with a slope for each of the inputs that TransitionOn numbers.
	// P(i → j) is in proportion to Transition[i][j] · exp(Σ c·x), where x belongs to the step being entered,
	// and holds for all the steps of its gap. A rate is Rates[i][j] · exp(Σ c·x), where x belongs to the step being left.
	TransitionOn   []int
	TransitionCoef [][][]float64

	// Cycles are lengths in steps, each of which divides the longest. They need Stepped, and move on during a gap.
	// CycleCoef is like TransitionCoef, with a slope for the sine and then the cosine of each. nil stands for zeros.
	Cycles    []int
	CycleCoef [][][]float64

	// Durations gives each state's stays. Transition then has a diagonal of 0, and says what follows one.
	// With Stepped, no gap may be 0, and the best path is that of the same rows with missing ones between them.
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
	MaxCycle         = chain.MostCycle
	MaxAges          = chain.MostAges // of a stay that its duration makes likely
)

// Timed reports whether sequences end with a channel of gaps.
func (d *Dynamics) Timed() bool { return d.Stepped || d.Rates != nil }

// IsPlain reports whether there are none.
func (d *Dynamics) IsPlain() bool { return !d.Timed() && !d.hasSlopes() && d.Durations == nil }

func (d *Dynamics) hasSlopes() bool { return d.TransitionCoef != nil || d.Cycles != nil }

// transitions returns the part that the parameters describe.
func (p *Params) transitions() (transit.Part, error) {
	if err := p.checkKinds(); err != nil {
		return nil, err
	}
	switch {
	case p.Rates != nil && p.TransitionCoef != nil:
		return transit.Hazards{Rates: p.Rates, On: p.TransitionOn, Coef: p.TransitionCoef}, nil
	case p.Rates != nil:
		return transit.Rates(p.Rates), nil
	case p.Durations != nil:
		return transit.Durations{Prob: p.Transition, Stays: p.Durations, Ongoing: p.Ongoing, Stepped: p.Stepped}, nil
	case p.hasSlopes():
		coef, err := p.allSlopes()
		return transit.Logit{Prob: p.Transition, On: p.TransitionOn, Coef: coef, Stepped: p.Stepped, Cycles: p.Cycles}, err
	}
	return transit.Matrix{Prob: p.Transition, Stop: p.Stop, Stepped: p.Stepped}, nil
}

func (p *Params) checkKinds() error {
	switch {
	case p.Ongoing && p.Durations == nil:
		return fault.BadParam("first_stay", -1, "belongs to durations; give each state a duration, or leave it out")
	case p.CycleCoef != nil && p.Cycles == nil:
		return fault.BadParam(param.CycleCoef, -1, "belongs to a cycle; give one, or leave it out")
	case p.Rates != nil && (p.Stepped || p.Cycles != nil || p.Durations != nil):
		return fault.BadParam(param.Rates, -1, "do not combine with step, cycle or duration; keep one")
	case p.Durations != nil && p.hasSlopes():
		return fault.BadParam("duration", -1, "does not combine with transition_coef or cycle; keep one")
	case p.Stop != nil && !p.IsPlain():
		return transit.ErrStop
	case p.Rates != nil && p.Transition != nil:
		return fault.BadParam(param.Rates, -1, "take the place of transition; give one of the two")
	}
	return nil
}

func (p *Params) setTransitions(part transit.Part) {
	switch part := part.(type) {
	case transit.Matrix:
		p.Transition, p.Stop, p.Stepped = part.Prob, part.Stop, part.Stepped
	case transit.Rates:
		p.Rates = part
	case transit.Hazards:
		p.Rates, p.TransitionOn, p.TransitionCoef = part.Rates, part.On, part.Coef
	case transit.Logit:
		p.Transition, p.Stepped, p.TransitionOn, p.Cycles = part.Prob, part.Stepped, part.On, part.Cycles
		p.TransitionCoef = someSlopes(part.Coef, 0, len(part.On))
		p.CycleCoef = someSlopes(part.Coef, len(part.On), len(part.On)+2*len(part.Cycles))
	case transit.Durations:
		p.Transition, p.Durations, p.Ongoing, p.Stepped = part.Prob, part.Stays, part.Ongoing, part.Stepped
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
		Dynamics: Dynamics{Stepped: o.Time == Stepped, TransitionOn: o.TransitionOn, Cycles: o.Cycles}}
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
