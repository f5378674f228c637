package emit

import (
	"cmp"
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
)

// A Tail names a quantile by the Share of a distribution beyond it, on the lower (-1) or the upper Side (+1), so that
// a small share keeps its digits. Where the distribution jumps, it is the least value x with P(X ≤ x) ≥ Share, or
// with P(X > x) ≤ Share.
type Tail struct{ Side, Share float64 }

// A mixture is the forecast of one numeric channel.
type mixture struct {
	weights []float64
	parts   interface {
		tails(part int, x float64) (below, at, above float64)
	}
}

// excess returns how far P(X ≤ x) is above what it is at a quantile, as a multiple of the tail's share.
// Each part adds its smaller tail, so that the result still moves between parts that lie far apart. between reports
// whether those tails are all that is left, since the parts on one side weigh just the share.
func (m mixture) excess(tail Tail, x float64) (excess float64, between bool) {
	var whole, rest float64
	for j, weight := range m.weights {
		if weight == 0 {
			continue
		}
		near, at, far := m.parts.tails(j, x)
		if near += at; tail.Side > 0 {
			near, far = far, near
		}
		if near <= far {
			rest += weight * near
		} else {
			whole, rest = whole+weight, rest-weight*far
		}
	}
	if math.Abs(whole-tail.Share) <= tie*tail.Share {
		return -tail.Side * rest / tail.Share, true
	}
	return -tail.Side * (whole - tail.Share + rest) / tail.Share, false
}

// reaches reports whether x is at or above a quantile.
func (m mixture) reaches(tail Tail, x float64) bool {
	excess, _ := m.excess(tail, x)
	return excess >= -tie
}

// countAt returns a quantile of whole numbers. It looks first where a normal distribution would have it.
func (m mixture) countAt(tail Tail, mean, variance float64) float64 {
	guess := mean + tail.Side*stats.NormalQuantile(1, tail.Share)*math.Sqrt(min(variance, stats.LargestFitted))
	return stats.FirstCount(func(x float64) bool { return m.reaches(tail, x) }, guess)
}

// valueAt returns a quantile that lies where the distribution is continuous, and so among those of the parts.
func (m mixture) valueAt(tail Tail, ofPart func(part int) float64) float64 {
	low, high, guess, heaviest := math.Inf(1), math.Inf(-1), math.NaN(), 0.0
	for j, weight := range m.weights {
		if weight > negligibleMass*tail.Share {
			own := ofPart(j)
			if low, high = min(low, own), max(high, own); weight > heaviest {
				guess, heaviest = own, weight
			}
		}
	}
	if !(low < high) {
		return guess
	}
	var between bool
	x := stats.RootBetween(func(x float64) (excess float64) {
		excess, between = m.excess(tail, x)
		return -tail.Side * math.Log1p(max(-1, -tail.Side*excess)) // the log of a tail is much straighter than the tail
	}, guess, low, high, negligibleMass)
	if !between {
		return x
	}
	// The excess may be negligible all the way from one part to the next, so only its sign can guide.
	return stats.RootBetween(func(x float64) float64 {
		excess, _ := m.excess(tail, x)
		return float64(cmp.Compare(excess, 0))
	}, low/2+high/2, low, high, 0)
}

// quantileCost is about how many numbers a search for a quantile works out for each part.
const quantileCost = 200

// shortOf returns a quantile, or NaN if its search ended at a cap.
func shortOf(limit, quantile float64) float64 {
	if quantile >= limit {
		return math.NaN()
	}
	return quantile
}
