package sqlfunc

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// The columns of hmm_steps.
const (
	stepPos = iota
	stepT
	stepObserved
	stepState
	stepProb
	stepFiltered
	stepFilteredProb
	stepPredicted
	stepSurprise
)

const estimateColumns = 1<<stepFiltered | 1<<stepFilteredProb | 1<<stepPredicted | 1<<stepSurprise

type stepRows struct {
	*decoding
	used     uint
	position int // -1 at the end
	lookup   int
}

func (s *session) steps(q *sqlite.Query) (sqlite.Rows, error) {
	d, err := s.decoding("hmm_steps", q)
	if d == nil || d.seq.Len() == 0 {
		return nil, err
	}
	for _, part := range [...]struct {
		columns uint
		compute func(*decoding) error
	}{
		{1 << stepT, s.readKeys}, {1 << stepObserved, s.readObserved},
		{1<<stepState | 1<<stepProb, s.decode}, {1 << stepProb, s.weighPath}, {estimateColumns, s.track},
	} {
		if q.Used&part.columns != 0 {
			if err := part.compute(d); err != nil {
				return nil, err
			}
		}
	}
	rows := &stepRows{decoding: d, used: q.Used, lookup: q.Lookup}
	if q.Lookup == stepT && d.keys == nil {
		rows.lookup = stepPos
	}
	if q.Lookup >= 0 {
		rows.position, err = s.firstWith(d, q.Key, rows.lookup == stepT)
	}
	return rows, err
}

// readObserved goes back to the text where the sequence alone cannot show a step.
func (s *session) readObserved(d *decoding) (err error) {
	if d.observed == nil && (d.unknown || len(d.seq) > 1) {
		d.observed, err = s.elements(d, 1)
	}
	return err
}

func (s *session) weighPath(d *decoding) error {
	if d.probs != nil || d.path == nil {
		return nil
	}
	if err := s.hold(d, 8*len(d.path)); err != nil {
		return err
	}
	probs := work.Grow[float64](nil, len(d.path))
	_, err := s.posterior(d.model.Model, d.seq, func(t int, step []float64) { probs = append(probs, step[d.path[t]]) })
	if err == nil {
		d.probs = probs
	}
	return err
}

func (s *session) track(d *decoding) error {
	if d.estimates != nil {
		return nil
	}
	if err := s.hold(d, 24*d.seq.Len()); err != nil {
		return err
	}
	s.forwardRuns++
	estimates, err := s.space.Track(d.model.Model.Model, d.seq)
	if err == nil {
		d.estimates = estimates
	}
	return err
}

func (r *stepRows) Next(row []sqlite.Value) (id int, ok bool, err error) {
	t, states := r.position, r.model.States
	if t < 0 || t == r.seq.Len() {
		return 0, false, nil
	}
	switch r.lookup {
	case stepPos:
		r.position = -1
	case stepT:
		r.position = r.index.after(t)
	default:
		r.position++
	}
	row[stepPos], row[stepT] = sqlite.IntValue(int64(t)), r.key(t)
	if r.used&(1<<stepObserved) != 0 {
		row[stepObserved] = r.observedAt(t)
	}
	row[stepState], row[stepProb] = sqlite.NullValue, sqlite.NullValue
	if r.path != nil {
		row[stepState] = states.Value(int(r.path[t]))
	}
	if r.probs != nil {
		row[stepProb] = sqlite.RealValue(r.probs[t])
	}
	if r.used&estimateColumns != 0 {
		e := &r.estimates[t]
		row[stepFiltered], row[stepFilteredProb] = states.Value(int(e.Filtered)), sqlite.RealValue(e.Prob)
		row[stepPredicted], row[stepSurprise] = states.Value(int(e.Predicted)), sqlite.RealValue(e.Surprise)
	}
	return t, true, nil
}

func (d *decoding) observedAt(t int) sqlite.Value {
	switch channel := &d.model.Layout.Channels[0]; {
	case d.observed != nil:
		if v := d.observed[t]; v.Type != sqlite.Text || len(v.Bytes()) > 0 {
			return v
		}
	case channel.Family == hmm.CategoricalFamily:
		return channel.Symbols.Value(int(d.seq[0].Symbols[t]))
	case !channel.Family.Describe().Whole:
		return sqlite.RealValue(d.seq[0].Values[t])
	case !math.IsNaN(d.seq[0].Values[t]):
		return sqlite.IntValue(int64(d.seq[0].Values[t]))
	}
	return sqlite.NullValue
}
