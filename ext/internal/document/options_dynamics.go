package document

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// dynamics is the options that decide what the chain has besides one matrix.
type dynamics struct {
	step, timeUnit value
	cycle          value
	continuous     bool
	chainInputs    map[string]*sequence.Names // by option

	// Clock is nil unless the options ask for real time.
	Clock *sequence.Clock
}

// inputOptions make a part of the chain depend on inputs. Each gives where their numbers go, and those of a model.
var inputOptions = []struct {
	name  string
	asked func(*hmm.Options) *[]int
	has   func(*hmm.Params) []int
}{
	{"transition_on", func(o *hmm.Options) *[]int { return &o.TransitionOn },
		func(p *hmm.Params) []int { return p.TransitionOn }},
	{"start_on", func(o *hmm.Options) *[]int { return &o.StartOn }, func(p *hmm.Params) []int { return p.StartOn }},
}

// dynamicsOptions returns the names of all the options of this file.
func dynamicsOptions() []string {
	names := []string{StepKey, CycleKey, "time", TimeUnitKey, "durations", FirstStayKey}
	for _, option := range inputOptions {
		names = append(names, option.name)
	}
	return names
}

// findChainInputs looks up the names of those options.
func (o *Options) findChainInputs(inputs *sequence.Names) (err error) {
	for _, option := range inputOptions {
		if *option.asked(&o.Options), err = findInputs(o.chainInputs[option.name], inputs, option.name); err != nil {
			return err
		}
	}
	return nil
}

func (o *Options) setDynamics(members map[string]value) (err error) {
	o.step, o.timeUnit = members[StepKey], members[TimeUnitKey]
	o.cycle = members[CycleKey]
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
	if err := o.setFirstStay(members[FirstStayKey]); err != nil {
		return err
	}
	o.chainInputs = map[string]*sequence.Names{}
	for _, option := range inputOptions {
		if v := members[option.name]; v != nil {
			if o.chainInputs[option.name], err = nameList(v, "option "+option.name); err != nil {
				return err
			}
		}
	}
	if first, second := clash(o.askedDynamics(), o.askedDynamics()); first != "" {
		return fmt.Errorf("the options %s and %s do not combine; keep one", first, second)
	}
	o.Clock, err = NewClock(sequence.SQLValue(orNull(o.step)), sequence.SQLValue(orNull(o.timeUnit)), o.continuous)
	if o.step != nil {
		o.Time = hmm.Stepped
	} else if o.continuous {
		o.Time = hmm.Continuous
	}
	if err == nil && (o.step != nil || members["init"] == nil) { // or else the starting model may have the step
		o.Clock, err = o.withCycle(o.Clock)
	}
	return err
}

// withCycle gives a clock the cycle of the options, if they have one, and takes its lengths.
func (o *Options) withCycle(clock *sequence.Clock) (_ *sequence.Clock, err error) {
	if clock, err = WithCycle(clock, sequence.SQLValue(orNull(o.cycle))); o.cycle != nil && err == nil {
		o.Cycles = clock.Lengths
	}
	return clock, err
}

// dynamicsNames are the options that ask for a kind of dynamics, and combinable are the pairs of them that combine.
var (
	dynamicsNames = []string{StepKey, "time", CycleKey, "transition_on", "durations", "stop"}
	combinable    = [][2]string{
		{StepKey, CycleKey}, {StepKey, "transition_on"}, {"time", "transition_on"}, {CycleKey, "transition_on"},
		{StepKey, "durations"},
	}
)

// someDynamics takes whether each of those is there.
func someDynamics(given ...bool) (names []string) {
	for i, name := range dynamicsNames {
		if given[i] {
			names = append(names, name)
		}
	}
	return names
}

func (o *Options) askedDynamics() []string {
	return someDynamics(o.step != nil, o.continuous, o.cycle != nil, o.chainInputs["transition_on"].Len() > 0,
		o.Durations, o.Stop)
}

// dynamics leaves out stop, which package hmm sees to.
func (m *Model) dynamics() []string {
	p := &m.Params
	return someDynamics(p.Stepped, p.Rates != nil, p.Cycles != nil, p.TransitionOn != nil, p.Durations != nil, false)
}

// clash returns one of each list that do not combine, if there are such.
func clash(some, others []string) (first, second string) {
	for _, a := range some {
		for _, b := range others {
			if a != b && !slices.Contains(combinable, [2]string{a, b}) && !slices.Contains(combinable, [2]string{b, a}) {
				return a, b
			}
		}
	}
	return "", ""
}

// ClockFor returns the options' clock for data with a first time. Rates between dates are by default per day.
func (o *Options) ClockFor(first sqlite.Value) (*sequence.Clock, error) {
	if o.continuous && o.timeUnit == nil && sequence.IsDated(first) {
		return sequence.NewClock(true, sqlite.TextValue("1d"))
	}
	return o.Clock, nil
}

// Extends reports whether the options give a starting model a kind of dynamics or inputs that it lacks.
func (o *Options) Extends(m *Model) bool {
	return o.addsInputs(m) || slices.ContainsFunc(o.askedDynamics(), func(asked string) bool {
		return asked != "stop" && !slices.Contains(m.dynamics(), asked)
	})
}

func (o *Options) addsInputs(m *Model) bool {
	for _, option := range inputOptions {
		if o.chainInputs[option.name].Len() > 0 && option.has(&m.Params) == nil {
			return true
		}
	}
	return false
}

// checkDynamics returns an error if the options ask for other dynamics than a starting model has.
func (o *Options) checkDynamics(m *Model) error {
	if err := o.findChainInputs(o.inputsFrom(m)); err != nil {
		return err
	}
	for _, option := range inputOptions {
		asked, has := *option.asked(&o.Options), option.has(&m.Params)
		if asked != nil && has != nil && !slices.Equal(asked, has) {
			return formMismatch(option.name)
		}
	}
	asked := slices.DeleteFunc(o.askedDynamics(), func(name string) bool { return name == "stop" })
	if option, _ := clash(asked, m.dynamics()); option != "" {
		return formMismatch(option)
	}
	sameClock := o.Clock.Same(m.Layout.Clock) || o.continuous && o.timeUnit == nil
	if o.Clock != nil && m.Layout.Clock != nil && !sameClock || o.continuous && m.Params.TransitionOn != nil &&
		m.Params.Rates == nil {
		return formMismatch(asked[0])
	}
	if _, err := o.withCycle(cmp.Or(m.Layout.Clock, o.Clock)); err != nil {
		return err
	}
	if o.Cycles != nil && m.Params.Cycles != nil && !slices.Equal(o.Cycles, m.Params.Cycles) {
		return formMismatch(CycleKey)
	}
	return nil
}

// inputsFrom returns the inputs of a fit from a starting model. One without any gets those of the chain.
func (o *Options) inputsFrom(m *Model) *sequence.Names {
	if m.Layout.Inputs == nil && o.addsInputs(m) {
		return o.InputNames()
	}
	return m.Layout.Inputs
}

// LayoutFrom returns how a fit from a starting model reads data with a first time.
func (o *Options) LayoutFrom(m *Model, first sqlite.Value) (_ *sequence.Layout, err error) {
	if !o.Extends(m) {
		return &m.Layout, nil
	}
	l := &sequence.Layout{Owner: m.Layout.Owner, Names: m.Layout.Names, Channels: m.Layout.Channels, Ends: m.Layout.Ends,
		Inputs: o.inputsFrom(m)}
	o.Inputs = l.Inputs.Len()
	if l.Clock = m.Layout.Clock; l.Clock == nil {
		l.Clock, err = o.ClockFor(first)
	} else if !l.Clock.HasCycle() {
		l.Clock, err = o.withCycle(l.Clock)
	}
	return l, cmp.Or(err, l.CheckInputs())
}
