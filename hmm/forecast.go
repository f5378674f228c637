package hmm

import "github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"

// A Forecast describes one future step, given that the sequence lasts that long.
type Forecast struct {
	Survival float64       // the probability that it does; 1 in a model without Stop
	States   []float64     // nil if it cannot
	Channels []Expectation // likewise
}

// An Expectation describes a future observation in one channel.
type Expectation struct {
	Symbols []float64 // categorical: the probability of each
	Unknown float64   // and of any other

	Mean, Variance float64 // numeric
}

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
func (w *Workspace) Forecast(m *Model, b Belief, steps int, visit func(Forecast) error) (err error) {
	defer finish(&err)
	inner := w.begin()
	return inner.Forecast(&m.compiled.Model, infer.Belief(b), steps, func(survival float64, states []float64) error {
		if states == nil {
			return visit(Forecast{})
		}
		f := Forecast{Survival: 1, States: states}
		if m.given.Stop != nil {
			f.Survival = survival
		}
		for _, e := range m.compiled.Emissions.Emitters {
			f.Channels = append(f.Channels, view[Expectation](e.Predict(&inner.Meter, states))...)
		}
		return visit(f)
	})
}
