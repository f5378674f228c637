// Package steps works out what a model says of each step of a sequence, for hmm_steps and for decoded tables.
package steps

import (
	"errors"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A Decoder runs the algorithms for one connection.
type Decoder struct {
	Space *hmm.Workspace
	Meter *work.Meter
	// How often each has run, for hmm_debug.
	ViterbiRuns, ForwardRuns, PosteriorRuns int
	// Windows is how many have stood for a longer sequence, likewise.
	Windows int
}

// Viterbi returns the most probable path.
func (dec *Decoder) Viterbi(m *document.Model, seq hmm.Sequence) (hmm.Path, error) {
	dec.ViterbiRuns++
	return dec.Space.Viterbi(m.Model, seq)
}

// Posterior visits each step's probabilities, and reports false for an impossible sequence.
func (dec *Decoder) Posterior(
	m *document.Model, seq hmm.Sequence, visit func(t int, probs []float64),
) (possible bool, err error) {
	dec.PosteriorRuns++
	err = dec.Space.Posterior(m.Model, seq, visit)
	if _, impossible := errors.AsType[*hmm.ImpossibleError](err); impossible {
		return false, nil
	}
	return true, err
}
