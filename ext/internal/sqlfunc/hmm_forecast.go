package sqlfunc

import (
	"errors"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

const maxForecast = 1_000_000

func forecast(s *session, m *document.Model, seq hmm.Sequence, extra []sqlite.Value) (_ sqlite.Value, err error) {
	steps := int64(1)
	if ahead := optional(extra, 0); ahead.Type != sqlite.Null {
		if steps, err = wholeNumber(ahead, "steps", 0, maxForecast); err != nil {
			return sqlite.NullValue, err
		}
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
	belief, restarted, err := s.filter(m, seq, optional(extra, 1))
	if restarted { // the result has no place to say so
		err = errors.New("previous is about other states than the model has; run hmm_filter again with this model")
	}
	if err != nil {
		return sqlite.NullValue, err
	}
	w.Open('[')
	err = s.space.Forecast(m.Model, belief, int(steps), func(f hmm.Forecast) error {
		writeForecast(w, m, f)
		return w.AddValues(&s.meter, int(size)/20)
	})
	w.Close(']')
	return sqlite.JSONValue(w.Bytes), err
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
	w.Key("obs")
	m.Layout.WriteChannels(w, func(c int) {
		if symbols := m.Layout.Channels[c].Symbols; symbols != nil {
			symbols.WriteReals(w, f.Channels[c].Symbols, true)
			return
		}
		w.Open('{').Key("mean").Real(f.Channels[c].Mean)
		w.Key("variance").Real(f.Channels[c].Variance)
		w.Close('}')
	})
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
