package emit

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A Set is a model's emitters, which are independent given the state and take a sequence's channels in order.
type Set struct {
	Emitters         []Placed
	Channels, Inputs int
	Lags             int // the most of any emitter
	Kernels          kernel.Set
	Scored           bool  // as in the [Shape] of its one emitter
	Ends             []int // the states that are ends, and emit nothing

	table  *categorical // the emitter, if there is just one and it is categorical
	groups *work.Lazy[[]*symbolGroup]

	plan       Plan
	tableProbs *work.Lazy[[]float64]
}

// Placed is an emitter with the range of channels that it reads.
type Placed struct {
	Emitter
	First, End int
	regression regression // nil unless it has covariates
}

// Of returns the emitter's own channels. A regression gets all later ones too, which end with the inputs.
func (p Placed) Of(seq Sequence) Sequence {
	if p.regression != nil {
		return seq[p.First:]
	}
	return seq[p.First:p.End]
}

// HasCovariates reports whether a step has all the inputs and lags that the emitter reads.
func (p Placed) HasCovariates(seq Sequence, t int) bool {
	return p.regression == nil || p.regression.hasCovariates(p.Of(seq), t)
}

// Compile validates emissions. The set scores nothing until it is [Set.Planned].
func Compile(m *work.Meter, k kernel.Set, emissions []Params, inputs param.Inputs) (*Set, error) {
	if len(emissions) == 0 || slices.Contains(emissions, nil) {
		return nil, fault.BadParam("emission", -1, "is missing")
	}
	s := &Set{Kernels: k, Inputs: inputs.Count}
	for _, params := range emissions {
		shape := params.Shape()
		end := s.Channels + shape.Channels
		s.Lags, s.Scored = max(s.Lags, shape.Lags), shape.Scored
		if end+inputs.Count > MaxChannels || inputs.Count < 0 {
			return nil, fault.BadParam("emission", -1, "has more than %d channels and inputs", MaxChannels)
		}
		if shape.Scored && len(emissions) > 1 {
			return nil, fault.BadParam("emission", -1, "has scores from elsewhere beside other channels; give them alone")
		}
		e, err := params.Compile(m, k, inputs)
		if err != nil {
			return nil, err
		}
		placed := Placed{Emitter: e, First: s.Channels, End: end}
		if shape.Covariates() > 0 {
			placed.regression = e.(regression)
		}
		s.Emitters, s.Channels = append(s.Emitters, placed), end
	}
	if len(s.Emitters) == 1 {
		s.table, _ = s.Emitters[0].Emitter.(*categorical)
	} else {
		s.groups = &work.Lazy[[]*symbolGroup]{Build: s.groupSymbols}
	}
	return s, nil
}

// StepCost is the rough number of operations for one step.
func (s *Set) StepCost() (cost int) {
	for _, e := range s.Emitters {
		cost += e.StepCost()
	}
	return cost
}

// Smoothed returns the probabilities that get a pseudocount.
func (s *Set) Smoothed() (shares [][]float64) {
	for _, e := range s.Emitters {
		shares = append(shares, e.Smoothed()...)
	}
	return shares
}

// AllowMixing reports whether every possible step is likely enough in some state not to underflow.
// That holds by construction unless symbols index a table directly, since other rows are normalised.
func (s *Set) AllowMixing(m *work.Meter) bool {
	return s.table == nil || s.table.leastPeak(m) >= wide.LeastMixing
}

// A Plan is what scoring needs to know of the chain that will read it.
type Plan struct {
	Mixing               bool
	StepCost, SliceSteps int
}

// Planned returns the set as a chain needs it.
func (s *Set) Planned(plan Plan) *Set {
	planned := *s
	planned.plan = plan
	if s.table != nil {
		planned.tableProbs = &work.Lazy[[]float64]{Build: func(m *work.Meter) []float64 {
			return s.table.layOut(m, wide.Raiser(plan.Mixing), 0)
		}}
	}
	return &planned
}

// A Source is a sequence that a set has checked.
type Source struct {
	Sequence
	Labels []int32 // known states, or nil
	direct bool    // whether its symbols index the one emission table as they are
	// InputsChecked says that the chain has checked its inputs too, and need not at each pass.
	InputsChecked bool
}

// Check validates a sequence, and sets src to it.
func (s *Set) Check(src *Source, seq Sequence) error {
	*src = Source{Sequence: seq, direct: s.table != nil && s.Ends == nil}
	steps := seq.Len()
	if steps == 0 && len(seq) <= 1 {
		return nil
	}
	if len(seq) != s.Channels+s.Inputs {
		return fmt.Errorf("the sequence has %d channels, but the model has %d", len(seq), s.Channels+s.Inputs)
	}
	if err := checkValues(seq[s.Channels:], steps, nil, ""); err != nil {
		return err
	}
	for _, e := range s.Emitters {
		direct, err := e.Check(e.Of(seq), steps)
		if err != nil {
			return err
		}
		src.direct = src.direct && direct
	}
	if seq[0].Ends != nil {
		if err := s.checkEnds(seq); err != nil {
			return err
		}
	}
	if labels := seq.Labels(); labels != nil {
		src.SetLabels(labels)
		return CheckLabels(labels, steps, s.Kernels.States)
	}
	return nil
}

// Slice returns the steps from lo up to hi of a sequence without labels.
func (src *Source) Slice(lo, hi int) Source {
	return Source{direct: src.direct, InputsChecked: src.InputsChecked, Sequence: vec.Map(src.Sequence,
		func(c Channel) Channel {
			if c.Ends != nil {
				c.Ends = c.Ends[lo:hi]
			}
			if len(c.Symbols) > 0 {
				return Channel{Symbols: c.Symbols[lo:hi], Unseen: c.Unseen, Ends: c.Ends}
			}
			if lo > 0 {
				c.Earlier = c.Values[:lo]
			}
			return Channel{Values: c.Values[lo:hi], Earlier: c.Earlier, Ends: c.Ends}
		})}
}

// Append adds the steps from lo up to hi of another sequence, which has no unseen words. src must own its memory.
func (src *Source) Append(other *Source, lo, hi int) {
	if src.Sequence == nil {
		*src = Source{Sequence: make(Sequence, len(other.Sequence)), direct: true}
	}
	src.direct = src.direct && other.direct
	src.appendEnds(other, lo, hi)
	for i, c := range other.Sequence {
		if own := &src.Sequence[i]; len(c.Symbols) > 0 {
			own.Symbols = append(own.Symbols, c.Symbols[lo:hi]...)
		} else {
			own.Values = append(own.Values, c.Values[lo:hi]...)
		}
	}
}

// Compare orders sequences by content, so that a fit ignores the order they came in.
func Compare(a, b *Source) int {
	order := slices.CompareFunc(a.Sequence, b.Sequence, func(a, b Channel) int {
		return cmp.Or(
			slices.Compare(a.Symbols, b.Symbols), slices.Compare(a.Values, b.Values), slices.Compare(a.Unseen,
				b.Unseen), slices.Compare(a.Earlier, b.Earlier), slices.Compare(a.Ends, b.Ends))
	})
	return cmp.Or(order, slices.Compare(a.Labels, b.Labels))
}

// Observations counts the steps at which any channel is present, with all that its regression needs, and any that
// enters an end.
func (s *Set) Observations(m *work.Meter, seq Sequence) (count int64) {
	steps := seq.Len()
	if steps > 0 && s.Emitters[0].regression == nil && !slices.Contains(seq[0].Symbols, Missing) &&
		!slices.ContainsFunc(seq[0].Values, math.IsNaN) {
		m.AddNumbers(steps / 4)
		return int64(steps)
	}
	for t := range steps {
		if slices.ContainsFunc(s.Emitters, func(e Placed) bool {
			return seq[e.First:e.End].Observed(t) && e.HasCovariates(seq, t)
		}) {
			count++
		}
		m.AddNumbers(2)
	}
	if seq.Lifetime() < steps {
		count++
	}
	return count
}

// Latest returns the last values of each channel that an autoregression needs, after a sequence. It may be nil.
func (s *Set) Latest(seq Sequence) (latest [][]float64) {
	if s.Lags == 0 {
		return nil
	}
	latest = make([][]float64, s.Channels)
	for _, e := range s.Emitters {
		if e.regression != nil {
			copy(latest[e.First:], e.regression.latest(e.Of(seq)))
		}
	}
	return latest
}

// After returns a sequence that goes on from some latest values.
func (s Sequence) After(latest [][]float64) Sequence {
	if latest == nil {
		return s
	}
	s = slices.Clone(s)
	for c := range min(len(latest), len(s)) {
		s[c].Earlier = latest[c]
	}
	return s
}
