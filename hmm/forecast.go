package hmm

import (
	"iter"
	"math"
)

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

// Forecast returns an endless series of forecasts for the steps after a belief.
// After the zero belief, the first has the start probabilities.
func (m *Model) Forecast(b Belief) (iter.Seq[Forecast], error) {
	first, err := m.predict(b)
	return func(yield func(Forecast) bool) {
		shares, ones := append([]wide(nil), first.exact...), mapped(filled(m.n, 1), widen)
		var scratch []float64
		for next := make([]wide, m.n); ; shares, next = next, shares {
			var f Forecast
			if total := wideDot(shares, ones); total.mantissa > 0 {
				if f.Survival = 1; m.stop != nil {
					f.Survival = math.Min(1, total.float())
				}
				f.States = mapped(shares, func(x wide) float64 { return x.over(total) })
				for _, e := range m.emitters {
					f.Channels = append(f.Channels, e.expect(f.States)...)
				}
			}
			if !yield(f) {
				return
			}
			m.forward.edges().propagate(next, shares, &scratch)
		}
	}, err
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
