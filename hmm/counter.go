package hmm

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A Counter accumulates the E-step over any number of sequences in constant memory.
type Counter struct {
	w     *Workspace
	inner em.Counter
}

// NewCounter returns a counter that has seen no data.
func (m *Model) NewCounter() *Counter {
	counter, _ := new(Workspace).NewCounter(m) // only an interrupt can fail
	return counter
}

// NewCounter returns a counter that works in w. After an interrupt it is of no further use.
func (w *Workspace) NewCounter(m *Model) (_ *Counter, err error) {
	defer work.Catch(&err)
	c := &Counter{w: w}
	c.inner.Begin(w.begin(), m.compiled)
	return c, nil
}

// Add counts one sequence. An impossible or invalid one is an error that changes nothing.
func (c *Counter) Add(seq Sequence) (err error) {
	defer work.Catch(&err)
	c.w.begin()
	return c.inner.Add(seq)
}

// Counts returns the counts so far. Later calls of Add change them.
func (c *Counter) Counts() (_ *Counts, err error) {
	defer work.Catch(&err)
	c.w.begin()
	return c.inner.Counts(), nil
}
