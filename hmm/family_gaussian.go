package hmm

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// Gaussian emits a number in each of one or more channels, any of which may be missing.
// Its one field, States, has a [Mixture] for each state. See [emit.Gaussian].
type Gaussian emit.Gaussian

// A Mixture is a sum of normal Components, whose Weights may be nil if there is one. See [emit.Mixture].
type Mixture = emit.Mixture

// A Normal has a Mean for each channel, and either a Variance for each or a Covariance matrix. See [emit.Normal].
type Normal = emit.Normal

// Normals returns the Gaussian emission with one normal distribution per state.
func Normals(states ...Normal) Gaussian {
	return Gaussian{States: vec.Map(states, func(n Normal) Mixture { return Mixture{Components: []Normal{n}} })}
}

// Shape implements [Emission].
func (g Gaussian) Shape() Shape {
	shape := g.internal().Shape()
	return Shape{Family: GaussianFamily, Channels: shape.Channels, Components: shape.Components, Full: shape.Full}
}

func (g Gaussian) internal() emit.Params { return emit.Gaussian(g) }

var gaussianFamily = family{
	Description: Description{
		Name: "gaussian", Parameters: []string{param.Mean, param.Variance},
		Joint: true, Covaries: true, ForReadings: true, TakesInputs: true, TakesLags: true,
	},
	like: func(s Shape) emit.Params { return emit.StandardGaussian(max(1, s.Channels)) },
	export: func(p emit.Params) Emission {
		if own, ok := p.(emit.Scalars); ok && own.Family == (normal{}) {
			return extended(normalsOf(own), own)
		}
		if v, ok := p.(emit.VectorRegression); ok {
			return VectorRegression{Gaussian(v.Base), v.On, v.Lags, v.Slopes}
		}
		if g, ok := p.(emit.Gaussian); ok {
			return Gaussian(g)
		}
		return nil
	},
	build: buildGaussian,
}

func (g Gaussian) parameters(state int) (list []Parameter) {
	mixture := g.States[state]
	for j, n := range mixture.Components {
		add := func(name string, channel, other int, value float64) {
			list = append(list, Parameter{name, state, channel, j, other, value})
		}
		if mixture.Weights != nil {
			add(WeightParameter, 0, 0, mixture.Weights[j])
		}
		for a, mean := range n.Mean {
			add("mean", a, 0, mean)
			if n.Covariance == nil {
				add("variance", a, 0, n.Variance[a])
				continue
			}
			add("variance", a, 0, n.Covariance[a][a])
			for b, x := range n.Covariance[a] {
				if b != a {
					add(CovarianceParameter, a, b, x)
				}
			}
		}
	}
	return list
}

func buildGaussian(states, channels int, lookup Lookup) (Emission, error) {
	g := Gaussian{States: make([]Mixture, states)}
	for state := range g.States {
		mixture := &g.States[state]
		for j := range MaxComponents {
			weight, weighted := lookup(Parameter{Name: WeightParameter, State: state, Component: j})
			if !weighted && j > 0 {
				break
			}
			component, err := buildNormal(state, j, channels, lookup)
			if err != nil {
				return nil, err
			}
			mixture.Components = append(mixture.Components, component)
			if !weighted {
				break
			}
			mixture.Weights = append(mixture.Weights, weight)
		}
	}
	return g, nil
}

// buildNormal takes an absent covariance as its mirror image, or else as 0.
func buildNormal(state, component, channels int, lookup Lookup) (n Normal, err error) {
	at := func(name string, channel, other int) Parameter {
		return Parameter{Name: name, State: state, Channel: channel, Component: component, Other: other}
	}
	n.Mean, n.Variance = make([]float64, channels), make([]float64, channels)
	for a := range channels {
		if n.Mean[a], err = lookup.require(at("mean", a, 0)); err != nil {
			return n, err
		}
		if n.Variance[a], err = lookup.require(at("variance", a, 0)); err != nil {
			return n, err
		}
		for b := range a {
			lower, hasLower := lookup(at(CovarianceParameter, a, b))
			upper, hasUpper := lookup(at(CovarianceParameter, b, a))
			switch {
			case !hasLower && !hasUpper:
				continue
			case !hasLower:
				lower = upper
			case !hasUpper:
				upper = lower
			}
			if n.Covariance == nil {
				n.Covariance = vec.Matrix(channels, channels)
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
	return n, nil
}
