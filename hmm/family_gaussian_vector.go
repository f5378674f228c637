package hmm

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// A VectorRegression is a [Gaussian] of two or more channels whose means are lines in some inputs and in the earlier
// values of all those channels. With Lags it is a vector autoregression. A step that lacks any of those counts as
// missing in every channel.
type VectorRegression struct {
	Base Gaussian // the intercepts and the covariances, with no mixture
	On   []int    // the inputs
	Lags int
	// Slopes has, for each state and channel, those of the inputs, then those of each channel's latest value, then
	// those of the values before, and so on.
	Slopes [][][]float64
}

// Shape implements [Emission].
func (v VectorRegression) Shape() Shape {
	shape := v.Base.Shape()
	shape.Full, shape.On, shape.Lags = true, v.On, v.Lags
	return shape
}

func (v VectorRegression) internal() emit.Params {
	return emit.VectorRegression{Base: emit.Gaussian(v.Base), On: v.On, Lags: v.Lags, Slopes: v.Slopes}.WithMatrices()
}

func (v VectorRegression) parameters(state int) []Parameter {
	list, own := v.Base.parameters(state), emit.VectorRegression{On: v.On, Lags: v.Lags, Slopes: v.Slopes}
	for c, slopes := range v.Slopes[state] {
		for j, value := range slopes {
			key := own.SlopeKey(state, c, j)
			list = append(list, Parameter{Name: key.Name, State: state, Channel: c, Component: key.Component,
				Other: key.Other, Value: value})
		}
	}
	return list
}

// extendVector is [Extend] for channels that may covary. It reports false if lookup has no slopes for them.
func extendVector(base Gaussian, inputs int, lookup Lookup) (_ VectorRegression, found bool) {
	channels := base.Shape().Channels
	v := VectorRegression{Base: base, Slopes: vec.Generate(len(base.States), func(int) [][]float64 {
		return make([][]float64, channels)
	})}
	// add gives each channel of each state so many more slopes, unless none of them is there.
	add := func(p Parameter, count int) (found bool) {
		first := p.Other
		for p.State = range v.Slopes {
			for p.Channel = range channels {
				for p.Other = first; p.Other < first+count; p.Other++ {
					value, has := lookup(p)
					v.Slopes[p.State][p.Channel], found = append(v.Slopes[p.State][p.Channel], value), found || has
				}
			}
		}
		for _, rows := range v.Slopes {
			for c := 0; c < len(rows) && !found; c++ {
				rows[c] = rows[c][:len(rows[c])-count]
			}
		}
		return found
	}
	for input := range inputs {
		if add(Parameter{Name: param.Coef, Other: input}, 1) {
			v.On = append(v.On, input)
		}
	}
	for v.Lags*channels <= MaxLags && add(Parameter{Name: param.Lag, Component: v.Lags}, channels) {
		v.Lags++
	}
	return v, v.Lags+len(v.On) > 0
}

// asVector returns a Gaussian emission in the form of a regression, which may have no slopes and just one channel.
// It reports false for any other emission, and for a mixture.
func asVector(e Emission) (v VectorRegression, ok bool) {
	shape := e.Shape()
	if shape.Family != GaussianFamily || shape.Components > 1 {
		return v, false
	}
	switch p := e.internal().(type) {
	case emit.VectorRegression:
		return VectorRegression{Gaussian(p.Base), p.On, p.Lags, p.Slopes}, true
	case emit.Scalars:
		rows := func(slopes []float64) [][]float64 { return [][]float64{slopes} }
		return VectorRegression{normalsOf(p), p.On, p.Lags, vec.Map(p.Slopes, rows)}, p.Slopes != nil
	case emit.Gaussian:
		none := func(int) [][]float64 { return make([][]float64, shape.Channels) }
		return VectorRegression{Base: Gaussian(p), Slopes: vec.Generate(len(p.States), none)}, true
	}
	return v, false
}

// withLags returns the same model with further slopes of 0.
func (v VectorRegression) withLags(lags int) VectorRegression {
	more := make([]float64, (lags-v.Lags)*v.Shape().Channels)
	v.Lags, v.Slopes = lags, vec.Map(v.Slopes, func(rows [][]float64) [][]float64 {
		return vec.Map(rows, func(slopes []float64) []float64 { return slices.Concat(slopes, more) })
	})
	return v
}
