package document

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

type writer struct {
	jsontext.Writer
	*Model
	pace *jsontext.Pace
	err  error
}

// JSON returns the model's document, with the given report of its fit, if any.
func (m *Model) JSON(fit []byte, pace *jsontext.Pace) ([]byte, error) {
	w := &writer{Model: m, pace: pace}
	format := 1
	if m.backoff() {
		format = 2
	}
	w.Open('{').Key("format").Int(format)
	w.header()
	m.States.WriteReals(w.Key("start"), m.Params.Start, false)
	w.perState("transition", func(i int) { m.States.WriteReals(&w.Writer, m.Params.Transition[i], false) })
	if m.Params.Stop != nil {
		m.States.WriteReals(w.Key("stop"), m.Params.Stop, false)
	}
	w.perState("emission", w.emission)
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

func (m *Model) backoff() bool {
	return slices.ContainsFunc(m.Params.Emissions, func(e hmm.Emission) bool {
		c, ok := e.(hmm.Categorical)
		return ok && c.Backoff
	})
}

func (w *writer) has(test func(sequence.Channel) bool) bool {
	return slices.ContainsFunc(w.Layout.Channels, test)
}

// Independent reports whether the model is described channel by channel. Poisson channels need not be.
func (m *Model) Independent() bool {
	return len(m.Params.Emissions) > 1 && slices.ContainsFunc(m.Layout.Channels, func(c sequence.Channel) bool { return c.Family != hmm.PoissonFamily })
}

// perChannel has write produce a value for each channel of an independent model, or one for all.
func (w *writer) perChannel(write func(channel int)) {
	if w.Independent() {
		w.Layout.Names.WriteEach(&w.Writer, write)
	} else {
		write(0)
	}
}

func (w *writer) perState(key string, write func(state int)) {
	w.Key(key).Open('{')
	for i, name := range w.States.List {
		before := len(w.Bytes)
		if w.err == nil {
			w.Key(name)
			write(i)
			w.err = w.Spend(w.pace, w.States.Len()+(len(w.Bytes)-before)/16)
		}
	}
	w.Close('}')
}

func (w *writer) header() {
	w.Key("family")
	w.perChannel(func(c int) { w.Text(w.Layout.Channels[c].Family.String()) })
	w.States.Write(w.Key("states"))
	if !w.Layout.Names.Numbered() {
		w.Layout.Names.Write(w.Key("channels"))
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
		switch e := w.Params.Emissions[c].(type) {
		case hmm.Categorical:
			w.Layout.Channels[c].Symbols.WriteReals(&w.Writer, e.Prob[state], false)
		case hmm.Gaussian:
			w.mixture(e.States[state])
		case hmm.Poisson:
			rates := []float64{e.Rate[state]}
			for i := 1; i < len(w.Params.Emissions) && !w.Independent(); i++ {
				rates = append(rates, w.Params.Emissions[i].(hmm.Poisson).Rate[state])
			}
			w.Open('{')
			w.vector("rate", rates)
			w.Close('}')
		}
	})
}

func (w *writer) vector(key string, values []float64) {
	if len(values) == 1 {
		w.Key(key).Real(values[0])
	} else {
		w.Key(key).Reals(values)
	}
}

func (w *writer) mixture(m hmm.Mixture) {
	if m.Weights == nil {
		w.normal(m.Components[0])
		return
	}
	w.Open('{').Key("weights").Reals(m.Weights)
	w.Key("components").Open('[')
	for _, component := range m.Components {
		w.normal(component)
	}
	w.Close(']')
	w.Close('}')
}

func (w *writer) normal(n hmm.Normal) {
	w.Open('{')
	w.vector("mean", n.Mean)
	if n.Covariance == nil {
		w.vector("variance", n.Variance)
	} else {
		writeMatrix(w.Key("covariance"), n.Covariance)
	}
	w.Close('}')
}

func writeMatrix(w *jsontext.Writer, rows [][]float64) {
	w.Open('[')
	for _, row := range rows {
		w.Reals(row)
	}
	w.Close(']')
}

func (w *writer) unknown() {
	if !w.has(func(c sequence.Channel) bool { return c.Unknown }) {
		return
	}
	w.perState("unknown", func(state int) {
		w.perChannel(func(c int) {
			if w.Layout.Channels[c].Unknown {
				w.Real(w.Params.Emissions[c].(hmm.Categorical).Unknown[state])
			} else {
				w.Raw("null")
			}
		})
	})
	if w.Layout.Channels[0].Spelled {
		w.States.WriteReals(w.Key("rare_words").Open('{').Key("tokens"), w.Params.Emissions[0].(hmm.Categorical).Spelling.Tokens, true)
		w.Close('}')
	}
}

// Report returns the "fit" member of a document.
func (m *Model) Report(r *hmm.Report) []byte {
	var w jsontext.Writer
	scores := func(r *hmm.Report) {
		w.Key("log_likelihood").Real(r.LogLikelihood)
		w.Key("aic").Real(r.AIC)
		w.Key("bic").Real(r.BIC)
		w.Key("parameters").Int(r.Parameters)
		w.Key("converged").Bool(r.Converged)
	}
	w.Open('{')
	scores(r)
	w.Key("iterations").Int(len(r.History))
	w.Key("sequences").Int(r.Sequences)
	w.Key("observations").Int(int(r.Observations))
	w.Key("warnings").Open('[')
	for _, warning := range r.Warnings {
		w.Open('{').Key("code").Text(warning.Code)
		w.Key("message").Text(m.warningMessage(warning))
		w.Close('}')
	}
	w.Close(']')
	if r.Candidates != nil {
		w.Key("at_range_end").Bool(r.AtRangeEnd)
		w.Key("candidates").Open('[')
		for i := range r.Candidates {
			w.Open('{').Key("states").Int(r.Candidates[i].States)
			scores(&r.Candidates[i])
			w.Close('}')
		}
		w.Close(']')
	}
	w.Key("history").Reals(r.History)
	w.Close('}')
	return w.Bytes
}

func (m *Model) warningMessage(warning hmm.Warning) string {
	if warning.State < 0 {
		return warning.Problem
	}
	subject := "state " + jsontext.Excerpt(m.States.List[warning.State])
	if warning.Channel >= 0 && !m.Layout.Simple() {
		subject += " in channel " + jsontext.Excerpt(m.Layout.Names.List[warning.Channel])
	}
	return subject + " " + warning.Problem
}
