package hmm

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// withOneInput returns a chain with some emissions, which may read one input.
func withOneInput(emissions ...Emission) *Model {
	return must(New(Params{Start: []float64{0.6, 0.4}, Transition: [][]float64{{0.9, 0.1}, {0.3, 0.7}},
		Emissions: emissions, Inputs: 1}))
}

func normalInputs(steps int, seed uint64) Sequence {
	rng := stats.NewRandom(seed, 7)
	return Values(vec.Generate(steps, func(int) float64 { return rng.Normal() })...)
}

func sampleOnNormals(m *Model, steps int, seed uint64) Sequence {
	_, seq, err := new(Workspace).SampleWith(m, steps, normalInputs(steps, seed), seed)
	return must(seq, err)
}

func intervalModels() map[string]*Model {
	slopes, on := [][]float64{{0.5}, {-0.3}}, []int{0}
	normal := func(mean, variance float64) Normal {
		return Normal{Mean: []float64{mean}, Variance: []float64{variance}}
	}
	models := map[string]*Model{
		"far apart":    withOneInput(Normals(normal(0, 1e-6), normal(1e6, 1))),
		"heavy":        withOneInput(Student{[]float64{0, 3}, []float64{1, 2}, []float64{0.3, 30}}),
		"gamma zeros":  withOneInput(Extended{Base: Gamma{[]float64{2, 5}, []float64{4, 1}}, Zero: []float64{0.04, 0.9}}),
		"count zeros":  withOneInput(Extended{Base: NegBin{[]float64{20, 5e4}, []float64{4, 1}}, Zero: []float64{0.04, 0.9}}),
		"counts on":    withOneInput(Extended{Base: Poisson{[]float64{3, 40}}, On: on, Coef: slopes}),
		"gamma on":     withOneInput(Extended{Base: Gamma{[]float64{2, 5}, []float64{1, 1}}, On: on, Coef: slopes}),
		"lags":         withOneInput(Extended{Base: Normals(normal(0, 1), normal(2, 3)), On: on, Coef: slopes, AR: slopes}),
		"lognormal on": withOneInput(Extended{Base: LogNormal{[]float64{0, 3}, []float64{1, 0.2}}, On: on, Coef: slopes}),
		"vector":       withOneInput(VectorRegression{Base: coupled.Base, On: on, Lags: 2, Slopes: coupled.Slopes}),
		"multinomial":  withOneInput(Multinomial{[][]float64{{0.01, 0.99}, {0.5, 0.5}}}),
	}
	kinds := slices.Clone(emissionKinds[2:])
	for _, family := range scalarFamilies() {
		kinds = append(kinds, []string{family.String()})
	}
	for _, kind := range kinds {
		models[fmt.Sprint(kind)] = withOneInput(generator{Random: stats.NewRandom(3, 1)}.params(2, false, kind).Emissions...)
	}
	return models
}

func TestIntervalsCoverTheirShare(t *testing.T) {
	const steps, level, tail = 6000, 0.9, 0.05
	noise := 4 * math.Sqrt(tail/steps)
	for name, m := range intervalModels() {
		seq := sampleOnNormals(m, steps, 1)
		low, high, err := new(Workspace).Intervals(m, seq, level)
		if err != nil {
			t.Fatal(name, err)
		}
		residuals := must(new(Workspace).Residuals(m, seq))
		for c, shape := range byChannel(m.Shapes()) {
			family := shape.Family.Describe()
			if !family.Numeric() || family.Circular {
				if low[c:c+1].Observed(1) || high[c:c+1].Observed(1) {
					t.Errorf("%s: channel %d has an interval", name, c)
				}
				continue
			}
			var below, upTo, above, from float64
			for step, x := range seq[c].Values[shape.Lags:] {
				step += shape.Lags
				count := func(share *float64, holds bool) {
					if holds {
						*share += 1.0 / steps
					}
				}
				lo, hi := low[c].Values[step], high[c].Values[step]
				count(&below, !(x >= lo))
				count(&upTo, x <= lo)
				count(&above, !(x <= hi))
				count(&from, x >= hi)
				isOut := math.Abs(residuals[c].Values[step]) > stats.NormalQuantile(1, tail)
				if !family.Whole && x != 0 && isOut != (x < lo || x > hi) {
					t.Fatalf("%s: %v has the residual %v, and the interval %v to %v", name, x, residuals[c].Values[step], lo, hi)
				}
			}
			if max(below, above) > tail+noise || min(upTo, from) < tail-noise {
				t.Errorf("%s: shares %v and %v lie outside, or %v and %v with the ends", name, below, above, upTo, from)
			}
		}
	}
}

func TestForecastHasTheIntervalOfTheNextStep(t *testing.T) {
	for name, m := range intervalModels() {
		seq, w := sampleOnNormals(m, 12, 2), new(Workspace)
		low, high, _ := w.Intervals(m, seq, 0.8)
		var got [][]Interval
		err := w.ForecastIntervals(m, must(m.Filter(Belief{}, firstSteps(seq, 10))), 2,
			Values(seq[len(seq)-1].Values[10:]...), 0.8, func(_ Forecast, intervals []Interval) error {
				got = append(got, intervals)
				return nil
			})
		if err != nil {
			t.Fatal(name, err)
		}
		for c, shape := range byChannel(m.Shapes()) {
			if first := got[0][c]; low[c : c+1].Observed(10) {
				near(t, name+": the low end", first.Low, low[c].Values[10], 1e-9)
				near(t, name+": the high end", first.High, high[c].Values[10], 1e-9)
			}
			if lacks := !low[c:c+1].Observed(10) || shape.Lags > 0; lacks != math.IsNaN(got[1][c].Median) {
				t.Errorf("%s: the second step has %v", name, got[1][c])
			}
		}
	}
}

func BenchmarkIntervals(b *testing.B) {
	const steps = 10_000
	for name, m := range intervalModels() {
		seq, w := sampleOnNormals(m, steps, 1), new(Workspace)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, _, err := w.Intervals(m, seq, DefaultLevel); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*steps), "ns/step")
		})
	}
}
