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
) (belief document.Belief, restarted bool, err error) {
	belief = document.NoBelief
	if previous.Type != sqlite.Null {
		text, err := s.json(previous)
		if err == nil {
			belief, restarted, err = m.ParseBelief(text)
		}
		if err != nil {
			return belief, false, err
		}
	}
	err = s.advance(m, &belief, seq)
	return belief, restarted, err
}

// advance takes a belief through the sequence that was read last. An error leaves it as it was.
func (s *session) advance(m *document.Model, belief *document.Belief, seq hmm.Sequence) error {
	if err := s.reader.Continue(m.Layout.Clock, belief.Time); err != nil {
		return err
	}
	s.decoder.ForwardRuns++
	next, err := s.space.Filter(m.Model, belief.Belief, seq)
	if err == nil && seq.Len() > 0 {
		*belief = document.Belief{Belief: next, Time: s.reader.Extent.Last}
	}
	return err
}
