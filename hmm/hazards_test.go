package hmm

import (
	"math"
	"os"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// visits returns a panel of patients who each have one value of the model's input, and come about once a year.
func visits(rng *stats.Random, m *Model, patients int, input func() float64) []Sequence {
	const rows = 5
	return vec.Generate(patients, func(int) Sequence {
		gaps := vec.Generate(rows, func(int) float64 { return 0.5 + rng.Open() })
		_, seq, err := new(Workspace).SampleWith(m, rows, Sequence{{Values: vec.Filled(rows, input())}, {Values: gaps}},
			rng.Uint64())
		return must(seq, err)
	})
}

// illness has two states that are seen as they are. The input acts about a center.
func illness(center, falling, recovering float64) *Model {
	return must(New(Params{Start: []float64{1, 0}, Inputs: 1, Center: []float64{center},
		Emissions: []Emission{Categorical{Prob: [][]float64{{1, 0}, {0, 1}}}},
		Dynamics: Dynamics{Rates: [][]float64{{0, 0.3}, {0.2, 0}}, TransitionOn: []int{0},
			TransitionCoef: [][][]float64{{{0}, {falling}}, {{recovering}, {0}}}}}))
}

func hazardOptions() Options {
	o := DefaultOptions(2, Shape{Family: CategoricalFamily, Symbols: 2, Channels: 1})
	o.Time, o.Observed, o.Inputs, o.TransitionOn, o.StdErrors = Continuous, true, 1, []int{0}, true
	return o
}

func TestIntervalsOfHazardRatiosCover(t *testing.T) { checkCoverage(t, 10) }

func TestStressIntervalsOfHazardRatios(t *testing.T) {
	if os.Getenv("HMM_STRESS") == "" {
		t.Skip("set HMM_STRESS to run")
	}
	checkCoverage(t, 500)
}

func checkCoverage(t *testing.T, panels int) {
	const noiseMargin = 3 // standard deviations
	for _, input := range []struct {
		name          string
		least, values int
		slope         float64
	}{{"a treatment", 0, 2, -0.7}, {"an age", 40, 30, 0.04}, {"a year", 2010, 10, 0.2}} {
		rng, covered := stats.NewRandom(uint64(input.least), 0), 0.0
		truth := illness(float64(input.least+input.values/2), input.slope, -input.slope/2)
		for range panels {
			data := visits(rng, truth, 200, func() float64 { return float64(input.least + rng.IntN(input.values)) })
			m, report, err := Fit(data, hazardOptions())
			for _, p := range must(new(Workspace).Parameters(must(m, err))) {
				key := p.Parameter
				if key.Value = 0; key.Name != TransitionCoefParameter || key.State == key.Other {
					continue
				}
				want := truth.given.TransitionCoef[key.State][key.Other][0]
				if low, high := p.Interval(report.StdErrors[key]); low < want && want < high {
					covered++
				}
			}
		}
		intervals := float64(2 * panels)
		t.Logf("%s: %v of %v intervals cover", input.name, covered, intervals)
		if math.Abs(covered-0.95*intervals) > noiseMargin*math.Sqrt(0.95*0.05*intervals) {
			t.Errorf("%s: that is far from 95%%", input.name)
		}
	}
}

func TestHazardRatioMayRunToZero(t *testing.T) {
	rng := stats.NewRandom(1, 0)
	truth := illness(0, 0, -100) // nobody who is treated recovers
	data := visits(rng, truth, 200, func() float64 { return float64(rng.IntN(2)) })
	o := hazardOptions()
	o.Smoothing = 0
	m, report, err := Fit(data, o)
	if slope := must(m, err).given.TransitionCoef[1][0][0]; !report.Converged || slope > -8 {
		t.Errorf("the slope is %v, and converged is %v", slope, report.Converged)
	}
	if report.StdErrors[Parameter{Name: TransitionCoefParameter, Other: 1}] == 0 {
		t.Error("the other hazard ratio has no standard error")
	}
	recovers := Sequence{Symbols(0, 1, 0)[0], {Values: []float64{1, 1, 1}}, {Values: []float64{0, 1, 1}}}
	if math.IsInf(must(m.LogLikelihood(recovers)), 0) {
		t.Error("a recovery under treatment has become impossible")
	}
}
