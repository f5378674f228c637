package sqlfunc

import (
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// filter starts afresh if previous is NULL, so that a trigger needs no special first case.
func filter(s *session, m *document.Model, seq hmm.Sequence, previous sqlite.Value) (_ sqlite.Value, err error) {
	var belief hmm.Belief
	restarted := false
	if previous.Type != sqlite.Null {
		text, err := s.json(previous)
		if err == nil {
			belief, restarted, err = m.ParseBelief(text)
		}
		if err != nil {
			return sqlite.NullValue, err
		}
	}
	s.forwardRuns++
	if belief, err = s.space.Filter(m.Model, belief, seq); err != nil {
		return sqlite.NullValue, err
	}
	w := s.beginShort()
	m.WriteBelief(w, belief, restarted)
	return sqlite.JSONValue(w.Bytes), nil
}
