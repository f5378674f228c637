package hmm

import (
	"math"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// With one state the p-value and the residual are the tails themselves, which the pieces must give to nine digits.
func TestInterpolatedTailsKeepTheirDigits(t *testing.T) {
	for _, e := range []Emission{
		Student{[]float64{1e6}, []float64{2}, []float64{0.4}}, Student{[]float64{0}, []float64{1}, []float64{30}},
		Gamma{[]float64{3}, []float64{4}}, Gamma{[]float64{100}, []float64{1}},
		Beta{[]float64{0.1}, []float64{1.5}}, Beta{[]float64{0.7}, []float64{900}},
	} {
		m, reference := oneState(e), referenceOf(e, 0).(interface {
			CDF(x float64) float64
			Quantile(p float64) float64
		})
		rng := stats.NewRandom(1, 1)
		values := vec.Generate(300, func(i int) float64 {
			return reference.Quantile([]float64{rng.Open(), math.Pow(1e-5, rng.Open())}[i%2])
		})
		for i, got := range must(new(Workspace).PValues(m, Values(values...))) {
			below := reference.CDF(values[i])
			near(t, "the ratio of a p-value to twice its tail", got/(2*min(below, 1-below)), 1, 1e-9)
		}
	}
}

// These are all but normal, so 4.6 deviations have about the normal p-value.
func TestNarrowDistributionsHaveTheirFarTails(t *testing.T) {
	const z = 4.6
	for _, c := range []struct {
		e        Emission
		mean, sd float64
	}{
		{Poisson{[]float64{1e10}}, 1e10, 1e5},
		{Gamma{[]float64{50}, []float64{0.0005}}, 50, 0.0005},
		{Beta{[]float64{0.5}, []float64{1e9}}, 0.5, 0.5 / math.Sqrt(1e9)},
		{NegBin{[]float64{3e12}, []float64{1e12}}, 3e12, math.Sqrt(12e12)},
	} {
		values := []float64{c.mean - z*c.sd, c.mean + z*c.sd}
		if c.e.Shape().Family.Describe().Whole {
			values = vec.Map(values, math.Round)
		}
		for _, got := range must(new(Workspace).PValues(oneState(c.e), Values(values...))) {
			near(t, "the ratio of a p-value to the normal one", got/(2*stats.NormalAbove(z)), 1, 1e-3)
		}
	}
}
