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
		err = errors.New("previous is about other states than the model has; run hmm_filter again with this model")
	}
	if err != nil {
		return sqlite.NullValue, err
	}
	ahead := optional(extra, 0)
	if ahead.Type == sqlite.Null {
		ahead = sqlite.IntValue(1)
	}
	steps, inputs, err := s.future(m, ahead, "steps", maxForecast)
	if err != nil {
		return sqlite.NullValue, err
	}
	size := keyedSize(m.States.List) + 4*keyedSize(m.Layout.Names.List)
	for _, channel := range m.Layout.Channels {
		if channel.Symbols != nil {
			size += keyedSize(channel.Symbols.List)
		}
	}
	w, err := s.begin(float64(steps) * size)
	if err != nil {
		return sqlite.NullValue, err
	}
	w.Open('[')
	err = s.space.ForecastWith(m.Model, belief, int(steps), inputs, func(f hmm.Forecast) error {
		writeForecast(w, m, f)
		return w.AddValues(&s.meter, int(size)/20)
	})
	w.Close(']')
	return sqlite.JSONValue(w.Bytes), err
}

// future reads a count of steps or, for a model with inputs, an array of those at each step.
func (s *session) future(
	m *document.Model, arg sqlite.Value, name string, most int64,
) (steps int64, inputs hmm.Sequence, err error) {
	if m.Layout.Inputs == nil {
		steps, err = wholeNumber(arg, name, 0, most)
		return steps, nil, err
	}
	if arg.IsNumber() || arg.Type == sqlite.Null {
		return 0, nil, fmt.Errorf("%s has inputs (%s); in place of %s, give an array of their values at each step",
			m.Layout.Owner, m.Layout.Inputs, name)
	}
	if inputs, err = s.read(m.Layout.OfInputs(), arg); err == nil {
		steps, err = wholeNumber(sqlite.IntValue(int64(inputs.Len())), name, 0, most)
	}
	return steps, inputs, err
}

func writeExpectations(w *jsontext.Writer, m *document.Model, channels []hmm.Expectation) {
	m.Layout.WriteChannels(w, func(c int) {
		if symbols := m.Layout.Channels[c].Symbols; symbols != nil {
			symbols.WriteReals(w, channels[c].Symbols, true)
			return
		}
		w.Open('{').Key("mean").Real(channels[c].Mean)
		w.Key("variance").Real(channels[c].Variance)
		w.Close('}')
	})
}

func writeForecast(w *jsontext.Writer, m *document.Model, f hmm.Forecast) {
	defer w.Close('}')
	w.Open('{')
	if m.Params.Stop != nil {
		w.Key("survival").Real(f.Survival)
	}
	if f.States == nil {
		w.Raw(`"states":null,"obs":null`)
		return
	}
	m.States.WriteReals(w.Key("states"), f.States, true)
	writeExpectations(w.Key("obs"), m, f.Channels)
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
