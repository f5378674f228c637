package chart

import "slices"

// A longer series is drawn in so many bins, about one to a pixel.
const mostBins = 1200

// outageSteps is how many usual steps a gap must last to be left blank. A long weekend is not one.
const outageSteps = 4.5

// A bin holds the steps lo up to hi, and is drawn from left to right.
type bin struct {
	lo, hi      int
	left, right float64
}

// usualGap returns the median of an even sample of the gaps between some times, or 0 if there is none.
func usualGap(times []float64) float64 {
	const enough = 5000
	var gaps []float64
	for t := 1; t < len(times); t += 1 + len(times)/enough {
		gaps = append(gaps, times[t]-times[t-1])
	}
	if gaps == nil {
		return 0
	}
	slices.Sort(gaps)
	return gaps[(len(gaps)-1)/2]
}

// stretches cuts the series at its outages, and each stretch into bins no wider than 1/count of the whole.
func (s *Series) stretches(count int) (stretches [][]bin) {
	steps := len(s.X)
	usual, width := usualGap(s.X), (s.X[steps-1]-s.X[0])/float64(count)
	isOutage := func(t int) bool { return s.X[t+1]-s.X[t] > max(outageSteps*usual, width) }

	var stretch []bin
	left := s.X[0]
	for lo, hi := 0, 1; lo < steps; hi++ {
		switch {
		case hi == steps:
			return append(stretches, append(stretch, bin{lo, hi, left, s.X[hi-1]}))
		case isOutage(hi - 1):
			stretches = append(stretches, append(stretch, bin{lo, hi, left, s.X[hi-1] + usual/2}))
			stretch, lo, left = nil, hi, s.X[hi]-usual/2
		case s.X[hi]-s.X[lo] >= width:
			right := (s.X[hi-1] + s.X[hi]) / 2
			stretch, lo, left = append(stretch, bin{lo, hi, left, right}), hi, right
		}
	}
	return stretches
}
