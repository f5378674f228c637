package hmm

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/transit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// ChainParameters lists what a model has besides Start, Transition, Stop and its emissions.
func (m *Model) ChainParameters() (list []Parameter) {
	p := m.compiled.Given
	if p.Emissions = nil; m.compiled.IsPlain() { // whose matrix may be large, and has nothing to list
		p.Transitions = transit.Matrix{}
	}
	p.EachSlot(func(slot param.Slot) {
		if slot.Range != param.Share {
			list = append(list, parameterAt(slot))
		}
	})
	return list
}

// SetChainParameters is the reverse of [Model.ChainParameters], for parameters that have their Start, Inputs
// and Cycles.
// Beside those in the list, others of the same name are 0. Durations have no such default, so one that is absent
// gives a [*MissingParameterError]. The values are checked when a model is made.
func (p *Params) SetChainParameters(list []Parameter) error {
	n, byName := len(p.Start), map[string][]Parameter{}
	for _, q := range list {
		terms := max(1, p.Inputs)
		if q.Name == CycleCoefParameter {
			terms = 2 * len(p.Cycles)
		}
		if q.State >= n || q.State < 0 && q.Name != CenterParameter || q.Other < 0 || q.Other >= n ||
			q.Component < 0 || q.Component >= terms {
			return fmt.Errorf("%+v is about a state or an input that the model does not have", q)
		}
		byName[q.Name] = append(byName[q.Name], q)
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		place, err := p.makeRoom(name, inputsOf(byName[name]))
		if err != nil {
			return err
		}
		for _, q := range byName[name] {
			*place(q) = q.Value
		}
	}
	for i, d := range p.Durations {
		if slices.Contains(p.Ends, i) && math.IsNaN(d.Mean) && math.IsNaN(d.Size) {
			p.Durations[i] = Duration{Mean: 1, Size: 1}
		} else if math.IsNaN(d.Mean) {
			return &MissingParameterError{Parameter{Name: DurationMeanParameter, State: i}}
		} else if math.IsNaN(d.Size) {
			return &MissingParameterError{Parameter{Name: DurationSizeParameter, State: i}}
		}
	}
	return nil
}

func inputsOf(list []Parameter) []int {
	return slices.Compact(slices.Sorted(slices.Values(vec.Map(list, func(q Parameter) int { return q.Component }))))
}

// makeRoom allocates the parameters of a name, which has some inputs, and returns where each one goes.
func (p *Params) makeRoom(name string, on []int) (place func(Parameter) *float64, err error) {
	n, input := len(p.Start), func(q Parameter) int { return slices.Index(on, q.Component) }
	switch name {
	case CenterParameter:
		p.Center = make([]float64, max(1, p.Inputs))
		return func(q Parameter) *float64 { return &p.Center[q.Component] }, nil
	case StartCoefParameter:
		p.StartOn, p.StartCoef = on, vec.Matrix(n, len(on))
		return func(q Parameter) *float64 { return &p.StartCoef[q.State][input(q)] }, nil
	case RatesParameter:
		p.Rates = vec.Matrix(n, n)
		return func(q Parameter) *float64 { return &p.Rates[q.State][q.Other] }, nil
	case TransitionCoefParameter:
		if err := transit.CheckStates(n); err != nil {
			return nil, err
		}
		p.TransitionOn, p.TransitionCoef = on, transit.NoSlopes(n, len(on))
		return func(q Parameter) *float64 { return &p.TransitionCoef[q.State][q.Other][input(q)] }, nil
	case CycleCoefParameter:
		if err := transit.CheckStates(n); err != nil {
			return nil, err
		}
		p.CycleCoef = transit.NoSlopes(n, 2*len(p.Cycles))
		return func(q Parameter) *float64 { return &p.CycleCoef[q.State][q.Other][q.Component] }, nil
	case DurationMeanParameter, DurationSizeParameter:
		if p.Durations == nil {
			p.Durations = slices.Repeat([]Duration{{Mean: math.NaN(), Size: math.NaN()}}, n)
		}
		if name == DurationMeanParameter {
			return func(q Parameter) *float64 { return &p.Durations[q.State].Mean }, nil
		}
		return func(q Parameter) *float64 { return &p.Durations[q.State].Size }, nil
	}
	return nil, fmt.Errorf("a chain has no parameter %q", name)
}
