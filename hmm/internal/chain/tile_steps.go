package chain

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// singleSteps makes and counts the matrices of a tile one at a time, where a generator has no quicker way.
type singleSteps struct{ key, matrix []float64 }

func (s *singleSteps) aim(t *tile, step int) {
	if s.key == nil {
		s.key, s.matrix = make([]float64, len(t.drivers)), make([]float64, t.k.States*t.k.States)
	}
	for k, values := range t.drivers {
		s.key[k] = values[step]
	}
}

// fillStep follows [tile.giveEachAMatrix].
func (s *singleSteps) fillStep(m *work.Meter, g generator, t *tile, step int) {
	s.aim(t, step)
	g.fill(m, s.matrix, s.key)
	raiseForScaling(s.matrix)
	layOut(t.k, t.matrices[step*t.k.Size:], s.matrix)
}

// countStep takes the rows of [Smoothed] before and at the step.
func (s *singleSteps) countStep(m *work.Meter, g generator, t *tile, step int, alpha, beta []float64) {
	s.aim(t, step)
	n := t.k.States
	for i, share := range alpha[:n] {
		floats.ScaleTo(s.matrix[i*n:][:n], share, beta[:n])
	}
	g.count(m, s.matrix, s.key)
}
