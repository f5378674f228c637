package store

import (
	"fmt"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// CheckName returns an error for a name that would be taken for an id or a document.
func CheckName(name string) error {
	if name == "" || allDigits(name) || isDocument([]byte(name)) {
		return badName(jsontext.Excerpt(name))
	}
	return nil
}

func badName(shown string) error {
	return fmt.Errorf("the name is %s; it must be text that is not all digits and does not start with {, "+
		"such as 'model_' || id", shown)
}

// CheckSave returns an error unless a model may be saved under a name.
func (s *Store) CheckSave(name sqlite.Value) error {
	text := name.String()
	if !name.IsText() {
		return badName(text)
	}
	if err := CheckName(text); err != nil {
		return err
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
	meter *work.Meter
	err   error
}

// covarianceVersion is the first schema whose every reader sees a covariance in a model of several families.
const covarianceVersion = 4

// Rows returns an object with a list of rows for each table. A row is a list of its columns after model_id.
// version is that of the tables, or 0 if they are too old to say.
func Rows(m *document.Model, fit []byte, version int64, meter *work.Meter) ([]byte, error) {
	const tooOld = "these model tables are too old for a model %s; " +
		"open their file as the main database, and run SELECT hmm_init() to upgrade them"
	switch {
	case version < dynamicsVersion && (m.Layout.Clock != nil || m.Clusters != nil || m.Layout.Ends != nil ||
		m.ChainParameters() != nil):
		return nil, fmt.Errorf(tooOld, "that needs hmm_dynamics")
	case version < covarianceVersion && m.CovariesAmongOthers():
		return nil, fmt.Errorf(tooOld, "whose channels covary beside another family")
	case version < covarianceVersion && m.RegressesBeyondFormat2():
		return nil, fmt.Errorf(tooOld, "with such a regression")
	}
	l := &layout{Model: m, meter: meter}
	l.Open('{')
	table := func(name string, write func()) {
		l.Key(name).Open('[')
		write()
		l.Close(']')
	}
	table("states", l.states)
	table("transitions", l.transitions)
	table("dynamics", l.dynamics)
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
	l.err = l.AddValues(l.meter, len(cells))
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
		if l.IsEnd(i) {
			l.row(name, l.Params.Start[i], nil, nil)
		} else {
			l.row(name, l.Params.Start[i], optional(l.Params.Stop, i), optional(unknown, i))
		}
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
	if l.Layout.Simple() && l.Format() == 1 { // the names of the parameters imply those families
		return
	}
	independent := min(1, len(l.Params.Emissions)-1)
	for c, channel := range l.Layout.Channels {
		l.row(l.Layout.Names.List[c], channel.Family.String(), independent)
	}
	for i := range l.Layout.Inputs.Len() {
		l.row(l.Layout.Inputs.List[i], inputFamily, 0)
	}
}

func (l *layout) eachEmission(write func(firstChannel int, e hmm.Emission)) {
	first := 0
	for _, e := range l.Params.Emissions {
		write(first, e)
		first += e.Shape().Channels
	}
}

// emissions goes symbol by symbol, with a row for each even if no state emits it, since the rows define the alphabet.
func (l *layout) emissions(c int, e hmm.Emission) {
	categorical, ok := e.(hmm.Categorical)
	if !ok {
		return
	}
	states := l.emitting()
	for symbol, name := range l.Layout.Channels[c].Symbols.List {
		emitted := false
		for _, i := range states {
			if row := categorical.Prob[i]; row[symbol] != 0 || !emitted && i == states[len(states)-1] {
				l.row(l.States.List[i], name, row[symbol], l.Layout.Names.List[c])
				emitted = true
			}
		}
	}
}

func (l *layout) parameters(first int, e hmm.Emission) {
	channels := l.Layout.Names.List[first:]
	if c, ok := e.(hmm.Categorical); ok {
		l.categoricalParameters(channels[0], c)
		l.symbolSlopes(first, c)
		return
	}
	_, isVector := e.(hmm.VectorRegression)
	for _, i := range l.emitting() {
		state, written := l.States.List[i], map[[3]int]float64{}
		for _, p := range hmm.ParametersOf(e, i) {
			other := ""
			if p.Name == hmm.CovarianceParameter {
				// One row for each pair, unless rounding made them differ.
				if mirror, seen := written[[3]int{p.Component, p.Other, p.Channel}]; seen && mirror == p.Value {
					continue
				}
				written[[3]int{p.Component, p.Channel, p.Other}] = p.Value
				other = channels[p.Other]
			}
			if p.Name == hmm.ARParameter && isVector {
				other = channels[p.Other]
			}
			if p.Name == hmm.CoefParameter {
				other = l.Layout.Inputs.List[p.Other]
			}
			l.row(state, p.Name, p.Value, channels[p.Channel], p.Component, other)
		}
	}
}

func (l *layout) categoricalParameters(channel string, e hmm.Categorical) {
	perState := func(name string, values []float64) {
		for i, x := range values {
			if !l.IsEnd(i) {
				l.row(l.States.List[i], name, x, channel, 0, "")
			}
		}
	}
	if e.Backoff {
		perState("backoff", slices.Repeat([]float64{1}, l.States.Len()))
	}
	if len(l.Layout.Channels) > 1 {
		perState("unknown", e.Unknown)
	} else if e.Spelling != nil {
		perState("tokens", e.Spelling.Tokens)
	}
}

func (l *layout) symbolSlopes(c int, e hmm.Categorical) {
	for i, coef := range e.Coef {
		if l.IsEnd(i) {
			continue
		}
		for symbol, name := range l.Layout.Channels[c].Symbols.List {
			for j, input := range e.On {
				l.row(l.States.List[i], symbolSlope+name, coef[symbol][j], l.Layout.Names.List[c], 0, l.Layout.Inputs.List[input])
			}
		}
	}
}

// Cell returns one column of a row from [Rows].
func Cell(row []byte, column int, scratch *[]byte) (_ sqlite.Value, err error) {
	// Each cell follows one byte: a bracket or a comma.
	at, end := 0, 0
	for ; column >= 0; column-- {
		at = end + 1
		if end, err = jsontext.Skip(row, min(at, len(row))); err != nil {
			return sqlite.NullValue, err
		}
	}
	cell := jsontext.Value(row[at:end])
	if cell.Kind() == jsontext.String {
		return sqlite.TextValue(jsontext.Borrow(cell.Name(scratch))), nil
	}
	if x, ok := cell.Float(); ok {
		return sqlite.RealValue(x), nil
	}
	return sqlite.NullValue, nil
}
