package hmm

import (
	"math"
	"slices"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distmv"
	"gonum.org/v1/gonum/stat/distuv"
)

// The regressions of symbols, and of channels that covary. Both read the second of two inputs.
var (
	choices = Categorical{Prob: [][]float64{{0.5, 0.3, 0.2}, {0.1, 0.2, 0.7}}, On: []int{1},
		Coef: [][][]float64{{{0}, {2}, {-1}}, {{0}, {-2}, {1}}}}
	coupled = VectorRegression{On: []int{1}, Lags: 2,
		Base: Normals(Normal{Mean: []float64{1, 0}, Covariance: [][]float64{{1, 0.8}, {0.8, 2}}},
			Normal{Mean: []float64{6, 3}, Covariance: [][]float64{{2, -0.5}, {-0.5, 1}}}),
		Slopes: [][][]float64{
			{{0.5, 0.4, 0.2, 0.1, 0}, {-1, -0.3, 0.5, 0, 0.1}}, {{-0.3, 0.2, -0.4, 0, 0.2}, {1, 0.3, 0.1, -0.2, 0}},
		}}
)

func inFirstState(e Emission) *Model {
	p := twoStates(2, e).Params()
	p.Start, p.Transition = []float64{1, 0}, [][]float64{{1, 0}, {0, 1}}
	return must(New(p))
}

func TestLogitGivesEachSymbolItsOdds(t *testing.T) {
	const x = 0.7
	e := choices
	e.Prob, e.Unknown = [][]float64{{0.45, 0.27, 0.18}, {0.1, 0.2, 0.7}}, []float64{0.1, 0}
	odds := []float64{0.5, 0.3 * math.Exp(2*x), 0.2 * math.Exp(-x)}
	probs := vec.Divided(odds, vec.Sum(odds)/0.9)
	m, w := inFirstState(e), new(Workspace)
	seq := Sequence{{Symbols: []int32{2, 0, 3, Missing}}, {Values: make([]float64, 4)},
		{Values: []float64{x, math.NaN(), x, x}}}
	near(t, "the likelihood", must(m.LogLikelihood(seq)), math.Log(probs[2]*0.1), 1e-12)
	near(t, "the p-value", must(w.PValues(m, seq))[0], probs[2], 1e-12)
	if got := must(w.Expected(m, seq))[0].Symbols; !slices.Equal(got, []int32{1, Missing, 1, 1}) {
		t.Errorf("it expects %v", got)
	}
	must(0, w.ForecastWith(m, Belief{}, 1, seq[1:], func(f Forecast) error {
		near(t, "the forecast", f.Channels[0].Symbols[1], probs[1], 1e-12)
		return nil
	}))
}

func TestVectorRegressionScoresTheChannelsThatAStepHas(t *testing.T) {
	const x = 0.7
	nan := math.NaN()
	// The second step lacks a channel, so the third lacks a lag.
	seq := Sequence{{Values: []float64{3, 2, 1}, Earlier: []float64{-1, 2}},
		{Values: []float64{1, nan, 1}, Earlier: []float64{4, 5}}, {Values: make([]float64, 3)}, {Values: []float64{x, 0, 0}}}
	mean := []float64{1 + 0.5*x + 0.4*2 + 0.2*5 - 0.1, -x - 0.3*2 + 0.5*5 + 0.1*4}
	first, _ := distmv.NewNormal(mean, mat.NewSymDense(2, []float64{1, 0.8, 0.8, 2}), nil)
	second := distuv.Normal{Mu: 1 + 0.4*3 + 0.2*1 + 0.1*2, Sigma: 1}
	m := inFirstState(coupled)
	near(t, "the likelihood", must(m.LogLikelihood(seq)), first.LogProb([]float64{3, 1})+second.LogProb(2), 1e-12)
	near(t, "a residual", must(new(Workspace).Residuals(m, seq))[1].Values[0], (1-mean[1])/math.Sqrt2, 1e-9)
}

func TestVectorAutoregressionForecastsItsSamples(t *testing.T) {
	const steps, draws = 3, 60_000
	m, inputs := twoStates(2, coupled), Sequence{{Values: make([]float64, steps)}, {Values: []float64{1, -1, 2}}}
	belief := Belief{LogProbs: []float64{math.Log(0.3), math.Log(0.7)}, Steps: 2, Latest: [][]float64{{3, 8}, {-2, 1}}}
	rng, ends := stats.NewRandom(1, 1), vec.Matrix(2, draws)
	for i := range draws {
		x, state := []float64{0, 8, 1, 3, -2}, rng.Choose([]float64{0.3, 1})
		for _, x[0] = range inputs[1].Values {
			state = rng.Choose(stats.Cumulative(m.SharedParams().Transition[state]))
			normal, z := coupled.Base.States[state].Components[0], []float64{rng.Normal(), rng.Normal()}
			for c, lower := range stats.PortableCholesky(normal.Covariance) {
				ends[c][i] = normal.Mean[c] + lower[0]*z[0] + float64(c)*lower[c]*z[c]
				for j, slope := range coupled.Slopes[state][c] {
					ends[c][i] += slope * x[j]
				}
			}
			x = []float64{0, ends[0][i], ends[1][i], x[1], x[2]}
		}
	}
	var last Forecast
	must(0, new(Workspace).ForecastWith(m, belief, steps, inputs, func(f Forecast) error {
		last = f
		return nil
	}))
	for c, values := range ends {
		mean, variance := stat.MeanVariance(values, nil)
		near(t, "the mean", last.Channels[c].Mean, mean, 4*math.Sqrt(variance/draws))
		near(t, "the variance", last.Channels[c].Variance, variance, 0.02)
	}
}

// No parameter that is free can do better, where channels are missing and slopes are shared or frozen.
func TestBoundRegressionsReachTheirMaxima(t *testing.T) {
	for name, c := range map[string]struct {
		Emission
		Options
	}{
		"shared odds": {choices, Options{SharedInputs: []int{1}}},
		"frozen odds": {choices, Options{Hold: []Parameter{{Name: CoefParameter, Component: 1, Other: 1}}}},
		"gaps":        {coupled, Options{}},
		"shared lags": {coupled, Options{SharedLags: true, Covariance: Tied}},
		"frozen lag":  {coupled, Options{Hold: []Parameter{{Name: ARParameter, Channel: 1, Other: 0}}}},
	} {
		o := c.Options
		o.Init, o.MaxIter, o.Tol = twoStates(2, c.Emission), 1000, 1e-10
		seq := sampleWithInputs(o.Init, 600, 1)
		for step := 5; step < 600; step += 9 {
			makeGap(seq[0], step)
		}
		fitted, _ := mustFit([]Sequence{seq}, o)
		counts := countAll(fitted, []Sequence{seq})
		score, options := fitted.compiled.Score(&new(Workspace).begin().Meter, counts, false), o.forUpdate(0)
		gradient := map[int]float64{}
		options.EachFree(fitted.compiled.Given, func(slot param.Slot, number int) {
			if slot.Range == param.Real {
				gradient[number] += score[slot.Key]
			}
		})
		for number, derivative := range gradient {
			if !(math.Abs(derivative) < 0.01) {
				t.Errorf("%s: free parameter %d has the derivative %v", name, number, derivative)
			}
		}
	}
}

// Were each symbol moved against a rare first one, this would take thousands of updates.
func TestLogitConvergesWhateverItsFirstSymbol(t *testing.T) {
	e := Categorical{Prob: [][]float64{{0.002, 0.3, 0.3, 0.398}}, On: []int{1}, Coef: [][][]float64{{{0}, {1}, {2}, {0}}}}
	truth := must(New(Params{Start: []float64{1}, Transition: [][]float64{{1}}, Emissions: []Emission{e}, Inputs: 2}))
	o := DefaultOptions(1, e.Shape())
	o.Inputs = 2
	_, report := mustFit([]Sequence{sampleWithInputs(truth, 3000, 1)}, o)
	if !report.Converged || len(report.History) > 20 || report.Warnings != nil {
		t.Errorf("it took %d updates, and warns %v", len(report.History), report.Warnings)
	}
}

func TestSeparationIsWarnedOf(t *testing.T) {
	rng := stats.NewRandom(1, 1)
	either := func(logOdds float64) int32 {
		if rng.Open() < 1/(1+math.Exp(-logOdds)) {
			return 1
		}
		return 0
	}
	for name, c := range map[string]struct {
		separated bool
		step      func(t int, x float64) (symbol int32, first, second float64)
	}{
		"a threshold": {true, func(_ int, x float64) (int32, float64, float64) { return either(1e9 * x), x, 1 }},
		"in years":    {true, func(_ int, x float64) (int32, float64, float64) { return either(1e9 * x), 2020 + x, 1 }},
		"two groups": {true, func(_ int, x float64) (int32, float64, float64) {
			return 2*either(1e9*x) + either(0), x, rng.Normal()
		}},
		"one of three": {true, func(_ int, x float64) (int32, float64, float64) {
			return either(-1e9*x) * (1 + either(x)), x, 1
		}},
		"a rare sign": {true, func(t int, x float64) (int32, float64, float64) {
			sign := float64(max(0, 1-t%100))
			return either(x + 1e9*sign), x, sign
		}},
		"a strong effect": {false, func(_ int, x float64) (int32, float64, float64) { return either(12 * x), x, 2 * x }},
		"ordered symbols": {false, func(_ int, x float64) (int32, float64, float64) {
			return either(12*(x-1)) + either(12*(x+1)), x, 1
		}},
		"a glitch": {false, func(t int, x float64) (int32, float64, float64) {
			if t == 7 {
				x = 1e6
			}
			return either(x), x, 1
		}},
	} {
		for _, steps := range []int{400, 5000} {
			seq := Sequence{{Symbols: make([]int32, steps)}, {Values: make([]float64, steps)}, {Values: make([]float64, steps)}}
			for t := range steps {
				seq[0].Symbols[t], seq[1].Values[t], seq[2].Values[t] = c.step(t, rng.Normal())
			}
			o := DefaultOptions(1, Shape{Symbols: int(slices.Max(seq[0].Symbols)) + 1, On: []int{0, 1}})
			o.Inputs = 2
			fitted, report := mustFit([]Sequence{seq}, o)
			if slices.ContainsFunc(report.Warnings, func(w Warning) bool { return w.Code == WarnSeparated }) != c.separated {
				t.Errorf("%s in %d steps: the warnings are %v", name, steps, report.Warnings)
			}
			near(t, name+": the likelihood", must(must(New(fitted.Params())).LogLikelihood(seq)), report.LogLikelihood, 1e-9)
		}
	}
}

func TestCovarianceJoinsAutoregressions(t *testing.T) {
	one := func(i int) Emission {
		return Extended{Base: unitNormals(float64(i), 6), On: []int{1}, Coef: slopes, AR: lagSlopes}
	}
	apart := twoStates(2, one(0), one(1), one(2))
	seq := sampleWithInputs(apart, 200, 1)
	joined, report := mustFit([]Sequence{seq}, Options{Init: apart, Covariance: Full})
	if shapes := joined.Shapes(); len(shapes) != 1 || shapes[0].Lags != 2 {
		t.Errorf("the shapes are %v", shapes)
	}
	near(t, "the likelihood", report.LogLikelihood, must(apart.LogLikelihood(seq)), 1e-12)
}

func TestRangeOfLagsFindsThoseOfAVectorAutoregression(t *testing.T) {
	shape := Shape{Family: GaussianFamily, On: []int{1}, Lags: 3}
	for _, shape.On = range [][]int{{1}, nil} {
		o := DefaultOptions(2, shape, shape)
		o.Inputs, o.Covariance, o.LagsFrom, o.Restarts = 2, Full, new(0), 3
		_, report := mustFit([]Sequence{sampleWithInputs(twoStates(2, coupled), 2500, 1)}, o)
		if report.Lags != 2 || slices.ContainsFunc(report.Candidates, func(r Report) bool { return r.Observations != 2497 }) {
			t.Errorf("it chose %d lags among %v", report.Lags, report.Candidates)
		}
	}
}

// Within one state, the covariance of the latest values follows S ← A S Aᵀ + Σ, with the companion matrix A.
func TestVectorAutoregressionHasExactVariances(t *testing.T) {
	const steps = 5
	companion := mat.NewDense(4, 4, slices.Concat(coupled.Slopes[0][0][1:], coupled.Slopes[0][1][1:],
		[]float64{1, 0, 0, 0, 0, 1, 0, 0}))
	noise, latest := mat.NewDense(4, 4, []float64{1, 0.8, 0, 0, 0.8, 2, 15: 0}), mat.NewDense(4, 4, nil)
	belief := Belief{LogProbs: []float64{0, vec.NegInf}, Steps: 2, Latest: [][]float64{{3, 8}, {-2, 1}}}
	inputs := slices.Repeat(Values(make([]float64, steps)...), 2)
	must(0, new(Workspace).ForecastWith(inFirstState(coupled), belief, steps, inputs, func(f Forecast) error {
		var moved mat.Dense
		moved.Product(companion, latest, companion.T())
		latest.Add(&moved, noise)
		for c, got := range f.Channels {
			near(t, "a variance", got.Variance, latest.At(c, c), 1e-12)
		}
		return nil
	}))
}
