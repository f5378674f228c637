package document

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
	"gonum.org/v1/gonum/floats"
)

// The keys of a document's dynamics that are no parameters of package hmm.
const (
	StepKey     = "step"
	TimeUnitKey = "time_unit"
	durationKey = "duration"
)

var dynamicsKeys = []string{StepKey, hmm.RatesParameter, TimeUnitKey, hmm.TransitionCoefParameter, durationKey}

// NewClock returns nil for a model that is not in real time. step and timeUnit are NULL if they are not given.
func NewClock(step, timeUnit sqlite.Value, continuous bool) (*sequence.Clock, error) {
	switch {
	case continuous && step.Type != sqlite.Null:
		return nil, errors.New("step and continuous time do not combine; keep one")
	case continuous:
		return sequence.NewClock(true, timeUnit)
	case timeUnit.Type != sqlite.Null:
		return nil, errors.New(`time_unit belongs to continuous time; leave it out, or give the span as "step"`)
	case step.Type != sqlite.Null:
		return sequence.NewClock(false, step)
	}
	return nil, nil
}

func (p *parser) dynamics(params *hmm.Params) (err error) {
	if v := p.top[hmm.RatesParameter]; v != nil {
		if params.Rates, err = p.square(v, hmm.RatesParameter); err != nil {
			return err
		}
		for i, row := range params.Rates { // a generator as textbooks print it
			if own := row[i]; own < 0 && math.Abs(floats.Sum(row)) <= -0.01*own {
				row[i] = 0
			}
		}
	}
	if v := p.top[durationKey]; v != nil {
		if params.Durations, err = p.durations(v); err != nil {
			return err
		}
	}
	if v := p.top[hmm.TransitionCoefParameter]; v != nil {
		if err := p.transitionCoefs(v, params); err != nil {
			return err
		}
	}
	p.clock, err = NewClock(sequence.SQLValue(orNull(p.top[StepKey])), sequence.SQLValue(orNull(p.top[TimeUnitKey])),
		params.Rates != nil)
	return err
}

func orNull(v value) value {
	if v == nil {
		return value("null")
	}
	return v
}

func (p *parser) durations(v value) ([]hmm.Duration, error) {
	items, err := p.states.spread(v, durationKey)
	durations := make([]hmm.Duration, len(items))
	for i := 0; i < len(items) && err == nil; i++ {
		what := p.of(durationKey, i)
		var members map[string]value
		if members, err = fields(orNull(items[i]), p.meter, what, "mean", "size"); err != nil {
			break
		}
		mean, meanErr := number(orNull(members["mean"]), "the mean in "+what)
		size, sizeErr := number(orNull(members["size"]), "the size in "+what)
		durations[i], err = hmm.Duration{Mean: mean, Size: size}, cmp.Or(meanErr, sizeErr)
	}
	return durations, err
}

func (p *parser) transitionCoefs(v value, params *hmm.Params) error {
	var coefs []hmm.Parameter
	const name = hmm.TransitionCoefParameter
	err := p.states.each(v, name, func(from int, row value) error {
		what := p.of(name, from)
		return p.states.each(row, what, func(to int, byInput value) error {
			if p.inputs.Len() == 0 && byInput.Len() > 0 {
				return fmt.Errorf(`%s needs inputs; list their names in "inputs"`, what)
			}
			return p.inputs.each(byInput, what, func(input int, item value) error {
				c, err := number(item, what)
				coefs = append(coefs, hmm.Parameter{State: from, Other: to, Component: input, Value: c})
				return err
			})
		})
	})
	if err != nil {
		return err
	}
	return SetTransitionCoefs(params, coefs, &p.budget)
}

// SetTransitionCoefs gives a model some coefficients. The others of the same inputs are 0.
func SetTransitionCoefs(params *hmm.Params, coefs []hmm.Parameter, budget *Budget) error {
	if len(coefs) == 0 {
		return nil
	}
	on := map[int]bool{}
	for _, c := range coefs {
		on[c.Component] = true
	}
	n := len(params.Start)
	if err := hmm.CheckMemory(float64(n*n)*float64(24+8*len(on)), budget.Limit); err != nil {
		return err
	}
	params.TransitionOn = slices.Sorted(maps.Keys(on))
	for range n {
		params.TransitionCoef = append(params.TransitionCoef, Matrix(n, len(on)))
	}
	for _, c := range coefs {
		params.TransitionCoef[c.State][c.Other][slices.Index(params.TransitionOn, c.Component)] = c.Value
	}
	return nil
}

// ShowsCoefs reports whether a transition's coefficients are written. Those of an impossible
// one or of staying are left out if they are 0, unless no others could show which inputs there are.
func (m *Model) ShowsCoefs(from, to int) bool {
	p := &m.Params
	return from != to && p.Transition[from][to] > 0 || floats.Norm(p.TransitionCoef[from][to], 1) > 0 ||
		from == 0 && to == 0 && p.Transition[0][0] == floats.Sum(p.Transition[0])
}

// chain writes the transitions or the rates, and any dynamics.
func (w *writer) chain() {
	p, clock := &w.Params, w.Layout.Clock
	key, matrix, unitKey := hmm.TransitionParameter, p.Transition, StepKey
	if p.Rates != nil {
		key, matrix, unitKey = hmm.RatesParameter, p.Rates, TimeUnitKey
	}
	w.perState(key, func(i int) { w.States.WriteReals(&w.Writer, matrix[i], false) })
	if clock != nil && clock.Unit.Type != sqlite.Null {
		w.Bytes, _ = sequence.AppendValue(w.Key(unitKey).Bytes, clock.Unit) // only a blob can fail
	}
	if p.TransitionCoef != nil {
		w.perState(hmm.TransitionCoefParameter, w.transitionCoefs)
	}
	if p.Durations != nil {
		w.perState(durationKey, func(i int) {
			w.Open('{').Key("mean").Real(p.Durations[i].Mean)
			w.Key("size").Real(p.Durations[i].Size)
			w.Close('}')
		})
	}
}

func (w *writer) transitionCoefs(from int) {
	w.Open('{')
	for to, coefs := range w.Params.TransitionCoef[from] {
		if !w.ShowsCoefs(from, to) {
			continue
		}
		w.Key(w.States.List[to]).Open('{')
		for k, input := range w.Params.TransitionOn {
			w.Key(w.Layout.Inputs.List[input]).Real(coefs[k])
		}
		w.Close('}')
	}
	w.Close('}')
}
