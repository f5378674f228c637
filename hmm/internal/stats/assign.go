package stats

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Assign gives each row a column of its own, or -1 if too few are left, at the least total cost.
// It is the Hungarian method, on a matrix that is padded to a square with zeros.
func Assign(m *work.Meter, costs [][]float64) []int {
	n := max(len(costs), len(costs[0]))
	cost := func(row, column int) float64 {
		if row >= len(costs) || column >= len(costs[row]) {
			return 0
		}
		return costs[row][column]
	}
	// Column n holds the row that is being placed.
	rowPrice, columnPrice, owner := make([]float64, n), make([]float64, n+1), slices.Repeat([]int{-1}, n+1)
	for placing := range n {
		slack, from, reached := vec.Filled(n+1, math.Inf(1)), make([]int, n+1), make([]bool, n+1)
		column := n
		for owner[n] = placing; owner[column] >= 0; {
			reached[column] = true
			row, next := owner[column], n
			for j := range n {
				if reduced := cost(row, j) - rowPrice[row] - columnPrice[j]; !reached[j] && reduced < slack[j] {
					slack[j], from[j] = reduced, column
				}
				if !reached[j] && (next == n || slack[j] < slack[next]) {
					next = j
				}
			}
			step := slack[next]
			for j := range n + 1 {
				if reached[j] {
					rowPrice[owner[j]] += step
					columnPrice[j] -= step
				} else {
					slack[j] -= step
				}
			}
			column = next
			m.AddNumbers(2 * n)
		}
		for ; column != n; column = from[column] {
			owner[column] = owner[from[column]]
		}
	}
	return vec.Generate(len(costs), func(row int) int { return slices.Index(owner[:len(costs[0])], row) })
}
