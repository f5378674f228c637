package stats

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// NormalAbove returns P(Z > z) for the standard normal distribution.
func NormalAbove(z float64) float64 { return math.Erfc(z/math.Sqrt2) / 2 }

// NormalTails returns P(Z < z), P(Z = z) and P(Z > z).
func NormalTails(z float64) (below, at, above float64) {
	far := NormalAbove(math.Abs(z))
	if z < 0 {
		return far, 0, 1 - far
	}
	return 1 - far, 0, far
}

// MostDeviations is about the furthest that a normal tail keeps its digits.
const MostDeviations = 37

// NormalQuantile returns the z that has the given probabilities below and above it. It works from the smaller.
func NormalQuantile(below, above float64) float64 {
	if below < above {
		return max(mathext.NormalQuantile(max(below, LeastFloor)), -MostDeviations)
	}
	return min(0-mathext.NormalQuantile(max(min(above, 0.5), LeastFloor)), MostDeviations)
}

// ChiSquareQuantile returns the value that has the given probability above it.
func ChiSquareQuantile(degrees int, above float64) float64 {
	switch {
	case above < LeastFloor:
		return math.Inf(1)
	case degrees == 1:
		z := mathext.NormalQuantile(min(1, above) / 2)
		return z * z
	}
	return 2 * mathext.GammaIncRegCompInv(float64(degrees)/2, min(1, above))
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
