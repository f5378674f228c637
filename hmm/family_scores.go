package hmm

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// Scores lets a program bring its own model of the observations to every algorithm. The sequence has a channel for
// each state, which holds that state's log-likelihood at each step. -Inf rules a state out. A step is missing if all
// its channels are NaN, and it is an error if only some are.
//
// It must be a model's only emission. It has no distribution of values, so expected values, residuals and p-values
// are NaN, and a sample is an error. A fit learns the chain alone.
type Scores struct {
	States  int
	Channel []int // of each state; nil gives state i channel i
}

// Shape implements [Emission].
func (s Scores) Shape() Shape { return Shape{Family: ScoresFamily, Channels: s.States} }

func (s Scores) internal() emit.Params { return emit.Scores{Channel: channelsOr(s.Channel, s.States)} }

// Classifier is like [Scores], but a state's channel holds the probability p that a classifier gives it, and the
// state's likelihood is p / Prior. A p below 1e-12 counts as that. A step's probabilities must sum to about 1; any
// that are NaN share what the others leave, in proportion to their priors.
type Classifier struct {
	Prior   []float64 // each state's share of the rows that the classifier was trained on
	Channel []int
}

// Shape implements [Emission].
func (c Classifier) Shape() Shape { return Shape{Family: ClassifierFamily, Channels: len(c.Prior)} }

func (c Classifier) internal() emit.Params {
	if c.Prior == nil {
		c.Prior = []float64{} // which is refused, where nil would mean log-likelihoods
	}
	return emit.Scores{Channel: channelsOr(c.Channel, len(c.Prior)), Prior: c.Prior}
}

func channelsOr(given []int, states int) []int {
	if given != nil {
		return given
	}
	return vec.Identity(max(0, min(states, MaxStates)))
}

var scoresFamily = family{
	Description: Description{Name: "scores", Parameters: []string{}, Joint: true, Scored: true},
	like:        func(s Shape) emit.Params { return Scores{States: s.Channels}.internal() },
	export: func(p emit.Params) Emission {
		if own, ok := p.(emit.Scores); ok && own.Prior == nil {
			return Scores{len(own.Channel), own.Channel}
		}
		return nil
	},
	build: func(_, channels int, _ Lookup) (Emission, error) { return Scores{States: channels}, nil },
}

var classifierFamily = family{
	Description: Description{Name: "classifier", Parameters: []string{param.Prior}, Joint: true, Scored: true},
	like:        func(s Shape) emit.Params { return Classifier{Prior: vec.Uniform(s.Channels)}.internal() },
	export: func(p emit.Params) Emission {
		if own, ok := p.(emit.Scores); ok && own.Prior != nil {
			return Classifier{own.Prior, own.Channel}
		}
		return nil
	},
	build: buildClassifier,
}

// buildClassifier takes a state's prior from whichever channel has it. Without any, they are equal.
func buildClassifier(states, channels int, lookup Lookup) (Emission, error) {
	priors, found := vec.Uniform(states), make([]bool, states)
	for i := range states {
		for c := 0; c < channels && !found[i]; c++ {
			if prior, ok := lookup(Parameter{Name: param.Prior, State: i, Channel: c}); ok {
				priors[i], found[i] = prior, true
			}
		}
	}
	if i := slices.Index(found, false); i >= 0 && slices.Contains(found, true) {
		return nil, &MissingParameterError{Parameter{Name: param.Prior, State: i, Channel: min(i, channels-1)}}
	}
	return Classifier{priors, vec.Identity(channels)}, nil
}
