package hmm

import (
	"fmt"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
)

// A Parameter is one number of a numeric emission. As a flat list of these, every
// such family is read, written and shown by the same code.
type Parameter struct {
	Name      string // one in the family's [Description], or WeightParameter or CovarianceParameter
	State     int
	Channel   int // within the emission
	Component int
	Other     int // the second channel of a covariance; else 0
	Value     float64
}

// The further parameters of a joint family. A weight belongs to the first channel.
const (
	WeightParameter     = "weight"
	CovarianceParameter = "covariance"
)

// ParametersOf lists the numbers of one state of a numeric emission, component by component and
// then channel by channel. A covariance matrix gives its diagonal as variances, and both triangles.
func ParametersOf(e Emission, state int) (list []Parameter) {
	switch e := e.(type) {
	case Categorical:
		return nil
	case Gaussian:
		return e.parameters(state)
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
