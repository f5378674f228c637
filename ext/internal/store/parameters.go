package store

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// A parameter is the key of a row of hmm_parameters.
type parameter struct {
	name                      string
	state, channel, component int
	other                     int // the second channel of a covariance; else 0
}

func (l *loader) readParameters() error {
	l.parameters = map[parameter]float64{}
	return l.rows("hmm_parameters", "state, parameter, value, channel, component, other_channel", "", func(row []sqlite.Value) error {
		p := parameter{name: row[1].String(), component: int(row[4].Int())}
		value, valueErr := number(row[2], p.name, row[0])
		var stateErr, channelErr, otherErr error
		p.state, stateErr = l.state(row[0])
		p.channel, channelErr = l.channel(row[3])
		if p.name == "covariance" {
			p.other, otherErr = l.channel(row[5])
		}
		if err := cmp.Or(stateErr, valueErr, channelErr, otherErr); err != nil {
			return err
		}
		if row[4].Type != sqlite.Integer || p.component < 0 || p.component >= hmm.MaxComponents {
			return fmt.Errorf("component is %s; it must be from 0 to %d", jsontext.Excerpt(row[4].String()), hmm.MaxComponents-1)
		}
		if _, repeated := l.parameters[p]; repeated {
			return fmt.Errorf("%s is repeated; keep one", l.describe(p))
		}
		l.parameters[p] = value
		return nil
	})
}

func (l *loader) describe(p parameter) string {
	return fmt.Sprintf("%s of state %s (channel %s, component %d)",
		jsontext.Excerpt(p.name), jsontext.Excerpt(l.states.List[p.state]), jsontext.Excerpt(l.channels.List[p.channel]), p.component)
}

// take removes a parameter, so that those left at the end are known to be strays.
func (l *loader) take(p parameter) (float64, bool) {
	value, ok := l.parameters[p]
	delete(l.parameters, p)
	return value, ok
}

func (l *loader) require(p parameter) (float64, error) {
	value, ok := l.take(p)
	if !ok {
		return 0, fmt.Errorf("hmm_parameters lacks the %s; insert it", l.describe(p))
	}
	return value, nil
}

// perState takes a parameter from each state that has it, or returns nil if none has.
func (l *loader) perState(name string, channel int) (values []float64) {
	for state := range l.states.Len() {
		if value, ok := l.take(parameter{name: name, state: state, channel: channel}); ok {
			if values == nil {
				values = make([]float64, l.states.Len())
			}
			values[state] = value
		}
	}
	return values
}

func (l *loader) buildEmissions() error {
	if l.families == nil {
		l.families = []hmm.Family{l.impliedFamily()}
	}
	width := 1
	if !l.independent {
		width = len(l.families)
	}
	for c := 0; c < len(l.families); c += width {
		build := [...]func(first, width int) (hmm.Emission, error){l.categorical, l.gaussian, l.poisson}[l.families[c]]
		emission, err := build(c, width)
		if err != nil {
			return err
		}
		l.params.Emissions = append(l.params.Emissions, emission)
	}
	for i, emission := range l.params.Emissions {
		if c, ok := emission.(hmm.Categorical); ok {
			c.Backoff = l.backoff // for all channels or none, as in a document
			l.params.Emissions[i] = c
		}
	}
	for c, family := range l.families {
		if family != hmm.CategoricalFamily && l.symbols[c] != nil {
			return fmt.Errorf("hmm_emissions has rows for channel %s, whose family is %s; delete them", jsontext.Excerpt(l.channels.List[c]), family)
		}
	}
	if l.unknown != nil && !slices.Contains(l.families, hmm.CategoricalFamily) {
		return errors.New("hmm_states.unknown belongs to the categorical family; set it to NULL")
	}
	if len(l.parameters) > 0 {
		stray := slices.MinFunc(slices.Collect(maps.Keys(l.parameters)), func(a, b parameter) int {
			return cmp.Or(a.state-b.state, cmp.Compare(a.name, b.name), a.channel-b.channel, a.component-b.component)
		})
		return fmt.Errorf("the %s in hmm_parameters has no place in a %s emission; delete it, or add the rows it belongs with", l.describe(stray), l.families[stray.channel])
	}
	return nil
}

func (l *loader) impliedFamily() hmm.Family {
	for p := range l.parameters {
		if l.symbols[0] == nil && p.name == "mean" {
			return hmm.GaussianFamily
		}
	}
	if l.symbols[0] == nil && len(l.parameters) > 0 {
		return hmm.PoissonFamily
	}
	return hmm.CategoricalFamily
}

func (l *loader) categorical(c, _ int) (hmm.Emission, error) {
	symbols := l.symbols[c]
	if symbols == nil {
		return nil, errors.New("it has no rows in hmm_emissions; insert what its states emit")
	}
	if err := l.budget.Spend(l.states.Len(), hmm.Shape{Symbols: symbols.Len()}); err != nil {
		return nil, err
	}
	e := hmm.Categorical{Prob: document.Matrix(l.states.Len(), symbols.Len()), Unknown: l.unknown}
	for _, row := range l.emissions[c] {
		e.Prob[row.state][row.symbol] += row.prob
		if err := l.Pace.Spend(4); err != nil {
			return nil, err
		}
	}
	if e.Unknown == nil {
		e.Unknown = l.perState("unknown", c)
	}
	if backoff := l.perState("backoff", c); slices.Contains(backoff, 1) {
		l.backoff = true
	}
	if len(l.families) == 1 {
		if tokens := l.perState("tokens", c); tokens != nil {
			e.Spelling = &hmm.Spelling{Words: symbols.List, Tokens: tokens}
		}
	}
	return e, nil
}

func (l *loader) poisson(c, _ int) (_ hmm.Emission, err error) {
	rates := make([]float64, l.states.Len())
	for state := 0; state < len(rates) && err == nil; state++ {
		rates[state], err = l.require(parameter{name: "rate", state: state, channel: c})
	}
	return hmm.Poisson{Rate: rates}, err
}

func (l *loader) gaussian(first, width int) (hmm.Emission, error) {
	g := hmm.Gaussian{States: make([]hmm.Mixture, l.states.Len())}
	for state := range g.States {
		mixture := &g.States[state]
		for j := 0; ; j++ {
			at := parameter{"weight", state, first, j, 0}
			weight, weighted := l.take(at)
			if !weighted && j > 0 {
				break
			}
			normal, err := l.normal(at, width)
			if err != nil {
				return nil, err
			}
			if mixture.Components = append(mixture.Components, normal); !weighted {
				break
			}
			mixture.Weights = append(mixture.Weights, weight)
		}
	}
	return g, l.budget.Spend(len(g.States), g.Shape())
}

// normal reads the component that at names, from its channel on.
func (l *loader) normal(at parameter, width int) (n hmm.Normal, err error) {
	n.Mean, n.Variance = make([]float64, width), make([]float64, width)
	for a := range width {
		row := parameter{"mean", at.state, at.channel + a, at.component, 0}
		if n.Mean[a], err = l.require(row); err != nil {
			return n, err
		}
		row.name = "variance"
		if n.Variance[a], err = l.require(row); err != nil {
			return n, err
		}
		for b := range a {
			row.name, row.other = "covariance", at.channel+b
			mirrored := parameter{row.name, row.state, row.other, row.component, row.channel}
			lower, hasLower := l.take(row)
			upper, hasUpper := l.take(mirrored)
			if !hasLower && !hasUpper {
				continue
			}
			if n.Covariance == nil {
				n.Covariance = document.Matrix(width, width)
			}
			if !hasLower {
				lower = upper
			} else if !hasUpper {
				upper = lower
			}
			n.Covariance[a][b], n.Covariance[b][a] = lower, upper
		}
	}
	if n.Covariance != nil {
		for a, variance := range n.Variance {
			n.Covariance[a][a] = variance
		}
		n.Variance = nil
	}
	return n, l.Pace.Spend(width * width)
}
