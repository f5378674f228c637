package hmm

import (
	"fmt"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A Forecast describes one future step, given that the sequence lasts that long. With ends its States
// assume no such thing, and Survival is the probability of being in none.
type Forecast struct {
	Survival float64       // the probability that it does; 1 in a model without Stop or Ends
	States   []float64     // nil if it cannot
	Channels []Expectation // likewise
}

// An Expectation describes a future observation in one channel, by its Symbols and Unknown, or by its Mean and
// Variance. See [emit.Expectation].
type Expectation = emit.Expectation

// Forecast returns forecasts for the given number of steps after a belief.
// After the zero belief, the first has the start probabilities.
func (m *Model) Forecast(b Belief, steps int) ([]Forecast, error) {
	var forecasts []Forecast
	err := new(Workspace).Forecast(m, b, steps, func(f Forecast) error {
		forecasts = append(forecasts, f)
		return nil
	})
	return forecasts, err
}

// Forecast is [Model.Forecast], but hands each step in turn to visit, whose error ends it.
func (w *Workspace) Forecast(m *Model, b Belief, steps int, visit func(Forecast) error) error {
	return w.ForecastWith(m, b, steps, nil, visit)
}

// ForecastWith is [Workspace.Forecast] for a model with inputs or gaps, which it takes for at least so many steps.
// A mean and a variance are NaN where an input or a lag is missing.
func (w *Workspace) ForecastWith(
	m *Model, b Belief, steps int, inputs Sequence, visit func(Forecast) error,
) (err error) {
	defer work.Catch(&err)
	if err := m.checkInputs(inputs, steps); err != nil {
		return err
	}
	inner, emissions := w.begin(), m.compiled.Emissions
	future := m.future(b, inputs)
	predict := emissions.NewForecaster(&inner.Meter, future)
	return inner.Forecast(&m.compiled.Model, b, steps, future,
		func(survival float64, o *emit.Outlook) error {
			if o == nil {
				return visit(Forecast{})
			}
			f := Forecast{Survival: 1, States: slices.Clone(o.States)}
			if m.given.Stop != nil {
				f.Survival = survival
			}
			if living, survival := emissions.LivingOutlook(o); living != nil {
				f.Survival, f.Channels = f.Survival*survival, predict(living)
			} else {
				f.Survival = 0
			}
			return visit(f)
		})
}

// future returns the steps after a belief, of which only the inputs are known.
func (m *Model) future(b Belief, inputs Sequence) Sequence {
	return append(make(emit.Sequence, m.compiled.Emissions.Channels), inputs...).After(b.Latest)
}

func (m *Model) checkInputs(inputs Sequence, steps int) error {
	count := m.compiled.Emissions.Inputs
	if len(inputs) != count ||
		slices.ContainsFunc(inputs, func(c Channel) bool { return len(c.Values) < steps }) {
		return fmt.Errorf("the model has %d inputs, with any gaps; give their values at each of the %d steps", count, steps)
	}
	return nil
}
