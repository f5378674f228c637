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

// addProduct adds a × b to dst. All are n × n.
func addProduct(dst, a, b []float64, n int) {
	for i := range n {
		row := dst[i*n:][:n]
		for k, x := range a[i*n:][:n] {
			if x != 0 {
				for j, y := range b[k*n:][:len(row)] {
					row[j] += x * y
				}
			}
		}
	}
}

// addLeftAdjoint adds g × bᵀ to dst: the gradient in a, given the gradient g in a × b.
func addLeftAdjoint(dst, g, b []float64, n int) {
	for i := range n {
		row := g[i*n:][:n]
		for k := range n {
			total := 0.0
			for j, y := range b[k*n:][:len(row)] {
				total += row[j] * y
			}
			dst[i*n+k] += total
		}
	}
}

// addRightAdjoint adds aᵀ × g to dst: the gradient in b, given the gradient g in a × b.
func addRightAdjoint(dst, a, g []float64, n int) {
	for i := range n {
		from := g[i*n:][:n]
		for k, x := range a[i*n:][:n] {
			row := dst[k*n:][:len(from)]
			for j, y := range from {
				row[j] += x * y
			}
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
