package stats

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// LongRun returns the π for which π A = π, or nil if there are several. It is exact even for sets of states that
// hardly ever meet.
func LongRun(m *work.Meter, transition [][]float64) []float64 {
	return Eliminate(m, m.MapRows(transition, slices.Clone)).shares()
}

func (e Elimination) shares() []float64 {
	last := len(e.rows) - 1
	if len(e.pivots) < last {
		return nil
	}
	shares := make([]float64, len(e.rows))
	shares[e.order[last]] = 1
	for k, exits := range slices.Backward(e.pivots) { // what flows in flows out
		inflow := 0.0
		for i := k + 1; i <= last; i++ {
			inflow += shares[e.order[i]] * e.rows[i][k]
		}
		floats.Scale(exits/(exits+inflow), shares)
		shares[e.order[k]] = inflow / (exits + inflow)
	}
	return shares
}

// Visits returns each state's share of the expected visits from a start, in a chain that is made to end after very
// many steps. They are the long run of a chain that begins again whenever it ends.
func Visits(m *work.Meter, transition [][]float64, start []float64) []float64 {
	const ending = 1e-10 // its chance at each step
	moves := m.MapRows(transition, func(row []float64) []float64 {
		return append(slices.Clip(row), max(0, 1-vec.Sum(row))+ending)
	})
	shares := Eliminate(m, append(moves, append(slices.Clip(start), 0))).shares()[:len(start)]
	vec.Divide(shares, vec.Sum(shares))
	return shares
}

// LongRunSlopes takes the π of [LongRun]. It returns what replaces any x with an h such that a change dA of the
// transitions changes π · x by π dA h.
func LongRunSlopes(m *work.Meter, transition [][]float64, shares []float64) func(x []float64) {
	e := Elimination{order: vec.Identity(len(shares)), rows: m.MapRows(transition, slices.Clone)}
	e.swap(vec.Argmax(shares), len(shares)-1) // measured from a rare state, the others' differences would be lost
	e.factor(m)
	return func(x []float64) {
		floats.AddConst(-floats.Dot(shares, x), x)
		e.Solve(m, x)
	}
}
