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
	weights     []float64
	angles      []float64 // the mean of each part, if the values lie on a circle
	usual, gaps []interval
	insides     []float64 // for each part, the end of its usual values or else -Inf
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
	v.usual, v.insides = v.usual[:0], v.insides[:0]
	for j, weight := range v.weights {
		if v.insides = append(v.insides, math.Inf(-1)); weight > statistic {
			usual := f.usual(j, statistic/weight/2, x, j == nearest)
			v.usual, v.insides[j] = append(v.usual, usual), usual.high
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
	v.gaps = v.gaps[:0]
	for _, usual := range append(v.usual, interval{end, end}) {
		if usual.low >= covered {
			v.gaps = append(v.gaps, interval{covered, usual.low})
		}
		covered = max(covered, usual.high)
	}
	for j, weight := range v.weights {
		if weight > 0 {
			p += weight * v.massOfGaps(f, j, negligibleMass*statistic/weight)
		}
	}
	return p
}

// negligibleMass is the share of a p-value, which is at least its statistic, that each tail of a part may go without.
const negligibleMass = 1e-12

// massOfGaps goes outward from the middle of a part, until little enough is left beyond.
func (v *pValuer) massOfGaps(f parts, part int, enough float64) (total float64) {
	first := 0
	for v.angles == nil && first < len(v.gaps)-1 && v.gaps[first].high < v.insides[part] {
		first++
	}
	for _, gap := range v.gaps[first:] {
		mass, _, above := v.mass(f, part, gap)
		if total += mass; above < enough && v.angles == nil {
			break
		}
	}
	for _, gap := range slices.Backward(v.gaps[:first]) {
		mass, below, _ := v.mass(f, part, gap)
		if total += mass; below < enough {
			break
		}
	}
	return total
}

// Turn returns the same angle from −π to π.
func Turn(angle float64) float64 { return angle - 2*math.Pi*math.RoundToEven(angle/(2*math.Pi)) }

func twoSided(below, at, above float64) float64 { return min(1, 2*(at+min(below, above))) }

// mass returns that of a part within an interval and its ends, and on both sides. It works from the nearer tail, so
// that a small one keeps its digits.
func (v *pValuer) mass(f parts, part int, in interval) (within, below, above float64) {
	lowBelow, lowAt, lowAbove := f.tails(part, in.low)
	highBelow, highAt, highAbove := f.tails(part, in.high)
	switch {
	case v.angles != nil && Turn(in.low-v.angles[part])+in.high-in.low > math.Pi:
		// The arc passes the angle opposite the mean, which the tails count from.
		within = lowAbove + highBelow
	case highBelow < lowAbove:
		within = highBelow + highAt - lowBelow
	default:
		within = lowAbove + lowAt - highAbove
	}
	return max(0, within), lowBelow, highAbove
}
