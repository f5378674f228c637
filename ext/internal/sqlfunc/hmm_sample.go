package sqlfunc

import (
	"math"
	"math/rand/v2"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

func (s *session) sample(call *bridge.Call) (sqlite.Value, error) {
	m, err := s.model(call)
	if m == nil {
		return sqlite.NullValue, err
	}
	needsInputs := m.Layout.Inputs != nil // if only for the start
	asked, err := s.future(m.Model, call.Args()[1], sqlite.NullValue, needsInputs, "length", hmm.MaxSampleLength)
	seed := rand.Int64()
	if arg := optional(call.Args(), 2); arg.Type != sqlite.Null && err == nil {
		seed, err = wholeNumber(arg, "seed", math.MinInt64, math.MaxInt64)
	}
	stepSize := float64(m.States.Longest() + 1)
	for c, channel := range m.Layout.Step().Channels {
		stepSize += float64(len(m.Layout.Step().Names.List[c]))
		if channel.Symbols != nil {
			stepSize += float64(channel.Symbols.Longest())
		} else {
			stepSize += 20
		}
	}
	if m.Layout.Clock != nil {
		stepSize += 50
	}
	if m.Params.Stop == nil && m.Params.Ends == nil && err == nil { // refuse before drawing what could not be returned
		err = s.fits(float64(asked.steps) * stepSize)
	}
	if err != nil {
		return sqlite.NullValue, err
	}
	path, seq, err := s.space.SampleWith(m.Model.Model, asked.steps, asked.drivers, uint64(seed))
	if err == nil {
		err = m.Layout.CheckSample(seq)
	}
	if err != nil {
		return sqlite.NullValue, err
	}
	w, err := s.begin(float64(len(path)) * stepSize)
	if err != nil {
		return sqlite.NullValue, err
	}
	err = m.States.WritePath(w.Open('{').Key("path"), path, &s.meter)
	w.Key("obs").Open('[')
	for t := 0; t < len(path) && err == nil; t++ {
		writeSampled(w, &m.Layout, &asked, seq, t)
		err = w.AddValues(&s.meter, len(seq))
	}
	w.Close(']')
	w.Close('}')
	return sqlite.JSONValue(w.Bytes), err
}

func writeSampled(w *jsontext.Writer, layout *sequence.Layout, asked *future, seq hmm.Sequence, t int) {
	if layout.Clock != nil {
		when := asked.timeOf(layout.Clock, t)
		if t > 0 && seq.EndAt(t) != hmm.Missing && seq.Gaps()[t] < asked.drivers.Gaps()[t] { // it was entered within the gap
			when = layout.Clock.After(asked.timeOf(layout.Clock, t-1), seq.Gaps()[t])
		}
		w.Bytes, _ = sequence.AppendValue(w.Open('{').Key(sequence.TimeKey).Bytes, when)
		w.Key(sequence.ValueKey)
		defer w.Close('}')
	}
	layout.Step().AppendStep(w, seq, t)
}
