package hmm

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A Bounded is a parameter that knows its range.
type Bounded struct {
	Parameter
	bounds param.Range
}

// Interval returns the 95% interval for a standard error. It is symmetric in the log
// of a positive parameter and in the logit of a probability, so it stays within their ranges.
func (b Bounded) Interval(stdError float64) (low, high float64) {
	const z = 1.959963984540054
	switch x := b.Value; b.bounds {
	case param.Real:
		return x - z*stdError, x + z*stdError
	case param.Positive:
		return x * math.Exp(-z*stdError/x), x * math.Exp(z*stdError/x)
	case param.FromOne:
		return 1 + (x-1)*math.Exp(-z*stdError/(x-1)), 1 + (x-1)*math.Exp(z*stdError/(x-1))
	default:
		factor := math.Exp(z * stdError / (x * (1 - x)))
		return x / (x + (1-x)*factor), x / (x + (1-x)/factor)
	}
}

// Parameters lists every number of a model as it was given: the start, each state's
// transitions and stop, any dynamics, the emissions, and any center.
// Each pair of channels has one covariance.
func (w *Workspace) Parameters(m *Model) (_ []Bounded, err error) {
	defer work.Catch(&err)
	if err := w.begin().Reserve(m.compiled.SlotBytes()); err != nil {
		return nil, err
	}
	return vec.Map(param.Slots(m.compiled.Given), func(s param.Slot) Bounded {
		return Bounded{parameterAt(s), s.Range}
	}), nil
}

func parameterOf(k param.Key) Parameter {
	return Parameter{k.Name, k.State, k.Channel, k.Component, k.Other, 0}
}

func parameterAt(s param.Slot) Parameter {
	p := parameterOf(s.Key)
	p.Value = *s.Value
	return p
}

func (p Parameter) key() param.Key {
	return param.Key{Name: p.Name, State: p.State, Channel: p.Channel, Component: p.Component, Other: p.Other}
}

// A Summary describes one state.
type Summary struct {
	Share    float64 // of the steps, in the long run
	MeanStay float64 // in steps, or in continuous time in its units
	// All three are at the center of the inputs. An autoregression has the mean that it tends to, and
	// the variance of one step. An end has none.
	Emits []Expectation
}

// Summaries describes each state.
func (w *Workspace) Summaries(m *Model) (summaries []Summary, err error) {
	defer work.Catch(&err)
	meter := &w.begin().Meter
	for i, share := range m.compiled.Shares(meter) {
		s, certain := Summary{Share: share, MeanStay: m.compiled.MeanStay(i)}, make([]float64, m.States())
		certain[i] = 1
		for k, e := range m.compiled.Emissions.Emitters {
			if m.IsEnd(i) {
				break
			}
			s.Emits = append(s.Emits, e.Predict(meter, certain)...)
			if lagged, ok := e.Emitter.(emit.Autoregressive); ok && m.compiled.Given.Emissions[k].Shape().Lags > 0 {
				for c, mean := range lagged.Settled(meter, i) {
					s.Emits[e.First+c].Mean = mean
				}
			}
		}
		summaries = append(summaries, s)
	}
	return summaries, nil
}
