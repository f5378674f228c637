package sqlfunc

import (
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// A rowSequence is the aggregate hmm_seq(t, value).
type rowSequence struct {
	s    *session
	rows sequence.Rows
}

func (s *session) newSeq() sqlite.Aggregate { return &rowSequence{s: s} }

func (r *rowSequence) Step(call *sqlite.Call) error { return r.add(call.Args()) }

func (r *rowSequence) add(args []sqlite.Value) error {
	if err := r.rows.Add(args[0], args[1], sqlite.NullValue); err != nil {
		return err
	}
	return hmm.CheckMemory(float64(r.rows.Size()), r.s.space.MemoryLimit)
}

func (r *rowSequence) Final() (sqlite.Value, error) { return r.sorted(!r.rows.Bare()) }

func (r *rowSequence) sorted(nest bool) (sqlite.Value, error) {
	if err := r.rows.Sort(&r.s.meter); err != nil {
		return sqlite.NullValue, err
	}
	text, err := r.rows.Values(nest, &r.s.meter)
	return sqlite.JSONValue(text), err
}
