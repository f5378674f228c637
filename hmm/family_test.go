package hmm

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"gonum.org/v1/gonum/stat/distuv"
)

type distribution interface {
	LogProb(x float64) float64
	Mean() float64
	Variance() float64
}

// references gives each one-channel family gonum's version of it, and a way to draw its parameters.
var references = map[Family]struct {
	of   func(p []float64) distribution
	draw func(r *stats.Random) []float64
}{
	PoissonFamily: {
		func(p []float64) distribution { return distuv.Poisson{Lambda: p[0]} },
		func(r *stats.Random) []float64 { return []float64{30 * r.Open()} },
	},
	GammaFamily: {
		func(p []float64) distribution {
			return distuv.Gamma{Alpha: p[0] * p[0] / (p[1] * p[1]), Beta: p[0] / (p[1] * p[1])}
		},
		func(r *stats.Random) []float64 {
			mean := math.Exp(2 * r.Normal())
			return []float64{mean, mean * (0.05 + 1.5*r.Open())}
		},
	},
}

// scalarFamilies comes from the table, so a family without a reference fails every test here.
func scalarFamilies() []Family {
	return slices.DeleteFunc(Families(), func(f Family) bool { return !f.Describe().Numeric() || f.Describe().Joint })
}

func scalarEmission(family Family, states ...[]float64) Emission {
	return must(family.Build(len(states), 1, func(p Parameter) (float64, bool) {
		j := slices.Index(family.Describe().Parameters, p.Name)
		if j < 0 {
			return 0, false
		}
		return states[p.State][j], true
	}))
}

func valuesOf(e Emission, state int) []float64 {
	return vec.Map(ParametersOf(e, state), func(p Parameter) float64 { return p.Value })
}

func referenceOf(e Emission, state int) distribution {
	return references[e.Shape().Family].of(valuesOf(e, state))
}

func oneState(e Emission) *Model {
	return must(New(Params{Start: []float64{1}, Transition: [][]float64{{1}}, Emissions: []Emission{e}}))
}

func estimate(seq Sequence, o Options) []float64 {
	fitted, _, err := Fit([]Sequence{seq}, o)
	return valuesOf(must(fitted, err).Params().Emissions[0], 0)
}

// eachFamily runs a test on models of one state with a few sets of parameters.
func eachFamily(t *testing.T, test func(t *testing.T, family Family, params []float64)) {
	for _, family := range scalarFamilies() {
		t.Run(family.String(), func(t *testing.T) {
			rng := stats.NewRandom(1, 0)
			for range 6 {
				test(t, family, references[family].draw(rng))
			}
		})
	}
}

func TestSamplesRefitToTheirModel(t *testing.T) {
	eachFamily(t, func(t *testing.T, family Family, params []float64) {
		_, seq, _ := oneState(scalarEmission(family, params)).Sample(40_000, 1)
		for j, got := range estimate(seq, DefaultOptions(1, Shape{Family: family})) {
			near(t, fmt.Sprint("the ratio of parameter ", j, " of ", params), got/params[j], 1, 0.05)
		}
	})
}

// No small change to a free parameter of an estimate may raise the likelihood.
func TestEstimatesAreMaxima(t *testing.T) {
	eachFamily(t, func(t *testing.T, family Family, params []float64) {
		truth := oneState(scalarEmission(family, params))
		_, seq, _ := truth.Sample(30, 2)
		logLik := func(params []float64) (total float64) {
			for _, x := range seq[0].Values {
				total += references[family].of(params).LogProb(x)
			}
			return total
		}
		for frozen, freeze := range []Freeze{FreezeMean, FreezeVariance, 0} {
			best := estimate(seq, Options{Init: truth, Freeze: freeze, MaxIter: 1})
			for j := range best {
				if j == frozen && freeze != 0 {
					near(t, "a frozen parameter", best[j], params[j], 0)
					continue
				}
				for _, factor := range []float64{0.999, 1.001} {
					other := slices.Clone(best)
					other[j] *= factor
					if logLik(other) > logLik(best) {
						t.Errorf("with freeze %d, %v is better than %v", freeze, other, best)
					}
				}
			}
		}
	})
}

func TestForecastsHaveTheFamilysMoments(t *testing.T) {
	eachFamily(t, func(t *testing.T, family Family, params []float64) {
		got := must(oneState(scalarEmission(family, params)).Forecast(Belief{}, 1))[0].Channels[0]
		near(t, "the mean", got.Mean, references[family].of(params).Mean(), 1e-12)
		near(t, "the variance", got.Variance, references[family].of(params).Variance(), 1e-12)
	})
}

// A gamma distribution that is narrow for its mean is a normal one.
func TestNarrowGammaKeepsItsDigits(t *testing.T) {
	for _, mean := range []float64{1e8, 1e12} {
		model := oneState(Gamma{[]float64{mean}, []float64{1}})
		got := must(model.LogLikelihood(Sequence{{Values: []float64{mean + 1}}}))
		near(t, "the log density", got, distuv.UnitNormal.LogProb(1), 1e-3)
		_, seq, _ := model.Sample(5000, 1)
		near(t, "the deviation", estimate(seq, DefaultOptions(1, Shape{Family: GammaFamily}))[1], 1, 0.05)
	}
}
