package hmm_test

import (
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm"
	"gonum.org/v1/gonum/stat/distuv"
)

func anyStates(shapes ...hmm.Shape) hmm.Options {
	o := hmm.DefaultOptions(1, shapes...)
	o.UpToStates, o.Patience, o.Threads = 12, 2, 1
	return o
}

// markovPath returns a function that gives the next state of a random chain.
func markovPath(rng *rand.Rand, states int, stay float64) func() int {
	state := rng.IntN(states)
	return func() int {
		if states > 1 && rng.Float64() > stay {
			state = (state + 1 + rng.IntN(states-1)) % states
		}
		return state
	}
}

// A kind is a way to draw values, with the shape that is true of them. Levels are about in deviations.
type kind struct {
	name  string
	shape hmm.Shape
	draw  func(rng *rand.Rand, level, previous float64) float64
}

var kinds = []kind{
	{"gaussian", normalShape, func(r *rand.Rand, l, _ float64) float64 { return l + r.NormFloat64() }},
	{"spreads", normalShape, func(r *rand.Rand, l, _ float64) float64 { return (1 + l) * r.NormFloat64() }},
	{"rounded", normalShape, func(r *rand.Rand, l, _ float64) float64 { return math.Round(20 + l + r.NormFloat64()) }},
	{"lags", hmm.Shape{Family: hmm.GaussianFamily, Lags: 1},
		func(r *rand.Rand, l, previous float64) float64 { return l + 0.6*previous + r.NormFloat64() }},
	{"student", hmm.Shape{Family: hmm.StudentFamily},
		func(r *rand.Rand, l, _ float64) float64 {
			return distuv.StudentsT{Mu: l, Sigma: 1, Nu: 3, Src: r}.Rand()
		}},
	{"gamma", hmm.Shape{Family: hmm.GammaFamily},
		func(r *rand.Rand, l, _ float64) float64 {
			return distuv.Gamma{Alpha: 3, Beta: math.Exp(-l / 2), Src: r}.Rand()
		}},
	{"rain", hmm.Shape{Family: hmm.GammaFamily, Zero: true},
		func(r *rand.Rand, l, _ float64) float64 { return float64(r.IntN(3)/2) * math.Exp(l/2) * r.ExpFloat64() }},
	{"lognormal", hmm.Shape{Family: hmm.LogNormalFamily},
		func(r *rand.Rand, l, _ float64) float64 { return math.Exp(0.8 * (l + r.NormFloat64())) }},
	{"beta", hmm.Shape{Family: hmm.BetaFamily},
		func(r *rand.Rand, l, _ float64) float64 { return distuv.Beta{Alpha: 1 + l*l/2, Beta: 3, Src: r}.Rand() }},
	{"poisson", hmm.Shape{Family: hmm.PoissonFamily},
		func(r *rand.Rand, l, _ float64) float64 { return distuv.Poisson{Lambda: 0.5 + l*l/2, Src: r}.Rand() }},
	{"negbin", hmm.Shape{Family: hmm.NegBinFamily}, func(r *rand.Rand, l, _ float64) float64 {
		return distuv.Poisson{Lambda: distuv.Gamma{Alpha: 2, Beta: math.Exp(-l / 2), Src: r}.Rand(), Src: r}.Rand()
	}},
}

func kindNamed(name string) kind {
	return kinds[slices.IndexFunc(kinds, func(k kind) bool { return k.name == name })]
}

func (k kind) series(rng *rand.Rand, steps, states int, stay, spacing float64) []float64 {
	next, x := markovPath(rng, states, stay), 0.0
	return generate(steps, func(int) float64 {
		x = k.draw(rng, spacing*float64(next()), x)
		return x
	})
}

func problemOf(report hmm.Report, code string) string {
	for _, w := range report.Warnings {
		if w.Code == code {
			return w.Problem
		}
	}
	return ""
}

func TestTrueModelsSeldomGetAWarning(t *testing.T) {
	fits, lengths := 220, []int{50, 100, 200, 400}
	if os.Getenv("HMM_STRESS") != "" {
		fits, lengths = 1100, []int{50, 100, 200, 400, 1000, 3000}
	}
	counts := map[string]int{hmm.WarnOutliers: 0, hmm.WarnAutocorrelated: 0, hmm.WarnWrongFamily: 0}
	for seed := range fits {
		rng, k := rand.New(rand.NewPCG(uint64(seed), 5)), kinds[seed%len(kinds)]
		states, steps := 1+rng.IntN(3), lengths[rng.IntN(len(lengths))]
		stay, spacing := 1-0.5*math.Pow(0.04, rng.Float64()), 2+4*rng.Float64()
		o, data := anyStates(k.shape), oneSeries(k.series(rng, steps, states, stay, spacing))
		if rng.IntN(4) == 0 { // beside channels of noise
			o.Shapes = append(o.Shapes, normalShape, normalShape)
			noise := func(int) float64 { return rng.NormFloat64() }
			data = oneSeries(data[0][0].Values, generate(steps, noise), generate(steps, noise))
		}
		if o.Restarts, o.UpToStates = 4, states+1; rng.IntN(2) == 0 {
			o.States, o.UpToStates = states, 0
		}
		_, report := mustFit(t, data, o)
		for code := range counts {
			if problem := problemOf(report, code); problem != "" {
				counts[code]++
				t.Logf("seed %d, %s, %d steps, %d states for %d: %s", seed, k.name, steps, report.States, states, problem)
			}
		}
	}
	t.Logf("in %d fits: %v", fits, counts)
	for code, count := range counts {
		if 50*count >= fits {
			t.Errorf("%s comes in 2%% of the fits or more", code)
		}
	}
}

func TestWrongModelsGetAWarning(t *testing.T) {
	const steps = 1500
	rng := rand.New(rand.NewPCG(6, 6))
	autoregression := func(slope float64) []float64 {
		x := 0.0
		return generate(steps, func(int) float64 { x = slope*x + rng.NormFloat64(); return x })
	}
	drawn := func(name string, states int) []float64 { return kindNamed(name).series(rng, steps, states, 0.97, 8) }
	for _, c := range []struct {
		name       string
		values     []float64
		family     hmm.Family
		states     int
		code, want string
	}{
		{"prices", autoregression(1), hmm.GaussianFamily, 0, hmm.WarnAutocorrelated, `"lags": [1, 3]`},
		{"prices in two states", autoregression(1), hmm.GaussianFamily, 2, hmm.WarnAutocorrelated, `"lags"`},
		{"autocorrelated noise", autoregression(0.8), hmm.GaussianFamily, 0, hmm.WarnAutocorrelated, `"lags"`},
		{"a drift", generate(steps, func(t int) float64 { return math.Sin(float64(t)/100) + rng.NormFloat64()/50 }),
			hmm.GaussianFamily, 0, hmm.WarnAutocorrelated, `"lags"`},
		{"heavy tails", drawn("student", 2), hmm.GaussianFamily, 0, hmm.WarnWrongFamily, `"student"`},
		{"heavy tails in two states", drawn("student", 2), hmm.GaussianFamily, 2, hmm.WarnWrongFamily, `"student"`},
		{"skewed", drawn("lognormal", 1), hmm.GaussianFamily, 0, hmm.WarnWrongFamily, `"lognormal"`},
		{"skewed in two states", drawn("gamma", 2), hmm.GaussianFamily, 2, hmm.WarnWrongFamily, `"gamma"`},
		{"skewed about 0", generate(steps, func(int) float64 { return rng.ExpFloat64() - 1 }), hmm.GaussianFamily, 0,
			hmm.WarnWrongFamily, `"components"`},
		{"counts that vary", drawn("negbin", 2), hmm.PoissonFamily, 2, hmm.WarnWrongFamily, `"negbin"`},
	} {
		o := anyStates(hmm.Shape{Family: c.family})
		if o.Restarts = 4; c.states > 0 {
			o.States, o.UpToStates = c.states, 0
		}
		_, report := mustFit(t, oneSeries(c.values), o)
		if t.Log(c.name, report.States, problemOf(report, c.code)); !strings.Contains(problemOf(report, c.code), c.want) {
			t.Errorf("%s: the warnings are %v, want %s with %s", c.name, report.Warnings, c.code, c.want)
		}
	}
}

func TestTheFamilyIsChosen(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 7))
	o := hmm.DefaultOptions(2, normalShape)
	o.ChooseFamily, o.Restarts = []int{0}, 3
	for _, k := range kinds {
		if k.shape.Lags > 0 {
			continue
		}
		values := k.series(rng, 1500, 2, 0.97, 4)
		if k.name == "rain" { // in units in which a density is large
			values = generate(len(values), func(t int) float64 { return math.Ceil(values[t]*20) / 1e5 })
		}
		m, report := mustFit(t, oneSeries(values), o)
		tinyGamma := k.name == "rain" && m.Shapes()[0].Family == hmm.BetaFamily // which is the same distribution
		if m.Shapes()[0].Family != k.shape.Family && !tinyGamma {
			t.Errorf("%s: chose %v among %d", k.name, m.Shapes()[0].Family, len(report.Candidates))
		}
	}
	o.Shapes, o.ChooseFamily = []hmm.Shape{{Family: hmm.GaussianFamily, Channels: 3}}, []int{0, 1, 2}
	channel := func(name string) []float64 {
		return generate(800, func(t int) float64 { return kindNamed(name).draw(rng, float64(t/40%2*4), 0) })
	}
	data := oneSeries(channel("lognormal"), channel("poisson"), channel("student"))
	want := []hmm.Family{hmm.LogNormalFamily, hmm.PoissonFamily, hmm.StudentFamily}
	if _, report := mustFit(t, data, o); !slices.Equal(report.Families, want) {
		t.Errorf("chose %v, want %v", report.Families, want)
	}
}

func TestWholeNumbersAreComparedOnTheirGrid(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 8))
	values := generate(500, func(int) float64 { return math.Round(5 + 0.6*rng.NormFloat64()) })
	m, _ := mustFit(t, oneSeries(values), hmm.DefaultOptions(1, normalShape))
	fitted := m.Params().Emissions[0].(hmm.Gaussian).States[0].Components[0]
	normal, want := distuv.Normal{Mu: fitted.Mean[0], Sigma: math.Sqrt(fitted.Variance[0])}, 0.0
	for _, x := range values {
		want += math.Log(normal.CDF(x+0.5) - normal.CDF(x-0.5))
	}
	o := hmm.DefaultOptions(1, normalShape)
	o.ChooseFamily = []int{0}
	_, report := mustFit(t, oneSeries(values), o)
	if got := report.Candidates[0]; got.Families[0] != hmm.GaussianFamily || math.Abs(got.LogLikelihood-want) > 0.01 {
		t.Errorf("the candidate %v scores %v, want %v", got.Families, got.LogLikelihood, want)
	}
}

func TestLagsAreComparedOnTheSameSteps(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 9))
	for _, unit := range []float64{1e-6, 1e6} { // each further step would favour fewer lags in one, and more in the other
		var x [2]float64
		values := generate(1000, func(t int) float64 {
			if x[0], x[1] = 0.5*x[0]-0.4*x[1]+unit*rng.NormFloat64(), x[0]; t%50 == 49 {
				return math.NaN()
			}
			return x[0]
		})
		o := hmm.DefaultOptions(1, hmm.Shape{Family: hmm.GaussianFamily, Lags: 4})
		o.LagsFrom = new(0)
		m, report := mustFit(t, oneSeries(values), o)
		if m.Shapes()[0].Lags != 2 || len(report.Candidates) != 5 || report.AtRangeEnd || report.Observations != 20*47 {
			t.Errorf("chose %d lags, with the report %+v", m.Shapes()[0].Lags, report)
		}
		for _, candidate := range report.Candidates {
			if candidate.Observations != 20*45 {
				t.Errorf("%d lags are scored on %d steps", candidate.Lags, candidate.Observations)
			}
		}
	}
}

func TestChoicesAndWarningsIgnoreOrderAndThreads(t *testing.T) {
	rng := rand.New(rand.NewPCG(10, 10))
	var data []hmm.Sequence
	for range 12 {
		values := kindNamed("student").series(rng, 250, 2, 0.95, 6)
		data = append(data, oneSeries(generate(len(values), func(t int) float64 { return math.Round(values[t]) }))...)
	}
	data[3][0].Values[9] = 65535
	given := hmm.DefaultOptions(2, normalShape)
	open := hmm.DefaultOptions(2, hmm.Shape{Family: hmm.GaussianFamily, Lags: 1})
	open.ChooseFamily, open.LagsFrom, open.Restarts = []int{0}, new(0), 2
	for _, o := range []hmm.Options{given, open} {
		o.Threads = 1
		m, want := mustFit(t, data, o)
		slices.Reverse(data)
		o.Threads = 3
		again, got := mustFit(t, data, o)
		got.Outliers[0].Sequence = len(data) - 1 - got.Outliers[0].Sequence
		if !reflect.DeepEqual(m.Params(), again.Params()) || !reflect.DeepEqual(got, want) {
			t.Errorf("one fit reports %+v, and the other %+v", want, got)
		}
	}
}

func TestNothingIrrelevantRulesOutAFamily(t *testing.T) {
	rng := rand.New(rand.NewPCG(11, 11))
	values := generate(400, func(int) float64 { return 3 * rng.ExpFloat64() })
	values[70] = math.NaN()
	open := hmm.DefaultOptions(1, normalShape)
	open.ChooseFamily = []int{0}
	want, _ := mustFit(t, oneSeries(values), open)
	diagonal, lagged := open, open
	diagonal.Covariance = hmm.Diagonal
	lagged.Shapes, lagged.LagsFrom = []hmm.Shape{{Family: hmm.GaussianFamily, Lags: 2}}, new(0)
	values[70] = -999
	for name, o := range map[string]hmm.Options{"a glitch": open, "diagonal": diagonal, "lags from 0": lagged} {
		got, report := mustFit(t, oneSeries(values), o)
		if got.Shapes()[0].Family != hmm.GammaFamily || !reflect.DeepEqual(got.Params(), want.Params()) {
			t.Errorf("%s: the fit is %v, want %v", name, got.Params(), want.Params())
		}
		for _, c := range report.Candidates {
			if c.Observations != report.Candidates[0].Observations {
				t.Errorf("%s: %v with %d lags is scored on %d steps", name, c.Families, c.Lags, c.Observations)
			}
		}
	}
}

func TestCountsGetAMassAtZero(t *testing.T) {
	rng := rand.New(rand.NewPCG(12, 12))
	data := oneSeries(generate(600, func(int) float64 {
		return float64(rng.IntN(2)) * distuv.Poisson{Lambda: 3, Src: rng}.Rand()
	}))
	o := hmm.DefaultOptions(1, normalShape)
	o.ChooseFamily = []int{0}
	if m, _ := mustFit(t, data, o); m.Shapes()[0].Family != hmm.PoissonFamily || !m.Shapes()[0].Zero {
		t.Errorf("chose %+v", m.Shapes())
	}
	_, report := mustFit(t, data, hmm.DefaultOptions(1, hmm.Shape{Family: hmm.PoissonFamily}))
	if problem := problemOf(report, hmm.WarnWrongFamily); !strings.Contains(problem, `try "zero": true`) {
		t.Errorf("the advice is %q", problem)
	}
}

func TestAdviceNamesTheOptionsInItsWay(t *testing.T) {
	rng := rand.New(rand.NewPCG(13, 13))
	wave := generate(300, func(t int) float64 { return math.Sin(float64(t) / 9) })
	skewed := kindNamed("lognormal").series(rng, 600, 1, 1, 0)
	for _, c := range []struct {
		values     []float64
		change     func(*hmm.Options)
		code, want string
	}{
		{wave, func(o *hmm.Options) { o.Components = 2 }, hmm.WarnAutocorrelated, "[1, 3] without components"},
		{wave, func(o *hmm.Options) { o.Covariance = hmm.Full }, hmm.WarnAutocorrelated, "[1, 3], or fit"},
		{skewed, func(o *hmm.Options) { o.Covariance = hmm.Full }, hmm.WarnWrongFamily, `"lognormal" without covariance`},
		{kindNamed("gamma").series(rng, 2000, 1, 1, 0), func(o *hmm.Options) { o.SharedVariance = true },
			hmm.WarnWrongFamily, `"gamma" without a shared variance`},
	} {
		o := hmm.DefaultOptions(1, normalShape)
		c.change(&o)
		if _, report := mustFit(t, oneSeries(c.values), o); !strings.Contains(problemOf(report, c.code), c.want) {
			t.Errorf("the warnings are %v, want %s", report.Warnings, c.want)
		}
	}
}

func TestAnInputThatDecidesAMoveIsNotCalledDistant(t *testing.T) {
	warned := 0
	for seed := range uint64(6) {
		rng, state := rand.New(rand.NewPCG(seed, 14)), 0.0
		input := generate(200, func(int) float64 { return rng.NormFloat64() })
		values := generate(len(input), func(t int) float64 {
			if state == 0 && input[t] > 0.8 || state == 1 && input[t] < -0.8 {
				state = 1 - state
			}
			return 10*state + rng.NormFloat64()
		})
		o := hmm.DefaultOptions(2, normalShape)
		o.Inputs, o.TransitionOn, o.Smoothing = 1, []int{0}, 0.001
		_, report := mustFit(t, oneSeries(values, input), o)
		problem := problemOf(report, hmm.WarnAtBound)
		if warned += min(1, len(problem)); strings.Contains(problem, "distant") {
			t.Errorf("seed %d: the warning is %q", seed, problem)
		}
	}
	if warned == 0 {
		t.Error("no fit met a bound")
	}
}

func TestAStateThatHoldsOnlyMissingStepsIsUnused(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 15))
	values := generate(300, func(t int) float64 { return []float64{rng.NormFloat64(), math.NaN()}[t%3/2] })
	o := hmm.DefaultOptions(0)
	o.Freeze = hmm.FreezeTransition
	o.Init, _ = hmm.New(hmm.Params{Start: []float64{0.5, 0.5}, Transition: [][]float64{{0.5, 0.5}, {0.5, 0.5}},
		Emissions: []hmm.Emission{hmm.Normals(
			hmm.Normal{Mean: []float64{0}, Variance: []float64{1}}, hmm.Normal{Mean: []float64{99}, Variance: []float64{1}})}})
	if _, report := mustFit(t, oneSeries(values), o); problemOf(report, hmm.WarnUnusedState) == "" {
		t.Errorf("the warnings are %v", report.Warnings)
	}
}

func TestAnInputThatOneStateLacksIsWarnedOf(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 16))
	power := generate(800, func(t int) float64 { return float64(t/20%2*10) + rng.NormFloat64() })
	speed := generate(len(power), func(int) float64 { return 100 + rng.NormFloat64() })
	load := generate(len(power), func(t int) float64 { return []float64{math.NaN(), rng.NormFloat64()}[t/20%2] })
	o := hmm.DefaultOptions(2, hmm.Shape{Family: hmm.GaussianFamily}, hmm.Shape{Family: hmm.GaussianFamily, On: []int{0}})
	o.Inputs = 1
	data := []hmm.Sequence{{{Values: power}, {Values: speed}, {Values: load}}}
	isLacking := func(w hmm.Warning) bool { return w.Code == hmm.WarnFewObservations && w.State == 0 && w.Channel == 1 }
	m, report := mustFit(t, data, o)
	if !slices.ContainsFunc(report.Warnings, isLacking) {
		t.Errorf("the warnings are %v", report.Warnings)
	}
	o = hmm.DefaultOptions(0)
	o.Init, o.Freeze = m, hmm.FreezeEmission
	if _, report = mustFit(t, data, o); slices.ContainsFunc(report.Warnings, isLacking) {
		t.Errorf("with nothing to learn, the warnings are %v", report.Warnings)
	}
}

func TestALabelledStateThatLacksTheInputOfALoneChannelIsWarnedOf(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 17))
	labels := make([]int32, 400)
	for t := range labels {
		labels[t] = int32(t / 20 % 2)
	}
	speed := generate(len(labels), func(t int) float64 { return 10*float64(labels[t]) + rng.NormFloat64() })
	load := generate(len(labels), func(t int) float64 { return []float64{math.NaN(), rng.NormFloat64()}[labels[t]] })
	o := hmm.DefaultOptions(2, hmm.Shape{Family: hmm.GaussianFamily, On: []int{0}})
	o.Inputs = 1
	_, report, err := hmm.FitLabeled([]hmm.Sequence{{{Values: speed}, {Values: load}}}, [][]int32{labels}, o)
	isLacking := func(w hmm.Warning) bool { return w.Code == hmm.WarnFewObservations && w.State == 0 && w.Channel == 0 }
	if err != nil || !slices.ContainsFunc(report.Warnings, isLacking) {
		t.Errorf("the error is %v, and the warnings are %v", err, report.Warnings)
	}
}

func TestAChannelThatOneStateLacksIsWarnedOf(t *testing.T) {
	for lags := range 2 {
		for _, isLogged := range []bool{false, true} {
			rng := rand.New(rand.NewPCG(2, 15))
			power := generate(800, func(t int) float64 { return float64(t/20%2*5) + rng.NormFloat64() })
			speed := generate(len(power), func(t int) float64 {
				if t/20%2 == 0 && (!isLogged || t%20 > 2) {
					return math.NaN()
				}
				return 100 + rng.NormFloat64()
			})
			shape := hmm.Shape{Family: hmm.GaussianFamily, Lags: lags}
			_, report := mustFit(t, []hmm.Sequence{{{Values: power}, {Values: speed}}}, hmm.DefaultOptions(2, shape, shape))
			warned := slices.ContainsFunc(report.Warnings, func(w hmm.Warning) bool {
				return w.Code == hmm.WarnFewObservations && w.State == 0 && w.Channel == 1
			})
			if warned == isLogged {
				t.Errorf("with %d lags, where logged is %v, the warnings are %v", lags, isLogged, report.Warnings)
			}
		}
	}
}
