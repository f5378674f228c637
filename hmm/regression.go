package hmm

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Infinite stands for a parameter that is infinite, such as the size of a [NegBin] that is Poisson.
const Infinite = emit.Infinite

// MaxLags is the most earlier values in an autoregression.
const MaxLags = emit.MaxLags

// MaxRegressingSymbols is the largest alphabet of a [Categorical] that has slopes.
const MaxRegressingSymbols = emit.MaxRegressingSymbols

// Extended is an emission of one channel with a regression, an extra mass at zero, or both.
// Its family's [Description] says which it may have. A Gaussian must not be a mixture.
// A [Categorical] has its own slopes, and channels that covary are a [VectorRegression].
type Extended struct {
	Base Emission
	Zero []float64 // each state's extra probability of 0, or nil

	// Coef has, for each state, a slope for each of the inputs that On numbers. Their terms add to
	// the mean or the location, or multiply a positive family's values or mean by their exponential.
	On   []int
	Coef [][]float64
	// AR has, for each state, the slopes of the channel's own earlier values, from the latest back.
	// A step that lacks an input or one of those counts as missing in this channel.
	AR [][]float64
}

// Shape implements [Emission].
func (e Extended) Shape() (s Shape) {
	if e.Base != nil {
		s = e.Base.Shape()
	}
	s.Zero, s.On = e.Zero != nil, e.On
	if len(e.AR) > 0 {
		s.Lags = len(e.AR[0])
	}
	return s
}

func (e Extended) internal() emit.Params {
	if e.Base == nil {
		return nil
	}
	p, ok := e.Base.internal().(emit.Scalars)
	if g, isGaussian := e.Base.(Gaussian); isGaussian {
		p, ok = asScalars(g)
	}
	if !ok {
		return unextendable{e.Base.internal()}
	}
	p.Zero, p.On, p.Lags, p.Slopes = e.Zero, e.On, e.Shape().Lags, nil
	for i := 0; i < max(len(e.Coef), len(e.AR)) && len(e.On)+p.Lags > 0; i++ {
		var slopes []float64
		for _, part := range [][][]float64{e.Coef, e.AR} {
			if i < len(part) {
				slopes = append(slopes, part[i]...)
			}
		}
		p.Slopes = append(p.Slopes, slopes)
	}
	return p
}

// unextendable is an emission that has been given what it cannot have.
type unextendable struct{ emit.Params }

func (unextendable) Compile(*work.Meter, kernel.Set, param.Inputs) (emit.Emitter, error) {
	return nil, fault.BadParam("emission", -1,
		"has coef, ar or zero, which need one numeric channel and no mixture; give each channel its own family")
}

// extended returns base with whatever p has besides its family's own parameters.
func extended(base Emission, p emit.Scalars) Emission {
	if p.Zero == nil && p.Slopes == nil {
		return base
	}
	e := Extended{Base: base, Zero: p.Zero, On: p.On}
	if len(p.On) > 0 {
		e.Coef = vec.Map(p.Slopes, func(slopes []float64) []float64 { return slopes[:len(p.On):len(p.On)] })
	}
	if p.Lags > 0 {
		e.AR = vec.Map(p.Slopes, func(slopes []float64) []float64 { return slopes[len(p.On):] })
	}
	return e
}

// likeShape gives a family's emission what a shape asks for besides.
func likeShape(s Shape) emit.Params {
	like := families[s.Family].like(s)
	if !s.Zero && (s.Lags+len(s.On) == 0 || s.Lags == 0 && s.Family == CategoricalFamily) {
		return like
	}
	if g, ok := like.(emit.Gaussian); ok && !s.Zero && s.Channels > 1 {
		return emit.VectorRegression{Base: g, On: s.On, Lags: s.Lags}.Flat(1)
	}
	e := Extended{Base: emissionOf(like), On: s.On, Coef: vec.Matrix(1, len(s.On)), AR: vec.Matrix(1, s.Lags)}
	if s.Zero {
		e.Zero = []float64{0}
	}
	return e.internal()
}

// Extend asks lookup for a mass at zero and for slopes, and returns base with any that it has. An absent one is 0.
func Extend(base Emission, states, inputs int, lookup Lookup) Emission {
	if g, ok := base.(Gaussian); ok && g.Shape().Channels > 1 {
		if v, found := extendVector(g, inputs, lookup); found {
			return v
		}
	}
	column := func(p Parameter) (values []float64) {
		for p.State = range states {
			if value, found := lookup(p); found {
				if values == nil {
					values = make([]float64, states)
				}
				values[p.State] = value
			}
		}
		return values
	}
	addTo := func(rows *[][]float64, values []float64) {
		if *rows == nil {
			*rows = make([][]float64, states)
		}
		for i, value := range values {
			(*rows)[i] = append((*rows)[i], value)
		}
	}
	e := Extended{Base: base, Zero: column(Parameter{Name: ZeroParameter})}
	for input := range inputs {
		if values := column(Parameter{Name: CoefParameter, Other: input}); values != nil {
			e.On = append(e.On, input)
			addTo(&e.Coef, values)
		}
	}
	for lag := range MaxLags + 1 {
		values := column(Parameter{Name: ARParameter, Component: lag})
		if values == nil {
			break
		}
		addTo(&e.AR, values)
	}
	if e.Zero == nil && e.Coef == nil && e.AR == nil {
		return base
	}
	return e
}

func (e Extended) parameters(state int) []Parameter {
	list := ParametersOf(e.Base, state)
	if e.Zero != nil {
		list = append(list, Parameter{Name: ZeroParameter, State: state, Value: e.Zero[state]})
	}
	for j, input := range e.On {
		list = append(list, Parameter{Name: CoefParameter, State: state, Other: input, Value: e.Coef[state][j]})
	}
	for lag := range e.Shape().Lags {
		list = append(list, Parameter{Name: ARParameter, State: state, Component: lag, Value: e.AR[state][lag]})
	}
	return list
}
