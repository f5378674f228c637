package hmm

import (
	"fmt"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
)

// A Parameter is one number of a model. As a flat list of these, every numeric
// family and every kind of chain is read, written and shown by the same code.
type Parameter struct {
	Name      string // one in the family's [Description], or one of the constants below
	State     int
	Channel   int // within the emission, or in [Workspace.Parameters] within the model
	Component int // of a mixture; which lag, from 0; the symbol of a slope; or an input of the chain or of the center
	Other     int // the second channel of a covariance or of a lag, an input, a symbol or the next state
	Value     float64
}

// The names of parameters, besides most of those in a family's description. A weight belongs to the first channel.
const (
	WeightParameter     = param.Weight
	CovarianceParameter = param.Covariance
	ZeroParameter       = param.Zero
	CoefParameter       = param.Coef
	ARParameter         = param.Lag
	PriorParameter      = param.Prior

	StartParameter          = param.Start
	StartCoefParameter      = param.StartCoef
	TransitionParameter     = param.Transition
	StopParameter           = param.Stop
	RatesParameter          = param.Rates
	TransitionCoefParameter = param.TransitionCoef
	CycleCoefParameter      = param.CycleCoef // whose Component counts the sine and the cosine of each cycle
	DurationMeanParameter   = param.DurationMean
	DurationSizeParameter   = param.DurationSize
	CenterParameter         = param.Center // whose State is -1
	SymbolParameter         = param.Symbol
	UnknownParameter        = param.Unknown
)

// ParametersOf lists the numbers of one state of a numeric emission, component by component and
// then channel by channel. A covariance matrix gives its diagonal as variances, and both triangles.
func ParametersOf(e Emission, state int) (list []Parameter) {
	switch e := e.(type) {
	case Categorical, Scores:
		return nil
	case Classifier:
		channel := channelsOr(e.Channel, len(e.Prior))[state]
		return []Parameter{{Name: PriorParameter, State: state, Channel: channel, Value: e.Prior[state]}}
	case Gaussian:
		return e.parameters(state)
	case VectorRegression:
		return e.parameters(state)
	case Extended:
		return e.parameters(state)
	case Multinomial:
		for c, p := range e.Probs[state] {
			list = append(list, Parameter{Name: param.Probs, State: state, Channel: c, Value: p})
		}
		return list
	}
	names := e.Shape().Family.Describe().Parameters
	for j, column := range e.internal().(emit.Scalars).Columns {
		list = append(list, Parameter{Name: names[j], State: state, Value: column[state]})
	}
	return list
}

// A Lookup returns the value of a parameter, if it has one.
type Lookup func(Parameter) (value float64, found bool)

// A MissingParameterError reports a parameter that a [Lookup] lacks.
type MissingParameterError struct{ Parameter }

func (e *MissingParameterError) Error() string {
	return fmt.Sprintf("%s of state %d is missing", e.Name, e.State)
}

func (lookup Lookup) require(p Parameter) (float64, error) {
	value, found := lookup(p)
	if !found {
		return 0, &MissingParameterError{p}
	}
	return value, nil
}

// Build returns an emission of a numeric family, and asks lookup once for each parameter that it may have.
// channels is 1 unless the family is joint. The values are checked when a model is made.
func (f Family) Build(states, channels int, lookup Lookup) (Emission, error) {
	if !f.Describe().Numeric() {
		return nil, fmt.Errorf("the %s family is not built from parameters", f)
	}
	return families[f].build(states, channels, lookup)
}

// OtherIsState reports whether Other is the next state.
func (p Parameter) OtherIsState() bool {
	return p.Name == TransitionParameter || p.Name == RatesParameter || p.Name == TransitionCoefParameter ||
		p.Name == CycleCoefParameter
}
