package sqlfunc

import (
	"fmt"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// A future is the steps that hmm_forecast or hmm_sample is asked for.
type future struct {
	steps   int
	drivers hmm.Sequence   // the inputs, and the gaps in real time
	times   []sqlite.Value // nil unless they were given
}

// future reads a count of steps or an array of their inputs, their times or both. The times follow on from a
// previous one, which may be NULL. A count stands for steps that are one step, or one unit of time, apart.
func (s *session) future(m *document.Model, arg, previous sqlite.Value, name string, most int64) (f future, err error) {
	layout := &m.Layout
	_, first := jsontext.Peek(arg.Bytes(), 0)
	switch {
	case layout.Inputs == nil && (layout.Clock == nil || first != '[' && arg.Type != sqlite.Blob):
		steps, err := wholeNumber(arg, name, 0, most)
		if err == nil && layout.Clock != nil {
			if err = hmm.CheckMemory(8*float64(steps), s.space.MemoryLimit); err == nil {
				f.drivers = hmm.Values(slices.Repeat([]float64{1}, int(steps))...)
			}
		}
		f.steps = int(steps)
		return f, err
	case first != '[' && arg.Type != sqlite.Blob:
		return f, fmt.Errorf("%s has inputs (%s); in place of %s, give an array of their values at each step",
			layout.Owner, layout.Inputs, name)
	}
	if f, err = s.readFuture(layout, arg, previous); err == nil {
		_, err = wholeNumber(sqlite.IntValue(int64(f.steps)), name, 0, most)
	}
	return f, err
}

func (s *session) readFuture(layout *sequence.Layout, arg, previous sqlite.Value) (f future, err error) {
	var data sequence.Data
	data.Text, err = sequence.Text(arg, &s.scratch, &s.meter)
	if err == nil && layout.Clock != nil {
		data, err = s.reader.SplitTimes(data.Text, layout.Inputs == nil)
	}
	if err == nil {
		f.drivers, err = s.reader.ReadData(layout.OfInputs(), data)
	}
	if err != nil {
		return f, err
	}
	f.steps, f.times = f.drivers.Len(), data.Times
	if layout.Inputs == nil {
		f.drivers = f.drivers[1:]
	}
	return f, s.reader.Continue(layout.Clock, previous)
}

// timeOf returns a step's time as it was given, or else as a number that counts from 0.
func (f *future) timeOf(clock *sequence.Clock, t int) sqlite.Value {
	if f.times != nil {
		return f.times[t]
	}
	return sqlite.RealValue(float64(t) * clock.Tick())
}
