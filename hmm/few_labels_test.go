package hmm

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// someLabels keeps so many labels of each state, at random.
func someLabels(states []int32, each, seed uint64) []int32 {
	labels, kept := slices.Repeat([]int32{Missing}, len(states)), map[int32]uint64{}
	for _, step := range rand.New(rand.NewPCG(seed, 0)).Perm(len(states)) {
		if state := states[step]; kept[state] < each {
			labels[step] = state
			kept[state]++
		}
	}
	return labels
}

// Ten labels of a state seldom show its rarer symbols, which only the other steps can teach.
func TestAFewLabelsOfATrueModelLeaveTheOtherStepsTheirSay(t *testing.T) {
	truth := must(New(sticky(2, 0.97, Categorical{Prob: [][]float64{{0.8, 0.04, 0.08, 0.08}, {0.04, 0.85, 0.08, 0.03}}})))
	seeds, missed := 100*seedsToTry(), uint64(0)
	for seed := range seeds {
		states, seq, _ := truth.Sample(1500, seed)
		labels := someLabels(states, 10, seed)
		_, report, err := FitLabeled([]Sequence{seq}, [][]int32{labels}, DefaultOptions(2, truth.Shapes()...))
		if must(report, err).LogLikelihood < must(truth.LogLikelihood(seq))-20 {
			missed++
		}
	}
	if missed > seeds/100 { // chance may still put two labels at the edges of their stays
		t.Errorf("%d of %d fits are far less likely than the truth", missed, seeds)
	}
}

func TestAFewLabelsDoNoHarm(t *testing.T) {
	five := func(mean float64) Normal {
		return Normal{Mean: []float64{0, 0, mean, 0, 0}, Variance: vec.Filled(5, 1)}
	}
	for _, e := range []Emission{normals([]float64{0, 2}, []float64{1, 1}), Normals(five(0), five(4))} {
		truth := must(New(sticky(2, 0.95, e)))
		for seed := range 60 * seedsToTry() {
			states, seq, _ := truth.Sample(1500, seed)
			labels := someLabels(states, 2+seed%4, seed)
			m, _, err := FitLabeled([]Sequence{seq}, [][]int32{labels}, DefaultOptions(2, truth.Shapes()...))
			path, wrong := must(must(m, err).Viterbi(seq)), 0.0
			for step, state := range path.States {
				wrong += math.Abs(float64(state-states[step])) / float64(len(states))
			}
			if min(wrong, 1-wrong) > 0.1 { // so few labels may happen to lie the wrong way round
				t.Errorf("seed %d with %d channels: %.2f of the steps are wrong", seed, len(seq), wrong)
			}
		}
	}
}

// Most labels of the first state lie in an outage, where a fit without labels can only guess.
func TestLabelsWithoutValuesNeitherNameNorContradictAState(t *testing.T) {
	truth := must(New(sticky(3, 0.9, Poisson{[]float64{4, 30, 90}})))
	for seed := range 10 * seedsToTry() {
		states, seq, _ := truth.Sample(400, seed)
		labels := someLabels(states[:200], 3, seed)
		for t, label := range labels {
			if label == 1 { // which the fit has to find
				labels[t] = Missing
			}
		}
		vec.Fill(seq[0].Values[200:], math.NaN())
		labels = append(labels, slices.Repeat([]int32{Missing}, 200)...)
		vec.Fill(labels[280:320], 0)
		m, report, err := FitLabeled([]Sequence{seq}, [][]int32{labels}, DefaultOptions(3, truth.Shapes()...))
		if rates := must(m, err).Params().Emissions[0].(Poisson).Rate; !slices.IsSorted(rates) || report.Warnings != nil {
			t.Errorf("seed %d: the rates are %v, with the warnings %v", seed, rates, report.Warnings)
		}
	}
}

func TestLabelsOnlyInGapsNameTheStaysAroundThem(t *testing.T) {
	for seed := range 10 * seedsToTry() {
		seq, o := staysOnLines([]int{20, 20, 20, 20}, []float64{30, 10, 30, 10}, 0, seed)
		labels := slices.Repeat([]int32{Missing}, seq.Len())
		for stay := range 4 {
			seq[0].Values[20*stay+10], labels[20*stay+10] = math.NaN(), int32(stay%2)
		}
		o.States = 2
		m, _, err := FitLabeled([]Sequence{seq}, [][]int32{labels}, o)
		for state, mixture := range must(m, err).Params().Emissions[0].(Gaussian).States {
			near(t, "a mean", mixture.Components[0].Mean[0], []float64{30, 10}[state], 0.1)
		}
	}
}
