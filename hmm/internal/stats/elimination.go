package stats

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// An Elimination is the equations of the first move, for moves W that are rates or probabilities:
//
//	Σⱼ W(i, j) (h(i) − h(j)) = x(i)
//
// They are factored by removing one state at a time (Grassmann, Taksar and Heyman, 1985). Each pivot is the sum of the
// moves that are left, so nothing is subtracted, and moves of any sizes side by side keep their digits.
type Elimination struct {
	order  []int       // the states as they were removed, and then those that had no way out
	pivots []float64   // of those that were removed
	rows   [][]float64 // in that order
}

// Eliminate overwrites the moves. Columns beyond the square lead to where h is 0.
func Eliminate(m *work.Meter, moves [][]float64) Elimination {
	e := Elimination{vec.Identity(len(moves)), make([]float64, 0, len(moves)), moves}
	e.factor(m)
	return e
}

func (e *Elimination) factor(m *work.Meter) {
	rows := e.rows
	for k := range rows {
		next := k
		for next < len(rows) && vec.Sum(rows[next][k:next])+vec.Sum(rows[next][next+1:]) == 0 {
			next++
			m.AddNumbers(len(rows))
		}
		if next == len(rows) {
			return
		}
		e.swap(k, next)
		exits := rows[k][k+1:]
		e.pivots = append(e.pivots, vec.Sum(exits))
		vec.Divide(exits, e.pivots[k])
		for _, other := range rows[k+1:] {
			if other[k] > 0 {
				floats.AddScaled(other[k+1:], other[k], exits)
				m.Add(len(exits))
			}
		}
		m.AddNumbers(len(rows))
	}
}

func (e *Elimination) swap(i, j int) {
	e.order[i], e.order[j], e.rows[i], e.rows[j] = e.order[j], e.order[i], e.rows[j], e.rows[i]
	for _, row := range e.rows {
		row[i], row[j] = row[j], row[i]
	}
}

// Solve replaces x with h, which is 0 in a state that had no way out.
func (e Elimination) Solve(m *work.Meter, x []float64) {
	h, removed := vec.Pick(x, e.order), e.rows[:len(e.pivots)]
	clear(h[len(removed):])
	for i, row := range m.Rows(removed) {
		h[i] = (h[i] + floats.Dot(row[:i], h[:i])) / e.pivots[i]
	}
	for i, row := range slices.Backward(removed) {
		h[i] += floats.Dot(row[i+1:len(h)], h[i+1:])
	}
	for i, state := range e.order {
		x[state] = h[i]
	}
}
