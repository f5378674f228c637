package ext

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

const maxForecast = 1_000_000

// filter starts afresh if previous is NULL, so that a trigger needs no special first case.
func filter(s *session, m *document.Model, seq hmm.Sequence, previous sqlite.Value) (_ sqlite.Value, err error) {
	var belief hmm.Belief
	restarted := false
	if previous.Type != sqlite.Null {
		text, err := s.json(previous)
		if err == nil {
			belief, restarted, err = m.ParseBelief(text)
		}
		if err != nil {
			return sqlite.NullValue, err
		}
	}
	s.forwardRuns++
	if belief, err = s.work.Filter(m.Model, belief, seq); err != nil {
		return sqlite.NullValue, err
	}
	w := s.beginShort()
	m.WriteBelief(w, belief, restarted)
	return sqlite.JSONValue(w.Bytes), nil
}

func forecast(s *session, m *document.Model, seq hmm.Sequence, ahead sqlite.Value) (_ sqlite.Value, err error) {
	steps := int64(1)
	if ahead.Type != sqlite.Null {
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
	s.forwardRuns++
	belief, err := s.work.Filter(m.Model, hmm.Belief{}, seq)
	if err != nil {
		return sqlite.NullValue, err
	}
	w.Open('[')
	err = s.work.Forecast(m.Model, belief, int(steps), func(f hmm.Forecast) error {
		writeForecast(w, m, f)
		return w.Spend(&s.pace, int(size)/20)
	})
	w.Close(']')
	return sqlite.JSONValue(w.Bytes), err
}

func writeForecast(w *jsontext.Writer, m *document.Model, f hmm.Forecast) {
	defer w.Close('}')
	if w.Open('{'); m.Params.Stop != nil {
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

func (s *session) sample(call *sqlite.Call) (sqlite.Value, error) {
	m, err := s.model(call)
	if m == nil {
		return sqlite.NullValue, err
	}
	length, err := wholeNumber(call.Args()[1], "length", 0, hmm.MaxSampleLength)
	seed := rand.Int64()
	if arg := optional(call.Args(), 2); arg.Type != sqlite.Null && err == nil {
		seed, err = wholeNumber(arg, "seed", math.MinInt64, math.MaxInt64)
	}
	stepSize := float64(m.States.Longest() + 1)
	for c, channel := range m.Layout.Channels {
		if stepSize += float64(len(m.Layout.Names.List[c])); channel.Symbols != nil {
			stepSize += float64(channel.Symbols.Longest())
		} else {
			stepSize += 20
		}
	}
	if m.Params.Stop == nil && err == nil { // refuse before drawing what could not be returned
		err = s.fits(float64(length) * stepSize)
	}
	if err != nil {
		return sqlite.NullValue, err
	}
	path, seq, err := s.work.Sample(m.Model.Model, int(length), uint64(seed))
	if err != nil {
		return sqlite.NullValue, err
	}
	w, err := s.begin(float64(len(path)) * stepSize)
	if err != nil {
		return sqlite.NullValue, err
	}
	err = m.States.WritePath(w.Open('{').Key("path"), path, &s.pace)
	w.Key("obs").Open('[')
	for t := 0; t < len(path) && err == nil; t++ {
		m.Layout.AppendStep(w, seq, t)
		err = w.Spend(&s.pace, len(seq))
	}
	w.Close(']')
	w.Close('}')
	return sqlite.JSONValue(w.Bytes), err
}
