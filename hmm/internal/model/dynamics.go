package model

import (
	"cmp"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// Dynamics are what a chain may have besides one matrix, as package hmm documents them. At most one is set.
type Dynamics struct {
	Stepped        bool
	Rates          [][]float64
	TransitionOn   []int
	TransitionCoef [][][]float64
	Durations      []chain.Duration
}

// Timed reports whether sequences end with a channel of gaps.
func (d *Dynamics) Timed() bool { return d.Stepped || d.Rates != nil }

// IsPlain reports whether none is set.
func (d *Dynamics) IsPlain() bool { return d.kinds() == 0 }

func (d *Dynamics) kinds() (count int) {
	for _, has := range []bool{d.Stepped, d.Rates != nil, d.TransitionCoef != nil, d.Durations != nil} {
		if has {
			count++
		}
	}
	return count
}

func (d *Dynamics) reordered(m *work.Meter, order []int) Dynamics {
	return Dynamics{
		Stepped:      d.Stepped,
		Rates:        m.MapRows(vec.Pick(d.Rates, order), func(row []float64) []float64 { return vec.Pick(row, order) }),
		TransitionOn: slices.Clone(d.TransitionOn),
		TransitionCoef: vec.Map(vec.Pick(d.TransitionCoef, order), func(row [][]float64) [][]float64 {
			return m.MapRows(vec.Pick(row, order), slices.Clone)
		}),
		Durations: vec.Pick(d.Durations, order),
	}
}

// AllInputs counts the channels that follow the modelled ones.
func (p *Params) AllInputs() int {
	if p.Timed() {
		return p.Inputs + 1
	}
	return p.Inputs
}

func (p *Params) checkDynamics() error {
	n := len(p.Start)
	switch {
	case p.IsPlain():
		return nil
	case p.kinds() > 1:
		return fault.BadParam("the model", -1,
			"has more than one of step, rates, transition_coef and duration, which do not combine; keep one")
	case p.Stop != nil:
		return fault.BadParam(StopName, -1,
			"does not combine with real time, inputs to transitions or durations; leave it out")
	case n > chain.MostVaryingStates:
		return fault.BadParam(StartName, -1, "has %d states; with real time, inputs to transitions or durations "+
			"the limit is %d", n, chain.MostVaryingStates)
	case p.Rates != nil:
		return p.checkRates()
	case p.TransitionCoef != nil:
		return p.checkCoefs()
	case p.Durations != nil:
		return p.checkDurations()
	}
	return nil
}

func (p *Params) checkRates() error {
	if p.Transition != nil {
		return fault.BadParam(RatesName, -1, "take the place of transition; give one of the two")
	}
	if len(p.Rates) != len(p.Start) {
		return fault.BadParam(RatesName, -1, "has %d rows for %d states", len(p.Rates), len(p.Start))
	}
	for i, row := range p.Rates {
		if len(row) != len(p.Start) {
			return fault.WrongLength(RatesName, i, len(row), len(p.Start))
		}
		if row[i] != 0 {
			return fault.BadParam(RatesName, i, "holds %v for the state itself, which follows from the others; leave it out",
				row[i])
		}
		if j := slices.IndexFunc(row, func(q float64) bool { return !(q >= 0 && q <= chain.MostRate) }); j >= 0 {
			return fault.BadParam(RatesName, i, "holds %v; a rate is from 0 to 1e30", row[j])
		}
	}
	return nil
}

func (p *Params) checkCoefs() error {
	n := len(p.Start)
	if len(p.TransitionOn) == 0 || slices.Min(p.TransitionOn) < 0 || slices.Max(p.TransitionOn) >= p.Inputs {
		return fault.BadParam(TransitionCoefName, -1, "is for no input, or for one that the model does not have")
	}
	if len(p.TransitionCoef) != n {
		return fault.BadParam(TransitionCoefName, -1, "has %d rows for %d states", len(p.TransitionCoef), n)
	}
	for i, row := range p.TransitionCoef {
		if len(row) != n || slices.ContainsFunc(row, func(coefs []float64) bool {
			return len(coefs) != len(p.TransitionOn) || !(floats.Norm(coefs, 1) <= math.MaxFloat64)
		}) {
			return fault.BadParam(TransitionCoefName, i, "needs a finite number for each next state and input")
		}
	}
	return nil
}

func (p *Params) checkDurations() error {
	if len(p.Durations) != len(p.Start) {
		return fault.WrongLength(DurationName, -1, len(p.Durations), len(p.Start))
	}
	if len(p.Start) == 1 {
		return fault.BadParam(DurationName, -1, "needs two states or more, since another follows each stay")
	}
	for i, d := range p.Durations {
		switch {
		case !(d.Mean >= 1 && d.Mean <= chain.MostMeanStay):
			return fault.BadParam(DurationName, i, "has the mean %v; it must be from 1 to 1e9 steps", d.Mean)
		case !(d.Size >= chain.LeastStaySize && d.Size <= emit.Infinite):
			return fault.BadParam(DurationName, i, "has the size %v; it must be at least %v", d.Size, chain.LeastStaySize)
		case i < len(p.Transition) && i < len(p.Transition[i]) && p.Transition[i][i] != 0:
			return fault.BadParam(TransitionName, i, "leads to the state itself, but with durations it says "+
				"which other state follows a stay; leave that out, and let the rest sum to 1")
		}
	}
	return nil
}

// ClockRate returns the highest rate at which a state is left, or 1 if none is.
func ClockRate(rates [][]float64) float64 { return cmp.Or(slices.Max(vec.Map(rates, vec.Sum)), 1) }

// Uniformized returns I + Q/λ, for a λ from [ClockRate] up. It has the long run of Q.
func Uniformized(rates [][]float64, lambda float64) [][]float64 {
	return vec.Generate(len(rates), func(i int) []float64 {
		row := vec.Divided(rates[i], lambda)
		row[i] = max(0, 1-vec.Sum(rates[i])/lambda)
		return row
	})
}

// addDynamics takes a chain that was built from the rescaled transitions.
func (m *Model) addDynamics(demands chain.Emissions) {
	switch p, rows := &m.Given, m.Rescaled.Transition; {
	case p.Stepped:
		m.SetLaw(&chain.Clock{Gap: [1]int{p.Inputs}, Transition: rows}, demands)
	case p.Rates != nil:
		m.SetLaw(&chain.Clock{Gap: [1]int{p.Inputs}, Transition: rows, Rate: ClockRate(p.Rates)}, demands)
	case p.TransitionCoef != nil:
		center := vec.Map(p.TransitionOn, p.CenterOf)
		m.SetLaw(&chain.Logit{On: p.TransitionOn, Center: center, Transition: rows, Coef: p.TransitionCoef}, demands)
	case p.Durations != nil:
		m.SetStays(p.Durations, rows, demands)
	}
}

// MeanStay returns how long a state lasts: in steps, at the center of the inputs, or in continuous time in its units.
func (m *Model) MeanStay(state int) float64 {
	switch p := &m.Given; {
	case p.Rates != nil:
		return 1 / vec.Sum(p.Rates[state])
	case p.Durations != nil:
		return p.Durations[state].Mean
	}
	return 1 / (1 - m.Rescaled.Transition[state][state])
}

// dynamicSlots lists the numbers that follow the transitions.
func (p *Params) dynamicSlots() (slots []emit.Slot) {
	add := func(key emit.Key, value *float64, bounds emit.Range) {
		slots = append(slots, emit.Slot{Key: key, Value: value, Range: bounds, Role: emit.OtherRole})
	}
	for i, row := range p.Rates {
		for j := range row {
			add(emit.Key{Name: RatesName, State: i, Other: j}, &row[j], emit.Positive)
		}
	}
	for i, row := range p.TransitionCoef {
		for j, coefs := range row {
			for k, input := range p.TransitionOn {
				add(CoefKey(i, j, input), &coefs[k], emit.Real)
			}
		}
	}
	for i := range p.Durations {
		add(emit.Key{Name: DurationMeanName, State: i}, &p.Durations[i].Mean, emit.FromOne)
		add(emit.Key{Name: DurationSizeName, State: i}, &p.Durations[i].Size, emit.Positive)
	}
	return slots
}

// CoefKey names the coefficient of an input in a transition.
func CoefKey(from, to, input int) emit.Key {
	return emit.Key{Name: TransitionCoefName, State: from, Other: to, Component: input}
}
