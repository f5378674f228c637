package hmm

import (
	"errors"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Follow hands visit the probability of each state before and after seeing each step, given the steps
// so far. Either is nil where impossible steps leave it undefined. visit must not keep
// them, and must allow for the steps to start again from the first.
func (w *Workspace) Follow(m *Model, seq Sequence, visit func(t int, predicted, filtered []float64)) (err error) {
	defer work.Catch(&err)
	var src emit.Source
	if err := m.check(&src, seq); err != nil {
		return err
	}
	return w.begin().Follow(&m.compiled.Model, &src, visit)
}

// Expected returns what the earlier steps foretold for each step: a mean, or the likeliest symbol.
// It is missing after an impossible step.
func (w *Workspace) Expected(m *Model, seq Sequence) (Sequence, error) {
	return w.compare(m, seq, seq[:min(len(seq), m.compiled.Emissions.Channels)], (*emit.SetChecker).Expect)
}

// Residuals returns the normal quantile of each value under its forecast, with the mid-point for a count.
// They are about standard normal if the model is right. Symbols and missing values have none.
func (w *Workspace) Residuals(m *Model, seq Sequence) (Sequence, error) {
	return w.compare(m, seq, seq[:min(len(seq), m.compiled.Emissions.Channels)], (*emit.SetChecker).Residuals)
}

// PValues returns how unusual each step is under its forecast, or NaN for a missing one.
// If the model is right, at most a share α of the steps have a p-value up to α. With one numeric channel the share is
// exactly α, but for the jumps that counts and a mass at zero make.
func (w *Workspace) PValues(m *Model, seq Sequence) ([]float64, error) {
	return w.PValuesOf(m, seq, 0, seq.Len())
}

// PValuesOf is [Workspace.PValues] for the steps from lo up to hi. It spares the others, and gives them NaN.
func (w *Workspace) PValuesOf(m *Model, seq Sequence, lo, hi int) ([]float64, error) {
	values, err := w.compare(m, seq, Sequence{{}}, func(c *emit.SetChecker, dst emit.Sequence, states []float64, t int) {
		if t >= lo && t < hi {
			dst[0].Values[t] = c.PValue(states, t)
		}
	})
	if err != nil {
		return nil, err
	}
	return values[0].Values, nil
}

// compare has fill set the steps of a sequence whose channels are of the same kinds as those of like.
func (w *Workspace) compare(
	m *Model, seq, like Sequence, fill func(*emit.SetChecker, emit.Sequence, []float64, int),
) (result Sequence, err error) {
	defer work.Catch(&err)
	inner, steps := w.begin(), seq.Len()
	if err := inner.Reserve(8 * float64(steps) * float64(len(like))); err != nil {
		return nil, err
	}
	result = vec.Map(like, func(c Channel) Channel {
		inner.AddNumbers(steps)
		if len(c.Symbols) > 0 {
			return Channel{Symbols: slices.Repeat([]int32{Missing}, steps)}
		}
		return Channel{Values: vec.Filled(steps, math.NaN())}
	})
	var checker *emit.SetChecker
	return result, w.Follow(m, seq, func(t int, predicted, _ []float64) {
		if checker == nil {
			checker = m.compiled.Emissions.NewChecker(&inner.Meter, seq)
		}
		if predicted != nil {
			fill(checker, result, predicted, t)
		}
	})
}

// DropInvalid makes each value of a sequence missing that the model would refuse, and tells dropped of it.
func (m *Model) DropInvalid(seq Sequence, dropped func(channel int, bad *ValueError)) error {
	// A check stops at the first bad value, so each is followed by another of just a few steps.
	const checkedSteps = 256
	var whole, part emit.Source
	err := m.check(&whole, seq.WithoutEnds())
	if _, bad := errors.AsType[*ValueError](err); !bad {
		return err
	}
	for lo, left := 0, len(seq)*seq.Len(); lo < seq.Len(); {
		steps := whole.Slice(lo, min(lo+checkedSteps, seq.Len())).Sequence
		err := m.check(&part, steps)
		if bad, ok := errors.AsType[*ValueError](err); ok && left > 0 {
			left--
			bad.Position += lo
			dropped(m.dropValue(&whole, bad), bad)
		} else if err != nil {
			return err
		} else {
			lo += checkedSteps
		}
	}
	return nil
}

// dropValue returns the channel that it has made missing: one that is refused on its own.
// If they are refused only together, it makes all missing.
func (m *Model) dropValue(src *emit.Source, bad *ValueError) (channel int) {
	step := src.Slice(bad.Position, bad.Position+1).Sequence
	alone := vec.Map(step, func(c Channel) Channel {
		c.Values = slices.Repeat([]float64{math.NaN()}, len(c.Values))
		return c
	})
	for c := range step {
		isScore := m.compiled.Emissions.Scored && c < m.compiled.Emissions.Channels // which means nothing alone
		if isScore || len(step[c].Values) == 0 || step[c].Values[0] != bad.Value {
			continue
		}
		alone[c].Values[0] = bad.Value
		if channel = c; m.check(new(emit.Source), alone) != nil {
			step[c].Values[0] = math.NaN()
			return c
		}
		alone[c].Values[0] = math.NaN()
	}
	for _, c := range step[:m.compiled.Emissions.Channels] {
		vec.Fill(c.Values, math.NaN())
	}
	return channel
}
