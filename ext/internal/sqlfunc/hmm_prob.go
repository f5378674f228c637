package sqlfunc

import (
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

func loglik(s *session, m *document.Model, seq hmm.Sequence, _ sqlite.Value) (sqlite.Value, error) {
	s.forwardRuns++
	logProb, err := s.space.LogLikelihood(m.Model, seq)
	return sqlite.RealValue(logProb), err
}

func prob(s *session, m *document.Model, seq hmm.Sequence, extra sqlite.Value) (sqlite.Value, error) {
	logProb, err := loglik(s, m, seq, extra)
	w := s.beginShort()
	writeProbability(w.Open('{'), logProb.Float())
	w.Key("length").Int(seq.Len())
	return s.finishWithGaps(w), err
}
