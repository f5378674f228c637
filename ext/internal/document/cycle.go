package document

import (
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// CycleKey is a key of a document, a parameter in hmm_dynamics and an option. Its value is a span, or a list of them.
const CycleKey = "cycle"

// WithCycle gives a clock, which may be nil, the value of that key. That is NULL if it is absent, and a list is JSON.
func WithCycle(clock *sequence.Clock, cycle sqlite.Value) (*sequence.Clock, error) {
	if cycle.Type == sqlite.Null {
		return clock, nil
	}
	list, err := jsontext.Parse(cycle.Bytes(), nil)
	if err != nil || list.Kind() != jsontext.Array {
		return clock.WithCycle([]sqlite.Value{cycle})
	}
	var spans []sqlite.Value
	for _, span := range list.Items() {
		spans = append(spans, sequence.SQLValue(span))
	}
	return clock.WithCycle(spans)
}

// Cycle returns the value of that key, or NULL.
func (m *Model) Cycle() sqlite.Value {
	clock := m.Layout.Clock
	if !clock.HasCycle() {
		return sqlite.NullValue
	}
	if len(clock.Spans) == 1 {
		return clock.Spans[0]
	}
	var w jsontext.Writer
	w.Open('[')
	for _, span := range clock.Spans {
		if span.IsNumber() {
			w.Plain(span.Float())
		} else {
			w.Text(span.Text())
		}
	}
	w.Close(']')
	return sqlite.JSONValue(w.Bytes)
}
