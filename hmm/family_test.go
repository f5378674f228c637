package hmm

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"gonum.org/v1/gonum/mathext"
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
	StudentFamily: {
		func(p []float64) distribution { return distuv.StudentsT{Mu: p[0], Sigma: p[1], Nu: min(p[2], 1e7)} },
		func(r *stats.Random) []float64 { return []float64{5 + 9*r.Open(), 0.2 + r.Open(), 2.2 + 2*r.Open()} },
	},
	LogNormalFamily: {
		func(p []float64) distribution { return distuv.LogNormal{Mu: p[0], Sigma: p[1]} },
		func(r *stats.Random) []float64 { return []float64{1 + 3*r.Open(), 0.1 + r.Open()} },
	},
	BetaFamily: {
		func(p []float64) distribution { return distuv.Beta{Alpha: p[0] * p[1], Beta: (1 - p[0]) * p[1]} },
		func(r *stats.Random) []float64 { return []float64{0.1 + 0.8*r.Open(), 4 + 50*r.Open()} },
	},
	VonMisesFamily: {
		func(p []float64) distribution { return angles{p[0], p[1]} },
		func(r *stats.Random) []float64 { return []float64{1 + 2*r.Open(), 0.7 * math.Pow(60, r.Open())} },
	},
	NegBinFamily: {
		func(p []float64) distribution { return overdispersed{p[0], min(p[1], 1e7)} },
		func(r *stats.Random) []float64 { return []float64{5 + 30*r.Open(), 0.3 + 3*r.Open()} },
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

// angles is the von Mises distribution by the power series of the Bessel functions, which gonum lacks.
type angles struct{ mean, kappa float64 }

func (a angles) bessel(order float64) (total float64) {
	for k := 0.0; k < 200; k++ {
		total += math.Exp((2*k+order)*math.Log(a.kappa/2) - stats.LogGamma(k+1) - stats.LogGamma(k+order+1))
	}
	return total
}

func (a angles) LogProb(x float64) float64 {
	return a.kappa*math.Cos(x-a.mean) - math.Log(2*math.Pi*a.bessel(0))
}
func (a angles) Mean() float64     { return a.mean }
func (a angles) Variance() float64 { return -2 * math.Log(a.bessel(1)/a.bessel(0)) }

// overdispersed is the negative binomial distribution, by its relation to gonum's beta function.
type overdispersed struct{ mean, size float64 }

func (o overdispersed) LogProb(x float64) float64 {
	return -mathext.Lbeta(o.size, x+1) - math.Log(o.size+x) - o.size*math.Log1p(o.mean/o.size) -
		x*math.Log1p(o.size/o.mean)
}
func (o overdispersed) Mean() float64     { return o.mean }
func (o overdispersed) Variance() float64 { return o.mean + o.mean*o.mean/o.size }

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
			near(t, fmt.Sprint("the ratio of parameter ", j, " of ", params), got/params[j], 1, 0.1)
		}
	})
}

// No small change to a free parameter of an estimate may raise the likelihood.
func TestEstimatesAreMaxima(t *testing.T) {
	eachFamily(t, func(t *testing.T, family Family, params []float64) {
		truth := oneState(scalarEmission(family, params))
		_, seq, _ := truth.Sample(100, 2)
		logLik := func(params []float64) (total float64) {
			for _, x := range seq[0].Values {
				total += references[family].of(params).LogProb(x)
			}
			return total
		}
		for frozen, name := range append(slices.Clone(family.Describe().Parameters), "none") {
			o := Options{Init: truth, MaxIter: 1000, Tol: 1e-12}
			if name != "none" {
				o.Hold = []Parameter{{Name: name}}
			}
			best := estimate(seq, o)
			for j := range best {
				if j == frozen {
					near(t, "a frozen parameter", best[j], params[j], 0)
					continue
				}
				for _, factor := range []float64{0.999, 1.001} {
					other := slices.Clone(best)
					other[j] *= factor
					if logLik(other) > logLik(best)+1e-8 {
						t.Errorf("with %s held, %v is better than %v", name, other, best)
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
		near(t, "the variance", got.Variance, references[family].of(params).Variance(), 1e-10)
	})
}

// A gamma distribution that is narrow for its mean is a normal one.
func TestNarrowGammaKeepsItsDigits(t *testing.T) {
	for _, mean := range []float64{1e8, 1e12} {
		m := oneState(Gamma{[]float64{mean}, []float64{1}})
		got := must(m.LogLikelihood(Sequence{{Values: []float64{mean + 1}}}))
		near(t, "the log density", got, distuv.UnitNormal.LogProb(1), 1e-3)
		_, seq, _ := m.Sample(5000, 1)
		near(t, "the deviation", estimate(seq, DefaultOptions(1, Shape{Family: GammaFamily}))[1], 1, 0.05)
	}
}
