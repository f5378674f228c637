package sequence

import (
	"errors"
	"fmt"
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// A Cycle is the spans after which a model's transitions repeat.
type Cycle struct {
	Spans   []sqlite.Value // as they were given
	Lengths []int          // in steps
	Waves   *Names         // the sine and the cosine of each, such as "sin 1d"

	period float64 // the longest length
}

// WithCycle returns a clock that has some spans as its cycle. It may be called on nil.
func (c *Clock) WithCycle(spans []sqlite.Value) (*Clock, error) {
	switch {
	case c == nil || c.Continuous:
		return nil, errors.New(`cycle needs a step, in which it is counted; give "step" too`)
	case len(spans) == 0:
		return nil, errors.New(`cycle is empty; give a span such as "1d", or leave it out`)
	}
	cycled := *c
	cycled.Cycle = Cycle{Waves: NewNames()}
	for _, span := range spans {
		own, err := c.spanOfSteps(span)
		if err != nil {
			return nil, err
		}
		name, steps := own.Unit.Text(), math.Round(own.size/c.size)
		if own.Unit.IsNumber() {
			name = string(jsontext.AppendPlain(nil, own.size))
		}
		cycled.Waves.Add("sin " + name)
		cycled.Waves.Add("cos " + name)
		cycled.Spans, cycled.Lengths = append(cycled.Spans, own.Unit), append(cycled.Lengths, int(steps))
		cycled.period = max(cycled.period, steps)
	}
	return &cycled, nil
}

// spanOfSteps returns a clock whose step is a span, which must be a whole number of this one's.
func (c *Clock) spanOfSteps(span sqlite.Value) (*Clock, error) {
	const rounding = 1e-9
	own, err := NewClock(false, span)
	if err != nil || own.Unit.IsNumber() != c.Unit.IsNumber() {
		kind := `a span such as "1d" or "1w", since step is one`
		if c.Unit.IsNumber() {
			kind = "a number above 0 in the units of t, since step is one"
		}
		return nil, fmt.Errorf("cycle is %s; it must be %s, or a list of those", jsontext.Excerpt(span.String()), kind)
	}
	steps := own.size / c.size
	if !(steps >= 2-rounding && steps <= hmm.MaxCycle) || math.Abs(steps-math.Round(steps)) > rounding*steps {
		return nil, fmt.Errorf("cycle is %s, which is %.10g steps; it must be a whole number of them, from 2 to %d",
			jsontext.Excerpt(span.String()), steps, hmm.MaxCycle)
	}
	return own, nil
}

// HasCycle may be called on nil.
func (c *Clock) HasCycle() bool { return c != nil && c.Lengths != nil }

// WaveNames may be called on nil, and is nil without a cycle.
func (c *Clock) WaveNames() *Names {
	if c == nil {
		return nil
	}
	return c.Waves
}

// phaseOf returns the steps since the longest cycle last began. All begin at a t of 0, or at the Unix epoch.
func (c *Clock) phaseOf(t moment) float64 {
	phase := math.Mod(math.Floor(t.since(moment{})/c.size+0.5), c.period)
	if phase < 0 {
		return phase + c.period
	}
	return phase
}

// Phases returns those of some steps in a row, of which the first lies so many steps after a valid time.
func (c *Clock) Phases(t sqlite.Value, after, steps int) []float64 {
	phases, first := make([]float64, steps), c.phaseOf(momentOf(t))+float64(after)
	for step := range phases {
		phases[step] = math.Mod(first+float64(step), c.period)
	}
	return phases
}

// Phase returns that of a time.
func (c *Clock) Phase(t sqlite.Value) (int, error) {
	at := momentOf(t)
	_, err := c.unitFor(t, at.kind)
	return int(c.phaseOf(at)), err
}

// WithoutCycle returns a clock with the same step.
func (c *Clock) WithoutCycle() *Clock {
	plain := *c
	plain.Cycle = Cycle{}
	return &plain
}
