package document

import (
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
	// A channel that is described on its own has one row of the covariance, which runs over these channels.
	partners []string
}

func (s *numericState) lookup(p hmm.Parameter, channels int) (float64, bool) {
	if slices.Contains(extraKeys, p.Name) {
		return s.extras.lookup(p, channels)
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
			return states[wanted.State].lookup(wanted, width)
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

// together reads one emission of several channels from first on, each of which has its own part of a state's.
func (p *parser) together(family hmm.Family, first int, channels [][]value) (_ []hmm.Emission, err error) {
	parts := make([][]numericState, len(channels))
	for c, rows := range channels {
		parts[c] = make([]numericState, len(rows))
		for i, row := range rows {
			if parts[c][i], err = p.numericState(family.Describe(), row, i, p.oneChannel()); err != nil {
				return nil, err
			}
			if err := p.checkPart(&parts[c][i], &parts[0][i], i, p.channels.List[first:][:len(channels)]); err != nil {
				return nil, err
			}
		}
	}
	emission, err := family.Build(p.states.Len(), len(channels), func(wanted hmm.Parameter) (float64, bool) {
		s, channel := &parts[wanted.Channel][wanted.State], wanted.Channel
		if wanted.Name == varianceKey {
			wanted.Other = channel
		}
		if wanted.Component < len(s.components) && (wanted.Name == varianceKey || wanted.Name == hmm.CovarianceParameter) {
			c := &s.components[wanted.Component]
			if at := slices.Index(c.partners, p.channels.List[first+wanted.Other]); at >= 0 {
				return c.covariance[0][at], true
			} else if c.partners != nil || wanted.Other != channel {
				return 0, false
			}
		}
		wanted.Channel = 0
		return s.lookup(wanted, 1)
	})
	if err != nil {
		return nil, err
	}
	emission = hmm.Extend(emission, p.states.Len(), p.inputs.Len(), func(wanted hmm.Parameter) (float64, bool) {
		return parts[wanted.Channel][wanted.State].lookupPart(wanted, first)
	})
	return []hmm.Emission{emission}, p.budget.Spend(p.states.Len(), emission.Shape())
}

// checkPart returns an error unless one channel's part of a state's emission goes with that of the first.
func (p *parser) checkPart(own, first *numericState, state int, channels []string) error {
	if !slices.Equal(own.weights, first.weights) {
		return fmt.Errorf("%s has channels that covary, so they need the same weights", p.of("emission", state))
	}
	for _, slopes := range own.ar {
		for c := 0; c < len(slopes) && len(slopes) > 1; c++ {
			if name := p.channels.List[c]; slopes[c] != 0 && !slices.Contains(channels, name) {
				return fmt.Errorf("%s names %s; a channel follows only the Gaussian channels that lie side by side with it",
					p.of(hmm.ARParameter, state), jsontext.Excerpt(name))
			}
		}
	}
	for _, c := range own.components {
		if at := slices.IndexFunc(c.partners, func(name string) bool { return !slices.Contains(channels, name) }); at >= 0 {
			return fmt.Errorf("%s names %s; a channel covaries only with the Gaussian channels that lie side by side with it",
				p.of(hmm.CovarianceParameter, state), jsontext.Excerpt(c.partners[at]))
		}
	}
	return nil
}

// isRow reports whether a covariance gives one channel's numbers by name, and not a matrix.
func isRow(covariance value) bool {
	for _, item := range covariance.Items() {
		return covariance.Kind() == jsontext.Object && item.Kind() < jsontext.Array && covariance.Len() > 1
	}
	return false
}

// covaries reports whether any channel gives a row of covariances or of lags in any state or component.
func covaries(channels [][]value) bool {
	var has func(emission value) bool
	has = func(emission value) bool {
		for key, member := range emission.Items() {
			if key.Text() == hmm.CovarianceParameter && isRow(member) ||
				key.Text() == hmm.ARParameter && slices.Contains(member, '{') ||
				(key == nil || key.Text() == componentsKey) && has(member) {
				return true
			}
		}
		return false
	}
	return slices.ContainsFunc(slices.Concat(channels...), has)
}

func (p *parser) numericState(family hmm.Description, row value, state int, channels axis) (s numericState, err error) {
	members, err := fields(row, p.meter, p.of("emission", state), stateKeys(family)...)
	if err != nil {
		return s, err
	}
	if s.extras, err = p.extras(family, members, state, channels); err != nil {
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
	if channels.Len() == 1 && p.channels.Len() > 1 && isRow(covariance) {
		c.covariance = make([][]float64, 1)
		return c, p.channels.each(covariance, what, func(partner int, item value) error {
			x, err := number(item, what)
			c.partners, c.covariance[0] = append(c.partners, p.channels.List[partner]), append(c.covariance[0], x)
			return err
		})
	}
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
			if only >= 0 && p.Channel != only && p.Name != hmm.WeightParameter || s.add(p) {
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
	for p.Channel >= len(c.covariance) {
		c.covariance = append(c.covariance, nil)
	}
	c.covariance[p.Channel] = append(c.covariance[p.Channel], p.Value)
}

// keepRow takes one that has been gathered for a single channel, and the names from its emission's first.
func (c *component) keepRow(channel int, names []string) {
	if c.covariance != nil {
		c.covariance = [][]float64{slices.Insert(c.covariance[channel], channel, c.values[varianceKey][0])}
		c.partners = names[:len(c.covariance[0])]
	}
}

func (s *numericState) write(w *jsontext.Writer, family hmm.Description, inputs *sequence.Names) {
	if s.weights == nil {
		s.components[0].write(w.Open('{'), family)
		s.extras.write(w, &s.components[0], inputs)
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
		case name == varianceKey && c.partners != nil:
			c.writeRow(w.Key(hmm.CovarianceParameter), c.covariance[0])
		case name == varianceKey && c.covariance != nil:
			w.Key(hmm.CovarianceParameter).Open('[')
			for i, others := range c.covariance {
				w.Reals(slices.Insert(others, i, values[i]))
			}
			w.Close(']')
		default:
			writeByChannel(w.Key(name), values)
		}
	}
}

// writeRow takes a number for each partner.
func (c *component) writeRow(w *jsontext.Writer, row []float64) {
	w.Open('{')
	for i, partner := range c.partners {
		w.Key(partner).Real(row[i])
	}
	w.Close('}')
}

// writeByChannel lets the number of a single channel stand bare.
func writeByChannel(w *jsontext.Writer, values []float64) {
	if len(values) == 1 {
		w.Real(values[0])
	} else {
		w.Reals(values)
	}
}
