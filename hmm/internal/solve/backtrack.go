package solve

import "math"

// Backtrack offers ever shorter shares of a step, from 1 down to least and each so many times shorter than the last,
// until one is accepted. If none is, the ascent has stalled.
func Backtrack(shorter, least float64, accept func(size float64) bool) (stalled bool) {
	for size := 1.0; size >= least; size /= shorter {
		if accept(size) {
			return false
		}
	}
	return true
}

// AscendLog takes a Newton step in the log of x, by differences, and shortens it until f rises.
func AscendLog(x, least, most float64, f func(x float64) float64) float64 {
	const h, longest, shortest, shorter = 1e-3, 2, 1e-7, 4
	from := min(max(x, least), most)
	here, above, below := f(from), f(from*math.Exp(h)), f(from*math.Exp(-h))
	slope, curvature := (above-below)/(2*h), (2*here-above-below)/(h*h)
	step, next := slope/max(curvature, math.Abs(slope)/longest), x
	stalled := Backtrack(shorter, shortest/math.Abs(step), func(size float64) bool {
		next = min(max(from*math.Exp(size*step), least), most)
		return f(next) > here
	})
	if stalled {
		return x
	}
	return next
}
