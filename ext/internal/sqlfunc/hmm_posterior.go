package sqlfunc

import (
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

func posterior(s *session, m *document.Model, seq hmm.Sequence, _ []sqlite.Value) (sqlite.Value, error) {
	size := float64(seq.Len()) * keyedSize(m.States.List)
	w, err := s.begin(size + float64(seq.Len()*(m.States.Longest()+1)))
	if err != nil {
		return sqlite.NullValue, err
	}
	probs, path := jsontext.Writer{Bytes: work.Grow(s.scratch[:0], int(size))}, work.Grow[int32](nil, seq.Len())
	probs.Open('[')
	possible, err := s.decoder.Posterior(m, seq, func(_ int, step []float64) {
		path = append(path, int32(hmm.Argmax(step)))
		m.States.WriteProbs(&probs, step)
	})
	probs.Close(']')
	s.scratch = probs.Bytes
	if !possible || err != nil {
		return sqlite.JSONValue([]byte(`{"path":null,"probs":null}`)), err
	}
	if err := m.States.WritePath(w.Open('{').Key("path"), path, &s.meter); err != nil {
		return sqlite.NullValue, err
	}
	w.Bytes, err = work.Append(&s.meter, w.Key("probs").Bytes, probs.Bytes)
	w.Close('}')
	return sqlite.JSONValue(w.Bytes), err
}
