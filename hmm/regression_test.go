package hmm

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

func twoStates(inputs int, emissions ...Emission) *Model {
	return must(New(Params{Start: []float64{0.5, 0.5}, Transition: [][]float64{{0.9, 0.1}, {0.2, 0.8}},
		Emissions: emissions, Inputs: inputs}))
}

func unitNormals(means ...float64) Gaussian {
	return Normals(vec.Map(means,
		func(mean float64) Normal { return Normal{Mean: []float64{mean}, Variance: []float64{1}} })...)
}

var (
	slopes, lagSlopes = [][]float64{{0.5}, {-0.3}}, [][]float64{{0.5, 0.2}, {-0.3, 0.1}}

	extendedEmissions = map[string]Emission{
		"gaussian": Extended{Base: unitNormals(1, 6), On: []int{1}, Coef: slopes, AR: lagSlopes},
		"student": Extended{Base: Student{[]float64{1, 9}, []float64{1, 2}, []float64{3, 4}}, On: []int{1}, Coef: slopes,
			AR: lagSlopes},
		"poisson": Extended{Base: Poisson{[]float64{3, 20}}, On: []int{1}, Coef: slopes, Zero: []float64{0.3, 0.1}},
		"negbin":  Extended{Base: NegBin{[]float64{3, 60}, []float64{2, 6}}, On: []int{1}, Coef: slopes},
		"gamma": Extended{Base: Gamma{[]float64{2, 30}, []float64{1, 9}}, On: []int{1}, Coef: slopes,
			Zero: []float64{0.2, 0.1}},
		"lognormal": Extended{Base: LogNormal{[]float64{1, 4}, []float64{0.5, 1}}, On: []int{1}, Coef: slopes,
			Zero: []float64{0.2, 0.1}},
		"categorical": choices,
		"vector":      coupled,
		"beta":        Extended{Base: Beta{[]float64{0.2, 0.7}, []float64{9, 20}}, Zero: []float64{0.2, 0.1}},
	}
)

func sampleWithInputs(m *Model, steps int, seed uint64) Sequence {
	rng := stats.NewRandom(seed, 9)
	inputs := vec.Generate(2, func(int) Channel {
		return Channel{Values: vec.Generate(steps, func(int) float64 { return rng.Normal() })}
	})
	_, seq, err := new(Workspace).SampleWith(m, steps, inputs, seed)
	return must(seq, err)
}

func mustFit(sequences []Sequence, o Options) (*Model, Report) {
	m, report, err := Fit(sequences, o)
	return must(m, err), report
}

func TestRegressionDensities(t *testing.T) {
	const x, input, last, before = 4.0, 0.7, 2.0, -1.0
	shift, factor := 0.5*input+0.5*last+0.2*before, math.Exp(0.5*input)
	for name, want := range map[string]float64{
		"gaussian":  distuv.Normal{Mu: 1 + shift, Sigma: 1}.LogProb(x),
		"student":   distuv.StudentsT{Mu: 1 + shift, Sigma: 1, Nu: 3}.LogProb(x),
		"poisson":   math.Log(0.7) + distuv.Poisson{Lambda: 3 * factor}.LogProb(x),
		"negbin":    overdispersed{3 * factor, 2}.LogProb(x),
		"gamma":     math.Log(0.8) + distuv.Gamma{Alpha: 4, Beta: 2 / factor}.LogProb(x),
		"lognormal": math.Log(0.8) + distuv.LogNormal{Mu: 1 + 0.5*input, Sigma: 0.5}.LogProb(x),
	} {
		p := twoStates(2, extendedEmissions[name]).Params()
		p.Start = []float64{1, 0}
		// The second step lacks its input, so it counts as missing.
		seq := Sequence{{Values: []float64{x, 0}, Earlier: []float64{before, last}}, {Values: []float64{9, 9}},
			{Values: []float64{input, math.NaN()}}}
		near(t, name, must(must(New(p)).LogLikelihood(seq)), want, 1e-12)
	}
	inflated := oneState(Extended{Base: Poisson{[]float64{2}}, Zero: []float64{0.3}})
	near(t, "a zero", must(inflated.LogLikelihood(Values(0))), math.Log(0.3+0.7*math.Exp(-2)), 1e-12)
	draws := oneState(Multinomial{[][]float64{{0.2, 0.3, 0.5}}})
	counts := Sequence{{Values: []float64{1, 2}}, {Values: []float64{2, math.NaN()}}, {Values: []float64{1, 3}}}
	near(t, "a multinomial", must(draws.LogLikelihood(counts)),
		math.Log(12*0.2*0.09*0.5)+distuv.Binomial{N: 5, P: 0.2 / 0.7}.LogProb(2), 1e-12)
}

func TestRegressionsRefitToTheirModel(t *testing.T) {
	for name, e := range extendedEmissions {
		t.Run(name, func(t *testing.T) {
			truth := twoStates(2, e)
			seq := sampleWithInputs(truth, 5000, 1)
			o := DefaultOptions(2, e.Shape())
			o.Inputs, o.StdErrors, o.Smoothing = 2, true, 0
			fitted, report := mustFit([]Sequence{seq}, o)
			if name == "categorical" && fitted.SharedParams().Emissions[0].(Categorical).Coef[0][1][0] < 0 {
				truth = must(truth.Reordered([]int{1, 0})) // symbols have no mean to put the states in order
			}
			wanted := must(new(Workspace).Parameters(truth))
			for i, got := range must(new(Workspace).Parameters(fitted))[2:] {
				key := got.Parameter
				key.Value = 0
				if stdError, off := report.StdErrors[key], math.Abs(got.Value-wanted[2+i].Value); off != 0 && !(off < 4*stdError) {
					t.Errorf("%v ± %v is far from %v", got.Parameter, stdError, wanted[2+i].Value)
				}
			}
			if !slices.IsSortedFunc(report.History, func(a, b float64) int { return cmp.Compare(a+1e-7, b) }) {
				t.Errorf("the likelihood falls: %v", report.History)
			}
			residuals := must(new(Workspace).PValues(truth, seq))
			if low := len(slices.DeleteFunc(residuals, func(p float64) bool { return !(p < 0.05) })); low > 300 ||
				low < 25 && seq[0].Values != nil {
				t.Errorf("%d of 5000 p-values are below 0.05", low)
			}
		})
	}
}

func TestPartsOfARegressionEqualTheWhole(t *testing.T) {
	for name, e := range extendedEmissions {
		m := twoStates(2, e)
		seq := sampleWithInputs(m, 300, 1)
		var belief Belief
		total := m.NewCounts()
		for _, span := range [][2]int{{0, 1}, {1, 2}, {2, 150}, {150, 300}} {
			part := vec.Map((&emit.Source{Sequence: seq}).Slice(span[0], span[1]).Sequence, func(c Channel) Channel {
				return Channel{Symbols: c.Symbols, Values: c.Values}
			})
			belief = must(m.Filter(belief, part))
			must(0, total.Add(countAll(m, []Sequence{sampleWithInputs(m, 100, uint64(span[1]))})))
		}
		near(t, name+": the filter", belief.LogLikelihood, must(m.LogLikelihood(seq)), 1e-12)
		all := vec.Map([]uint64{1, 2, 150, 300}, func(seed uint64) Sequence { return sampleWithInputs(m, 100, seed) })
		fitted, _ := mustFit(all, Options{Init: m, MaxIter: 1})
		near(t, name+": merged counts", must(must(m.Update(total, Options{})).LogLikelihood(seq)),
			must(fitted.LogLikelihood(seq)), 1e-9)
	}
}

func TestAutoregressionForecastsItsSamples(t *testing.T) {
	m, earlier := twoStates(0, Extended{Base: unitNormals(1, 6), AR: lagSlopes}), []float64{3, 8}
	belief := Belief{LogProbs: []float64{math.Log(0.3), math.Log(0.7)}, Steps: 2, Latest: [][]float64{earlier}}
	const steps = 4
	rng, ends := stats.NewRandom(1, 1), make([]float64, 200_000)
	for i := range ends {
		values, state := slices.Clone(earlier), rng.Choose([]float64{0.3, 1})
		for range steps {
			state = rng.Choose(stats.Cumulative(m.SharedParams().Transition[state]))
			last := len(values) - 1
			values = append(values,
				float64(1+5*state)+lagSlopes[state][0]*values[last]+lagSlopes[state][1]*values[last-1]+rng.Normal())
		}
		ends[i] = values[len(values)-1]
	}
	mean, variance := stat.MeanVariance(ends, nil)
	got := must(m.Forecast(belief, steps))[steps-1].Channels[0]
	near(t, "the mean", got.Mean, mean, 0.005)
	near(t, "the variance", got.Variance, variance, 0.015)
}

func TestIntervalsCoverTheTruth(t *testing.T) {
	rng := stats.NewRandom(2, 0)
	for _, family := range scalarFamilies() {
		params := references[family].draw(rng)
		truth := oneState(scalarEmission(family, params))
		covered, all := 0, 0
		for seed := range uint64(100) {
			_, seq, _ := truth.Sample(300, seed)
			fitted, report := mustFit([]Sequence{seq}, Options{Init: truth, MaxIter: 200, Tol: 1e-8, StdErrors: true})
			for j, p := range must(new(Workspace).Parameters(fitted))[2:] {
				low, high := p.Interval(report.StdErrors[Parameter{Name: p.Name}])
				all++
				if low < params[j] && params[j] < high {
					covered++
				}
			}
		}
		if share := float64(covered) / float64(all); share < 0.89 || share > 0.995 {
			t.Errorf("%s: the intervals cover the truth %v of the time", family, share)
		}
	}
}

// With a stationary start, shared slopes and a held transition, no free parameter can do better.
func TestConstrainedFitsAreMaxima(t *testing.T) {
	truth := twoStates(2, Extended{Base: unitNormals(1, 4), On: []int{1}, Coef: slopes})
	sequences := vec.Generate(30, func(i int) Sequence { return sampleWithInputs(truth, 6, uint64(i)) })
	fitted, report := mustFit(sequences, Options{
		Init: truth, MaxIter: 1000, Tol: 1e-12, Stationary: true, SharedInputs: []int{1}, SharedVariance: true,
		Hold: []Parameter{{Name: TransitionParameter, State: 1, Other: 0}},
	})
	p := fitted.Params()
	e := p.Emissions[0].(Extended)
	best := []float64{p.Transition[0][1], valuesOf(e, 0)[0], valuesOf(e, 1)[0], valuesOf(e, 0)[1], e.Coef[0][0]}
	logLik := func(x []float64) float64 {
		base := Normals(Normal{Mean: x[1:2], Variance: x[3:4]}, Normal{Mean: x[2:3], Variance: x[3:4]})
		return countAll(must(New(Params{
			Start: []float64{0.2 / (0.2 + x[0]), x[0] / (0.2 + x[0])}, Transition: [][]float64{{1 - x[0], x[0]}, {0.2, 0.8}},
			Emissions: []Emission{Extended{Base: base, On: e.On, Coef: [][]float64{x[4:], x[4:]}}}, Inputs: 2,
		})), sequences).LogLikelihood
	}
	near(t, "the log-likelihood", report.LogLikelihood, logLik(best), 1e-10)
	near(t, "the gradient", floats.Norm(fd.Gradient(nil, logLik, best, &fd.Settings{Formula: fd.Central}), 2), 0, 1e-2)
	near(t, "the number of parameters", float64(report.Parameters), 5, 0)
}

func TestAwkwardInputsGiveValidModels(t *testing.T) {
	for name, e := range extendedEmissions {
		shape := e.Shape()
		if shape.On == nil {
			continue
		}
		seq, o := sampleWithInputs(twoStates(2, e), 400, 1), DefaultOptions(2, shape)
		o.Inputs, o.Restarts = 2, 6
		_, plain := mustFit([]Sequence{seq}, o)
		// The input in the millions, a multiple of it, and a constant.
		large := vec.Map(seq[len(seq)-1].Values, func(x float64) float64 { return 1e6 * (x + 5) })
		awkward := append(seq[:len(seq)-2], Sequence{{Values: large}, {Values: vec.Divided(large, 3)},
			{Values: vec.Filled(400, 0.1)}}...)
		shape.On = []int{0, 1, 2}
		o.Shapes, o.Inputs = []Shape{shape}, 3
		_, report := mustFit([]Sequence{awkward}, o)
		near(t, name+": the log-likelihood", report.LogLikelihood, plain.LogLikelihood, 1e-4)
	}
}

// A step of the slope can put the mean at such an input beyond any number.
func TestAFarInputLeavesASizeFinite(t *testing.T) {
	p := sticky(2, 0.95, NegBin{Mean: []float64{3, 30}, Size: []float64{4, 4}})
	o := DefaultOptions(2, Shape{Family: NegBinFamily, On: []int{0}})
	o.Inputs = 1
	for seed := range uint64(5) {
		rng := stats.NewRandom(seed, 0)
		inputs := vec.Generate(600, func(int) float64 { return rng.Normal() })
		inputs[77] = 99999
		if _, _, err := Fit([]Sequence{append(rowsOf(p, len(inputs), seed), Channel{Values: inputs})}, o); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

func TestLightTailsGiveInfiniteParameters(t *testing.T) {
	even := Values(vec.Generate(300, func(i int) float64 { return float64(10 + i%5) })...)
	for _, family := range []Family{StudentFamily, NegBinFamily} {
		if got := estimate(even, DefaultOptions(1, Shape{Family: family})); got[len(got)-1] != Infinite {
			t.Errorf("%s has %v", family, got)
		}
	}
	got := estimate(Values(math.Pi, -math.Pi, 3.1, -3.1), DefaultOptions(1, Shape{Family: VonMisesFamily}))
	near(t, "the angle", math.Abs(got[0]), math.Pi, 1e-9)
}
