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
	for name, e := range map[string]Emission{
		"zero":   Extended{Base: Gamma{[]float64{2, 5}, []float64{1, 4}}, Zero: []float64{0.4, 0.3}},
		"angles": VonMises{[]float64{3, -2}, []float64{2, 0.5}},
	} {
		models[name] = must(New(Params{Start: vec.Uniform(2), Transition: [][]float64{{0.7, 0.3}, {0.4, 0.6}},
			Emissions: []Emission{e}}))
	}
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
			if shape := m.Shapes()[0]; len(seq) == 1 && !shape.Family.Describe().Whole && (!shape.Zero || alpha < 0.2) {
				least = alpha - noise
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
			if math.Abs(mean) > 0.05 || math.Abs(sd-1) > 0.08 && name != "zero" { // whose zeros all get one residual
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

// The p-value is the forecast's mass on the values whose statistic is no larger, here summed over a fine grid.
func TestPValuesAreExact(t *testing.T) {
	weights := []float64{0.5, 0.3, 0.2}
	for _, c := range []struct {
		emission        Emission
		low, step, high float64
	}{
		{Student{[]float64{-3, 0, 9}, []float64{1, 2, 0.5}, []float64{9, 20, Infinite}}, -60, 0.002, 60},
		{Gamma{[]float64{2, 5, 30}, []float64{1, 2, 2}}, 0.0005, 0.001, 60},
		{Extended{Base: LogNormal{[]float64{0, 1, 3}, []float64{0.3, 0.5, 0.1}}, Zero: []float64{0.01, 0.3, 0}},
			0, 0.001, 60},
		{Beta{[]float64{0.2, 0.4, 0.9}, []float64{20, 10, 90}}, 0.00001, 0.00002, 1},
		{VonMises{[]float64{3, -2, 0.5}, []float64{4, 1, 30}}, -math.Pi, 0.0001, math.Pi},
		{Poisson{[]float64{1, 9, 60}}, 0, 1, 200},
		{Extended{Base: NegBin{[]float64{3, 9, 60}, []float64{2, 5, 50}}, Zero: []float64{0.3, 0, 0.01}}, 0, 1, 300},
	} {
		m := must(New(Params{Start: weights, Transition: [][]float64{weights, weights, weights},
			Emissions: []Emission{c.emission}}))
		grid := vec.Generate(int((c.high-c.low)/c.step), func(i int) float64 { return c.low + float64(i)*c.step })
		masses, statistics := make([]float64, len(grid)), make([]float64, len(grid))
		for state, weight := range weights {
			certain, first, below := m.Params(), 0, 0.0
			certain.Start = make([]float64, len(weights))
			certain.Start[state] = 1
			alone, w := must(New(certain)), new(Workspace)
			own := vec.Map(grid, func(x float64) float64 {
				density := math.Exp(must(w.LogLikelihood(alone, Values(x))))
				if x == 0 && c.low == 0 {
					return density // which is a probability
				}
				return density * c.step
			})
			if _, circular := c.emission.(VonMises); circular {
				first = vec.Argmax(vec.Divided(own, -1))
			}
			for k := range grid {
				i := (first + k) % len(grid)
				masses[i] += weight * own[i]
				statistics[i] = max(statistics[i], weight*min(1, 2*min(below+own[i], 1-below)))
				below += own[i]
			}
		}
		for i := 0; i < len(grid); i += 1 + len(grid)/100 {
			want := 0.0
			for k, statistic := range statistics {
				if statistic <= statistics[i] {
					want += masses[k]
				}
			}
			if got := must(new(Workspace).PValues(m, Values(grid[i])))[0]; math.Abs(got-want) > 0.005*want+1e-5 {
				t.Errorf("%v: %v has the p-value %v, want %v", m.Shapes()[0].Family, grid[i], got, want)
			}
		}
	}
}

func TestEquivalentModelsHaveOnePValue(t *testing.T) {
	means, ones, never := []float64{0, 3}, []float64{1, 1}, []float64{Infinite, Infinite}
	normal := func(i int) Normal { return Normal{Mean: means[i : i+1], Variance: ones[:1]} }
	pair := func(i int) Normal { return Normal{Mean: []float64{means[i], means[i]}, Variance: ones} }
	student := Student{means, ones, never}
	for _, c := range []struct{ a, b []Emission }{
		{[]Emission{Normals(normal(0), normal(1))}, []Emission{student}},
		{[]Emission{Normals(pair(0), pair(1))}, []Emission{student, Normals(normal(0), normal(1))}},
	} {
		var pValues [2][]float64
		for i, emissions := range [][]Emission{c.a, c.b} {
			m := must(New(Params{Start: vec.Uniform(2), Transition: [][]float64{{0.9, 0.1}, {0.3, 0.7}}, Emissions: emissions}))
			seq := slices.Repeat(Values(0.2, 1.7, -4, 3, 12, 1e6), c.a[0].Shape().Channels)
			pValues[i] = must(new(Workspace).PValues(m, seq))
			near(t, "the furthest residual", must(new(Workspace).Residuals(m, seq))[0].Values[5], 37, 0)
		}
		for step, p := range pValues[0] {
			if math.Abs(pValues[1][step]-p) > 1e-9*p {
				t.Errorf("the p-values of step %d are %v and %v", step, p, pValues[1][step])
			}
		}
	}
}
