package document

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// The keys of a joint family's emission, besides its parameters. A covariance stands in for its variances.
const (
	weightsKey    = "weights"
	componentsKey = "components"
	varianceKey   = "variance"
)

func componentKeys(family hmm.Description) []string {
	if family.Covaries {
		return append(slices.Clip(family.Parameters), hmm.CovarianceParameter)
	}
	return family.Parameters
}

// extraKeys are those of an [hmm.Extended] emission.
var extraKeys = []string{hmm.ZeroParameter, hmm.CoefParameter, hmm.ARParameter}

func stateKeys(family hmm.Description) []string {
	keys := slices.Clone(componentKeys(family))
	if family.Covaries {
		keys = append(keys, weightsKey, componentsKey)
	}
	for i, takes := range []bool{family.TakesZero, family.TakesInputs, family.TakesLags} {
		if takes {
			keys = append(keys, extraKeys[i])
		}
	}
	return keys
}

// A numericState is one state's emission in any numeric family, as a document shapes it.
type numericState struct {
	weights    []float64 // nil unless it is a mixture
	components []component
	extras
}

type component struct {
	values     map[string][]float64 // for each parameter, by channel
	covariance [][]float64
}

func (s *numericState) lookup(p hmm.Parameter) (float64, bool) {
	if slices.Contains(extraKeys, p.Name) {
		return s.extras.lookup(p)
	}
	if p.Component >= len(s.components) {
		return 0, false
	}
	switch c := &s.components[p.Component]; {
	case p.Name == hmm.WeightParameter && s.weights != nil:
		return s.weights[p.Component], true
	case p.Name == hmm.CovarianceParameter && c.covariance != nil:
		return c.covariance[p.Channel][p.Other], true
	case p.Name == varianceKey && c.covariance != nil:
		return c.covariance[p.Channel][p.Channel], true
	case c.values[p.Name] != nil:
		return c.values[p.Name][p.Channel], true
	}
	return 0, false
}

// numeric returns one emission for all channels if the family is joint, and else one for each.
func (p *parser) numeric(family hmm.Family, rows []value, channels axis) (emissions []hmm.Emission, err error) {
	states := make([]numericState, len(rows))
	for i, row := range rows {
		if states[i], err = p.numericState(family.Describe(), row, i, channels); err != nil {
			return nil, err
		}
	}
	width := 1
	if family.Describe().Joint {
		width = channels.Len()
	}
	for first := 0; first < channels.Len(); first += width {
		lookup := func(wanted hmm.Parameter) (float64, bool) {
			wanted.Channel += first
			return states[wanted.State].lookup(wanted)
		}
		emission, err := family.Build(len(states), width, lookup)
		if err == nil {
			emission = hmm.Extend(emission, len(states), p.inputs.Len(), lookup)
			err = p.budget.Spend(len(states), emission.Shape())
		}
		if err != nil {
			return nil, err
		}
		emissions = append(emissions, emission)
	}
	return emissions, nil
}

// together reads one emission of several channels, each of which has its own part of a state's.
func (p *parser) together(family hmm.Family, channels [][]value) ([]hmm.Emission, error) {
	var failure error
	emission, err := family.Build(p.states.Len(), len(channels), func(wanted hmm.Parameter) (float64, bool) {
		s, err := p.numericState(family.Describe(), channels[wanted.Channel][wanted.State], wanted.State, p.oneChannel())
		failure, wanted.Channel = cmp.Or(failure, err), 0
		if err != nil {
			return 0, false
		}
		return s.lookup(wanted)
	})
	return []hmm.Emission{emission}, cmp.Or(failure, err)
}

func (p *parser) numericState(family hmm.Description, row value, state int, channels axis) (s numericState, err error) {
	members, err := fields(row, p.meter, p.of("emission", state), stateKeys(family)...)
	if err != nil {
		return s, err
	}
	if s.extras, err = p.extras(members, state, channels); err != nil {
		return s, err
	}
	components := []value{nil}
	if list := members[componentsKey]; members[weightsKey] != nil || list != nil {
		count := list.Len()
		if len(members) != 2 || list.Kind() != jsontext.Array || count < 1 || count > hmm.MaxComponents {
			return s, fmt.Errorf("%s must have just weights and a list of 1 to %d components", p.of("emission", state),
				hmm.MaxComponents)
		}
		numbered := axis{"component", sequence.Numbered(count), p.meter}
		if s.weights, err = numbered.allNumbers(members[weightsKey], p.of(weightsKey, state)); err != nil {
			return s, err
		}
		if components, err = numbered.spread(list, p.of(componentsKey, state)); err != nil {
			return s, err
		}
	}
	s.components = make([]component, len(components))
	for j, v := range components {
		if s.weights != nil {
			if members, err = fields(v, p.meter, p.of("emission", state), componentKeys(family)...); err != nil {
				return s, err
			}
		}
		if s.components[j], err = p.component(family, members, state, channels); err != nil {
			return s, err
		}
	}
	return s, nil
}

func (p *parser) component(
	family hmm.Description, members map[string]value, state int, channels axis,
) (c component, err error) {
	covariance := members[hmm.CovarianceParameter]
	if family.Covaries && (members[family.Parameters[0]] == nil || (members[varianceKey] == nil) == (covariance == nil)) {
		return c, fmt.Errorf("%s must have a mean, and either a variance or a covariance", p.of("emission", state))
	}
	c.values = map[string][]float64{}
	for _, name := range family.Parameters {
		if name == varianceKey && covariance != nil {
			continue
		}
		if c.values[name], err = channels.allNumbers(members[name], p.of(name, state)); err != nil {
			return c, err
		}
	}
	if covariance == nil {
		return c, nil
	}
	what := p.of(hmm.CovarianceParameter, state)
	rows, err := channels.spread(covariance, what)
	c.covariance = make([][]float64, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		c.covariance[i], err = channels.allNumbers(rows[i], what)
	}
	return c, err
}

// gather returns a state of emissions that are all of one numeric family, with their channels side by side,
// or only one channel unless that is -1.
func gather(emissions []hmm.Emission, state, only int) (s numericState) {
	for _, e := range emissions {
		for _, p := range hmm.ParametersOf(e, state) {
			if only >= 0 && p.Channel != only || s.add(p) {
				continue
			}
			if p.Component == len(s.components) {
				s.components = append(s.components, component{values: map[string][]float64{}})
			}
			switch c := &s.components[p.Component]; p.Name {
			case hmm.WeightParameter:
				s.weights = append(s.weights, p.Value)
			case hmm.CovarianceParameter:
				c.setCovariance(p)
			default:
				c.values[p.Name] = append(c.values[p.Name], p.Value)
			}
		}
	}
	return s
}

// setCovariance takes them row by row, and leaves out the diagonal.
func (c *component) setCovariance(p hmm.Parameter) {
	if p.Channel == len(c.covariance) {
		c.covariance = append(c.covariance, nil)
	}
	c.covariance[p.Channel] = append(c.covariance[p.Channel], p.Value)
}

func (s *numericState) write(w *jsontext.Writer, family hmm.Description, inputs *sequence.Names) {
	if s.weights == nil {
		s.components[0].write(w.Open('{'), family)
		s.extras.write(w, inputs)
		w.Close('}')
		return
	}
	w.Open('{').Key(weightsKey).Reals(s.weights)
	w.Key(componentsKey).Open('[')
	for _, c := range s.components {
		c.write(w.Open('{'), family)
		w.Close('}')
	}
	w.Close(']')
	w.Close('}')
}

func (c *component) write(w *jsontext.Writer, family hmm.Description) {
	for _, name := range family.Parameters {
		switch values := c.values[name]; {
		case name == varianceKey && c.covariance != nil:
			w.Key(hmm.CovarianceParameter).Open('[')
			for i, others := range c.covariance {
				w.Reals(slices.Insert(others, i, values[i]))
			}
			w.Close(']')
		case len(values) == 1:
			w.Key(name).Real(values[0])
		default:
			w.Key(name).Reals(values)
		}
	}
}
