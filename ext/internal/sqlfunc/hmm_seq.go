package sqlfunc

import (
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// A rowSequence is the aggregate hmm_seq(t, v1, v2...).
type rowSequence struct {
	s      *session
	latest frameResult
}

func (s *session) newSeq() bridge.Aggregate { return &rowSequence{s: s} }

func (r *rowSequence) Step(call *bridge.Call) error {
	return r.s.checkFrame(call.Frame(), 2, "(t, value, ...)")
}

func (r *rowSequence) Final(frame bridge.Frame) (sqlite.Value, error) {
	return r.latest.of(frame, func() (sqlite.Value, error) {
		rows := timedRows(frame.Rows)
		if err := rows.Sort(firstColumn, &r.s.meter); err != nil {
			return sqlite.NullValue, err
		}
		rows.Nested = !rows.HasBare()
		text, err := rows.JSON(&r.s.meter)
		return sqlite.JSONValue(text), err
	})
}
