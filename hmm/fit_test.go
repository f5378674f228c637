package hmm

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"
)

func drawFit(t *rapid.T) ([]Sequence, Options) {
	g := generator{Random: stats.NewRandom(rapid.Uint64().Draw(t, "seed"), 0)}
	kinds := drawKinds(t)
	lengths := append(rapid.SliceOfN(rapid.IntRange(1, 40), 0, 3).Draw(t, "lengths"), 30)
	o := DefaultOptions(rapid.IntRange(1, 4).Draw(t, "states"),
		vec.Map(g.params(1, false, kinds).Emissions, Emission.Shape)...)
	if len(slices.DeleteFunc(slices.Clone(o.Shapes), isNotGaussian)) == 1 {
		o.Covariance = Covariance(rapid.IntRange(0, int(Spherical)).Draw(t, "covariance"))
		o.Components = rapid.IntRange(1, 2).Draw(t, "components")
	}
	o.Smoothing = rapid.SampledFrom([]float64{0, 0.001, 2}).Draw(t, "smoothing")
	o.Stop = rapid.Bool().Draw(t, "stop")
	o.Restarts, o.MaxIter, o.KeepOutliers = 3, 15, true
	return vec.Map(lengths, func(length int) Sequence { return g.sequence(length, kinds) }), o
}

func countAll(m *Model, sequences []Sequence) *Counts {
	counter := m.NewCounter()
	for _, seq := range sequences {
		must(0, counter.Add(seq))
	}
	return must(counter.Counts())
}

func TestObjectiveNeverFalls(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sequences, o := drawFit(t)
		o.MaxIter = 1
		m, _, err := Fit(sequences, o)
		if err != nil {
			t.Fatal(err)
		}
		// Backoff changes which symbols count as unknown, and so the objective itself.
		p := m.Params()
		for i, e := range p.Emissions {
			if c, ok := e.(Categorical); ok {
				c.Backoff = false
				p.Emissions[i] = c
			}
		}
		m = must(New(p))
		previous := vec.NegInf
		for iteration := range 20 {
			counts := countAll(m, sequences)
			objective := counts.LogLikelihood + m.compiled.LogPrior(new(work.Meter), new(o.forUpdate(0)))
			if !(objective >= previous-1e-7*math.Abs(objective)-1e-9) {
				t.Fatalf("update %d lowered the objective from %v to %v", iteration, previous, objective)
			}
			previous, m = objective, must(m.Update(counts, o))
		}
	})
}

func TestFittedModelsAreValidAndReported(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sequences, o := drawFit(t)
		m, report, err := Fit(sequences, o)
		if err != nil {
			t.Fatal(err)
		}
		near(t, "reported log-likelihood", report.LogLikelihood, countAll(must(New(m.Params())), sequences).LogLikelihood,
			1e-9)
		if o.Smoothing == 0 {
			return
		}
		strange := vec.Map(sequences[0], func(c Channel) Channel { // within every family's support
			if c.Symbols != nil {
				return Channel{Symbols: []int32{2, 1, 0, 99, 0}}
			}
			return Channel{Values: []float64{1, 1e15, 7, 1, 1}}
		})
		first := 0
		for _, shape := range o.Shapes {
			if shape.Family == BetaFamily || shape.Family == VonMisesFamily {
				strange[first].Values = []float64{0.5, 1e-15, 0.999999, 0.5, 0.5}
			}
			first += shape.Channels
		}
		if got := must(m.LogLikelihood(strange)); math.IsInf(got, 0) || math.IsNaN(got) {
			t.Fatalf("a strange sequence has log-likelihood %v", got)
		}
	})
}

func TestFitIgnoresOrderAndThreads(t *testing.T) {
	for _, kinds := range emissionKinds[2:] {
		g := generator{Random: stats.NewRandom(5, 5)}
		sequences := vec.Generate(40, func(int) Sequence { return g.sequence(1000, kinds) })
		o := DefaultOptions(3, vec.Map(g.params(1, false, kinds).Emissions, Emission.Shape)...)
		o.Restarts, o.MaxIter = 3, 3
		var first Params
		for _, o.Threads = range []int{1, 2, 7} {
			g.Shuffle(len(sequences), func(i, j int) { sequences[i], sequences[j] = sequences[j], sequences[i] })
			m, _, err := Fit(sequences, o)
			if err != nil {
				t.Fatal(err)
			}
			if o.Threads == 1 {
				first = m.Params()
			} else if !reflect.DeepEqual(m.Params(), first) {
				t.Errorf("%v: the model differs on %d threads", kinds, o.Threads)
			}
		}
	}
}

func TestUnitsChangeNoPath(t *testing.T) {
	truth := must(New(Params{
		Start: []float64{0.5, 0.5}, Transition: [][]float64{{0.9, 0.1}, {0.2, 0.8}},
		Emissions: []Emission{Normals(
			Normal{Mean: []float64{0, 1}, Variance: []float64{1, 2}}, Normal{Mean: []float64{3, -1}, Variance: []float64{2, 1}},
		)},
	}))
	rapid.Check(t, func(t *rapid.T) {
		_, seq, _ := truth.Sample(150, rapid.Uint64().Draw(t, "seed"))
		o := DefaultOptions(2, truth.Shapes()...)
		o.Restarts, o.Covariance = 4, rapid.SampledFrom([]Covariance{Diagonal, Full, Tied}).Draw(t, "covariance")
		decode := func() []int32 {
			m, _, err := Fit([]Sequence{seq}, o)
			return must(must(m, err).Viterbi(seq)).States
		}
		want := decode()
		values := seq[rapid.IntRange(0, 1).Draw(t, "channel")].Values
		floats.AddConst(rapid.SampledFrom([]float64{0, -1e3, 1e9}).Draw(t, "shift"), values)
		floats.Scale(math.Pow(10, float64(rapid.IntRange(-12, 12).Draw(t, "scale"))), values)
		if got := decode(); !slices.Equal(got, want) {
			t.Fatalf("path is %v, was %v", got, want)
		}
	})
}

func TestRefittingASampleRecoversTheModel(t *testing.T) {
	one := func(mean, variance float64) Normal {
		return Normal{Mean: []float64{mean}, Variance: []float64{variance}}
	}
	for name, c := range map[string]struct {
		emission Emission
		options  func(*Options)
	}{
		"categorical": {Categorical{Prob: [][]float64{{0.8, 0.15, 0.05}, {0.1, 0.2, 0.7}}}, nil},
		"poisson":     {Poisson{[]float64{3, 200}}, nil},
		"gaussian":    {Normals(one(-1, 0.5), one(2, 2)), nil},
		"full with gaps": {Normals(
			Normal{Mean: []float64{0, 0}, Covariance: [][]float64{{1, 0.8}, {0.8, 1}}},
			Normal{Mean: []float64{3, 1}, Covariance: [][]float64{{2, -1}, {-1, 1}}},
		), func(o *Options) { o.Covariance = Full }},
		"mixture": {Gaussian{[]Mixture{
			{Weights: []float64{0.5, 0.5}, Components: []Normal{one(-9, 1), one(-3, 1)}},
			{Weights: []float64{0.5, 0.5}, Components: []Normal{one(3, 1), one(9, 1)}},
		}}, func(o *Options) { o.Components = 2 }},
	} {
		t.Run(name, func(t *testing.T) {
			truth := must(New(Params{Start: []float64{1, 0}, Transition: [][]float64{{0.95, 0.05}, {0.1, 0.9}},
				Emissions: []Emission{c.emission}}))
			_, seq, _ := truth.Sample(20_000, 1)
			for step := 0; step < seq.Len() && len(seq) > 1; step += 3 {
				seq[step%2].Values[step] = math.NaN()
			}
			o := DefaultOptions(2, truth.Shapes()...)
			o.Restarts, o.MaxIter = 4, 60
			if c.options != nil {
				c.options(&o)
			}
			m, report, err := Fit([]Sequence{seq}, o)
			if err != nil {
				t.Fatal(err)
			}
			if !floats.EqualApprox(slices.Concat(m.given.Transition...), slices.Concat(truth.given.Transition...), 0.015) {
				t.Errorf("transitions are %v", m.given.Transition)
			}
			// Wilks: twice the gain over the truth is about chi-squared in the parameters.
			if gain := report.LogLikelihood - must(truth.LogLikelihood(seq)); gain < 0 || gain > 2*float64(report.Parameters) {
				t.Errorf("the fit gains %v over the true model, with %d parameters", gain, report.Parameters)
			}
		})
	}
}

func TestMergedCountsEqualOnePass(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sequences, o := drawFit(t)
		o.MaxIter = 1
		m, _, err := Fit(sequences, o)
		merged := must(m, err).NewCounts()
		for _, seq := range sequences {
			must(0, merged.Add(countAll(m, []Sequence{seq})))
		}
		o.Init, o.Restarts, o.Tol = m, 1, 0
		_, report, err := Fit(sequences, o)
		near(t, "log-likelihood after one update", countAll(must(m.Update(merged, o)), sequences).LogLikelihood,
			must(report, err).LogLikelihood, 1e-7)
	})
}

func TestPartlyLabeledData(t *testing.T) {
	truth := must(New(Params{
		Start: []float64{1, 0}, Transition: [][]float64{{0.9, 0.1}, {0.1, 0.9}},
		Emissions: []Emission{Poisson{[]float64{12, 4}}},
	}))
	labels, seq, _ := truth.Sample(5000, 2)
	for step := range labels {
		if step%250 != 0 {
			labels[step] = Missing
		}
	}
	m, _, err := FitLabeled([]Sequence{seq}, [][]int32{labels}, DefaultOptions(2, truth.Shapes()...))
	if rates := must(m, err).Params().Emissions[0].(Poisson).Rate; !floats.EqualApprox(rates, []float64{12, 4}, 0.03) {
		t.Errorf("rates are %v", rates)
	}
	near(t, "chance of staying", m.given.Transition[0][0], 0.9, 0.02)
}

func TestParameterCounts(t *testing.T) {
	normal := Normal{Mean: []float64{0, 0}, Variance: []float64{1, 1}}
	m := must(New(Params{Start: []float64{1, 0}, Transition: [][]float64{{0.5, 0.5}, {0, 1}},
		Emissions: []Emission{Normals(normal, normal)}}))
	for _, c := range []struct {
		o    Options
		want int
	}{
		{Options{}, 1 + 4 + 4}, {Options{Covariance: Full}, 1 + 4 + 6}, {Options{Covariance: Tied}, 1 + 4 + 3},
		{Options{Covariance: Spherical}, 1 + 4 + 2}, {Options{Freeze: FreezeMean | FreezeTransition}, 4},
		{Options{Freeze: FreezeEmission}, 1},
	} {
		c.o.Init = m
		_, report, err := Fit([]Sequence{{{Values: []float64{1, 2}}, {Values: []float64{3, 5}}}}, c.o)
		if got := must(report, err).Parameters; got != c.want {
			t.Errorf("%+v has %d parameters, want %d", c.o, got, c.want)
		}
	}
}

// A state that sits on the two closest of many values has the highest likelihood, and no meaning.
func TestASpikeDoesNotWin(t *testing.T) {
	values := []float64{0.3, -1.2, 0.8, 1.5, -0.4, 0.1, -0.9, 0.6, -1.7, 1.1, 0.2, -0.6, 2.7, 2.7001, 0.9, -0.2, -1.1, 0.5,
		1.3, -0.8}
	m, _, err := Fit([]Sequence{Values(values...)}, DefaultOptions(2, Shape{Family: GaussianFamily}))
	for _, state := range must(m, err).Params().Emissions[0].(Gaussian).States {
		if variance := state.Components[0].Variance[0]; variance < 1e-4 {
			t.Errorf("a state has the variance %v", variance)
		}
	}
}

func TestOnlyGaussianShapesHaveSeveralChannels(t *testing.T) {
	seq := Sequence{{Values: []float64{1, 2}}, {Values: []float64{3, 4}}}
	_, _, err := Fit([]Sequence{seq}, DefaultOptions(2, Shape{Family: PoissonFamily, Channels: 2}))
	if err == nil || !strings.Contains(err.Error(), "give a shape for each channel") {
		t.Errorf("the error is %v", err)
	}
}

func TestUnlabeledStepsHelpATrueModel(t *testing.T) {
	unit := func(mean float64) Normal { return Normal{Mean: []float64{mean}, Variance: []float64{1}} }
	truth := must(New(Params{
		Start: []float64{0.5, 0.5}, Transition: [][]float64{{0.95, 0.05}, {0.05, 0.95}},
		Emissions: []Emission{Normals(unit(0), unit(2))},
	}))
	const samples, spacing = 10, 500
	var allRows, labeledRows float64 // squared errors of the means
	for seed := range uint64(samples) {
		labels, seq, _ := truth.Sample(8000, seed)
		for step := range labels {
			if step%spacing != 0 {
				labels[step] = Missing
			}
		}
		m, _, err := FitLabeled([]Sequence{seq}, [][]int32{labels}, DefaultOptions(2, truth.Shapes()...))
		for i, state := range must(m, err).Params().Emissions[0].(Gaussian).States {
			var known []float64
			for step, label := range labels {
				if int(label) == i {
					known = append(known, seq[0].Values[step])
				}
			}
			allRows += math.Pow(state.Components[0].Mean[0]-float64(2*i), 2)
			labeledRows += math.Pow(stat.Mean(known, nil)-float64(2*i), 2)
		}
	}
	if allRows > labeledRows/2 {
		t.Errorf("the squared error is %v, and from the labelled steps alone %v", allRows, labeledRows)
	}
}

// The floors of the channels that are present lie far below the variances of those that are not.
func TestOneStepWithAbsentChannelsGivesAValidModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const channels = 5
		rng := stats.NewRandom(rapid.Uint64().Draw(t, "seed"), 0)
		scales := vec.Generate(channels, func(int) float64 { return math.Pow(1000, float64(rng.IntN(6)-2)) })
		normal := Normal{Mean: make([]float64, channels), Covariance: vec.Matrix(channels, channels)}
		seq := make(Sequence, channels)
		for a, row := range normal.Covariance {
			for b := range row {
				row[b] = scales[a] * scales[b] * math.Pow(0.5, math.Abs(float64(a-b)))
			}
			seq[a].Values = []float64{[...]float64{0, 1, math.NaN()}[rng.IntN(3)]}
		}
		m := must(New(Params{Start: []float64{1}, Transition: [][]float64{{1}}, Emissions: []Emission{Normals(normal)}}))
		if _, err := m.Update(countAll(m, []Sequence{seq}), Options{}); err != nil {
			t.Fatal(err)
		}
	})
}
