package em

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Without smoothing, EM drives unused transitions toward 0, and Gaussian shares then underflow at
// every step. Rather than take the whole E-step in extended range, a fit first tries it with no
// transition below [wide.LeastMixing]. Those counts say how much weight went through the raised
// transitions. If it is below the rounding of a float64, they are the true model's counts too.
const (
	negligibleCount = 1e-16
	// Beside so few visits even a negligible count could move a state's parameters.
	leastSoundVisits = 1e-3
)

// withTransitionFloor returns nil where the floor would gain nothing.
func withTransitionFloor(meter *work.Meter, m *model.Model) *model.Model {
	if m.Mixing || m.Sparse || !m.IsPlain() {
		return nil
	}
	return m.WithStep(meter, meter.MapRows(m.Step.Prob, func(row []float64) []float64 {
		return vec.Map(row, func(p float64) float64 { return math.Max(p, wide.LeastMixing) })
	}))
}

// undoTransitionFloor turns counts under the floor into m's own, and reports whether they can stand.
func undoTransitionFloor(meter *work.Meter, m *model.Model, counts *tally.Counts) bool {
	raised := 0.0
	for i, row := range meter.Rows(m.Step.Prob) {
		for j, p := range row {
			if p < wide.LeastMixing {
				raised += counts.Transition[i][j]
				counts.Transition[i][j] *= p / wide.LeastMixing
			}
		}
		if counts.Visits(i) < leastSoundVisits {
			return false
		}
	}
	return raised < negligibleCount
}
