package sqlfunc

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

const maxForecast = 1_000_000

func forecast(s *session, m *document.Model, seq hmm.Sequence, extra []sqlite.Value) (_ sqlite.Value, err error) {
	// Reading the future inputs takes the memory that seq is in.
	belief, restarted, err := s.filter(m, seq, optional(extra, 1))
	if restarted { // the result has no place to say so
		err = errors.New("previous is about other states or dynamics than the model has; " +
			"run hmm_filter again with this model")
	}
	if err != nil {
		return sqlite.NullValue, err
	}
	ahead := optional(extra, 0)
	if ahead.Type == sqlite.Null {
		ahead = sqlite.IntValue(1)
	}
	next, err := s.future(m, ahead, belief.Time, readsLaterInputs(m), "steps", maxForecast)
	if err == nil && m.Layout.Clock.HasCycle() && belief.Steps == 0 && next.times == nil {
		err = errors.New("the model has a cycle, but no earlier step says what time it is; in place of steps, " +
			"give an array of their times")
	}
	if err != nil {
		return sqlite.NullValue, err
	}
	// A numeric channel has a mean, a variance and three quantiles, and their keys take as much as two more.
	const numbersPerChannel, bytesPerNumber = 7, 20
	size := keyedSize(m.States.List) + numbersPerChannel*keyedSize(m.Layout.Names.List)
	for _, channel := range m.Layout.Channels {
		if channel.Symbols != nil {
			size += keyedSize(channel.Symbols.List)
		}
	}
	w, err := s.begin(float64(next.steps) * size)
	if err != nil {
		return sqlite.NullValue, err
	}
	w.Open('[')
	write := func(f hmm.Forecast, intervals []hmm.Interval) error {
		writeForecast(w, m, f, intervals)
		return w.AddValues(&s.meter, int(size)/bytesPerNumber)
	}
	if level := optional(extra, 2); level.Type == sqlite.Null {
		err = s.space.ForecastWith(m.Model, belief.Belief, next.steps, next.drivers,
			func(f hmm.Forecast) error { return write(f, nil) })
	} else if share, ok := jsontext.ParseDecimal([]byte(level.String())); ok {
		err = s.space.ForecastIntervals(m.Model, belief.Belief, next.steps, next.drivers, share, write)
	} else {
		err = fmt.Errorf("level is %s; it must be a share between 0 and 1, such as 0.95", sequence.Shown(level))
	}
	w.Close(']')
	return sqlite.JSONValue(w.Bytes), err
}

// writeExpectations takes an interval for each channel, or nil.
func writeExpectations(w *jsontext.Writer, m *document.Model, channels []hmm.Expectation, intervals []hmm.Interval) {
	if m.Scored() {
		w.Raw("null")
		return
	}
	m.Layout.WriteChannels(w, func(c int) {
		if symbols := m.Layout.Channels[c].Symbols; symbols != nil {
			symbols.WriteReals(w, channels[c].Symbols, true)
			return
		}
		w.Open('{').Key("mean").Real(channels[c].Mean)
		w.Key("variance").Real(channels[c].Variance)
		if intervals != nil {
			w.Key("low").Real(intervals[c].Low)
			w.Key("median").Real(intervals[c].Median)
			w.Key("high").Real(intervals[c].High)
		}
		w.Close('}')
	})
}

func writeForecast(w *jsontext.Writer, m *document.Model, f hmm.Forecast, intervals []hmm.Interval) {
	defer w.Close('}')
	w.Open('{')
	if m.Params.Stop != nil || m.Params.Ends != nil {
		w.Key("survival").Real(f.Survival)
	}
	if f.States == nil {
		w.Raw(`"states":null,"obs":null`)
		return
	}
	m.States.WriteReals(w.Key("states"), f.States, true)
	if f.Channels == nil {
		w.Raw(`"obs":null`)
		return
	}
	writeExpectations(w.Key("obs"), m, f.Channels, intervals)
	if slices.ContainsFunc(m.Layout.Channels, func(c sequence.Channel) bool { return c.Unknown }) {
		m.Layout.WriteChannels(w.Key("unknown"), func(c int) {
			if m.Layout.Channels[c].Symbols != nil {
				w.Real(f.Channels[c].Unknown)
			} else {
				w.Raw("null")
			}
		})
	}
}
