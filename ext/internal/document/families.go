package document

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

func anyGiven(values []value) bool {
	return slices.ContainsFunc(values, func(v value) bool { return v != nil })
}

// family reads the emissions of some channels, the first of which is number first. rows and unknowns run over the
// states.
func (p *parser) family(
	family hmm.Family, first int, channels axis, rows []value, symbols value, unknowns []value,
) ([]hmm.Emission, error) {
	if family != hmm.CategoricalFamily && (symbols != nil || anyGiven(unknowns)) {
		return nil, fmt.Errorf("symbols and unknown belong to the categorical family, not to %s; leave them out", family)
	}
	if family.Describe().Numeric() {
		return p.numeric(family, rows, channels)
	}
	var err error
	rows, coef := splitSlopes(rows)
	if p.symbols[first], err = p.names(symbols, "symbols", rows...); err != nil {
		return nil, err
	}
	alphabet := axis{"symbol", p.symbols[first], p.meter}
	emission, err := p.categorical(rows, alphabet, unknowns)
	if err != nil {
		return nil, err
	}
	slopes, err := p.symbolSlopes(coef, alphabet)
	if err == nil {
		emission, err = WithSlopes(emission, slopes, alphabet.Names, &p.budget)
	}
	return []hmm.Emission{emission}, err
}

func (p *parser) categorical(rows []value, symbols axis, unknowns []value) (c hmm.Categorical, err error) {
	if symbols.Len() == 0 {
		return c, errors.New("emission has no symbols; a categorical model needs at least one")
	}
	if p.top["family"] == nil && p.top["symbols"] == nil && looksNumeric(symbols.Names) {
		return c, errors.New(`emission has parameters such as mean or rate; give the "family", ` +
			`or list them in "symbols" if that is what they are`)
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
		members, err := fields(p.top["rare_words"], p.meter, "rare_words", "tokens")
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
	var known []string
	for _, family := range hmm.Families() {
		known = append(known, stateKeys(family.Describe())...)
	}
	// Keys that the first format did not know may well be the symbols of a document in it.
	first := func(key string) bool {
		return slices.Contains([]string{"mean", "rate", weightsKey, componentsKey}, key)
	}
	return slices.ContainsFunc(keys.List, first) &&
		!slices.ContainsFunc(keys.List, func(key string) bool { return !slices.Contains(known, key) })
}
