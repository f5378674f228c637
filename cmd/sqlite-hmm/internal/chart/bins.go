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

// stretches cuts the series at its outages, and each stretch into bins no wider than 1/count of the whole.
func (s *Series) stretches(count int) (stretches [][]bin) {
	steps := len(s.X)
	gaps := make([]float64, steps-1)
	for t := range gaps {
		gaps[t] = s.X[t+1] - s.X[t]
	}
	usual, width := 0.0, (s.X[steps-1]-s.X[0])/float64(count)
	if steps > 1 {
		usual = slices.Sorted(slices.Values(gaps))[(steps-2)/2]
	}
	isOutage := func(t int) bool { return gaps[t] > max(outageSteps*usual, width) }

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
