package hmm

import (
	"fmt"
	"iter"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
)

// A Path is a sequence of states with its joint probability with the observations.
type Path struct {
	States  []int32 // nil if the observations are impossible
	LogProb float64
}

// Viterbi returns the most probable path.
func (m *Model) Viterbi(seq Sequence) (Path, error) { return new(Workspace).Viterbi(m, seq) }

// Viterbi is [Model.Viterbi]. The states are valid until the next call.
// Besides the path, its memory grows with the square root of the length.
func (w *Workspace) Viterbi(m *Model, seq Sequence) (_ Path, err error) {
	defer finish(&err)
	path, err := w.begin().Viterbi(&m.compiled.Model, seq.internal())
	return Path(path), err
}

// BestPaths returns the k most probable paths, best first, or all the possible
// ones if they are fewer. The result is exact.
func (m *Model) BestPaths(seq Sequence, k int) ([]Path, error) {
	return new(Workspace).BestPaths(m, seq, k)
}

// BestPaths is [Model.BestPaths]. It takes about k × length × states operations beyond Viterbi.
func (w *Workspace) BestPaths(m *Model, seq Sequence, k int) (_ []Path, err error) {
	defer finish(&err)
	if k < 1 || k > MaxPaths {
		return nil, fmt.Errorf("k is %d; it must be from 1 to %d", k, MaxPaths)
	}
	var src emit.Source
	if err := m.check(&src, seq); err != nil {
		return nil, err
	}
	paths, err := w.begin().BestPaths(&m.compiled.Model, &src, k)
	return view[Path](paths), err
}

// A Run is a longest stretch of steps in one state, from First to Last inclusive.
type Run struct {
	State       int32
	First, Last int
}

// Runs returns the path as segments.
func (p Path) Runs() iter.Seq[Run] {
	return func(yield func(Run) bool) {
		first := 0
		for t, state := range p.States {
			if t+1 == len(p.States) || p.States[t+1] != state {
				if !yield(Run{state, first, t}) {
					return
				}
				first = t + 1
			}
		}
	}
}
