package document

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// The families classifier and scores have a channel for each state, which is named like it.

// scoredFamily returns the family that a document or an option gives to all channels, if it is one of those.
func scoredFamily(spec value) (family hmm.Family, scored bool) {
	family, err := ParseFamily(spec.Text())
	return family, err == nil && family.Describe().Scored
}

// refuseScoresInList refuses those families in a list that gives each channel its own.
func refuseScoresInList(families []hmm.Family) error {
	if at := slices.IndexFunc(families, func(f hmm.Family) bool { return f.Describe().Scored }); at >= 0 {
		return fmt.Errorf(`the %s family takes all of a model's channels; give it alone, as "family": "%[1]s"`, families[at])
	}
	return nil
}

// scores reads the emission of such a family, which may be left out, as its channels may.
func (p *parser) scores(family hmm.Family) (_ []hmm.Emission, err error) {
	for _, key := range []string{"symbols", "unknown", "backoff", "rare_words"} {
		if p.top[key] != nil {
			return nil, fmt.Errorf("%s belongs to the categorical family, not to %s; leave it out", key, family)
		}
	}
	if p.channels = (axis{"channel", p.states.Names, p.meter}); p.top["channels"] != nil {
		if p.channels.Names, err = p.names(p.top["channels"], "channels"); err != nil {
			return nil, err
		}
	}
	if p.channels.Len() > hmm.MaxChannels {
		return nil, fmt.Errorf("it has %d channels; a model has at most %d", p.channels.Len(), hmm.MaxChannels)
	}
	given, err := p.scoreParameters(family)
	if err != nil {
		return nil, err
	}
	emission, err := family.Build(p.states.Len(), max(1, p.channels.Len()), func(wanted hmm.Parameter) (float64, bool) {
		x, found := given[hmm.Parameter{Name: wanted.Name, State: wanted.State}]
		return x, found
	})
	if missing, ok := errors.AsType[*hmm.MissingParameterError](err); ok {
		err = fmt.Errorf("%s is missing; give one for every state, or for none", p.of(missing.Name, missing.State))
	}
	return []hmm.Emission{emission}, err
}

func (p *parser) scoreParameters(family hmm.Family) (given map[hmm.Parameter]float64, err error) {
	if p.top["emission"] == nil {
		return nil, nil
	}
	given = map[hmm.Parameter]float64{}
	return given, p.states.each(p.top["emission"], "emission", func(state int, row value) error {
		members, err := fields(row, p.meter, p.of("emission", state), family.Describe().Parameters...)
		for name, v := range members {
			if err == nil {
				given[hmm.Parameter{Name: name, State: state}], err = number(v, p.of(name, state))
			}
		}
		return err
	})
}

// pairChannels has each state of such a family read the channel of its name.
func pairChannels(emissions []hmm.Emission, n Naming) ([]hmm.Emission, error) {
	if len(emissions) != 1 || !emissions[0].Shape().Family.Describe().Scored {
		return emissions, nil
	}
	channels := make([]int, n.States.Len())
	for i, name := range n.States.List {
		var found bool
		if channels[i], found = n.Channels.Find([]byte(name)); !found || n.Channels.Len() != len(channels) {
			return nil, fmt.Errorf("the %s family has a channel for each state, named like it, but the states are %s and "+
				"the channels %s", emissions[0].Shape().Family, n.States, n.Channels)
		}
	}
	if classifier, ok := emissions[0].(hmm.Classifier); ok {
		return []hmm.Emission{hmm.Classifier{Prior: classifier.Prior, Channel: channels}}, nil
	}
	return []hmm.Emission{hmm.Scores{States: len(channels), Channel: channels}}, nil
}

// Scored reports whether the channels are scores from elsewhere, so that the model has no distribution of values.
func (m *Model) Scored() bool { return m.Layout.Channels[0].Family.Describe().Scored }

// priors writes the emission of a classifier. That of the family scores has nothing to write.
func (w *writer) priors() {
	if c, ok := w.Params.Emissions[0].(hmm.Classifier); ok {
		w.perState("emission", func(state int) {
			w.Open('{').Key(hmm.PriorParameter).Real(c.Prior[state])
			w.Close('}')
		})
	}
}

// Scored reports whether the option family asks for scores from elsewhere.
func (o *Options) Scored() bool {
	_, scored := scoredFamily(o.Family)
	return scored
}

// NameStatesAfter settles the states of a fit of scores, and returns the names of its channels. The option states may
// name channels that have no names of their own.
func (o *Options) NameStatesAfter(channels *sequence.Names) (*sequence.Names, error) {
	if o.Channels == nil && channels.Numbered() && o.StateNames.Len() == channels.Len() {
		channels = o.StateNames
	}
	if o.Patience > 0 { // "auto" has one number to choose from
		o.States, o.UpToStates, o.Patience = 0, 0, 0
	}
	switch family := jsontext.Excerpt(o.Family.Text()); {
	case o.Align != nil || o.Ordered:
		return nil, fmt.Errorf("the channels name the states of family %s; leave out align and order_by", family)
	case channels.Len() > 1 && !o.AllowsStates(channels.Len()),
		o.StateNames != nil && !slices.Equal(o.StateNames.List, channels.List):
		return nil, fmt.Errorf("family %s has a state for each channel, named like it (%s); leave out the option states",
			family, channels)
	}
	o.StateNames, o.States = channels, channels.Len()
	return channels, nil
}
