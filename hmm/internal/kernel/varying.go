package kernel

import (
	"gonum.org/v1/gonum/floats"
)

// Varying are the kernels of a chain with a matrix for each step, and at most [MostLanes] states.
// A matrix is States rows of Stride floats, in either direction.
// The parameter which numbers each step's matrix or table, and callers check its range.
// Package hmm tests them against one matrix at a time.
type Varying struct {
	Set
	Size int              // of a matrix
	own  *varyingRoutines // nil where a row is not one register
}

type varyingSum = func(matrices []float64, which []int32, table []float64, rows []int32,
	before, after, scales []float64, stride, advance int) (exponent int, least float64)

type varyingAdjoint = func(tables []float64, which []int32, x, factors, alpha, beta []float64, terms int)

type varyingRoutines struct {
	forward, backward varyingSum
	both              func(matrices []float64, which []int32, table []float64, rows []int32, before, after, scales,
		matricesBack []float64, whichBack, rowsBack []int32, beforeBack, afterBack, scalesBack []float64,
		stride int) (exponent int, least float64, exponentBack int, leastBack float64)
	series        func(dst, tables []float64, which []int32, x, factors []float64, terms int, floor float64)
	adjoint       varyingAdjoint
	residuals     func(residuals, weights, totals, matrices, alpha, beta []float64, steps int, leastCurvature float64)
	pairedAdjoint varyingAdjoint // may be nil
}

// Varying returns them.
func (k Set) Varying() Varying { return Varying{k, k.States * k.Stride, varyingFor(k.Level, k.States)} }

// Sum is [Set.Sum] for a sweep whose Matrix has several.
func (k Varying) Sum(s *Sweep, which []int32) {
	which, advance := which[:len(s.Rows)], k.checkedAdvance(s)
	switch {
	case k.own == nil:
		k.SumWith(s, func(next, x []float64, t int) {
			k.multiplyGo(next, x, s.Matrix[int(which[t])*k.Size:], s.Scales[t], s.Reverse)
		})
	case s.Reverse:
		s.Exponent, s.Least = k.own.backward(s.Matrix, which, s.Table, s.Rows, s.Before, s.After, s.Scales, k.Stride, advance)
	default:
		s.Exponent, s.Least = k.own.forward(s.Matrix, which, s.Table, s.Rows, s.Before, s.After, s.Scales, k.Stride, advance)
	}
}

func (k Varying) multiplyGo(next, x, matrix []float64, scale float64, reverse bool) {
	down, across := 1, k.Stride
	if reverse {
		down, across = across, down
	}
	for j := range k.States {
		total := 0.0
		for i, share := range x[:k.States] {
			total += share * matrix[j*down+i*across]
		}
		next[j] = total * scale
	}
}

// SumBoth is [Set.SumBoth] likewise.
func (k Varying) SumBoth(f, b *Sweep, forward, backward []int32) {
	if k.own == nil {
		k.Sum(b, backward)
		k.Sum(f, forward)
		return
	}
	steps := len(f.Rows)
	f.Exponent, f.Least, b.Exponent, b.Least = k.own.both(
		f.Matrix, forward[:steps], f.Table, f.Rows, f.Before, f.After, f.Scales,
		b.Matrix, backward[:steps], b.Rows[:steps], b.Before, b.After, b.Scales,
		min(k.checkedAdvance(f), k.checkedAdvance(b)))
}

// Series sets matrix t of dst to factors[t] × Σₖ x[t]ᵏ Tₖ, where T is the table which[t], of an even number
// of matrices. An entry that is not 0 is at least floor.
func (k Varying) Series(dst, tables []float64, which []int32, x, factors []float64, terms int, floor float64) {
	dst, x, factors = dst[:len(which)*k.Size], x[:len(which)], factors[:len(which)]
	if k.own != nil {
		k.own.series(dst, tables, which, x, factors, terms, floor)
		return
	}
	for t, number := range which {
		matrix, table, weight := dst[t*k.Size:][:k.Size], tables[int(number)*terms*k.Size:], factors[t]
		clear(matrix)
		for term := range terms {
			floats.AddScaled(matrix, weight, table[term*k.Size:][:k.Size])
			weight *= x[t]
		}
		for at, p := range matrix {
			if p < floor && p > 0 {
				matrix[at] = floor
			}
		}
	}
}

// SeriesAdjoint adds factors[t] × x[t]ᵏ times the outer product of rows t of alpha and beta to each such Tₖ.
// A table may also be one matrix.
func (k Varying) SeriesAdjoint(tables []float64, which []int32, x, factors, alpha, beta []float64, terms int) {
	x, factors, alpha, beta = x[:len(which)], factors[:len(which)], alpha[:len(which)*k.Stride], beta[:len(which)*k.Stride]
	if k.own != nil {
		adjoint := k.own.adjoint
		if terms > 1 && k.own.pairedAdjoint != nil {
			adjoint = k.own.pairedAdjoint
		}
		adjoint(tables, which, x, factors, alpha, beta, terms)
		return
	}
	var room [MostLanes * MostLanes]float64
	outer := room[:k.Size]
	for t, number := range which {
		table, weight := tables[int(number)*terms*k.Size:], factors[t]
		clear(outer)
		outerGo(outer, alpha[t*k.Stride:][:k.Stride], beta[t*k.Stride:], k.States, k.Stride)
		for term := range terms {
			floats.AddScaled(table[term*k.Size:][:k.Size], weight, outer)
			weight *= x[t]
		}
	}
}

// leastWeight keeps a residual of 0 from being divided by 0.
const leastWeight = 0x1p-1000

// Residuals takes a matrix p for each row of alpha and beta. With ξ = alpha(i) p(i, j) beta(j), whose rows sum to γ, it
// sets a matrix of residuals to r = ξ − γp, and one of weights to w = γ max(p(1 − p), leastCurvature).
// It adds ξ to the first matrix of totals, and r² / w to the second.
func (k Varying) Residuals(residuals, weights, totals, matrices, alpha, beta []float64, leastCurvature float64) {
	steps := len(matrices) / k.Size
	residuals, weights, totals = residuals[:len(matrices)], weights[:len(matrices)], totals[:2*k.Size]
	alpha, beta = alpha[:steps*k.Stride], beta[:steps*k.Stride]
	if k.own != nil {
		k.own.residuals(residuals, weights, totals, matrices, alpha, beta, steps, leastCurvature)
		return
	}
	for t := range steps {
		for i, share := range alpha[t*k.Stride:][:k.States] {
			at, later := t*k.Size+i*k.Stride, beta[t*k.Stride:][:k.Stride]
			row := matrices[at:][:k.Stride]
			gamma := share * floats.Dot(row, later)
			for j, p := range row {
				moves := share * (p * later[j])
				residual, weight := moves-gamma*p, gamma*max(p*(1-p), leastCurvature)
				residuals[at+j], weights[at+j] = residual, weight
				totals[i*k.Stride+j] += moves
				totals[k.Size+i*k.Stride+j] += residual / max(weight, leastWeight) * residual
			}
		}
	}
}

// Whole returns the kernels to which a matrix is one row, for [Set.Quadratic] and [Set.Moments].
func (k Varying) Whole() Set {
	whole := k.Set
	whole.States, whole.Stride = k.Size, k.Size
	return whole
}
