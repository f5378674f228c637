package store

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// A parameter is the key of a row of hmm_parameters.
type parameter struct {
	name                      string
	state, channel, component int
	// other is the second channel of a covariance, the input of a coef, or one more than the channel that a lag is of
	// if the row names that. Otherwise it is 0.
	other int
}

// symbolSlope begins the name of a parameter that is the slope of a symbol, which follows.
const symbolSlope = hmm.CoefParameter + ":"

func (l *loader) readParameters() error {
	l.parameters, l.covarying = map[parameter]float64{}, make([]bool, l.channels.Len())
	return l.rows("hmm_parameters", "state, parameter, value, channel, component, other_channel", inAnyOrder,
		func(row []sqlite.Value) error {
			p := parameter{name: row[1].String(), component: int(row[4].Int())}
			value, valueErr := number(row[2], p.name, row[0])
			var stateErr, channelErr, otherErr error
			p.state, stateErr = l.state(row[0])
			p.channel, channelErr = l.channel(row[3])
			if p.name == hmm.CovarianceParameter {
				p.other, otherErr = l.channel(row[5])
				l.covarying[p.channel] = true
			}
			if p.name == hmm.ARParameter && row[5].String() != "" {
				p.other, otherErr = l.channel(row[5])
				p.other, l.covarying[p.channel] = p.other+1, true
			}
			if p.name == hmm.CoefParameter || strings.HasPrefix(p.name, symbolSlope) {
				p.other, otherErr = l.input(row[5])
			}
			if err := cmp.Or(stateErr, valueErr, channelErr, otherErr); err != nil {
				return err
			}
			if row[4].Type != sqlite.Integer || p.component < 0 || p.component >= hmm.MaxComponents {
				return fmt.Errorf("component is %s; it must be from 0 to %d", jsontext.Excerpt(row[4].String()),
					hmm.MaxComponents-1)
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
		jsontext.Excerpt(p.name), jsontext.Excerpt(l.states.List[p.state]), jsontext.Excerpt(l.channels.List[p.channel]),
		p.component)
}

// take removes a parameter, so that those left at the end are known to be strays.
func (l *loader) take(p parameter) (float64, bool) {
	value, ok := l.parameters[p]
	delete(l.parameters, p)
	return value, ok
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
	for c, width := 0, 0; c < len(l.families); c += width {
		width = sequence.Span(l.families, c, l.independent && !l.covaries(c, sequence.Span(l.families, c, false)))
		var emission hmm.Emission
		var err error
		if l.families[c].Describe().Numeric() {
			emission, err = l.numeric(c, width)
		} else {
			emission, err = l.categorical(c)
		}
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
			return fmt.Errorf("hmm_emissions has rows for channel %s, whose family is %s; delete them",
				jsontext.Excerpt(l.channels.List[c]), family)
		}
	}
	if l.unknown != nil && !slices.Contains(l.families, hmm.CategoricalFamily) {
		return errors.New("hmm_states.unknown belongs to the categorical family; set it to NULL")
	}
	if len(l.parameters) > 0 {
		stray := slices.MinFunc(slices.Collect(maps.Keys(l.parameters)), func(a, b parameter) int {
			return cmp.Or(a.state-b.state, cmp.Compare(a.name, b.name), a.channel-b.channel, a.component-b.component)
		})
		return fmt.Errorf("the %s in hmm_parameters has no place in a %s emission; delete it, "+
			"or add the rows it belongs with", l.describe(stray), l.families[stray.channel])
	}
	return nil
}

// covaries reports whether any of some channels has a covariance.
func (l *loader) covaries(first, width int) bool {
	return slices.Contains(l.covarying[first:][:width], true)
}

// impliedFamily is that of a model without rows in hmm_channels: the first whose parameters best match its rows.
func (l *loader) impliedFamily() hmm.Family {
	names := map[string]bool{}
	for p := range l.parameters {
		names[p.name] = true
	}
	best, mostMatches := hmm.CategoricalFamily, 0
	for _, family := range hmm.Families() {
		matches := 0
		for _, name := range family.Describe().Parameters {
			if names[name] {
				matches++
			}
		}
		if matches > mostMatches && l.symbols[0] == nil {
			best, mostMatches = family, matches
		}
	}
	return best
}

func (l *loader) categorical(c int) (hmm.Emission, error) {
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
		if err := l.Meter.AddValues(4); err != nil {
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
	return document.WithSlopes(e, l.symbolSlopes(c), symbols, &l.budget)
}

func (l *loader) symbolSlopes(channel int) map[document.SymbolSlope]float64 {
	slopes := map[document.SymbolSlope]float64{}
	for p := range l.parameters {
		name, isSlope := strings.CutPrefix(p.name, symbolSlope)
		if !isSlope || p.channel != channel || p.component != 0 {
			continue
		}
		if symbol, known := l.symbols[channel].Find([]byte(name)); known {
			slopes[document.SymbolSlope{State: p.state, Symbol: symbol, Input: p.other}], _ = l.take(p)
		}
	}
	return slopes
}

// numeric reads the emission of some channels, the first of which is number first.
func (l *loader) numeric(first, width int) (hmm.Emission, error) {
	rowOf := func(p hmm.Parameter) parameter {
		row := parameter{name: p.Name, state: p.State, channel: first + p.Channel, component: p.Component, other: p.Other}
		if p.Name == hmm.CovarianceParameter {
			row.other += first
		}
		if p.Name == hmm.ARParameter && width > 1 {
			row.other += first + 1
		}
		return row
	}
	var interrupt error
	lookup := func(p hmm.Parameter) (float64, bool) {
		interrupt = cmp.Or(interrupt, l.Meter.AddValues(1))
		if interrupt != nil {
			return 0, false
		}
		return l.take(rowOf(p))
	}
	emission, err := l.families[first].Build(l.states.Len(), width, lookup)
	if err == nil {
		emission = hmm.Extend(emission, l.states.Len(), l.inputs.Len(), lookup)
	}
	if missing, ok := errors.AsType[*hmm.MissingParameterError](err); ok {
		err = fmt.Errorf("hmm_parameters lacks the %s; insert it", l.describe(rowOf(missing.Parameter)))
	}
	if err := cmp.Or(interrupt, err); err != nil {
		return nil, err
	}
	return emission, l.budget.Spend(l.states.Len(), emission.Shape())
}
