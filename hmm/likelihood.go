package hmm

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// LogLikelihood returns log P(seq), summed over all paths by the forward algorithm.
// It is -Inf if the sequence is impossible.
func (m *Model) LogLikelihood(seq Sequence) (float64, error) {
	return new(Workspace).LogLikelihood(m, seq)
}

// LogLikelihood is [Model.LogLikelihood]. Its memory does not grow with the sequence.
func (w *Workspace) LogLikelihood(m *Model, seq Sequence) (_ float64, err error) {
	defer work.Catch(&err)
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
	defer work.Catch(&err)
	var src emit.Source
	if err := m.check(&src, seq); err != nil {
		return err
	}
	return w.begin().Posterior(&m.compiled.Model, &src, visit)
}

// Argmax returns the index of the first largest value.
func Argmax(values []float64) (best int) { return vec.Argmax(values) }

// A Cell holds the textbook's quantities for one step and one state: LogAlpha, LogBeta, Gamma, LogDelta and Psi.
// [infer.Cell] defines them.
type Cell = infer.Cell

// Trellis returns the cells for every step and state; the one for (t, i) is at t × States + i.
func (m *Model) Trellis(seq Sequence) ([]Cell, error) { return new(Workspace).Trellis(m, seq) }

// Trellis is [Model.Trellis].
func (w *Workspace) Trellis(m *Model, seq Sequence) (_ []Cell, err error) {
	defer work.Catch(&err)
	var src emit.Source
	if err := m.check(&src, seq); err != nil {
		return nil, err
	}
	return w.begin().Trellis(&m.compiled.Model, &src)
}
