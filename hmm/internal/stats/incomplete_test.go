package stats

import (
	"math"
	"testing"
)

// summedTails returns P(X < k) and P(X ≥ k) for a count, from the ratio of each probability to the one before.
func summedTails(mean, sd, k float64, ratio func(x float64) float64) (below, above float64) {
	add := func(x, p float64) {
		if x < k {
			below += p
		} else {
			above += p
		}
	}
	const reach, leastReach = 16, 200
	for x, p := math.Floor(mean), 1.0; x < mean+reach*sd+leastReach; x++ {
		add(x, p)
		p *= ratio(x + 1)
	}
	for x, p := math.Floor(mean), 1.0; x > max(0, mean-reach*sd-leastReach); x-- {
		p /= ratio(x)
		add(x-1, p)
	}
	return below / (below + above), above / (below + above)
}

func TestTailsKeepTheirDigitsAtLargeShapes(t *testing.T) {
	check := func(name string, mean, z, got, want float64) {
		if !(math.Abs(got/want-1) < 1e-7) {
			t.Errorf("%s with a mean of %g, at %g deviations: the tail is %g, want %g", name, mean, z, got, want)
		}
	}
	for _, z := range []float64{-9, -4.6, -1, 0, 0.01, 2, 4.6, 9} {
		for _, rate := range []float64{3e4, 99000, 1.1e5, 1e6, 1e7, 1e10} {
			k := math.Round(rate + z*math.Sqrt(rate))
			below, above := summedTails(rate, math.Sqrt(rate), k, func(x float64) float64 { return rate / x })
			check("Poisson", rate, z, GammaAbove(k, rate), below)
			check("Poisson", rate, z, GammaBelow(k, rate), above)
		}
		for _, c := range []struct{ n, p float64 }{
			{2e4, 0.5}, {1.9e5, 0.5}, {4e5, 0.3}, {1e9, 0.25}, {1e9, 0x1p-12}, {1e14, 0x1p-40}, {1e14, 0x1p-30},
		} {
			mean, q := c.n*c.p, 1-c.p
			sd := math.Sqrt(mean * q)
			k := math.Round(mean + z*sd)
			below, above := summedTails(mean, sd, k, func(x float64) float64 { return (c.n - x + 1) / x * c.p / q })
			check("binomial", mean, z, BetaBelow(c.n-k+1, k, q, c.p), below)
			check("binomial", mean, z, BetaBelow(k, c.n-k+1, c.p, q), above)
		}
	}
	// Beside a huge shape, a small one has the gamma distribution.
	for _, x := range []float64{1e-6, 0.3, 1.2, 5, 40} {
		const small, huge = 0.3, 1e14
		check("beta", small, x, BetaBelow(small, huge, x/huge, 1-x/huge), GammaBelow(small, x))
		check("beta", small, x, BetaBelow(huge, small, 1-x/huge, x/huge), GammaAbove(small, x))
	}
}
