package sqlfunc

import (
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

func viterbi(s *session, m *document.Model, seq hmm.Sequence, _ []sqlite.Value) (sqlite.Value, error) {
	path, err := s.decoder.Viterbi(m, seq)
	if err != nil {
		return sqlite.NullValue, err
	}
	w, err := s.begin(float64(m.States.PathSize(path.States)))
	if err != nil {
		return sqlite.NullValue, err
	}
	w.Raw(`{"path":`)
	if path.States == nil {
		w.Raw("null")
	} else {
		err = m.States.WritePath(w, path.States, &s.meter)
	}
	writeProbability(w, path.LogProb)
	return s.gaps().finish(w), err
}
