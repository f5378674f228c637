package hmm

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

func TestChecksAreCalibrated(t *testing.T) {
	kinds := slices.Clone(emissionKinds[2:])
	for _, family := range scalarFamilies() {
		kinds = append(kinds, []string{family.String()})
	}
	models := map[string]*Model{"overlapping": must(New(Params{
		Start: []float64{1, 0}, Transition: [][]float64{{0.7, 0.3}, {0.4, 0.6}},
		Emissions: []Emission{Normals(Normal{Mean: []float64{0}, Variance: []float64{1}},
			Normal{Mean: []float64{1}, Variance: []float64{2}})},
	}))}
	for _, kind := range kinds {
		models[fmt.Sprint(kind)] = must(New(generator{Random: stats.NewRandom(3, 1)}.params(3, false, kind)))
	}
	for name, m := range models {
		const steps = 20_000
		_, seq, _ := m.Sample(steps, 1)
		pValues := must(new(Workspace).PValues(m, seq))
		for _, alpha := range []float64{0.01, 0.1, 0.5} {
			share := float64(len(slices.DeleteFunc(slices.Clone(pValues), func(p float64) bool { return p > alpha }))) / steps
			noise, least := 4*math.Sqrt(alpha/steps), alpha/float64(2*m.States())
			if name == "overlapping" {
				least = alpha - noise
			} else if len(seq) == 1 && !m.Shapes()[0].Family.Describe().Whole {
				least = 0.9*alpha - noise
			}
			if share > alpha+noise || share < least && seq[0].Symbols == nil {
				t.Errorf("%s: a share %v has p-values up to %v", name, share, alpha)
			}
		}
		expected := must(new(Workspace).Expected(m, seq))
		for c, residuals := range must(new(Workspace).Residuals(m, seq)) {
			if residuals.Values == nil {
				continue
			}
			mean, sd := stat.MeanStdDev(residuals.Values, nil)
			if math.Abs(mean) > 0.05 || math.Abs(sd-1) > 0.08 {
				t.Errorf("%s: the residuals are %v ± %v", name, mean, sd)
			}
			forecast := must(m.Forecast(must(m.Filter(Belief{}, firstSteps(seq, 9))), 1))[0]
			near(t, name+": the expected value", expected[c].Values[9], forecast.Channels[c].Mean, 1e-9)
		}
	}
}

func firstSteps(seq Sequence, steps int) Sequence {
	return vec.Map(seq, func(c Channel) Channel {
		return Channel{Symbols: c.Symbols[:min(steps, len(c.Symbols))], Values: c.Values[:min(steps, len(c.Values))]}
	})
}

func TestValueBetweenTwoStatesIsUnusual(t *testing.T) {
	for _, e := range []Emission{
		Normals(Normal{Mean: []float64{10}, Variance: []float64{1}}, Normal{Mean: []float64{300}, Variance: []float64{1}}),
		Poisson{[]float64{10, 300}},
	} {
		m := must(New(Params{Start: vec.Uniform(2), Transition: [][]float64{vec.Uniform(2), vec.Uniform(2)},
			Emissions: []Emission{e}}))
		if p := must(new(Workspace).PValues(m, Values(10, 150, math.NaN()))); p[0] < 0.5 || p[1] > 1e-15 ||
			!math.IsNaN(p[2]) {
			t.Errorf("the p-values are %v", p)
		}
	}
}

func TestExpectedSymbolIsTheLikeliest(t *testing.T) {
	g := generator{Random: stats.NewRandom(1, 1), zeros: 0.3}
	p := g.params(5, false, nil)
	p.Emissions = []Emission{Categorical{Prob: vec.Generate(5, func(int) []float64 { return g.distribution(40) })}}
	m := must(New(p))
	_, seq, _ := m.Sample(60, 1)
	for step, got := range must(new(Workspace).Expected(m, seq))[0].Symbols {
		forecast := must(m.Forecast(must(m.Filter(Belief{}, firstSteps(seq, step))), 1))[0]
		if want := Argmax(forecast.Channels[0].Symbols); int(got) != want {
			t.Errorf("step %d expects %d, want %d", step, got, want)
		}
	}
}

// Gaps in many channels, against gonum's marginals, and EM on them, whose likelihood must rise.
func TestManyCovaryingChannelsWithGaps(t *testing.T) {
	const channels = 7
	rng := stats.NewRandom(1, 1)
	root := mat.NewDense(channels, channels, vec.Generate(channels*channels, func(int) float64 { return rng.Normal() }))
	var product mat.Dense
	product.Mul(root, root.T())
	normal := Normal{Mean: vec.Filled(channels, 3), Covariance: vec.Generate(channels, product.RawRowView)}
	m := oneState(Normals(normal))
	_, seq, _ := m.Sample(3000, 1)
	for _, c := range seq {
		for range 1000 {
			c.Values[rng.IntN(3000)] = math.NaN()
		}
	}
	_, want := newOracle(m.Params(), seq).forward(floats.LogSumExp)
	near(t, "the log-likelihood", must(m.LogLikelihood(seq)), want, 1e-10)
	fitted, report, err := Fit([]Sequence{seq}, Options{Init: m, MaxIter: 30})
	if err != nil || !slices.IsSorted(report.History[:10]) || report.LogLikelihood < want {
		t.Fatalf("the history is %v, %v", report.History, err)
	}
	for a, row := range fitted.Params().Emissions[0].(Gaussian).States[0].Components[0].Covariance {
		near(t, "a variance's ratio", row[a]/normal.Covariance[a][a], 1, 0.1)
	}
}
