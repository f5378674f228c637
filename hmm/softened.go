package hmm

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
)

// Without smoothing, EM drives unused transitions toward 0, and Gaussian shares then
// underflow at every step. Rather than take the whole E-step on wide numbers, a fit
// first tries it on a softened model, in which no transition is below leastMixing.
// That model's counts say how much weight went through the raised transitions. If it
// is below the rounding of a float64, they are the true model's counts too.
const (
	negligibleCount = 1e-16
	// Beside so few visits even a negligible count could move a state's parameters.
	leastSoundVisits = 1e-3
)

// softened returns nil where softening would gain nothing.
func (m *Model) softened(w *Workspace) *Model {
	if m.mixing || m.sparse {
		return nil
	}
	soft := *m
	soft.chain = chain{}
	soft.transition = w.mapRows(m.transition, func(row []float64) []float64 {
		return mapped(row, func(p float64) float64 { return math.Max(p, leastMixing) })
	})
	soft.compileChain(w, kernel.Best())
	return &soft
}

// harden turns the counts of m's softened model into m's own, and reports whether they can stand.
func (m *Model) harden(w *Workspace, counts *Counts) bool {
	raised := 0.0
	for i, row := range w.rows(m.transition) {
		for j, p := range row {
			if p < leastMixing {
				raised += counts.Transition[i][j]
				counts.Transition[i][j] *= p / leastMixing
			}
		}
		if counts.visits(i) < leastSoundVisits {
			return false
		}
	}
	return raised < negligibleCount
}

// visits returns the expected number of steps in a state.
func (c *Counts) visits(state int) float64 { return sum(c.Transition[state]) + c.Stop[state] }
