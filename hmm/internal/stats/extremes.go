package stats

import (
	"cmp"
	"math"
	"slices"
)

const (
	// Outliers are too few to be a state: at each end there are fewer than ten, or than one in 2,000, and in a short
	// series at most one in 20.
	fewOutliers, rareOutliers, mostOutliers = 10, 2000, 20
	// One identical number is a code for a fault, and however often it comes it counts as one of the ten.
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
	limit  int       // the most outliers, if that is more than usual

	levels     []level // the outermost distinct values, falling
	levelBound float64 // no value below this is among them
}

type level struct {
	value float64
	count int
}

// FindExtremes takes at most so many values, which feed passes to add. It may call feed twice.
func FindExtremes(count int, feed func(add func(values []float64))) *Extremes {
	usual := outlierLimit(count)
	e := newExtremes(usual, usual)
	feed(e.add)
	lower, upper := &e.ends[0], &e.ends[1]
	low, high := lower.farLevels(upper, e.count/mostOutliers), upper.farLevels(lower, e.count/mostOutliers)
	if max(low, high) > outlierLimit(e.count) {
		e = newExtremes(max(low, usual), max(high, usual))
		e.ends[0].limit, e.ends[1].limit = low, high
		feed(e.add)
	}
	return e
}

// newExtremes has room for so many outliers at each end.
func newExtremes(low, high int) *Extremes {
	e := new(Extremes)
	for i, limit := range [...]int{low, high} {
		e.ends[i] = extremeEnd{bound: math.Inf(-1), levelBound: math.Inf(-1),
			values: make([]float64, 0, 2*(limit+tailValues+1))}
	}
	return e
}

// farLevels counts the values, up to so many, of the levels that may lie far from all others.
func (e *extremeEnd) farLevels(other *extremeEnd, most int) (far int) {
	count := 0
	for i := 1; i < len(e.levels); i++ {
		inner := e.levels[i].value
		span := inner + other.levels[len(other.levels)-1].value
		if count += e.levels[i-1].count; count <= most && e.levels[i-1].value-inner > gapInSpans*span {
			far = count
		}
	}
	return far
}

func (e *extremeEnd) addLevel(x float64) {
	at, found := slices.BinarySearchFunc(e.levels, x, func(l level, x float64) int { return cmp.Compare(x, l.value) })
	if !found {
		e.levels = slices.Insert(e.levels, at, level{value: x})
	}
	if e.levels[at].count++; len(e.levels) >= fewOutliers {
		e.levels, e.levelBound = e.levels[:fewOutliers], e.levels[fewOutliers-1].value
	}
}

func outlierLimit(count int) int {
	return min(count/mostOutliers, max(fewOutliers-1, (count-1)/rareOutliers))
}

// add skips NaN.
func (e *Extremes) add(values []float64) {
	low, high := &e.ends[0], &e.ends[1]
	for _, x := range values {
		if -x > low.bound {
			low.add(-x)
		}
		if x > high.bound {
			high.add(x)
		}
		if -x >= low.levelBound {
			low.addLevel(-x)
		}
		if x >= high.levelBound {
			high.addLevel(x)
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

// Core returns the range of the values that are not outliers. It reports whether any lies outside.
func (e *Extremes) Core() (low, high float64, found bool) {
	limit := outlierLimit(e.count)
	if limit == 0 {
		return math.Inf(-1), math.Inf(1), false
	}
	for i := range e.ends {
		end := &e.ends[i]
		end.edge = max(limit, end.limit)
		end.trim(min(e.count/2, end.edge+tailValues+1))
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
