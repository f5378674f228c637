package chain

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/solve"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// LeastProb is the least that a law gives to a transition that is possible.
const LeastProb = solve.LeastProb

// MostVaryingStates bounds a chain with a law, whose work grows with the cube of its states.
const MostVaryingStates = 256

// A Law gives the matrix that leads into each step from that step's drivers, which are inputs or the gap in time.
type Law interface {
	// Drivers lists the channels that it reads, counted from the first input.
	Drivers() []int
	// Check validates the drivers of the steps from one on.
	Check(drivers [][]float64, from int) error

	// mayMix reports whether any sequence can be mixing; see package wide.
	mayMix() bool
	// prepare adds what the law counts besides the moves.
	prepare(m *work.Meter, counts *tally.Counts)
	open() generator
}

// A generator is a law with the tables that one goroutine has built for it. Matrices are flat, row by row.
type generator interface {
	fill(m *work.Meter, matrix, drivers []float64)
	// mixes reports whether every transition of a sequence is likely enough for that.
	mixes(m *work.Meter, drivers [][]float64) bool
	// count takes weights whose product with the matrix of some drivers is ξ, entry by entry.
	count(m *work.Meter, weights, drivers []float64)
	flush(m *work.Meter, counts *tally.Counts)

	// suitsTiles reports whether a sequence is better run by those, given that it has few states.
	suitsTiles(drivers [][]float64) bool
	// fillTile makes the matrices of a tile whose drivers and room are set.
	fillTile(m *work.Meter, t *tile)
	// countTile counts a tile's steps from lo up to hi, with the rows of [Smoothed] before and at each.
	countTile(m *work.Meter, t *tile, lo, hi int, alpha, beta []float64)
}

// These products take four terms at a time, since inputs in real time need dozens of them for each row.

// addProduct adds a × b to dst. All are n × n.
func addProduct(dst, a, b []float64, n int) {
	for i := range n {
		addRows(dst[i*n:][:n], a[i*n:], 1, b)
	}
}

// addRightAdjoint adds aᵀ × g to dst: the gradient in b, given the gradient g in a × b.
func addRightAdjoint(dst, a, g []float64, n int) {
	for k := range n {
		addRows(dst[k*n:][:n], a[k:], n, g)
	}
}

// addRows adds to dst each row of a square matrix times its weight. Those lie a stride apart.
func addRows(dst, weights []float64, stride int, matrix []float64) {
	n, k := len(dst), 0
	for ; k+4 <= n; k += 4 {
		w0, w1, w2, w3 := weights[k*stride], weights[(k+1)*stride], weights[(k+2)*stride], weights[(k+3)*stride]
		if w0 == 0 && w1 == 0 && w2 == 0 && w3 == 0 {
			continue
		}
		r0, r1, r2, r3 := matrix[k*n:][:n], matrix[(k+1)*n:][:n], matrix[(k+2)*n:][:n], matrix[(k+3)*n:][:n]
		for j := range dst {
			dst[j] += (w0*r0[j] + w1*r1[j]) + (w2*r2[j] + w3*r3[j])
		}
	}
	for ; k < n; k++ {
		w := weights[k*stride]
		for j, x := range matrix[k*n:][:n] {
			dst[j] += w * x
		}
	}
}

// addLeftAdjoint adds g × bᵀ to dst: the gradient in a, given the gradient g in a × b.
func addLeftAdjoint(dst, g, b []float64, n int) {
	for i := range n {
		row, sums, k := g[i*n:][:n], dst[i*n:][:n], 0
		for ; k+4 <= n; k += 4 {
			r0, r1, r2, r3 := b[k*n:][:n], b[(k+1)*n:][:n], b[(k+2)*n:][:n], b[(k+3)*n:][:n]
			var s0, s1, s2, s3 float64
			for j, x := range row {
				s0, s1, s2, s3 = s0+x*r0[j], s1+x*r1[j], s2+x*r2[j], s3+x*r3[j]
			}
			sums[k], sums[k+1], sums[k+2], sums[k+3] = sums[k]+s0, sums[k+1]+s1, sums[k+2]+s2, sums[k+3]+s3
		}
		for ; k < n; k++ {
			total := 0.0
			for j, y := range b[k*n:][:n] {
				total += row[j] * y
			}
			sums[k] += total
		}
	}
}

func identity(n int) []float64 {
	matrix := make([]float64, n*n)
	for i := range n {
		matrix[i*n+i] = 1
	}
	return matrix
}

func raiseToLeast(probs []float64) {
	for i, p := range probs {
		if p < LeastProb && p > 0 {
			probs[i] = LeastProb
		}
	}
}
