package sqlfunc

import (
	"fmt"
	"math"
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
	drivers hmm.Sequence   // the inputs, and in real time any phases and the gaps
	times   []sqlite.Value // nil unless they were given
}

// future reads a count of steps or an array of their inputs, their times or both. The times follow on from a
// previous one, which may be NULL. A count stands for steps that are one step, or one unit of time, apart.
// It will do unless the steps need inputs.
func (s *session) future(
	m *document.Model, arg, previous sqlite.Value, needsInputs bool, name string, most int64,
) (f future, err error) {
	layout := &m.Layout
	_, first := jsontext.Peek(arg.Bytes(), 0)
	switch isCount := first != '[' && arg.Type != sqlite.Blob; {
	case isCount && !needsInputs, layout.Inputs == nil && layout.Clock == nil:
		return s.countedFuture(layout, arg, previous, name, most)
	case isCount:
		return f, fmt.Errorf("%s has inputs (%s); in place of %s, give an array of their values at each step",
			layout.Owner, layout.Inputs, name)
	}
	if f, err = s.readFuture(layout, arg, previous); err == nil {
		_, err = wholeNumber(sqlite.IntValue(int64(f.steps)), name, 0, most)
	}
	return f, err
}

// countedFuture gives steps whose inputs are missing, and whose gaps are 1. Without a previous time, a cycle
// begins at the first, as [future.timeOf] has it.
func (s *session) countedFuture(
	layout *sequence.Layout, arg, previous sqlite.Value, name string, most int64,
) (f future, err error) {
	steps, err := wholeNumber(arg, name, 0, most)
	values := slices.Repeat([]float64{math.NaN()}, layout.Inputs.Len())
	if layout.Clock != nil {
		values = append(values, 1)
	}
	if err == nil {
		err = hmm.CheckMemory(8*float64(steps)*float64(len(values)), s.space.MemoryLimit)
	}
	if err != nil {
		return f, err
	}
	for _, x := range values {
		f.drivers = append(f.drivers, hmm.Channel{Values: slices.Repeat([]float64{x}, int(steps))})
	}
	if f.steps = int(steps); layout.Clock.HasCycle() {
		after := 1
		if previous.Type == sqlite.Null {
			previous, after = sqlite.IntValue(0), 0
		}
		f.drivers = slices.Insert(f.drivers, layout.Inputs.Len(),
			hmm.Channel{Values: layout.Clock.Phases(previous, after, f.steps)})
	}
	return f, nil
}

// readsLaterInputs reports whether a model needs inputs at any step but the first.
func readsLaterInputs(m *document.Model) bool {
	return m.Params.TransitionOn != nil || slices.ContainsFunc(m.Shapes(), func(s hmm.Shape) bool { return len(s.On) > 0 })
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
