package param

import (
	"math"
	"testing"
)

func TestPullIsTheSlopeOfThePrior(t *testing.T) {
	const h = 1e-6
	r := Restraint{Spreads: []float64{0.5, 40}}
	keys := []Key{{Name: TransitionCoef}, {Name: StartCoef, Component: 1}, {Name: Coef, Other: 1}, {Name: CycleCoef}}
	for _, key := range keys {
		for _, slope := range []float64{0, 0.01, -0.2, 5, -7, 1000} {
			want := (r.LogPrior(key, slope+h) - r.LogPrior(key, slope-h)) / (2 * h)
			pull := r.Pull(key, slope)
			if math.Abs(pull.Gradient-want) > 1e-6 {
				t.Errorf("%v at %v has the gradient %v, want %v", key, slope, pull.Gradient, want)
			}
			if pull != (Pull{}) && math.Abs(r.Steepness(key, slope+pull.Gradient/pull.Curvature)-1) > 1e-9 {
				t.Errorf("%v at %v does not go back to where the prior is flat", key, slope)
			}
		}
	}
}
