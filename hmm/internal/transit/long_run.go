package transit

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// longRun returns the π for which π A = π, or nil if there are several. It removes one state at a time (Grassmann,
// Taksar and Heyman, 1985). That subtracts nothing, so it stays exact for sets of states that hardly ever meet.
func longRun(m *work.Meter, transition [][]float64) []float64 {
	n, moves := len(transition), m.MapRows(transition, slices.Clone)
	left, exits, entries := vec.Identity(n), make([]float64, n), make([][]float64, n)
	var removed []int
	for len(left) > 1 {
		for _, i := range left {
			moves[i][i] = 0
		}
		at := slices.IndexFunc(left, func(i int) bool { return vec.Sum(moves[i]) > 0 })
		if at < 0 {
			return nil
		}
		gone := left[at]
		left, removed = slices.Delete(left, at, at+1), append(removed, gone)
		exits[gone], entries[gone] = vec.Sum(moves[gone]), make([]float64, n)
		vec.Divide(moves[gone], exits[gone])
		for _, i := range left {
			entries[gone][i], moves[i][gone] = moves[i][gone], 0
			floats.AddScaled(moves[i], entries[gone][i], moves[gone])
		}
		m.Add(n * n)
	}
	shares := make([]float64, n)
	shares[left[0]] = 1
	for _, gone := range slices.Backward(removed) { // what flows in flows out
		inflow := floats.Dot(shares, entries[gone])
		floats.Scale(exits[gone]/(exits[gone]+inflow), shares)
		shares[gone] = inflow / (exits[gone] + inflow)
	}
	return shares
}
