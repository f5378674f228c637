package stats

import (
	"math"
	"slices"
)

const (
	// Outliers are too few to be a state: at each end there are fewer than ten, or than one in 2,000, and in a short
	// series at most one in 20.
	fewOutliers, rareOutliers, mostOutliers = 10, 2000, 20
	// They lie beyond an empty gap of so many times the span of the rest.
	gapInSpans = 5
	// A heavy tail leaves such gaps too. So the gap must also be long beside those between the next values inward.
	// The tail is so many values, but at most one in so many.
	tailValues, tailRarity, gapInTailGaps = 20, 8, 5
	// Values that nearly all are one number, as on dry days, have no span to judge by until so many differ.
	leastDiffering = 10
)

// Extremes are the lowest and the highest of some values, and a core among them that has no outliers.
// They do not depend on the order of the values.
type Extremes struct {
	count int
	ends  [2]extremeEnd // the low one holds its values negated
}

type extremeEnd struct {
	values []float64 // falling, once they are trimmed
	bound  float64   // no value up to this is among the extremes
	edge   int       // the index of the outermost value of the core
}

// NewExtremes has room for so many values at most.
func NewExtremes(count int) *Extremes {
	e := new(Extremes)
	for i := range e.ends {
		e.ends[i] = extremeEnd{bound: math.Inf(-1), values: make([]float64, 0, 2*(outlierLimit(count)+tailValues+1))}
	}
	return e
}

func outlierLimit(count int) int {
	return min(count/mostOutliers, max(fewOutliers-1, (count-1)/rareOutliers))
}

// Add skips NaN.
func (e *Extremes) Add(values []float64) {
	low, high := &e.ends[0], &e.ends[1]
	for _, x := range values {
		if -x > low.bound {
			low.add(-x)
		}
		if x > high.bound {
			high.add(x)
		}
		if !math.IsNaN(x) {
			e.count++
		}
	}
}

func (e *extremeEnd) add(x float64) {
	if e.values = append(e.values, x); len(e.values) == cap(e.values) {
		e.trim(cap(e.values) / 2)
	}
}

func (e *extremeEnd) trim(keep int) {
	slices.Sort(e.values)
	slices.Reverse(e.values)
	e.values, e.bound = e.values[:keep], e.values[keep-1]
}

// Core ends the adding, and returns the range of the values that are not outliers. It reports whether any lies outside.
func (e *Extremes) Core() (low, high float64, found bool) {
	limit := outlierLimit(e.count)
	if limit == 0 {
		return math.Inf(-1), math.Inf(1), false
	}
	for i := range e.ends {
		e.ends[i].trim(min(e.count/2, limit+tailValues+1))
		e.ends[i].edge = limit
	}
	return e.grow()
}

// Include widens the core to hold a value, and returns as [Extremes.Core] does.
func (e *Extremes) Include(x float64) (low, high float64, found bool) {
	for i, outward := range [...]float64{-x, x} {
		for end := &e.ends[i]; end.edge > 0 && end.values[end.edge] < outward; {
			end.edge--
		}
	}
	return e.grow()
}

// grow adds to the core each next value that is not far from it.
func (e *Extremes) grow() (low, high float64, found bool) {
	lower, upper := &e.ends[0], &e.ends[1]
	center, tail := (upper.bound-lower.bound)/2, min(tailValues, e.count/tailRarity)
	for {
		low, high = -lower.values[lower.edge], upper.values[upper.edge]
		below, above := lower.gap(), upper.gap()
		alike := lower.differing(-center)+upper.differing(center) < leastDiffering
		switch {
		case lower.edge > 0 && (alike && below <= above || lower.reaches(high-low, -center, tail)):
			lower.edge--
		case upper.edge > 0 && (alike && above <= below || upper.reaches(high-low, center, tail)):
			upper.edge--
		default:
			return low, high, lower.edge+upper.edge > 0
		}
	}
}

// gap returns the distance from the core to the next value.
func (e *extremeEnd) gap() float64 {
	if e.edge == 0 {
		return math.Inf(1)
	}
	return e.values[e.edge-1] - e.values[e.edge]
}

// differing counts the core's values beyond a center, as far as that matters.
func (e *extremeEnd) differing(center float64) (count int) {
	for count < leastDiffering && e.edge+count < len(e.values) && e.values[e.edge+count] > center {
		count++
	}
	return count
}

// reaches reports whether the next value belongs with a core of some span. In a tail that falls as a power, the logs
// of the distances from the center have gaps which, times their ranks, are alike and exponential.
func (e *extremeEnd) reaches(span, center float64, tail int) bool {
	if e.gap() <= gapInSpans*span {
		return true
	}
	var gaps []float64
	for rank := e.edge; rank < min(len(e.values), e.edge+1+tail) && e.values[rank] > center; rank++ {
		gaps = append(gaps, float64(rank)*math.Log((e.values[rank-1]-center)/(e.values[rank]-center)))
	}
	if len(gaps) < 2 {
		return false
	}
	inner := gaps[1:]
	slices.Sort(inner)
	return gaps[0] <= gapInTailGaps*inner[len(inner)/2]/math.Ln2
}
