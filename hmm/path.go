package hmm

import (
	"fmt"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A Path is a sequence of States with LogProb, its joint probability with the observations.
// Its method Runs returns it as segments. See [infer.Path].
type Path = infer.Path

// Viterbi returns the most probable path.
func (m *Model) Viterbi(seq Sequence) (Path, error) { return new(Workspace).Viterbi(m, seq) }

// Viterbi is [Model.Viterbi]. The states are valid until the next call.
// Besides the path, its memory grows with the square root of the length.
func (w *Workspace) Viterbi(m *Model, seq Sequence) (_ Path, err error) {
	defer work.Catch(&err)
	return w.begin().Viterbi(&m.compiled.Model, seq)
}

// BestPaths returns the k most probable paths, best first, or all the possible
// ones if they are fewer. The result is exact.
func (m *Model) BestPaths(seq Sequence, k int) ([]Path, error) {
	return new(Workspace).BestPaths(m, seq, k)
}

// BestPaths is [Model.BestPaths]. It takes about k × length × states operations beyond Viterbi.
func (w *Workspace) BestPaths(m *Model, seq Sequence, k int) (_ []Path, err error) {
	defer work.Catch(&err)
	if k < 1 || k > MaxPaths {
		return nil, fmt.Errorf("k is %d; it must be from 1 to %d", k, MaxPaths)
	}
	var src emit.Source
	if err := m.check(&src, seq); err != nil {
		return nil, err
	}
	return w.begin().BestPaths(&m.compiled.Model, &src, k)
}

// A Run is a longest stretch of steps in one State, from First to Last inclusive. See [infer.Run].
type Run = infer.Run
