package stats

import (
	"math"
	"sync"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// LargestCount is the last whole number before a float skips some.
const LargestCount = 1 << 53

// IsCount reports whether x is a whole number from 0 to [LargestCount].
func IsCount(x float64) bool { return x >= 0 && x <= LargestCount && x == math.Floor(x) }

// LogGamma returns log Γ(x) for a positive x.
func LogGamma(x float64) float64 {
	result, _ := math.Lgamma(x)
	return result
}

var logFactorials = sync.OnceValue(func() []float64 {
	return vec.Generate(4096, func(x int) float64 { return LogGamma(float64(x) + 1) })
})

// LogFactorial returns log x! for a count.
func LogFactorial(x float64) float64 {
	if table := logFactorials(); x < float64(len(table)) {
		return table[int(x)]
	}
	return LogGamma(x + 1)
}

// SubtractLogFactorials takes log x! from offsets for each count. NaN takes nothing.
func SubtractLogFactorials(offsets, counts []float64) {
	table := logFactorials()
	for t, x := range counts {
		if x < float64(len(table)) {
			offsets[t] -= table[int(x)]
		} else if !math.IsNaN(x) {
			offsets[t] -= LogGamma(x + 1)
		}
	}
}

// LogRisingRatio returns log Γ(r + x) − log Γ(r) − x log r, which tends to 0 as r grows.
// It uses Stirling's series where the terms would cancel.
func LogRisingRatio(r, x float64) float64 {
	if r < 100 {
		return LogGamma(r+x) - LogGamma(r) - x*math.Log(r)
	}
	tail := func(z float64) float64 { return 1/(12*z) - 1/(360*z*z*z) }
	return (r+x-0.5)*math.Log1p(x/r) - x + tail(r+x) - tail(r)
}
