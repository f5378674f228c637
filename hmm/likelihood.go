package hmm

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// LogLikelihood returns log P(seq), summed over all paths by the forward algorithm.
// It is -Inf if the sequence is impossible.
func (m *Model) LogLikelihood(seq Sequence) (float64, error) {
	return new(Workspace).LogLikelihood(m, seq)
}

// LogLikelihood is [Model.LogLikelihood]. Its memory does not grow with the sequence.
func (w *Workspace) LogLikelihood(m *Model, seq Sequence) (_ float64, err error) {
	defer finish(&err)
	var src emit.Source
	if err := m.check(&src, seq); err != nil {
		return 0, err
	}
	return w.begin().LogLikelihood(&m.compiled.Model, &src)
}

// Posterior returns, for each step, the probability of each state given the
// whole sequence. An impossible sequence gives an [*ImpossibleError].
func (m *Model) Posterior(seq Sequence) ([][]float64, error) {
	var posterior [][]float64
	err := new(Workspace).Posterior(m, seq, func(_ int, probs []float64) {
		posterior = append(posterior, slices.Clone(probs))
	})
	return posterior, err
}

// Posterior is [Model.Posterior], but hands each step in turn to visit, which
// must not keep probs. Its memory grows with the square root of the length.
func (w *Workspace) Posterior(m *Model, seq Sequence, visit func(t int, probs []float64)) (err error) {
	defer finish(&err)
	var src emit.Source
	if err := m.check(&src, seq); err != nil {
		return err
	}
	return w.begin().Posterior(&m.compiled.Model, &src, visit)
}

// Argmax returns the index of the first largest value.
func Argmax(values []float64) (best int) { return vec.Argmax(values) }

// A Cell holds the textbook's quantities for one step t and one state i.
type Cell struct {
	LogAlpha float64 // log P(steps up to t, state i at t)
	LogBeta  float64 // log P(steps after t | state i at t)
	Gamma    float64 // P(state i at t | all steps); NaN if the sequence is impossible
	LogDelta float64 // log probability of the best path that is in i at t, with the steps up to t
	Psi      int32   // that path's state at t-1; -1 if there is none
}

// Trellis returns the cells for every step and state; the one for (t, i) is at t × States + i.
func (m *Model) Trellis(seq Sequence) ([]Cell, error) { return new(Workspace).Trellis(m, seq) }

// Trellis is [Model.Trellis].
func (w *Workspace) Trellis(m *Model, seq Sequence) (_ []Cell, err error) {
	defer finish(&err)
	var src emit.Source
	if err := m.check(&src, seq); err != nil {
		return nil, err
	}
	cells, err := w.begin().Trellis(&m.compiled.Model, &src)
	return view[Cell](cells), err
}
