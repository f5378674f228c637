package store

import (
	"fmt"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// CheckSave returns an error unless a model may be saved under a name.
func (s *Store) CheckSave(name sqlite.Value) error {
	if text := name.String(); !name.IsText() || text == "" || allDigits(text) || isDocument(name.Bytes()) {
		if name.IsText() {
			text = jsontext.Excerpt(text)
		}
		return fmt.Errorf("the name is %s; it must be text that is not all digits and does not start with {, such as 'model_' || id", text)
	}
	// A function is not told which database's trigger calls it.
	databases, err := s.databases()
	for i := 0; i < len(databases) && err == nil; i++ {
		_, err = databases[i].version()
	}
	return err
}

// A layout writes a model as the rows that the trigger of hmm_save inserts.
type layout struct {
	jsontext.Writer
	*document.Model
	pace *jsontext.Pace
	err  error
}

// Rows returns an object with a list of rows for each table. A row is a list of its columns after model_id.
func Rows(m *document.Model, fit []byte, pace *jsontext.Pace) ([]byte, error) {
	l := &layout{Model: m, pace: pace}
	l.Open('{')
	table := func(name string, write func()) {
		l.Key(name).Open('[')
		write()
		l.Close(']')
	}
	table("states", l.states)
	table("transitions", l.transitions)
	table("channels", l.channels)
	table("emissions", func() { l.eachEmission(l.emissions) })
	table("parameters", func() { l.eachEmission(l.parameters) })
	table("fits", func() {
		if fit != nil {
			l.row(string(fit))
		}
	})
	l.Close('}')
	return l.Bytes, l.err
}

func (l *layout) row(cells ...any) {
	if l.err != nil {
		return
	}
	l.Open('[')
	for _, cell := range cells {
		switch cell := cell.(type) {
		case string:
			l.Text(cell)
		case float64:
			l.Real(cell)
		case int:
			l.Int(cell)
		default:
			l.Raw("null")
		}
	}
	l.Close(']')
	l.err = l.Spend(l.pace, len(cells))
}

func (l *layout) states() {
	optional := func(values []float64, state int) any {
		if values == nil {
			return nil
		}
		return values[state]
	}
	var unknown []float64
	if c, ok := l.Params.Emissions[0].(hmm.Categorical); ok && len(l.Layout.Channels) == 1 {
		unknown = c.Unknown
	}
	for i, name := range l.States.List {
		l.row(name, l.Params.Start[i], optional(l.Params.Stop, i), optional(unknown, i))
	}
}

func (l *layout) transitions() {
	for i, row := range l.Params.Transition {
		for j, p := range row {
			if p != 0 {
				l.row(l.States.List[i], l.States.List[j], p)
			}
		}
	}
}

func (l *layout) channels() {
	if l.Layout.Simple() {
		return
	}
	independent := min(1, len(l.Params.Emissions)-1)
	for c, channel := range l.Layout.Channels {
		l.row(l.Layout.Names.List[c], channel.Family.String(), independent)
	}
}

// eachEmission relies on documents having either one emission or one for each channel.
func (l *layout) eachEmission(write func(firstChannel int, e hmm.Emission)) {
	for c, e := range l.Params.Emissions {
		write(c, e)
	}
}

// emissions goes symbol by symbol, with a row for each even if no state emits it, since the rows define the alphabet.
func (l *layout) emissions(c int, e hmm.Emission) {
	categorical, ok := e.(hmm.Categorical)
	if !ok {
		return
	}
	for symbol, name := range l.Layout.Channels[c].Symbols.List {
		emitted := false
		for i, row := range categorical.Prob {
			if row[symbol] != 0 || !emitted && i == len(categorical.Prob)-1 {
				l.row(l.States.List[i], name, row[symbol], l.Layout.Names.List[c])
				emitted = true
			}
		}
	}
}

func (l *layout) parameters(first int, e hmm.Emission) {
	channels := l.Layout.Names.List[first:]
	perState := func(name string, values []float64) {
		for i, x := range values {
			l.row(l.States.List[i], name, x, channels[0], 0, "")
		}
	}
	switch e := e.(type) {
	case hmm.Categorical:
		if e.Backoff {
			perState("backoff", slices.Repeat([]float64{1}, l.States.Len()))
		}
		if len(l.Layout.Channels) > 1 {
			perState("unknown", e.Unknown)
		} else if e.Spelling != nil {
			perState("tokens", e.Spelling.Tokens)
		}
	case hmm.Poisson:
		perState("rate", e.Rate)
	case hmm.Gaussian:
		for i, mixture := range e.States {
			for j, normal := range mixture.Components {
				if mixture.Weights != nil {
					l.row(l.States.List[i], "weight", mixture.Weights[j], channels[0], j, "")
				}
				l.normal(l.States.List[i], j, normal, channels)
			}
		}
	}
}

func (l *layout) normal(state string, component int, n hmm.Normal, channels []string) {
	for a, mean := range n.Mean {
		l.row(state, "mean", mean, channels[a], component, "")
		if n.Covariance == nil {
			l.row(state, "variance", n.Variance[a], channels[a], component, "")
			continue
		}
		l.row(state, "variance", n.Covariance[a][a], channels[a], component, "")
		for b, x := range n.Covariance[a] {
			if b > a || x != n.Covariance[b][a] { // one row for each pair, unless rounding made them differ
				l.row(state, "covariance", x, channels[a], component, channels[b])
			}
		}
	}
}

// Cell returns one column of a row from [Rows].
func Cell(row []byte, column int, scratch *[]byte) (sqlite.Value, error) {
	cells, err := jsontext.Parse(row, nil)
	if err != nil {
		return sqlite.NullValue, err
	}
	for _, cell := range cells.Items() {
		if column--; column != -1 {
			continue
		}
		if cell.Kind() == jsontext.String {
			return sqlite.TextValue(jsontext.Borrow(cell.Name(scratch))), nil
		}
		if x, ok := cell.Float(); ok {
			return sqlite.RealValue(x), nil
		}
	}
	return sqlite.NullValue, nil
}
