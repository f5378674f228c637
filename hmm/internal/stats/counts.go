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

const tabulatedFactorials = 1 << 12

var logFactorials = sync.OnceValue(func() []float64 {
	return vec.Generate(tabulatedFactorials, func(x int) float64 { return LogGamma(float64(x) + 1) })
})

// LogFactorial returns log x! for a count.
func LogFactorial(x float64) float64 {
	if table := logFactorials(); x < float64(len(table)) {
		return table[int(x)]
	}
	return LogGamma(x + 1)
}

// AddLogFactorials adds sign × log x! to offsets for each count. NaN adds nothing.
func AddLogFactorials(offsets []float64, sign float64, counts []float64) {
	table, offsets := (*[tabulatedFactorials]float64)(logFactorials()), offsets[:len(counts)]
	for t, x := range counts {
		if x < tabulatedFactorials {
			offsets[t] += sign * table[int(x)&(tabulatedFactorials-1)]
		} else if !math.IsNaN(x) {
			offsets[t] += sign * LogGamma(x+1)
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

// SummedTails returns the probabilities of less than a count, of that count and of more, where P(0) = exp(logFirst)
// and P(k + 1) = P(k) (a + bk) / (k + 1). It reports false if the sum would be long, or leave fewer than ten digits.
func SummedTails(logFirst, a, b, x float64) (below, at, above float64, ok bool) {
	const mostTerms, leastLogFirst, leastAbove = 128, -100, 1e-4
	if x > mostTerms || logFirst < leastLogFirst {
		return 0, 0, 0, false
	}
	at = math.Exp(logFirst)
	for k := 0.0; k < x; k++ {
		below, at = below+at, at*((a+b*k)/(k+1))
	}
	above = 1 - below - at
	return below, at, above, above >= leastAbove
}
