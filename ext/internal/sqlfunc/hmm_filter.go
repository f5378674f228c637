package sqlfunc

import (
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

func filter(s *session, m *document.Model, seq hmm.Sequence, extra []sqlite.Value) (sqlite.Value, error) {
	belief, restarted, err := s.filter(m, seq, optional(extra, 0))
	if err != nil {
		return sqlite.NullValue, err
	}
	w := s.beginShort()
	m.WriteBelief(w, belief, restarted)
	return sqlite.JSONValue(w.Bytes), nil
}

// filter starts afresh if previous is NULL, so that a trigger needs no special first case.
func (s *session) filter(
	m *document.Model, seq hmm.Sequence, previous sqlite.Value,
) (belief hmm.Belief, restarted bool, err error) {
	if previous.Type != sqlite.Null {
		text, err := s.json(previous)
		if err == nil {
			belief, restarted, err = m.ParseBelief(text)
		}
		if err != nil {
			return belief, false, err
		}
	}
	s.forwardRuns++
	belief, err = s.space.Filter(m.Model, belief, seq)
	return belief, restarted, err
}
