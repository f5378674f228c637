package hmm

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// A Family is a kind of emission.
type Family int

// The families.
const (
	CategoricalFamily Family = iota
	GaussianFamily
	PoissonFamily
	GammaFamily
	StudentFamily
	LogNormalFamily
	BetaFamily
	VonMisesFamily
	NegBinFamily
	MultinomialFamily
	ClassifierFamily
	ScoresFamily
)

// families is the one place that lists them. Each row is in the family's own file.
var families = [...]*family{
	CategoricalFamily: &categoricalFamily,
	GaussianFamily:    &gaussianFamily,
	PoissonFamily:     &poissonFamily,
	GammaFamily:       &gammaFamily,
	StudentFamily:     &studentFamily,
	LogNormalFamily:   &logNormalFamily,
	BetaFamily:        &betaFamily,
	VonMisesFamily:    &vonMisesFamily,
	NegBinFamily:      &negBinFamily,
	MultinomialFamily: &multinomialFamily,
	ClassifierFamily:  &classifierFamily,
	ScoresFamily:      &scoresFamily,
}

// A family is what this package needs to know of one, beyond what its [Emission] says.
type family struct {
	Description
	// like returns an emission of one state with a shape's channels and alphabet.
	like func(s Shape) emit.Params
	// export returns parameters as an Emission, or nil if they belong to another family.
	export func(p emit.Params) Emission
	// build is [Family.Build], for a numeric family.
	build func(states, channels int, lookup Lookup) (Emission, error)
}

// A Description tells programs that read and write models what they need to know of a family.
type Description struct {
	Name string
	// Parameters names the numbers that each state has for each channel. A categorical emission has none.
	Parameters []string
	// Whole says that the family emits whole numbers.
	Whole bool
	// Circular says that it emits angles.
	Circular bool
	// Joint says that one emission may take several channels. If it Covaries, its states may have
	// covariances, and be mixtures whose components each have a weight.
	Joint, Covaries bool
	// Scored says that its channels, one for each state, are scores that were computed elsewhere. It is then a model's
	// only emission, and has no distribution of values.
	Scored bool
	// These say what an [Extended] emission of the family may have.
	TakesZero, TakesInputs, TakesLags bool
	// ForReadings marks the family that numbers with fractions get unless another is asked for.
	ForReadings bool
}

// Numeric reports whether the family emits numbers rather than symbols.
func (d Description) Numeric() bool { return d.Parameters != nil }

// Families returns them all.
func Families() []Family { return vec.Generate(len(families), func(i int) Family { return Family(i) }) }

// Describe returns the family's description, whose slice must not be changed.
func (f Family) Describe() Description { return families[f].Description }

func (f Family) String() string { return families[f].Name }

// An Emission is a [Categorical], a [Gaussian], or that of another of the [Families].
type Emission interface {
	Shape() Shape
	internal() emit.Params
}

func emissionOf(p emit.Params) Emission {
	for _, f := range families {
		if e := f.export(p); e != nil {
			return e
		}
	}
	panic("hmm: an emission of no family")
}

// A Shape describes an emission without its parameters.
type Shape struct {
	Family   Family
	Channels int // only a joint family has more than 1; 0 means 1

	Symbols int      // categorical: the size of the alphabet
	Words   []string // categorical: the spelling of each symbol, if rare words are modelled
	Unknown bool     // categorical: whether symbols outside the alphabet are allowed

	Components int  // Gaussian: the size of the largest mixture
	Full       bool // Gaussian: whether it has covariances

	// As in an [Extended] emission:
	Zero bool
	On   []int
	Lags int
}

// scalarFamily returns the row of a one-channel family. wrap makes its Emission from a column for each parameter.
func scalarFamily(name string, scalar emit.Scalar, wrap func(columns [][]float64) Emission) family {
	described := scalar.Describe()
	names := vec.Map(described.Parameters, func(p emit.Parameter) string { return p.Name })
	_, regressible := scalar.(emit.Regressible)
	return family{
		Description: Description{
			Name: name, Parameters: names, Whole: !described.Continuous, Circular: described.Circular,
			TakesZero: described.TakesZero, TakesInputs: regressible, TakesLags: regressible && !described.Multiplies(),
		},
		like: func(Shape) emit.Params { return emit.Scalars{Family: scalar}.Flat(1) },
		export: func(p emit.Params) Emission {
			if own, ok := p.(emit.Scalars); ok && own.Family == scalar {
				return extended(wrap(own.Columns), own)
			}
			return nil
		},
		build: func(states, _ int, lookup Lookup) (_ Emission, err error) {
			columns := vec.Matrix(len(names), states)
			for state := range states {
				for j, name := range names {
					if columns[j][state], err = lookup.require(Parameter{Name: name, State: state}); err != nil {
						return nil, err
					}
				}
			}
			return wrap(columns), nil
		},
	}
}
