package emit

import (
	"cmp"
	"math"
	"slices"
)

// A forecast of one numeric channel is a mixture of parts, with weights wⱼ. A value has the two-sided p-value qⱼ
// under each, and the statistic max wⱼqⱼ is small only if it is far from every likely part. The values with a
// larger statistic fill an interval in each part, and the p-value is the forecast's mass outside all of those.
type parts interface {
	// tails returns a part's probabilities of less than x, of x itself, and of more.
	tails(part int, x float64) (below, at, above float64)
	// usual returns the nearest values on both sides of a part that have at most so much in their tails.
	// x is the observed value, and exact says that it is one of the two.
	usual(part int, tail, x float64, exact bool) interval
}

type interval struct{ low, high float64 }

// leastStatistic is where the tails of the parts lose their digits.
const leastStatistic = 1e-290

// A pValuer has the memory that p-values reuse.
type pValuer struct {
	weights []float64
	angles  []float64 // the mean of each part, if the values lie on a circle
	usual   []interval
}

// of returns the p-value of x, given the weights. A circle is cut open at x.
func (v *pValuer) of(f parts, x float64) (p float64) {
	statistic, nearest := 0.0, 0
	for j, weight := range v.weights {
		if weight > statistic {
			if own := weight * twoSided(f.tails(j, x)); own > statistic {
				statistic, nearest = own, j
			}
		}
	}
	if statistic < leastStatistic {
		return 0
	}
	v.usual = v.usual[:0]
	for j, weight := range v.weights {
		if weight > statistic {
			v.usual = append(v.usual, f.usual(j, statistic/weight/2, x, j == nearest))
		}
	}
	if len(v.usual) == 0 {
		return 1
	}
	slices.SortFunc(v.usual, func(a, b interval) int { return cmp.Compare(a.low, b.low) })
	covered, end := math.Inf(-1), math.Inf(1)
	if v.angles != nil {
		covered, end = x, x+2*math.Pi
	}
	for _, usual := range append(v.usual, interval{end, end}) {
		if usual.low >= covered {
			p += v.mass(f, interval{covered, usual.low})
		}
		covered = max(covered, usual.high)
	}
	return p
}

func twoSided(below, at, above float64) float64 { return min(1, 2*(at+min(below, above))) }

// mass includes both ends, and works from the nearer tail, so that a small one keeps its digits.
func (v *pValuer) mass(f parts, in interval) (mass float64) {
	for j, weight := range v.weights {
		if weight == 0 {
			continue
		}
		lowBelow, lowAt, lowAbove := f.tails(j, in.low)
		highBelow, highAt, highAbove := f.tails(j, in.high)
		switch {
		case v.angles != nil && math.Remainder(in.low-v.angles[j], 2*math.Pi)+in.high-in.low > math.Pi:
			// The arc passes the angle opposite the mean, which the tails count from.
			mass += weight * (lowAbove + highBelow)
		case highBelow < lowAbove:
			mass += weight * max(0, highBelow+highAt-lowBelow)
		default:
			mass += weight * max(0, lowAbove+lowAt-highAbove)
		}
	}
	return mass
}
