package document

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

func anyGiven(values []value) bool {
	return slices.ContainsFunc(values, func(v value) bool { return v != nil })
}

// family reads the emissions of some channels, the first of which is number first. rows and unknowns run over the states.
func (p *parser) family(family hmm.Family, first int, channels axis, rows []value, symbols value, unknowns []value) ([]hmm.Emission, error) {
	if family != hmm.CategoricalFamily && (symbols != nil || anyGiven(unknowns)) {
		return nil, fmt.Errorf("symbols and unknown belong to the categorical family, not to %s; leave them out", family)
	}
	switch family {
	case hmm.PoissonFamily:
		return p.poisson(rows, channels)
	case hmm.GaussianFamily:
		emission, err := p.gaussian(rows, channels)
		return []hmm.Emission{emission}, err
	}
	var err error
	if p.symbols[first], err = p.names(symbols, "symbols", rows...); err != nil {
		return nil, err
	}
	emission, err := p.categorical(rows, axis{"symbol", p.symbols[first], p.pace}, unknowns)
	return []hmm.Emission{emission}, err
}

func (p *parser) categorical(rows []value, symbols axis, unknowns []value) (c hmm.Categorical, err error) {
	if symbols.Len() == 0 {
		return c, errors.New("emission has no symbols; a categorical model needs at least one")
	}
	if p.top["family"] == nil && p.top["symbols"] == nil && looksNumeric(symbols.Names) {
		return c, errors.New(`emission has parameters such as mean or rate; give the "family", or list them in "symbols" if that is what they are`)
	}
	if err := p.budget.Spend(len(rows), hmm.Shape{Symbols: symbols.Len()}); err != nil {
		return c, err
	}
	if c.Prob, err = p.matrix(rows, symbols, "emission"); err != nil {
		return c, err
	}
	if anyGiven(unknowns) || p.top["unknown"] != nil && p.channels.Len() == 1 {
		c.Unknown = make([]float64, len(rows))
	}
	for i, v := range unknowns {
		if v != nil {
			if c.Unknown[i], err = number(v, p.of("unknown", i)); err != nil {
				return c, err
			}
		}
	}
	if p.top["backoff"] != nil {
		if c.Backoff, err = boolean(p.top["backoff"], "backoff"); err != nil {
			return c, err
		}
	}
	if p.top["rare_words"] != nil {
		members, err := fields(p.top["rare_words"], p.pace, "rare_words", "tokens")
		if err != nil {
			return c, err
		}
		c.Spelling = &hmm.Spelling{Words: symbols.List}
		c.Spelling.Tokens, err = p.states.numbers(members["tokens"], "tokens")
		return c, err
	}
	return c, nil
}

func looksNumeric(keys *sequence.Names) bool {
	return !slices.ContainsFunc(keys.List, func(key string) bool {
		return !slices.Contains([]string{"mean", "variance", "covariance", "weights", "components", "rate"}, key)
	})
}

func (p *parser) poisson(rows []value, channels axis) ([]hmm.Emission, error) {
	rates := Matrix(channels.Len(), len(rows))
	for i, row := range rows {
		members, err := fields(row, p.pace, p.of("emission", i), "rate")
		if err != nil {
			return nil, err
		}
		byChannel, err := channels.allNumbers(members["rate"], p.of("rate", i))
		if err != nil {
			return nil, err
		}
		for c, rate := range byChannel {
			rates[c][i] = rate
		}
	}
	emissions := make([]hmm.Emission, len(rates))
	for c := range emissions {
		emissions[c] = hmm.Poisson{Rate: rates[c]}
	}
	return emissions, nil
}

func (p *parser) gaussian(rows []value, channels axis) (g hmm.Gaussian, err error) {
	g.States = make([]hmm.Mixture, len(rows))
	for i, row := range rows {
		if g.States[i], err = p.mixture(row, i, channels); err != nil {
			return g, err
		}
	}
	return g, p.budget.Spend(len(rows), g.Shape())
}

func (p *parser) mixture(row value, state int, channels axis) (m hmm.Mixture, err error) {
	members, err := fields(row, p.pace, p.of("emission", state), "mean", "variance", "covariance", "weights", "components")
	if err != nil {
		return m, err
	}
	components := []value{row}
	if members["weights"] != nil || members["components"] != nil {
		count := members["components"].Len()
		if len(members) != 2 || members["components"].Kind() != jsontext.Array || count < 1 || count > hmm.MaxComponents {
			return m, fmt.Errorf("%s must have just weights and a list of 1 to %d components", p.of("emission", state), hmm.MaxComponents)
		}
		numbered := axis{"component", sequence.Numbered(count), p.pace}
		if m.Weights, err = numbered.allNumbers(members["weights"], p.of("weights", state)); err != nil {
			return m, err
		}
		if components, err = numbered.spread(members["components"], p.of("components", state)); err != nil {
			return m, err
		}
	}
	m.Components = make([]hmm.Normal, len(components))
	for j, component := range components {
		if m.Components[j], err = p.normal(component, state, channels); err != nil {
			return m, err
		}
	}
	return m, nil
}

func (p *parser) normal(v value, state int, channels axis) (n hmm.Normal, err error) {
	members, err := fields(v, p.pace, p.of("emission", state), "mean", "variance", "covariance")
	if err != nil {
		return n, err
	}
	variance, covariance := members["variance"], members["covariance"]
	if members["mean"] == nil || (variance == nil) == (covariance == nil) {
		return n, fmt.Errorf("%s must have a mean, and either a variance or a covariance", p.of("emission", state))
	}
	if n.Mean, err = channels.allNumbers(members["mean"], p.of("mean", state)); err != nil {
		return n, err
	}
	if variance != nil {
		n.Variance, err = channels.allNumbers(variance, p.of("variance", state))
		return n, err
	}
	rows, err := channels.spread(covariance, p.of("covariance", state))
	n.Covariance = make([][]float64, len(rows))
	for c := 0; c < len(rows) && err == nil; c++ {
		n.Covariance[c], err = channels.allNumbers(rows[c], p.of("covariance", state))
	}
	if err == nil && channels.Len() == 1 {
		n.Variance, n.Covariance = n.Covariance[0], nil
	}
	return n, err
}
