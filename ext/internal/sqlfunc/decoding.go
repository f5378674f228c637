package sqlfunc

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/store"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A decoding is what has been worked out for one sequence.
// Each part is computed when a query first reads a column that needs it.
type decoding struct {
	model *store.Entry
	seq   hmm.Sequence
	bytes int

	decoded    bool
	path       []int32 // nil if impossible
	runNumbers []int32
	probs      []float64
	estimates  []hmm.Estimate
	smoothed   []float64 // a row for each step; nil if impossible
	followed   []float64 // two rows for each step: predicted and filtered
	pValues    []float64

	expected, residuals hmm.Sequence
}

// hold accounts for memory that d is about to take.
func (s *session) hold(d *decoding, bytes int) error {
	d.bytes += bytes
	return hmm.CheckMemory(float64(d.bytes), s.space.MemoryLimit)
}

func (s *session) decode(d *decoding) error {
	if d.decoded {
		return nil
	}
	path, err := s.viterbi(d.model.Model, d.seq)
	if err == nil && path.States != nil {
		d.path, err = work.Append(&s.meter, []int32{}, path.States)
	}
	d.decoded, d.bytes = err == nil, d.bytes+4*len(d.path)
	return err
}

func (s *session) weighPath(d *decoding) error {
	if err := s.decode(d); err != nil || d.probs != nil || d.path == nil {
		return err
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

// beginsRun reports whether a step has another state than the one before, or follows steps that have no row.
func (d *decoding) beginsRun(t int) bool {
	return t == 0 || d.path[t] != d.path[t-1] || d.model.Params.Stepped && d.seq[len(d.seq)-1].Values[t] > 1
}

func (s *session) numberRuns(d *decoding) error {
	if err := s.decode(d); err != nil || d.runNumbers != nil {
		return err
	}
	d.runNumbers = make([]int32, len(d.path))
	for t := 1; t < len(d.path); t++ {
		d.runNumbers[t] = d.runNumbers[t-1]
		if d.beginsRun(t) {
			d.runNumbers[t]++
		}
	}
	return s.hold(d, 4*len(d.path))
}

func (s *session) smooth(d *decoding) error {
	if err := s.decode(d); err != nil || d.smoothed != nil || d.path == nil {
		return err
	}
	size := d.seq.Len() * d.model.States.Len()
	if err := s.hold(d, 8*size); err != nil {
		return err
	}
	rows := work.Grow[float64](nil, size)
	_, err := s.posterior(d.model.Model, d.seq, func(_ int, probs []float64) { rows = append(rows, probs...) })
	if err == nil {
		d.smoothed = rows
	}
	return err
}

func (s *session) follow(d *decoding) error {
	if d.followed != nil {
		return nil
	}
	n := d.model.States.Len()
	size := 2 * n * d.seq.Len()
	if err := s.hold(d, 8*size); err != nil {
		return err
	}
	rows := work.Grow[float64](nil, size)[:size]
	s.forwardRuns++
	err := s.space.Follow(d.model.Model.Model, d.seq, func(t int, predicted, filtered []float64) {
		for i, probs := range [...][]float64{predicted, filtered} {
			row := rows[(2*t+i)*n:][:n]
			row[0] = math.NaN()
			copy(row, probs)
		}
	})
	if err == nil {
		d.followed = rows
	}
	return err
}

// check sets one of the parts that compare each step with its forecast, unless it is set.
func check[T ~[]E, E any](s *session, d *decoding, part *T, compare func(*hmm.Model, hmm.Sequence) (T, error)) error {
	if *part != nil {
		return nil
	}
	if err := s.hold(d, 8*len(d.seq)*d.seq.Len()); err != nil {
		return err
	}
	s.forwardRuns++
	result, err := compare(d.model.Model.Model, d.seq)
	if err == nil {
		*part = result
	}
	return err
}

func (s *session) expect(d *decoding) error { return check(s, d, &d.expected, s.space.Expected) }

func (s *session) findPValues(d *decoding) error { return check(s, d, &d.pValues, s.space.PValues) }

func (s *session) findResiduals(d *decoding) error {
	return check(s, d, &d.residuals, s.space.Residuals)
}
