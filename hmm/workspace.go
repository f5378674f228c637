package hmm

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
)

// A Workspace holds memory that is reused from one call to the next. The zero
// value is ready. It serves any model, but one goroutine at a time.
type Workspace struct {
	// Interrupt, if not nil, is called every few milliseconds of work.
	// An error from it ends the call with that error.
	Interrupt func() error
	// MemoryLimit, if not 0, is the most bytes that a call may allocate.
	MemoryLimit int64

	inner infer.Workspace
}

// Trim lets go of the last model and sequence, and releases the workspace's
// memory if it holds more than about the given bytes.
func (w *Workspace) Trim(bytes int) { w.inner.Trim(bytes) }

// begin returns the inner workspace, with the limits as they are now.
func (w *Workspace) begin() *infer.Workspace {
	w.inner.Interrupt, w.inner.MemoryLimit = w.Interrupt, w.MemoryLimit
	return &w.inner
}

func (m *Model) check(src *emit.Source, seq Sequence) error {
	return m.compiled.Emissions.Check(src, seq)
}
