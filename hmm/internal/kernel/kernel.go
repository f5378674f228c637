// Package kernel holds the inner loops of the HMM algorithms, in assembly for
// AVX2, AVX-512 and NEON, and in portable Go.
//
// All data are rows with one lane per state, padded to [Stride] lanes. Padding
// holds 0 in probabilities and -Inf in logs. The assembly checks no bounds, so
// the methods of [Set] check lengths, and callers check row indexes.
package kernel

import (
	"cmp"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

//go:generate go run -C ../../../cmd/generate . -out ../../hmm/internal/kernel/kernel_amd64.s -stubs ../../hmm/internal/kernel/stubs_amd64.go -pkg kernel
//go:generate go run -C ../../../cmd/generate . -neon -out ../../hmm/internal/kernel/kernel_arm64.s -stubs ../../hmm/internal/kernel/stubs_arm64.go -pkg kernel

// Level is an instruction set.
type Level int

// The levels.
const (
	Portable Level = iota
	AVX2
	AVX512
	NEON
)

func (l Level) String() string { return [...]string{"portable", "avx2", "avx512", "neon"}[l] }

// Best returns the fastest of [Levels].
func Best() Level { return Levels[len(Levels)-1] }

// Stride returns the number of lanes in a row for the given number of states.
func Stride(states int) int {
	switch {
	case states <= 2:
		return 2
	case states <= 4:
		return 4
	}
	return (states + 7) &^ 7
}

// routines is one implementation of every kernel. The Set methods document them.
type routines struct {
	panel int // columns per panel of a packed matrix; 0 for all

	sum func(matrix, table []float64, rows []int32, before, after, scales []float64, states, stride, advance int,
		reverse bool) (exponent int, least float64)
	sumBoth   bothWays // nil where one recursion keeps the processor busy
	max       func(matrix, table []float64, rows []int32, before, after []float64, states, stride int)
	trace     func(path []int32, before, after, into []float64, stride, state int) // nil if max leaves backpointers
	band      func(dst, src, weights []float64, offsets []int, stride int)
	flow      func(dst, posterior, own, src, weights []float64, offsets []int, stride int)
	combine   func(alpha, beta, scales []float64, stride int)
	outer     func(dst, left, right []float64, states, stride int)
	gather    func(table []float64, rows []int32, dst []float64, stride int)
	scatter   func(table []float64, rows []int32, src []float64, stride int)
	quadratic func(dst, values, terms []float64, stride int)
	normalize func(logs, offsets []float64, stride int)
	exp       func(dst, src []float64, floor, zeroBelow float64)
	moments   func(dst, weights, values, centers []float64, stride int)
}

type bothWays = func(matrix, table []float64, rows []int32, before, after, scales, matrixBack []float64,
	rowsBack []int32, beforeBack, afterBack, scalesBack []float64,
	stride int) (exponent int, least float64, exponentBack int, leastBack float64)

// Set is the kernels for one number of states.
type Set struct {
	States, Stride int
	Level          Level
	run            *routines
}

// For returns the kernels of a level, which must be one of [Levels].
func For(level Level, states int) Set {
	return Set{States: states, Stride: Stride(states), Level: level, run: routinesFor(level, states)}
}

// Pack lays out a States × States matrix for Sum or Max: as panels of columns,
// each stored row by row, so that a step reads memory once, in order.
func (k Set) Pack(entry func(row, column int) float64, padding float64) []float64 {
	panel := k.run.panel
	if panel == 0 {
		panel = k.Stride
	}
	packed := work.UnclearedFloats(k.Stride * k.Stride)[:0]
	for first := 0; first < k.States; first += panel {
		for row := range k.States {
			for column := first; column < min(first+panel, k.Stride); column++ {
				if column < k.States {
					packed = append(packed, entry(row, column))
				} else {
					packed = append(packed, padding)
				}
			}
		}
	}
	for len(packed) < k.Stride*k.Stride {
		packed = append(packed, padding)
	}
	return packed
}

// Rows returns a Set whose Pack lays a matrix out as plain rows, as Trace takes it.
func (k Set) Rows() Set {
	k.run = &routines{}
	return k
}

// PackInto is [Set.Pack] for a flat matrix or its transpose, into Stride × Stride floats.
func (k Set) PackInto(dst, matrix []float64, transposed bool, padding float64) {
	n, panel, down, across := k.States, cmp.Or(k.run.panel, k.Stride), k.States, 1
	if transposed {
		down, across = 1, n
	}
	if n < k.Stride {
		vec.Fill(dst, padding)
	}
	for first := 0; first < n; first += panel {
		width := min(panel, k.Stride-first)
		for row := range n {
			for column := range min(width, n-first) {
				dst[first*n+row*width+column] = matrix[row*down+(first+column)*across]
			}
		}
	}
}

// Sweep describes a run of consecutive steps.
type Sweep struct {
	Matrix []float64 // from Pack
	Table  []float64 // emissions; step t uses row Rows[t]+1
	Rows   []int32

	// Before has a row per step and one more. A step multiplies its Before row
	// by its emissions to give its After row, and that by Matrix to give the
	// next Before row.
	Before, After []float64
	Scales        []float64 // per step, the power of two that Sum applied to the next Before row

	Reverse bool // Sum only: run from the last row of Before to the first
	InPlace bool // Sum only: Before and After are one row each, overwritten at every step

	// Sum sets these to the sum of -log2(Scales), and to the least nonzero After
	// value to within one bit, by which the caller detects a coming underflow.
	Exponent int
	Least    float64
}

// Sum runs the forward recursion, or with a transposed matrix the backward one.
func (k Set) Sum(s *Sweep) {
	s.Exponent, s.Least = k.run.sum(s.Matrix, s.Table, s.Rows, s.Before, s.After, s.Scales, k.States, k.Stride,
		k.checkedAdvance(s), s.Reverse)
}

// SumBoth is Sum of a forward and a reverse sweep, which have one Table and equally many steps, and are not in place.
func (k Set) SumBoth(f, b *Sweep) {
	if k.run.sumBoth == nil {
		k.Sum(b)
		k.Sum(f)
		return
	}
	f.Exponent, f.Least, b.Exponent, b.Least = k.run.sumBoth(f.Matrix, f.Table, f.Rows, f.Before, f.After, f.Scales,
		b.Matrix, b.Rows[:len(f.Rows)], b.Before, b.After, b.Scales, min(k.checkedAdvance(f), k.checkedAdvance(b)))
}

// checkedAdvance returns the lanes from one step's rows to the next, once it has checked their lengths.
func (k Set) checkedAdvance(s *Sweep) (advance int) {
	if !s.InPlace {
		advance = k.Stride
	}
	steps := len(s.Rows)
	_ = s.Before[steps*advance+k.Stride-1]
	_ = s.After[(steps-1)*advance+k.Stride-1]
	_ = s.Scales[steps-1]
	return advance
}

// Max runs the Viterbi recursion on logs, none of which may be positive. After is left for [Set.Trace] alone.
func (k Set) Max(s *Sweep) {
	lanes := len(s.Rows) * k.Stride
	k.run.max(s.Matrix, s.Table, s.Rows, s.Before[:lanes+k.Stride], s.After[:lanes], k.States, k.Stride)
}

// HasBand reports whether [Set.Band] is assembly, without which it does not pay.
func (k Set) HasBand() bool { return k.run != &portable && k.run.band != nil }

// Band multiplies a vector by a banded matrix. Each lane is a pair of floats, which stands
// for mantissa × 2^(256 × level), and in dst has a mantissa in (2^-256, 1] or is (0, -Inf).
// Weights has a row for each diagonal, and lane j of diagonal d takes lane j + offsets[d]
// of src. The offsets must rise from 0 or more, and the stride be at least 8.
func (k Set) Band(dst, src, weights []float64, offsets []int) {
	src, weights = k.banded(src, weights, offsets)
	k.run.band(dst[:2*k.Stride], src, weights, offsets, k.Stride)
}

// BandCounts multiplies each term of [Set.Band] by its lane of own, and adds it to dst, which has
// a row of plain floats for each diagonal. It may skip the lanes where posterior is 0.
func (k Set) BandCounts(dst, posterior, own, src, weights []float64, offsets []int) {
	src, weights = k.banded(src, weights, offsets)
	k.run.flow(dst[:len(offsets)*k.Stride], posterior[:k.Stride], own[:2*k.Stride], src, weights, offsets, k.Stride)
}

func (k Set) banded(src, weights []float64, offsets []int) (_, _ []float64) {
	return src[:2*(offsets[len(offsets)-1]+k.Stride)], weights[:2*len(offsets)*k.Stride]
}

// Combine turns each row of beta into the posterior alpha∘beta / z, where z is
// alpha·beta, and multiplies the row of alpha by its scale / z.
func (k Set) Combine(alpha, beta, scales []float64) {
	lanes := len(scales) * k.Stride
	k.run.combine(alpha[:lanes], beta[:lanes], scales, k.Stride)
}

// Outer adds the outer product of each row of left and right to the Stride × Stride matrix dst.
func (k Set) Outer(dst, left, right []float64) {
	// The kernel passes over both inputs many times, so feed it what fits in cache.
	chunk := len(left)
	if most := max(2048, 64*k.Stride); chunk > most {
		chunk = most / k.Stride * k.Stride
	}
	for at := 0; at < len(left); at += chunk {
		end := min(at+chunk, len(left))
		k.run.outer(dst[:k.Stride*k.Stride], left[at:end], right[at:end], k.States, k.Stride)
	}
}

// Gather adds row rows[t]+1 of table to row t of dst.
func (k Set) Gather(dst []float64, rows []int32, table []float64) {
	k.run.gather(table, rows, dst[:len(rows)*k.Stride], k.Stride)
}

// Scatter adds row t of src to row rows[t]+1 of table.
func (k Set) Scatter(table []float64, rows []int32, src []float64) {
	k.run.scatter(table, rows, src[:len(rows)*k.Stride], k.Stride)
}

// LeastTerm bounds the quadratic from below, so that no value has log density -Inf.
const LeastTerm = -1e280

// Quadratic adds c + d(g + hd), where d = values[t] - m, to row t of dst.
// The rows of terms are m, h, g and c. A NaN value adds nothing.
func (k Set) Quadratic(dst, values, terms []float64) {
	k.run.quadratic(dst[:len(values)*k.Stride], values, terms[:4*k.Stride], k.Stride)
}

// leastOffset stands in for the maximum of a row that is all -Inf.
const leastOffset = -1e300

// Normalize moves the maximum of each row of logs into offsets, adding to what is there.
func (k Set) Normalize(logs, offsets []float64) {
	k.run.normalize(logs[:len(offsets)*k.Stride], offsets, k.Stride)
}

// Exp sets dst to exp(max(src, floor)), or to 0 where src < zeroBelow. It needs
// src <= 0 and floor >= -700, and slices from [work.Floats]: it finishes the last cache line.
func (k Set) Exp(dst, src []float64, floor, zeroBelow float64) {
	lanes := (len(src) + 7) &^ 7
	k.run.exp(dst[:lanes], src[:lanes], floor, zeroBelow)
}

// Moments sets the three rows of dst to the sums of w, wd and wd², where w is
// row t of weights and d = values[t] - centers. It skips NaN values.
func (k Set) Moments(dst, weights, values, centers []float64) {
	k.run.moments(dst[:3*k.Stride], weights[:len(values)*k.Stride], values, centers[:k.Stride], k.Stride)
}
