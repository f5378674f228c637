// Package document gives models their names, and reads and writes the JSON that
// describes models, fitting options and counts.
package document

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Format is the newest version of documents. Each is written in the oldest that can hold it.
const Format = 3

// A Model is a validated model with its names. It is never changed.
type Model struct {
	*hmm.Model
	Params   hmm.Params // as they were given
	States   *sequence.Names
	Clusters *sequence.Names // nil if there are none
	Layout   sequence.Layout
	Fit      jsontext.Value // the report of the fit that made it, or nil
}

// A Naming is what a model has besides its numbers.
type Naming struct {
	Owner                    string // what messages call it
	States, Channels, Inputs *sequence.Names
	Symbols                  []*sequence.Names // an alphabet for each categorical channel, and nil for the others
	Clock                    *sequence.Clock
	Clusters                 *sequence.Names
}

// New validates parameters.
func New(p hmm.Params, n Naming, meter *work.Meter) (*Model, error) {
	p.Inputs, p.Stepped = n.Inputs.Len(), n.Clock != nil && !n.Clock.Continuous
	if !slices.ContainsFunc(p.Center, func(x float64) bool { return x != 0 }) {
		p.Center = nil
	}
	completeEnds(&p)
	var err error
	if p.Emissions, err = pairChannels(p.Emissions, n); err != nil {
		return nil, err
	}
	compiled, err := (&hmm.Workspace{Interrupt: meter.Poll}).Adopt(p)
	if bad, ok := errors.AsType[*hmm.ParamError](err); ok && bad.State >= 0 {
		err = fmt.Errorf("%s of state %s %s", bad.Part, jsontext.Excerpt(n.States.List[blamed(&p, bad)]), bad.Problem)
	}
	if err != nil {
		return nil, err
	}
	return named(compiled, n)
}

func named(compiled *hmm.Model, n Naming) (*Model, error) {
	m := &Model{Model: compiled, Params: compiled.SharedParams(), States: n.States, Clusters: n.Clusters,
		Layout: sequence.Layout{Owner: n.Owner, Names: n.Channels, Clock: n.Clock}}
	for _, shape := range compiled.Shapes() {
		for range shape.Channels {
			m.Layout.Channels = append(m.Layout.Channels, sequence.Channel{Family: shape.Family, Unknown: shape.Unknown,
				Spelled: shape.Words != nil})
		}
	}
	if len(m.Layout.Channels) != n.Channels.Len() {
		return nil, fmt.Errorf("the emissions have %d channels, but %d are named (%s)", len(m.Layout.Channels),
			n.Channels.Len(), n.Channels)
	}
	for c, symbols := range n.Symbols {
		m.Layout.Channels[c].Symbols = symbols
	}
	if n.Inputs.Len() > 0 {
		m.Layout.Inputs = n.Inputs
	}
	return m, cmp.Or(m.nameEnds(), m.Layout.CheckInputs()) // which settles the layout of a step
}

// EmissionOf returns the emission that has a channel, and that emission's first channel.
func (m *Model) EmissionOf(channel int) (e hmm.Emission, first int) {
	if len(m.Params.Emissions) == len(m.Layout.Channels) {
		return m.Params.Emissions[channel], channel
	}
	for _, e = range m.Params.Emissions {
		width := e.Shape().Channels
		if channel < first+width {
			break
		}
		first += width
	}
	return e, first
}

// Name gives a fitted model the names of its states, of any clusters and of its data.
func Name(fitted *hmm.Model, states, clusters *sequence.Names, layout *sequence.Layout) (*Model, error) {
	fitted, err := withCovariances(fitted)
	if err != nil {
		return nil, err
	}
	symbols := make([]*sequence.Names, len(layout.Channels))
	for c, channel := range layout.Channels {
		symbols[c] = channel.Symbols
	}
	return named(fitted, Naming{"the model", states, layout.Names, layout.Inputs, symbols, layout.Clock, clusters})
}

// withCovariances gives covariances of 0 to Gaussian channels that are one emission among others.
// Documents and rows have no other sign that they belong together.
func withCovariances(m *hmm.Model) (_ *hmm.Model, err error) {
	p := m.SharedParams()
	for i, e := range p.Emissions {
		shape := e.Shape()
		if len(p.Emissions) == 1 || !shape.Family.Describe().Covaries || shape.Channels == 1 || shape.Full {
			continue
		}
		own := map[hmm.Parameter]float64{}
		for state := range m.States() {
			for _, parameter := range hmm.ParametersOf(e, state) {
				value := parameter.Value
				parameter.Value = 0
				own[parameter] = value
			}
		}
		p.Emissions = slices.Clone(p.Emissions)
		p.Emissions[i], err = shape.Family.Build(m.States(), shape.Channels, func(wanted hmm.Parameter) (float64, bool) {
			value, found := own[wanted]
			return value, found || wanted.Name == hmm.CovarianceParameter
		})
		if err == nil {
			m, err = hmm.Adopt(p)
		}
		if err != nil {
			return nil, err
		}
	}
	return m, nil
}

// Size estimates the bytes that the model holds when in full use.
func (m *Model) Size() int64 {
	size := m.Model.Size() + 2048 + int64(len(m.Fit))
	add := func(names *sequence.Names) {
		for _, name := range names.List {
			size += sequence.NameBytes + 2*int64(len(name))
		}
	}
	add(m.States)
	for _, channel := range m.Layout.Channels {
		if channel.Symbols != nil {
			add(channel.Symbols)
		}
	}
	return size
}

// ParseFamily reads the name of a family.
func ParseFamily(name string) (hmm.Family, error) {
	for _, family := range hmm.Families() {
		if name == family.String() {
			return family, nil
		}
	}
	return 0, fmt.Errorf("family %s is unknown; use one of %s", jsontext.Excerpt(name), sequence.FamilyNames(true))
}

// A Budget holds back parameters that would not fit in memory.
type Budget struct {
	Limit int64
	used  float64
}

// Spend accounts for part of a model before it is allocated.
func (b *Budget) Spend(states int, shapes ...hmm.Shape) error {
	if states > hmm.MaxStates {
		return fmt.Errorf("it has %d states; the limit is %d", states, hmm.MaxStates)
	}
	chain := hmm.EstimateSize(states, 0, nil)
	b.used += hmm.EstimateSize(states, 0, shapes) - chain
	return hmm.CheckMemory(chain+b.used, b.Limit)
}

// Matrix returns zeros.
func Matrix(rows, columns int) [][]float64 {
	matrix := make([][]float64, rows)
	for i := range matrix {
		matrix[i] = make([]float64, columns)
	}
	return matrix
}
