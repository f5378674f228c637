package stats

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// GammaBelow returns P(X < x) for a gamma distribution of scale 1.
func GammaBelow(shape, x float64) float64 {
	if x > math.MaxFloat64 {
		return 1
	}
	return mathext.GammaIncReg(shape, x)
}

// GammaAbove returns P(X > x) for a gamma distribution of scale 1.
func GammaAbove(shape, x float64) float64 {
	if !(x <= math.MaxFloat64) {
		return 0
	}
	return mathext.GammaIncRegComp(shape, x)
}

// NormalAbove returns P(Z > z) for the standard normal distribution.
func NormalAbove(z float64) float64 { return math.Erfc(z/math.Sqrt2) / 2 }

// leastTail is about the smallest probability that keeps its digits. Its normal quantile is −37.
const leastTail = 1e-300

// NormalQuantile returns the z that has the given probabilities below and above it. It works from the smaller.
func NormalQuantile(below, above float64) float64 {
	if below < above {
		return mathext.NormalQuantile(max(below, leastTail))
	}
	return 0 - mathext.NormalQuantile(max(min(above, 0.5), leastTail))
}

// MixturePValue joins the p-values q that a value has under the parts of a mixture with weights w.
// The statistic T = max wⱼqⱼ is small only for a value that is far from every likely part, and
//
//	P(T ≤ t) ≤ Σ wₖ Pₖ(wₖqₖ ≤ t) ≤ Σ min(wₖ, t)
//
// with equality if the parts do not overlap.
func MixturePValue(w, q []float64) (p float64) {
	t := 0.0
	for j := range w {
		t = max(t, w[j]*q[j])
	}
	for _, weight := range w {
		p += min(weight, t)
	}
	return min(1, p)
}
