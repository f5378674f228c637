package ext

import (
	"errors"
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// A question is something asked of the sequence that the session has just read.
// extra is the argument after the sequence, or NULL.
type question func(s *session, m *document.Model, seq hmm.Sequence, extra sqlite.Value) (sqlite.Value, error)

// onSequence makes the scalar function (model, obs [, extra]), which is NULL if model or obs is.
func (s *session) onSequence(ask question) func(*sqlite.Call) (sqlite.Value, error) {
	return func(call *sqlite.Call) (sqlite.Value, error) {
		obs, extra := call.Args()[1], optional(call.Args(), 2)
		model, err := s.model(call)
		if model == nil || obs.Type == sqlite.Null {
			return sqlite.NullValue, err
		}
		if result, ok := s.memo.recall(&ask, model, obs, extra); ok {
			return result, nil
		}
		seq, err := s.read(&model.Layout, obs)
		if err != nil {
			return sqlite.NullValue, err
		}
		result, err := ask(s, model.Model, seq, extra)
		if err == nil {
			s.out.Bytes = s.memo.remember(&ask, model, extra, result, s.out.Bytes)
		}
		return result, err
	}
}

func (s *session) viterbi(m *document.Model, seq hmm.Sequence) (hmm.Path, error) {
	s.viterbiRuns++
	return s.work.Viterbi(m.Model, seq)
}

func viterbi(s *session, m *document.Model, seq hmm.Sequence, _ sqlite.Value) (sqlite.Value, error) {
	path, err := s.viterbi(m, seq)
	if err != nil {
		return sqlite.NullValue, err
	}
	w, err := s.begin(float64(m.States.PathSize(path.States)))
	if err != nil {
		return sqlite.NullValue, err
	}
	if w.Raw(`{"path":`); path.States == nil {
		w.Raw("null")
	} else {
		err = m.States.WritePath(w, path.States, &s.pace)
	}
	writeProbability(w, path.LogProb)
	return s.finishWithGaps(w), err
}

func writeProbability(w *jsontext.Writer, logProb float64) {
	w.Raw(`"log_prob":`)
	w.Real(logProb)
	w.Raw(`"prob":`)
	w.Rounded(math.Exp(logProb))
}

func (s *session) finishWithGaps(w *jsontext.Writer) sqlite.Value {
	if missing := s.reader.Missing(); missing > 0 {
		w.Key("missing").Int(missing)
	}
	if s.reader.Unknown > 0 {
		w.Key("unknown").Int(s.reader.Unknown)
	}
	w.Close('}')
	return sqlite.JSONValue(w.Bytes)
}

func loglik(s *session, m *document.Model, seq hmm.Sequence, _ sqlite.Value) (sqlite.Value, error) {
	s.forwardRuns++
	logProb, err := s.work.LogLikelihood(m.Model, seq)
	return sqlite.RealValue(logProb), err
}

func prob(s *session, m *document.Model, seq hmm.Sequence, extra sqlite.Value) (sqlite.Value, error) {
	logProb, err := loglik(s, m, seq, extra)
	w := s.beginShort()
	writeProbability(w.Open('{'), logProb.Float())
	w.Key("length").Int(seq.Len())
	return s.finishWithGaps(w), err
}

// posterior visits each step's probabilities, and reports false for an impossible sequence.
func (s *session) posterior(m *document.Model, seq hmm.Sequence, visit func(t int, probs []float64)) (possible bool, err error) {
	s.posteriorRuns++
	err = s.work.Posterior(m.Model, seq, visit)
	if _, impossible := errors.AsType[*hmm.ImpossibleError](err); impossible {
		return false, nil
	}
	return true, err
}

// keyedSize bounds the bytes of an object with a number for each name.
func keyedSize(names []string) (bytes float64) {
	for _, name := range names {
		bytes += float64(len(name) + 28)
	}
	return bytes
}

func posterior(s *session, m *document.Model, seq hmm.Sequence, _ sqlite.Value) (sqlite.Value, error) {
	size := float64(seq.Len()) * keyedSize(m.States.List)
	w, err := s.begin(size + float64(seq.Len()*(m.States.Longest()+1)))
	if err != nil {
		return sqlite.NullValue, err
	}
	probs, path := jsontext.Writer{Bytes: jsontext.Grow[byte](nil, int(size))}, jsontext.Grow[int32](nil, seq.Len())
	probs.Open('[')
	possible, err := s.posterior(m, seq, func(_ int, step []float64) {
		path = append(path, int32(hmm.Argmax(step)))
		m.States.WriteReals(&probs, step, true)
	})
	if probs.Close(']'); !possible || err != nil {
		return sqlite.JSONValue([]byte(`{"path":null,"probs":null}`)), err
	}
	if err := m.States.WritePath(w.Open('{').Key("path"), path, &s.pace); err != nil {
		return sqlite.NullValue, err
	}
	w.Bytes, err = jsontext.AppendPaced(w.Key("probs").Bytes, probs.Bytes, &s.pace)
	w.Close('}')
	return sqlite.JSONValue(w.Bytes), err
}
