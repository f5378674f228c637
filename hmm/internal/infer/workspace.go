// Package infer has the algorithms that answer questions about a sequence: forward,
// forward-backward, Viterbi, the k best paths and filtering. They see a chain and
// blocks of emissions, and know no family. An interrupt unwinds them up to [work.Catch].
package infer

import (
	"errors"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A Model is what the algorithms run on.
type Model struct {
	*chain.Markov
	Emissions *emit.Set
	// Unmixed is the same for a sequence that is not mixing, where that depends on the sequence.
	Unmixed *emit.Set
}

// A Workspace holds memory that is reused from one call to the next. The zero value is ready.
type Workspace struct {
	emit.Workspace
	Binding chain.Binding

	forward, backward recursion
	checkpoints       work.Buffer // of the backward recursion
	gamma             work.Buffer // of a block in extended range
	smoothed          chain.Smoothed
	viterbi           viterbi
	halo              work.Buffer // for single steps of a band
	bound             Model
	cells             cellBuffers
}

// Trim lets go of the last model and sequence, and of the buffers too if they hold more than the given bytes.
func (w *Workspace) Trim(bytes int) {
	held := w.Held() + w.forward.held() + w.backward.held() + w.viterbi.held() +
		work.Held(w.checkpoints, w.gamma, w.smoothed.Halo, w.halo, w.cells.logs, w.cells.probs, w.cells.gamma) +
		w.Binding.Held()
	if held > bytes {
		*w = Workspace{Workspace: emit.Workspace{Meter: w.Meter}}
		return
	}
	w.forward.release()
	w.backward.release()
	w.viterbi.release()
	w.Binding.Release()
	w.smoothed.Chain, w.bound = nil, Model{}
}

func (w *Workspace) score(b *emit.Block, m *Model, src *emit.Source, lo, hi int, want emit.Form) {
	m.Emissions.Score(&w.Workspace, b, src, lo, hi, want)
	m.addFactor(b)
	if m.Cells != nil {
		w.spread(b, m, want)
	}
}

// errUnderflow says that scaled floats cannot be trusted, and the work must be repeated in extended range.
var errUnderflow = errors.New("underflow")

// withFallback runs an algorithm on scaled floats, and in extended range if those do not suffice.
func (w *Workspace) withFallback(m *Model, run func(extended bool) error) error {
	if !m.Sparse || !m.NeedsExtended(&w.Meter) {
		if err := run(false); !errors.Is(err, errUnderflow) {
			return err
		}
	}
	return run(true)
}

// Opened returns the model of a part of a sequence, as [chain.Markov.Opened] does.
func (m *Model) Opened(first, last bool) *Model {
	if first && last {
		return m
	}
	return &Model{m.Markov.Opened(first, last), m.Emissions, m.Unmixed}
}
