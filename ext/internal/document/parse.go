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

type parser struct {
	top                      map[string]value
	states, channels, inputs axis
	symbols                  []*sequence.Names
	clock                    *sequence.Clock
	endStates                []int
	standIn                  int
	budget                   Budget
	meter                    *work.Meter
}

// Parse reads a model document. The model shares no memory with text.
func Parse(text []byte, memoryLimit int64, meter *work.Meter) (*Model, error) {
	// The shortest number, with its comma, grows fourfold when read.
	if err := hmm.CheckMemory(4*float64(len(text)), memoryLimit); err != nil {
		return nil, err
	}
	doc, err := jsontext.Parse(text, meter)
	if err == nil {
		var m *Model
		if m, err = (&parser{budget: Budget{Limit: memoryLimit}, meter: meter}).model(doc); err == nil {
			return m, nil
		}
	}
	return nil, fmt.Errorf("invalid model document: %w", err)
}

func (p *parser) model(doc value) (m *Model, err error) {
	if err := checkFormat(doc, p.meter); err != nil {
		return nil, err
	}
	p.top, err = fields(doc, p.meter, "the model", slices.Concat([]string{"format", "family", "states", "channels",
		"symbols", "start", "transition", "stop", "emission", "unknown", "backoff", "rare_words", "inputs", "fit",
		StepKey, CycleKey, TimeUnitKey, FirstStayKey, ClustersKey, EndsKey}, branches(ChainKeys, 0))...)
	if err != nil {
		return nil, err
	}
	for _, key := range []string{"start", p.movesKey(), "emission"} {
		if _, scored := scoredFamily(p.top["family"]); p.top[key] == nil && (key != "emission" || !scored) {
			return nil, fmt.Errorf("it has no %q; a model needs start, transition and emission", key)
		}
	}
	params, err := p.chain()
	if err != nil {
		return nil, err
	}
	p.inputs = axis{noun: "input", meter: p.meter}
	if p.inputs.Names, err = p.names(p.top["inputs"], "inputs"); err != nil {
		return nil, err
	}
	if err := cmp.Or(p.readClock(), p.chainParameters(&params), p.firstStay(&params)); err != nil {
		return nil, err
	}
	if params.Emissions, err = p.emissions(); err != nil {
		return nil, err
	}
	clusters, err := p.clusters(&params)
	if err != nil {
		return nil, err
	}
	naming := Naming{"the model", p.states.Names, p.channels.Names, p.inputs.Names, p.symbols, p.clock, clusters}
	if m, err = New(params, naming, p.meter); err != nil {
		return nil, err
	}
	if fit := p.top["fit"]; fit != nil && fit.Kind() != jsontext.Object {
		return nil, fmt.Errorf("fit is %s; it must be the report of a fit, or be left out", fit)
	}
	m.Fit = slices.Clone(p.top["fit"])
	return m, hmm.CheckMemory(float64(m.Size()), p.budget.Limit)
}

func (p *parser) of(part string, state int) string {
	return part + " of state " + jsontext.Excerpt(p.states.List[state])
}

func (p *parser) chain() (params hmm.Params, err error) {
	p.states = axis{noun: "state", meter: p.meter}
	if p.states.Names, err = p.names(p.top["states"], "states", p.top[p.movesKey()], p.top["emission"]); err != nil {
		return params, err
	}
	if params.Ends, err = p.ends(); err != nil {
		return params, err
	}
	if p.states.Len() == 0 {
		return params, errors.New("it has no states; a model needs at least one")
	}
	if err := p.budget.Spend(p.states.Len()); err != nil {
		return params, err
	}
	if params.Start, err = p.states.numbers(p.top["start"], "start"); err != nil {
		return params, err
	}
	p.endStates, p.standIn = params.Ends, StandIn(&params)
	if p.top["stop"] != nil {
		if params.Stop, err = p.states.numbers(p.top["stop"], "stop"); err != nil {
			return params, err
		}
	}
	if p.top["transition"] == nil {
		return params, nil
	}
	rows, err := p.states.spread(p.top["transition"], "transition")
	if err == nil {
		params.Transition, err = p.matrix(rows, p.states, "transition")
	}
	return params, err
}

// movesKey returns the key that says how the states follow each other.
func (p *parser) movesKey() string {
	if p.top[hmm.RatesParameter] != nil {
		return hmm.RatesParameter
	}
	return hmm.TransitionParameter
}

// matrix reads a row for each state.
func (p *parser) matrix(rows []value, columns axis, part string) (matrix [][]float64, err error) {
	matrix = make([][]float64, len(rows))
	for i, row := range rows {
		if matrix[i], err = columns.numbers(row, p.of(part, i)); err != nil {
			return nil, err
		}
		if err := p.meter.AddValues(columns.Len() / 8); err != nil {
			return nil, err
		}
	}
	return matrix, nil
}

func (p *parser) emissions() ([]hmm.Emission, error) {
	if family, scored := scoredFamily(p.top["family"]); scored {
		return p.scores(family)
	}
	rows, err := p.states.spread(p.top["emission"], "emission")
	if err == nil {
		err = p.fillEnds(rows, "emission")
	}
	if err != nil {
		return nil, err
	}
	spec := p.top["family"]
	if err := p.findChannels(spec, rows[0]); err != nil {
		return nil, err
	}
	families, independent, err := readFamilies(spec, p.channels,
		func(_ int, name string) (hmm.Family, error) { return ParseFamily(name) })
	if err != nil {
		return nil, err
	}
	p.symbols = make([]*sequence.Names, len(families))
	unknowns := make([]value, len(rows))
	if p.top["unknown"] != nil {
		if unknowns, err = p.states.spread(p.top["unknown"], "unknown"); err != nil {
			return nil, err
		}
	}
	if err := p.fillEnds(unknowns, "unknown"); err != nil {
		return nil, err
	}
	if (len(families) > 1 || families[0] != hmm.CategoricalFamily) && p.top["rare_words"] != nil {
		return nil, errors.New("rare_words needs a single categorical channel; leave it out")
	}
	if independent || families[0] == hmm.CategoricalFamily && len(families) > 1 {
		return p.independent(families, rows, unknowns)
	}
	return p.family(families[0], 0, p.channels, rows, p.top["symbols"], unknowns)
}

// findChannels takes the channels from their list, else from the families, else from the first state's emission.
func (p *parser) findChannels(family, first value) (err error) {
	implied := family
	if named, err := ParseFamily(family.Text()); err == nil && named.Describe().Numeric() {
		implied = firstParameter(named.Describe().Parameters[0], first)
	}
	if implied.Kind() < jsontext.Array {
		implied = value("[0]")
	}
	p.channels = axis{noun: "channel", meter: p.meter}
	if p.channels.Names, err = p.names(p.top["channels"], "channels", implied); err != nil {
		return err
	}
	if count := p.channels.Len(); count < 1 || count > hmm.MaxChannels {
		return fmt.Errorf("it has %d channels; a model has from 1 to %d", count, hmm.MaxChannels)
	}
	return nil
}

// readFamilies reads one family for all channels, or an independent one for each.
func readFamilies(
	spec value, channels axis, parse func(channel int, name string) (hmm.Family, error),
) (families []hmm.Family, independent bool, err error) {
	items := slices.Repeat([]value{spec}, channels.Len())
	independent = spec.Kind() >= jsontext.Array
	if independent {
		if items, err = channels.spread(spec, "family"); err != nil {
			return nil, false, err
		}
	}
	families = make([]hmm.Family, len(items))
	for c, item := range items {
		if item == nil && independent {
			return nil, false, fmt.Errorf("family has none for channel %s; give one for each",
				jsontext.Excerpt(channels.List[c]))
		} else if item != nil {
			if families[c], err = parse(c, item.Text()); err != nil {
				return nil, false, err
			}
		}
	}
	if independent {
		err = refuseScoresInList(families)
	}
	return families, independent, err
}

// independent reads emissions in which each state's part runs over the channels.
func (p *parser) independent(families []hmm.Family, rows, unknowns []value) (emissions []hmm.Emission, err error) {
	byChannel := func(perState []value, part string) ([][]value, error) {
		columns := make([][]value, len(families))
		for i, v := range perState {
			items := make([]value, len(families))
			if v != nil {
				if items, err = p.channels.spread(v, p.of(part, i)); err != nil {
					return nil, err
				}
			}
			for c := range columns {
				columns[c] = append(columns[c], items[c])
			}
		}
		return columns, nil
	}
	channelRows, err := byChannel(rows, "emission")
	if err != nil {
		return nil, err
	}
	channelUnknowns, err := byChannel(unknowns, "unknown")
	if err != nil {
		return nil, err
	}
	symbols := make([]value, len(families))
	if p.top["symbols"] != nil {
		if symbols, err = p.channels.spread(p.top["symbols"], "symbols"); err != nil {
			return nil, err
		}
	}
	for c, span := 0, 0; c < len(families); c += span {
		var emission []hmm.Emission
		joined := families[c].Describe().Covaries && covaries(channelRows[c:c+sequence.Span(families, c, false)])
		if span = sequence.Span(families, c, !joined); span > 1 || joined {
			emission, err = p.together(families[c], c, channelRows[c:c+span])
		} else {
			emission, err = p.family(families[c], c, p.oneChannel(), channelRows[c], symbols[c], channelUnknowns[c])
		}
		if err != nil {
			return nil, fmt.Errorf("channel %s: %w", jsontext.Excerpt(p.channels.List[c]), err)
		}
		emissions = append(emissions, emission...)
	}
	return emissions, nil
}

func (p *parser) oneChannel() axis { return axis{"channel", sequence.Numbered(1), p.meter} }

// firstParameter returns a member of a state's emission or, in a mixture, of its first component.
func firstParameter(name string, emission value) (found value) {
	for key, member := range emission.Items() {
		switch key.Text() {
		case name:
			found = member
		case componentsKey:
			for _, first := range member.Items() {
				return firstParameter(name, first)
			}
		}
	}
	return found
}
