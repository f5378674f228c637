// Package vec has small helpers for slices. Its sums run in order, so their bits do not depend on the processor.
package vec

import (
	"math"
	"slices"
)

// NegInf is the log of 0.
var NegInf = math.Inf(-1)

// Sum returns the sum of the values.
func Sum(values []float64) (total float64) {
	for _, x := range values {
		total += x
	}
	return total
}

// Divide divides each value.
func Divide(values []float64, by float64) {
	for i := range values {
		values[i] /= by
	}
}

// Divided returns each value divided.
func Divided(values []float64, by float64) []float64 {
	quotients := slices.Clone(values)
	Divide(quotients, by)
	return quotients
}

// Filled returns n copies of x.
func Filled(n int, x float64) []float64 { return slices.Repeat([]float64{x}, n) }

// Uniform returns n equal probabilities.
func Uniform(n int) []float64 { return Filled(n, 1/float64(n)) }

// Fill sets every value to x.
func Fill[T any](values []T, x T) {
	for i := range values {
		values[i] = x
	}
}

// Nonzeros counts the values that are not 0.
func Nonzeros(values []float64) (count int) {
	for _, x := range values {
		if x != 0 {
			count++
		}
	}
	return count
}

// Count returns how many values meet a condition.
func Count[T any](values []T, meets func(T) bool) (count int) {
	for _, x := range values {
		if meets(x) {
			count++
		}
	}
	return count
}

// Argmax returns the index of the first largest value.
func Argmax(values []float64) (best int) {
	for i, x := range values {
		if x > values[best] {
			best = i
		}
	}
	return best
}

// AtOr returns values[i], or otherwise if there are none.
func AtOr(values []float64, i int, otherwise float64) float64 {
	if values == nil {
		return otherwise
	}
	return values[i]
}

// Matrix returns zeros as the rows of one block.
func Matrix(rows, columns int) [][]float64 {
	block := make([]float64, rows*columns)
	views := make([][]float64, rows)
	for i := range views {
		views[i] = block[i*columns:][:columns:columns]
	}
	return views
}

// Map returns f of each value. A nil slice stays nil.
func Map[T, U any](values []T, f func(T) U) []U {
	if values == nil {
		return nil
	}
	results := make([]U, len(values))
	for i, x := range values {
		results[i] = f(x)
	}
	return results
}

// Generate returns f(0), f(1)... f(n-1).
func Generate[T any](n int, f func(i int) T) []T {
	results := make([]T, n)
	for i := range results {
		results[i] = f(i)
	}
	return results
}

// Pick returns values[order[0]], values[order[1]]... A nil slice stays nil.
func Pick[T any](values []T, order []int) []T {
	if values == nil {
		return nil
	}
	return Map(order, func(i int) T { return values[i] })
}

// Identity returns 0, 1... n-1.
func Identity(n int) []int { return Generate(n, func(i int) int { return i }) }

// Log is math.Log, which on amd64 misreads subnormal numbers.
func Log(x float64) float64 {
	if x < 0x1p-1022 {
		return math.Log(x*0x1p64) - 64*math.Ln2
	}
	return math.Log(x)
}

// LogProb is [Log] that never exceeds 0, even for a probability rounded just past 1.
func LogProb(p float64) float64 { return min(0, Log(p)) }

// SubtractMax subtracts the largest of some logs from all of them, and returns it.
func SubtractMax(logs []float64) float64 {
	top := logs[Argmax(logs)]
	if top != NegInf {
		for i := range logs {
			logs[i] -= top
		}
	}
	return top
}
