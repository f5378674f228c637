package sqlfunc

import (
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// A sequenceFunc is something asked of the sequence that the session has just read.
// extra is the argument after the sequence, or NULL.
type sequenceFunc func(s *session, m *document.Model, seq hmm.Sequence, extra sqlite.Value) (sqlite.Value, error)

// onSequence makes the scalar function (model, obs [, extra]), which is NULL if model or obs is.
func (s *session) onSequence(function sequenceFunc) func(*sqlite.Call) (sqlite.Value, error) {
	return func(call *sqlite.Call) (sqlite.Value, error) {
		obs, extra := call.Args()[1], optional(call.Args(), 2)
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

// mayNest reports whether text such as [1] in a row can only mean channels, and not a symbol.
func mayNest(layout *sequence.Layout) bool {
	return !layout.Simple() || layout.Channels[0].Family != hmm.CategoricalFamily
}

// A rowAggregate is the aggregate form (model, t, value) of a sequenceFunc.
type rowAggregate struct {
	rowSequence
	function sequenceFunc
	model    groupModel
}

func (s *session) onRows(function sequenceFunc) func() sqlite.Aggregate {
	return func() sqlite.Aggregate { return &rowAggregate{rowSequence: rowSequence{s: s}, function: function} }
}

func (r *rowAggregate) Step(call *sqlite.Call) error {
	if _, err := r.model.check(r.s, call); err != nil || r.model.Entry == nil {
		return err
	}
	return r.add(call.Args()[1:])
}

func (r *rowAggregate) Final() (sqlite.Value, error) {
	if r.model.Entry == nil {
		return sqlite.NullValue, nil
	}
	obs, err := r.sorted(mayNest(&r.model.Layout))
	if err != nil {
		return sqlite.NullValue, err
	}
	seq, err := r.s.read(&r.model.Layout, obs)
	if err != nil {
		return sqlite.NullValue, err
	}
	return r.function(r.s, r.model.Model, seq, sqlite.NullValue)
}
