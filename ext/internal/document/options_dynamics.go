package document

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// dynamics is the options that decide what the chain has besides one matrix.
type dynamics struct {
	step, timeUnit value
	continuous     bool
	transitionOn   *sequence.Names

	// Clock is nil unless the options ask for real time.
	Clock *sequence.Clock
}

func (o *Options) setDynamics(members map[string]value) (err error) {
	o.step, o.timeUnit = members[StepKey], members[TimeUnitKey]
	if v := members["time"]; v != nil {
		index, err := oneOf(v, "option time", "discrete", "continuous")
		o.continuous = index == 1
		if err != nil {
			return err
		}
	}
	if v := members["durations"]; v != nil {
		if o.Durations, err = boolean(v, "option durations"); err != nil {
			return err
		}
	}
	if v := members["transition_on"]; v != nil {
		if o.transitionOn, err = nameList(v, "option transition_on"); err != nil {
			return err
		}
	}
	if asked := o.askedDynamics(); len(asked) > 1 {
		return fmt.Errorf("the options %s do not combine; keep one", strings.Join(asked, " and "))
	}
	o.Clock, err = NewClock(sequence.SQLValue(orNull(o.step)), sequence.SQLValue(orNull(o.timeUnit)), o.continuous)
	if o.step != nil {
		o.Time = hmm.Stepped
	} else if o.continuous {
		o.Time = hmm.Continuous
	}
	return err
}

func (o *Options) askedDynamics() (asked []string) {
	for i, given := range []bool{o.step != nil, o.continuous, o.transitionOn.Len() > 0, o.Durations, o.Stop} {
		if given {
			asked = append(asked, [...]string{StepKey, "time", "transition_on", "durations", "stop"}[i])
		}
	}
	return asked
}

// ClockFor returns the options' clock for data with a first time. Rates between dates are by default per day.
func (o *Options) ClockFor(first sqlite.Value) (*sequence.Clock, error) {
	if o.continuous && o.timeUnit == nil && sequence.IsDated(first) {
		return sequence.NewClock(true, sqlite.TextValue("1d"))
	}
	return o.Clock, nil
}

// Extends reports whether the options give dynamics to a plain model.
func (o *Options) Extends(m *Model) bool {
	return m.Params.IsPlain() && (o.Clock != nil || o.Durations || o.transitionOn.Len() > 0)
}

// checkDynamics returns an error if the options ask for other dynamics than a starting model has.
func (o *Options) checkDynamics(m *Model) (err error) {
	if o.TransitionOn, err = findInputs(o.transitionOn, o.inputsFrom(m), "transition_on"); err != nil || o.Extends(m) {
		return err
	}
	sameClock := o.Clock.Same(m.Layout.Clock) || o.continuous && o.timeUnit == nil && m.Params.Rates != nil
	if o.Clock != nil && !sameClock || o.Durations && m.Params.Durations == nil ||
		o.TransitionOn != nil && !slices.Equal(o.TransitionOn, m.Params.TransitionOn) {
		return formMismatch(o.askedDynamics()[0])
	}
	return nil
}

// inputsFrom returns the inputs of a fit from a starting model. One without any gets those of the transitions.
func (o *Options) inputsFrom(m *Model) *sequence.Names {
	if m.Layout.Inputs == nil && o.transitionOn.Len() > 0 {
		return o.InputNames()
	}
	return m.Layout.Inputs
}

// LayoutFrom returns how a fit from a starting model reads data with a first time.
func (o *Options) LayoutFrom(m *Model, first sqlite.Value) (_ *sequence.Layout, err error) {
	if !o.Extends(m) {
		return &m.Layout, nil
	}
	l := &sequence.Layout{Owner: m.Layout.Owner, Names: m.Layout.Names, Channels: m.Layout.Channels,
		Inputs: o.inputsFrom(m)}
	o.Inputs = l.Inputs.Len()
	l.Clock, err = o.ClockFor(first)
	return l, cmp.Or(err, l.CheckInputs())
}
