package hmm

import "math"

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
	defer catchInterruption(&err)
	first, err := w.predict(m, b)
	if err != nil {
		return err
	}
	shares, next, ones := append([]wide(nil), first.exact...), make([]wide, m.n), mapped(filled(m.n, 1), widen)
	for step := range steps {
		if step > 0 {
			m.forward.edges(w).propagate(next, shares, &w.scratch[0])
			shares, next = next, shares
			w.handle(m.edgeCount)
		}
		var f Forecast
		if total := wideDot(shares, ones); total.mantissa > 0 {
			if f.Survival = 1; m.stop != nil {
				f.Survival = math.Min(1, total.float())
			}
			f.States = mapped(shares, func(x wide) float64 { return x.over(total) })
			for _, e := range m.emitters {
				f.Channels = append(f.Channels, e.expect(w, f.States)...)
			}
		}
		if err := visit(f); err != nil {
			return err
		}
	}
	return nil
}

// mixed returns the mean and variance of a mixture, by the law of total variance.
func mixed(weights, means, variances []float64) Expectation {
	var e Expectation
	for i, weight := range weights {
		e.Mean += weight * means[i]
	}
	for i, weight := range weights {
		if d := means[i] - e.Mean; weight > 0 {
			e.Variance += weight * (variances[i] + d*d)
		}
	}
	return e
}
