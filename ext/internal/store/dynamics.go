package store

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
	"gonum.org/v1/gonum/floats"
)

// dynamicsVersion is the first schema that has hmm_dynamics.
const dynamicsVersion = 3

// dynamicsRows is what a model's rows of hmm_dynamics hold, besides its rates.
type dynamicsRows struct {
	step, timeUnit sqlite.Value
	coefs          []hmm.Parameter
	durations      map[hmm.Parameter]float64
}

func (l *loader) readDynamics() (err error) {
	if l.version < dynamicsVersion {
		return nil
	}
	d := dynamicsRows{step: sqlite.NullValue, timeUnit: sqlite.NullValue, durations: map[hmm.Parameter]float64{}}
	l.params.Center = make([]float64, l.inputs.Len())
	err = l.rows("hmm_dynamics", "parameter, value, state, next_state, input", inAnyOrder,
		func(row []sqlite.Value) error { return l.readDynamicsRow(&d, row) })
	if err != nil {
		return err
	}
	if l.params.Rates != nil && !slices.ContainsFunc(l.params.Transition, func(row []float64) bool {
		return floats.Norm(row, 1) > 0
	}) {
		l.params.Transition = nil
	}
	for state := 0; state < l.states.Len() && len(d.durations) > 0; state++ {
		mean, hasMean := d.durations[hmm.Parameter{Name: hmm.DurationMeanParameter, State: state}]
		size, hasSize := d.durations[hmm.Parameter{Name: hmm.DurationSizeParameter, State: state}]
		if !hasMean || !hasSize {
			return fmt.Errorf("hmm_dynamics lacks the duration_mean or the duration_size of state %s; insert it",
				jsontext.Excerpt(l.states.List[state]))
		}
		l.params.Durations = append(l.params.Durations, hmm.Duration{Mean: mean, Size: size})
	}
	l.clock, err = document.NewClock(d.step, d.timeUnit, l.params.Rates != nil)
	return cmp.Or(err, document.SetTransitionCoefs(&l.params, d.coefs, &l.budget))
}

func (l *loader) readDynamicsRow(d *dynamicsRows, row []sqlite.Value) (err error) {
	p := hmm.Parameter{Name: row[0].String()}
	var stateErr, nextErr, valueErr error
	p.State, stateErr = l.state(row[2])
	if p.OtherIsState() {
		p.Other, nextErr = l.state(row[3])
	}
	x, valueErr := number(row[1], p.Name, row[2])
	err = cmp.Or(stateErr, nextErr, valueErr)
	switch p.Name {
	case document.StepKey:
		d.step = row[1].Clone()
		return nil
	case document.TimeUnitKey:
		d.timeUnit = row[1].Clone()
		return nil
	case hmm.CenterParameter:
		input, inputErr := l.input(row[4])
		if inputErr == nil {
			l.params.Center[input] = x
		}
		return cmp.Or(valueErr, inputErr)
	case hmm.DurationMeanParameter, hmm.DurationSizeParameter:
		d.durations[p] = x
	case hmm.RatesParameter:
		if l.params.Rates == nil {
			l.params.Rates = document.Matrix(l.states.Len(), l.states.Len())
		}
		l.params.Rates[p.State][p.Other] = x
	case hmm.TransitionCoefParameter:
		input, inputErr := l.input(row[4])
		d.coefs = append(d.coefs, hmm.Parameter{State: p.State, Other: p.Other, Component: input, Value: x})
		return cmp.Or(err, inputErr)
	default:
		return fmt.Errorf("the parameter %s is unknown; use step, rates, time_unit, transition_coef, "+
			"duration_mean, duration_size or center", jsontext.Excerpt(p.Name))
	}
	return err
}

func (l *layout) dynamics() {
	p, names := &l.Params, l.States.List
	if clock := l.Layout.Clock; clock != nil && clock.Unit.Type != sqlite.Null {
		var key, unit any = document.StepKey, clock.Unit.Text()
		if clock.Continuous {
			key = document.TimeUnitKey
		}
		if clock.Unit.IsNumber() {
			unit = clock.Unit.Float()
		}
		l.row(key, unit, "", "", "")
	}
	for i, row := range p.Rates {
		for j, q := range row {
			// Without any row, the model would not be known as continuous.
			if q != 0 || i+j == 0 && slices.Max(slices.Concat(p.Rates...)) == 0 {
				l.row(hmm.RatesParameter, q, names[i], names[j], "")
			}
		}
	}
	for i, row := range p.TransitionCoef {
		for j, coefs := range row {
			for k := 0; k < len(coefs) && l.ShowsCoefs(i, j); k++ {
				l.row(hmm.TransitionCoefParameter, coefs[k], names[i], names[j], l.Layout.Inputs.List[p.TransitionOn[k]])
			}
		}
	}
	for input, x := range p.Center {
		if x != 0 {
			l.row(hmm.CenterParameter, x, "", "", l.Layout.Inputs.List[input])
		}
	}
	for i, d := range p.Durations {
		l.row(hmm.DurationMeanParameter, d.Mean, names[i], "", "")
		l.row(hmm.DurationSizeParameter, d.Size, names[i], "", "")
	}
}
