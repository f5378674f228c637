package sqlfunc

import (
	"bytes"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// split cuts text at white space, at a separator, or for an empty one between code points.
func (s *session) split(call *bridge.Call) (sqlite.Value, error) {
	var texts [][]byte
	for _, arg := range call.Args() {
		switch {
		case arg.Type == sqlite.Null:
			return sqlite.NullValue, nil
		case arg.IsNumber():
			texts = append(texts, []byte(arg.String()))
		default:
			texts = append(texts, arg.Bytes())
		}
	}
	pieces, size := bytes.FieldsSeq(texts[0]), len(texts[0])
	if len(texts) > 1 && size > 0 {
		pieces, size = bytes.SplitSeq(texts[0], texts[1]), size+3*bytes.Count(texts[0], texts[1])
	}
	w, err := s.begin(float64(size))
	if err != nil {
		return sqlite.NullValue, err
	}
	w.Open('[')
	for piece := range pieces {
		w.Text(jsontext.Borrow(piece))
		if err := w.AddValues(&s.meter, 1); err != nil {
			return sqlite.NullValue, err
		}
	}
	w.Close(']')
	return sqlite.JSONValue(w.Bytes), nil
}
