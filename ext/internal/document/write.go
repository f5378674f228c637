package document

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

type writer struct {
	jsontext.Writer
	*Model
	meter *work.Meter
	err   error
}

// JSON returns the model's document, with the given report of its fit, if any.
func (m *Model) JSON(fit []byte, meter *work.Meter) ([]byte, error) {
	w := &writer{Model: m, meter: meter}
	w.Open('{').Key("format").Int(m.Format())
	w.header()
	m.States.WriteReals(w.Key("start"), m.Params.Start, false)
	if m.Params.Transition != nil {
		w.perState("transition", func(i int) { m.States.WriteReals(&w.Writer, m.Params.Transition[i], false) })
	}
	w.chainParameters()
	if m.Params.Ongoing {
		w.Key(FirstStayKey).Text(Ongoing)
	}
	if key, unit := m.ClockKey(); unit.Type != sqlite.Null {
		w.Bytes, _ = sequence.AppendValue(w.Key(key).Bytes, unit) // only a blob can fail
	}
	if m.Layout.Clock.HasCycle() {
		w.Bytes, _ = sequence.AppendValue(w.Key(CycleKey).Bytes, m.Cycle())
	}
	if m.Params.Stop != nil {
		m.States.WriteReals(w.Key("stop"), m.Params.Stop, false)
	}
	if w.Scored() {
		w.priors()
	} else {
		w.perState("emission", w.emission)
	}
	w.unknown()
	if m.backoff() {
		w.Key("backoff").Bool(true)
	}
	if fit != nil {
		w.Key("fit").Raw(jsontext.Borrow(fit))
	}
	w.Close('}')
	return w.Bytes, w.err
}

// format1Families is how many of the families the first format knows.
const format1Families = 3

// Format returns the oldest version that can hold the model.
func (m *Model) Format() int {
	later := slices.ContainsFunc(m.Layout.Channels, func(c sequence.Channel) bool { return c.Family >= format1Families })
	format := 1
	switch {
	case m.Scored() || m.CovariesAmongOthers() || m.Clusters != nil || m.combinesDynamics() || m.Params.Ongoing,
		m.Params.Ends != nil || m.RegressesBeyondFormat2() || m.hasEndlessStay():
		format = 3
	case later || m.backoff() || m.extended() || m.Layout.Inputs != nil || m.Layout.Clock != nil:
		format = 2
	}
	for _, p := range m.ChainParameters() {
		format = max(format, FindChainKey(p.Name).format)
	}
	return format
}

// combinesDynamics reports whether real time goes with inputs to transitions or with durations.
func (m *Model) combinesDynamics() bool {
	return m.Params.Timed() && (m.Params.TransitionOn != nil || m.Params.Durations != nil)
}

// hasEndlessStay reports whether a model with durations has a state that follows itself.
func (m *Model) hasEndlessStay() bool {
	for state := range m.Params.Durations {
		if m.Params.Transition[state][state] != 0 {
			return true
		}
	}
	return false
}

// RegressesBeyondFormat2 reports whether symbols, lognormal values or channels that covary have slopes.
func (m *Model) RegressesBeyondFormat2() bool {
	return slices.ContainsFunc(m.Shapes(), func(s hmm.Shape) bool {
		return s.Lags+len(s.On) > 0 && (s.Full || regressesLast(sequence.Channel{Family: s.Family}))
	})
}

// CovariesAmongOthers reports whether Gaussian channels covary in a model that is described channel by channel.
func (m *Model) CovariesAmongOthers() bool {
	return m.Independent() && slices.ContainsFunc(m.Shapes(), func(s hmm.Shape) bool { return s.Full })
}

func (m *Model) extended() bool {
	return slices.ContainsFunc(m.Params.Emissions, func(e hmm.Emission) bool {
		_, ok := e.(hmm.Extended)
		return ok
	})
}

func (m *Model) backoff() bool {
	return slices.ContainsFunc(m.Params.Emissions, func(e hmm.Emission) bool {
		c, ok := e.(hmm.Categorical)
		return ok && c.Backoff
	})
}

func (w *writer) has(test func(sequence.Channel) bool) bool {
	return slices.ContainsFunc(w.Layout.Channels, test)
}

// Independent reports whether the model is described channel by channel. Channels
// of one numeric family need not be, unless that would make them one joint emission.
func (m *Model) Independent() bool {
	first := m.Layout.Channels[0].Family
	mixed := slices.ContainsFunc(m.Layout.Channels, func(c sequence.Channel) bool { return c.Family != first })
	return len(m.Params.Emissions) > 1 && (mixed || first.Describe().Joint || !first.Describe().Numeric() || m.extended())
}

// perChannel has write produce a value for each channel of an independent model, or one for all.
func (w *writer) perChannel(write func(channel int)) {
	if w.Independent() {
		w.Layout.Names.WriteEach(&w.Writer, write)
	} else {
		write(0)
	}
}

// perState leaves out the ends, but for their transitions.
func (w *writer) perState(key string, write func(state int)) {
	w.Key(key).Open('{')
	for i, name := range w.States.List {
		before := len(w.Bytes)
		if w.err == nil && (key == hmm.TransitionParameter || !w.IsEnd(i)) {
			w.Key(name)
			write(i)
			w.err = w.AddValues(w.meter, w.States.Len()+(len(w.Bytes)-before)/16)
		}
	}
	w.Close('}')
}

func (w *writer) header() {
	w.Key("family")
	w.perChannel(func(c int) { w.Text(w.Layout.Channels[c].Family.String()) })
	w.States.Write(w.Key("states"))
	w.ends()
	w.clusters()
	if !w.Layout.Names.Numbered() || w.Scored() {
		w.Layout.Names.Write(w.Key("channels"))
	}
	if w.Layout.Inputs != nil {
		w.Layout.Inputs.Write(w.Key("inputs"))
	}
	if w.has(func(c sequence.Channel) bool { return c.Symbols != nil }) {
		w.Key("symbols")
		w.perChannel(func(c int) {
			if symbols := w.Layout.Channels[c].Symbols; symbols != nil {
				symbols.Write(&w.Writer)
			} else {
				w.Raw("null")
			}
		})
	}
}

func (w *writer) emission(state int) {
	w.perChannel(func(c int) {
		emissions, only, first := w.Params.Emissions, -1, 0
		if w.Independent() {
			var e hmm.Emission
			e, first = w.EmissionOf(c)
			emissions, only = []hmm.Emission{e}, c-first
		}
		if e, ok := emissions[0].(hmm.Categorical); ok {
			w.categorical(e, state, w.Layout.Channels[c].Symbols)
			return
		}
		numeric := gather(emissions, state, only)
		for j := 0; j < len(numeric.components) && only >= 0; j++ {
			numeric.components[j].keepRow(only, w.Layout.Names.List[first:])
		}
		numeric.write(&w.Writer, w.Layout.Channels[c].Family.Describe(), w.Layout.Inputs)
	})
}

func (w *writer) unknown() {
	if !w.has(func(c sequence.Channel) bool { return c.Unknown }) {
		return
	}
	w.perState("unknown", func(state int) {
		w.perChannel(func(c int) {
			if w.Layout.Channels[c].Unknown {
				e, _ := w.EmissionOf(c)
				w.Real(e.(hmm.Categorical).Unknown[state])
			} else {
				w.Raw("null")
			}
		})
	})
	if w.Layout.Channels[0].Spelled {
		w.States.WriteReals(w.Key("rare_words").Open('{').Key("tokens"),
			w.Params.Emissions[0].(hmm.Categorical).Spelling.Tokens, true)
		w.Close('}')
	}
}
