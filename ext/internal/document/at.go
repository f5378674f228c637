package document

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// At returns the model with its inputs fixed at the values of a JSON object, and any cycle at its member t.
func (m *Model) At(text []byte, w *hmm.Workspace, meter *work.Meter) (*Model, error) {
	layout := m.Layout
	var known []string
	if layout.Inputs != nil {
		known = slices.Clone(layout.Inputs.List)
	}
	if layout.Clock.HasCycle() && slices.Contains(known, sequence.TimeKey) {
		return nil, errors.New(`the model has a cycle and an input named "t", which is also the key for the time; ` +
			"rename that input")
	} else if layout.Clock.HasCycle() {
		known = append(known, sequence.TimeKey)
	}
	doc, err := jsontext.Parse(text, meter)
	if err != nil {
		return nil, fmt.Errorf(`the inputs must be a JSON object, such as {"age": 50}: %w`, err)
	}
	if known == nil && doc.Len() > 0 {
		return nil, errors.New("the model has no inputs and no cycle, so there is nothing to fix; use it as it is")
	}
	members, err := fields(doc, meter, "the object of inputs", known...)
	if err != nil {
		return nil, err
	}
	inputs, err := m.inputValues(members)
	phase := hmm.AnyPhase
	if t := members[sequence.TimeKey]; t != nil && layout.Clock.HasCycle() && err == nil {
		phase, err = layout.Clock.Phase(sequence.SQLValue(t))
		layout.Clock = layout.Clock.WithoutCycle()
	}
	if err != nil {
		return nil, err
	}
	fixed, err := w.At(m.Model, inputs, phase)
	if err != nil {
		return nil, fmt.Errorf("at those inputs, %w", err)
	}
	layout.Inputs = nil
	return Name(fixed, m.States, m.Clusters, &layout)
}

// inputValues needs those that the model reads.
func (m *Model) inputValues(members map[string]value) (inputs []float64, err error) {
	inputs = make([]float64, m.Layout.Inputs.Len())
	for i := 0; i < len(inputs) && err == nil; i++ {
		what := "the input " + jsontext.Excerpt(m.Layout.Inputs.List[i])
		switch v := members[m.Layout.Inputs.List[i]]; {
		case v != nil:
			inputs[i], err = number(v, what)
		case m.Reads(i):
			err = fmt.Errorf("%s is missing; give a number for each that the model has (%s)", what, m.Layout.Inputs)
		}
	}
	return inputs, err
}
