package sqlfunc

import (
	"errors"
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// A rowAggregate is the form (model, t, v1, v2...) of a sequenceFunc, as an aggregate or over a window.
type rowAggregate struct {
	s        *session
	function sequenceFunc
	model    groupModel
	latest   frameResult
}

func (s *session) onRows(function sequenceFunc) func() bridge.Aggregate {
	return func() bridge.Aggregate { return &rowAggregate{s: s, function: function} }
}

func (r *rowAggregate) Step(call *bridge.Call) error {
	if err := r.s.checkFrame(call.Frame(), 2, "(model, obs) or (model, t, value, ...)"); err != nil {
		return err
	}
	_, err := r.model.check(r.s, call)
	return err
}

// checkFrame returns an error if rows have too few values, or take too much memory.
func (s *session) checkFrame(frame bridge.Frame, leastWidth int, forms string) error {
	if frame.Width < leastWidth {
		return errors.New("wrong number of arguments; give " + forms)
	}
	if frame.Len() >= math.MaxInt32/2 {
		return errors.New("there are over a billion rows in one group; split it")
	}
	return hmm.CheckMemory(float64(frame.Size()+sequence.RowBytes*frame.Len()), s.space.MemoryLimit)
}

func (r *rowAggregate) Final(frame bridge.Frame) (sqlite.Value, error) {
	if r.model.Entry == nil || frame.Len() == 0 {
		return sqlite.NullValue, nil
	}
	return r.latest.of(frame, func() (sqlite.Value, error) {
		seq, err := r.read(frame.Rows)
		if err != nil {
			return sqlite.NullValue, err
		}
		return r.function(r.s, r.model.Model, seq, nil)
	})
}

// read sorts and reads rows of (t, v1, v2...).
func (r *rowAggregate) read(given sqlite.Rows) (hmm.Sequence, error) {
	rows := &r.s.rows
	*rows = timedRows(given)
	rows.Nested = r.model.Layout.MayNest()
	if err := rows.Sort(firstColumn, &r.s.meter); err != nil {
		return nil, err
	}
	return r.s.reader.ReadRows(&r.model.Layout, rows)
}

var firstColumn = []int{0}

// columnsOf returns the numbers from first up to end.
func columnsOf(first, end int) (columns []int) {
	for column := first; column < end; column++ {
		columns = append(columns, column)
	}
	return columns
}

// timedRows returns rows of (t, v1, v2...) as they came.
func timedRows(rows sqlite.Rows) sequence.Rows {
	return sequence.Rows{Rows: rows, Values: columnsOf(1, rows.Width)}
}

// A frameResult spares computing again for a window that has not moved, as one over a whole partition never does.
type frameResult struct {
	dropped, rows int
	asked, kept   bool
	result        sqlite.Value
}

func (f *frameResult) of(frame bridge.Frame, compute func() (sqlite.Value, error)) (sqlite.Value, error) {
	same := f.asked && f.dropped == frame.Dropped && f.rows == frame.Len()
	if same && f.kept {
		return f.result, nil
	}
	result, err := compute()
	// A plain aggregate is asked once, so its result is not copied.
	*f = frameResult{dropped: frame.Dropped, rows: frame.Len(), asked: true, kept: same && err == nil}
	if f.kept {
		f.result = result.Clone()
	}
	return result, err
}
