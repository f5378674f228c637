package sqlfunc

import (
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/lattice"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// A bestPath is the aggregate hmm_best_path(t, previous, state, score).
type bestPath struct {
	s      *session
	latest frameResult
}

func (s *session) newBestPath() bridge.Aggregate { return &bestPath{s: s} }

func (b *bestPath) Step(call *bridge.Call) error {
	return b.s.checkFrame(call.Frame(), 4, "(t, previous, state, score)")
}

func (b *bestPath) Final(frame bridge.Frame) (sqlite.Value, error) {
	if frame.Len() == 0 {
		return sqlite.NullValue, nil
	}
	return b.latest.of(frame, func() (sqlite.Value, error) {
		result, err := lattice.BestPath(frame.Rows, b.s.space.MemoryLimit, &b.s.meter)
		if err != nil {
			return sqlite.NullValue, err
		}
		return b.write(result)
	})
}

func (b *bestPath) write(r *lattice.Result) (_ sqlite.Value, err error) {
	w := &jsontext.Writer{}
	list := func(key string, write func(step int)) {
		w.Key(key).Open('[')
		for step := 0; step < r.Steps && err == nil; step++ {
			write(step)
			if err = w.AddValues(&b.s.meter, 1); err == nil {
				err = b.s.fits(float64(len(w.Bytes)))
			}
		}
		w.Close(']')
	}
	w.Open('{')
	list("t", func(step int) { writeTime(w, r.Time(step)) })
	if r.Reached == r.Steps {
		list("path", func(step int) { w.Typed(r.State(step)) })
		w.Key("score").Real(r.Score)
	} else {
		w.Raw(`"path":null,"score":null`)
		writeTime(w.Key("broken_at"), r.Time(r.Reached))
	}
	w.Close('}')
	return sqlite.JSONValue(w.Bytes), err
}

func writeTime(w *jsontext.Writer, t sqlite.Value) {
	if sequence.HasParts(t) {
		w.Raw(t.Text())
	} else {
		w.Typed(t)
	}
}
