package emit

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Scores are computed elsewhere, and come in one channel for each state. They are a classifier's probabilities if
// there are priors, and else log-likelihoods.
type Scores struct {
	Channel []int     // of each state
	Prior   []float64 // likewise
}

// Shape implements [Params].
func (p Scores) Shape() Shape {
	return Shape{Channels: len(p.Channel), Scored: true, RulesOut: p.Prior == nil}
}

// Reordered implements [Params]. Each state keeps its channel.
func (p Scores) Reordered(_ *work.Meter, order []int) Params {
	if p.Channel = vec.Pick(p.Channel, order); p.Prior != nil {
		p.Prior = vec.Pick(p.Prior, order)
	}
	return p
}

// Flat implements [Params]. It compiles only with as many states as channels.
func (p Scores) Flat(int) Params {
	if p.Channel = vec.Identity(len(p.Channel)); p.Prior != nil {
		p.Prior = vec.Uniform(len(p.Channel))
	}
	return p
}

// EachSlot implements [Params]. No update chooses a prior, since the likelihood would only grow as they shrink.
func (p Scores) EachSlot(visit func(param.Slot)) {
	for i := range p.Prior {
		visit(param.Slot{Key: param.Key{Name: param.Prior, State: i, Channel: p.Channel[i]}, Value: &p.Prior[i],
			Range: param.Share, Role: param.OtherRole, Group: param.Key{Name: param.Prior}, Fixed: true})
	}
}

// Compile implements [Params].
func (p Scores) Compile(_ *work.Meter, k kernel.Set, _ param.Inputs) (Emitter, error) {
	switch {
	case len(p.Channel) < 2:
		return nil, fault.BadParam("emission", -1, "needs a channel for each of at least two states; "+
			"for the probability p of one class of two, give both p and 1 - p")
	case len(p.Channel) != k.States:
		return nil, fault.BadParam("emission", -1, "has %d channels for %d states; give one for each state",
			len(p.Channel), k.States)
	case !slices.Equal(slices.Sorted(slices.Values(p.Channel)), vec.Identity(k.States)):
		return nil, fault.BadParam("emission", -1, "must give each state a channel of its own")
	case p.Prior == nil:
		return &logLikelihoods{scored{p, k}}, nil
	}
	return newClassifier(scored{p, k})
}

// scored is what both kinds of scores share: they learn nothing, and say nothing of what values to expect.
type scored struct {
	Scores
	k kernel.Set
}

func (e *scored) StepCost() int { return 8 * e.k.Stride }

func (*scored) NewCounts(*work.Meter) Counts { return Counts{} }

func (*scored) Count(*Workspace, *Counts, []float64, Sequence, int) {}

func (e *scored) Update(*work.Meter, *Counts, *param.Options) (Params, error) { return e.Scores, nil }

func (*scored) Score(*Counts, param.Score) {}

func (*scored) Smoothed() [][]float64 { return nil }

func (e *scored) Predict(*work.Meter, []float64) []Expectation {
	return slices.Repeat([]Expectation{{Mean: math.NaN(), Variance: math.NaN()}}, len(e.Channel))
}

func (*scored) NewChecker(*work.Meter, Sequence) Checker { return noChecker{} }

// Sampler returns nil, since there is no distribution to draw from.
func (*scored) Sampler(*work.Meter, *stats.Random) func(int, Sequence) { return nil }

// noChecker leaves every result missing.
type noChecker struct{}

func (noChecker) Expect(Sequence, []float64, int) {}

func (noChecker) Residuals(Sequence, []float64, int) {}

func (noChecker) StatePValues([]float64, int) int { return 0 }

func (noChecker) Quantile(int, []float64, int, Tail) float64 { return math.NaN() }

// checkSteps has check judge each step that a glance does not clear. isPlain takes the sum of the sizes of its values,
// which is NaN if one is missing, and whether any has a minus sign.
func checkSteps(channels Sequence, steps int, isPlain func(float64, bool) bool, check func(t int) error) error {
	if slices.ContainsFunc(channels, func(c Channel) bool { return len(c.Values) != steps || len(c.Symbols) != 0 }) {
		return errChannelShape
	}
	for t := 0; t < steps; t += glancedSteps {
		var sums [glancedSteps]float64
		var signs [glancedSteps]uint64
		count := min(glancedSteps, steps-t)
		for c := range channels {
			for i, x := range channels[c].Values[t:][:count] {
				sums[i] += math.Abs(x)
				signs[i] |= math.Float64bits(x)
			}
		}
		for i := range count {
			if isPlain(sums[i], signs[i]>>63 != 0) {
				continue
			}
			if err := check(t + i); err != nil {
				return err
			}
		}
	}
	return nil
}

// glancedSteps are few enough for their sums to be cleared at no cost to a short sequence.
const glancedSteps = 64

// logLikelihoods are used as they are.
type logLikelihoods struct{ scored }

func (e *logLikelihoods) Check(channels Sequence, steps int) (bool, error) {
	isPlain := func(size float64, _ bool) bool { return size <= -kernel.LeastTerm }
	return false, checkSteps(channels, steps, isPlain, func(t int) error {
		missing := 0
		for c := range channels {
			if x := channels[c].Values[t]; math.IsNaN(x) {
				missing++
			} else if x > -kernel.LeastTerm {
				return &fault.Value{Position: t, Value: x,
					Problem: "is too large for a log-likelihood, which is at most 1e280"}
			}
		}
		if missing == 0 || missing == len(channels) {
			return nil
		}
		return &fault.Value{Position: t, Value: math.NaN(), Problem: "lacks the scores of some states, so they cannot " +
			"be compared; give -9e999 to rule a state out, or leave all of the step's scores missing"}
	})
}

func (e *logLikelihoods) AddLogs(_ *Workspace, rows, offsets []float64, channels Sequence, lo int) {
	for i, c := range e.Channel {
		for t, x := range channels[c].Values[lo:][:len(offsets)] {
			switch at := t*e.k.Stride + i; {
			case x >= kernel.LeastTerm:
				rows[at] += x
			case x <= -Infinite: // which is how JSON spells the log of 0
				rows[at] = vec.NegInf
			case x < 0: // sums of such would overflow, and make a possible path impossible, so only their order is kept
				rows[at] += kernel.LeastTerm * (1 + math.Log(x/kernel.LeastTerm))
			}
		}
	}
	excludePadding(e.k, rows)
}
