package sqlfunc

import (
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// A sequenceFunc is something asked of the sequence that the session has just read.
// extra has the arguments after the sequence.
type sequenceFunc func(s *session, m *document.Model, seq hmm.Sequence, extra []sqlite.Value) (sqlite.Value, error)

// onSequence makes the scalar function (model, obs [, extra...]), which is NULL if model or obs is.
func (s *session) onSequence(function sequenceFunc) func(*bridge.Call) (sqlite.Value, error) {
	return func(call *bridge.Call) (sqlite.Value, error) {
		obs, extra := call.Args()[1], call.Args()[2:]
		model, err := s.model(call)
		if model == nil || obs.Type == sqlite.Null {
			return sqlite.NullValue, err
		}
		if result, ok := s.results.get(&function, model, obs, extra); ok {
			return result, nil
		}
		seq, err := s.read(&model.Layout, obs)
		if err != nil {
			return sqlite.NullValue, err
		}
		result, err := function(s, model.Model, seq, extra)
		if err == nil {
			s.out.Bytes = s.results.put(&function, model, extra, result, s.out.Bytes)
		}
		return result, err
	}
}
