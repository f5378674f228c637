package document

import (
	"fmt"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
	"gonum.org/v1/gonum/floats"
)

// EndsKey is a key of a document, a parameter in hmm_dynamics and an option.
const EndsKey = "ends"

// StandIn returns the first state that is no end, or 0. Its emission holds the place of each end's.
func StandIn(p *hmm.Params) int {
	for state := range p.Start {
		if !slices.Contains(p.Ends, state) {
			return state
		}
	}
	return 0
}

// completeEnds puts them in the order of the states, and has one stay whose transitions are left out.
func completeEnds(p *hmm.Params) {
	slices.Sort(p.Ends)
	for _, end := range p.Ends {
		if p.Transition != nil && floats.Norm(p.Transition[end], 1) == 0 {
			p.Transition[end][end] = 1
		}
	}
}

// blamed returns the state that an error is about, which for the emission of an end is its stand-in.
func blamed(p *hmm.Params, bad *hmm.ParamError) int {
	ofChain := []string{hmm.StartParameter, hmm.TransitionParameter, hmm.RatesParameter, "duration"}
	if slices.Contains(p.Ends, bad.State) && !slices.Contains(ofChain, bad.Part) {
		return StandIn(p)
	}
	return bad.State
}

// nameEnds tells the layout of them.
func (m *Model) nameEnds() error {
	if m.Params.Ends == nil {
		return nil
	}
	m.Layout.Ends = sequence.NewNames()
	for _, end := range m.Params.Ends {
		name := m.States.List[end]
		if symbols := m.Layout.Channels[0].Symbols; symbols != nil && slices.Contains(symbols.List, name) {
			return fmt.Errorf("the end %s is also a symbol of the first channel, where its name stands for the end; "+
				"take it out of the symbols and the emissions", jsontext.Excerpt(name))
		}
		m.Layout.Ends.Add(name)
	}
	return nil
}

// ends reads that key. Unless the states are declared, an end need be named nowhere else.
func (p *parser) ends() (ends []int, err error) {
	if p.top[EndsKey] == nil {
		return nil, nil
	}
	names, err := p.names(asList(p.top[EndsKey]), EndsKey)
	for i := 0; i < names.Len() && err == nil; i++ {
		if p.top["states"] == nil {
			p.states.Add(names.List[i])
		}
		state, known := p.states.Find([]byte(names.List[i]))
		if ends = append(ends, state); !known {
			err = fmt.Errorf("ends names the undeclared state %s (the states: %s)", jsontext.Excerpt(names.List[i]),
				p.states.Names)
		}
	}
	return ends, err
}

// fillEnds gives each end its stand-in's item of some part of the emissions.
func (p *parser) fillEnds(items []value, part string) error {
	for _, end := range p.endStates {
		if item := items[end]; item != nil && (item.Kind() < jsontext.Array || item.Len() > 0) {
			return fmt.Errorf("%s is %s, but an end emits nothing; leave it out", p.of(part, end), item)
		}
		items[end] = items[p.standIn]
	}
	return nil
}

func (w *writer) ends() {
	if w.Params.Ends == nil {
		return
	}
	w.Key(EndsKey).Open('[')
	for state := range w.States.List {
		if w.IsEnd(state) {
			w.Raw(w.States.JSON(state))
		}
	}
	w.Close(']')
}
