package hmm

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// In short data, a line passes close to some handful of steps by chance, which must not earn those a state.

// staysOnLines draws stays of some lengths at some levels, each with a slope of 1 on every input.
func staysOnLines(lengths []int, levels []float64, inputs int, seed uint64) (seq Sequence, o Options) {
	rng := rand.New(rand.NewPCG(seed, 0))
	seq = make(Sequence, 1+inputs)
	for stay, length := range lengths {
		for range length {
			noise := vec.Generate(len(seq), func(int) float64 { return rng.NormFloat64() })
			noise[0] = levels[stay] + vec.Sum(noise)
			for c, value := range noise {
				seq[c].Values = append(seq[c].Values, value)
			}
		}
	}
	o = DefaultOptions(len(levels), Shape{Family: GaussianFamily, On: vec.Identity(inputs)})
	o.Inputs = inputs
	return seq, o
}

// stays returns the lengths of those that a default fit decodes.
func stays(seq Sequence, o Options) (lengths []int) {
	m, _ := mustFit([]Sequence{seq}, o)
	path := must(m.Viterbi(seq)).States
	for t, state := range path {
		if t == 0 || state != path[t-1] {
			lengths = append(lengths, 0)
		}
		lengths[len(lengths)-1]++
	}
	return lengths
}

func TestAHandfulOfStepsOnALineEarnNoState(t *testing.T) {
	for seed := range 10 * seedsToTry() {
		seq, o := staysOnLines([]int{13, 12, 13, 12}, []float64{0, 6, 0, 6}, 3, seed)
		o.States, o.UpToStates, o.Patience = 1, 6, 2
		if _, report := mustFit([]Sequence{seq}, o); report.States != 2 {
			t.Errorf("seed %d: %d states are chosen", seed, report.States)
		}
	}
}

// A line through three steps leaves a residual, although their expected count falls just short of three.
func TestStaysOfThreeStepsKeepTheirLines(t *testing.T) {
	want := []int{20, 3, 3, 20}
	for seed := range 10 * seedsToTry() {
		seq, o := staysOnLines(want, []float64{0, 16, 8, 24}, 1, seed)
		o.Moves, o.StartFirst = Next, true
		if got := stays(seq, o); !slices.Equal(got, want) {
			t.Errorf("seed %d: the stays are %v", seed, got)
		}
	}
}

func TestLagsThatFitABurstExactlyAreNotChosen(t *testing.T) {
	for seed := range 3 * seedsToTry() {
		seq, _ := staysOnLines([]int{100, 4, 100}, []float64{0, 8, 0}, 0, seed)
		o := DefaultOptions(2, Shape{Family: GaussianFamily, Lags: 3})
		o.LagsFrom, o.KeepOutliers = new(0), true
		if _, report := mustFit([]Sequence{seq}, o); report.Lags == 3 {
			t.Errorf("seed %d: the candidates are %+v", seed, report.Candidates)
		}
	}
}

// Two steps lie on a line in any family, so they say nothing for one against another.
func TestAStateOfTwoStepsDoesNotChooseTheFamily(t *testing.T) {
	seq, o := staysOnLines([]int{150, 2, 150}, []float64{0, 3, 0}, 1, 0)
	for step, value := range seq[0].Values {
		seq[0].Values[step] = math.Exp(value / 5)
	}
	labels := make([]int32, seq.Len())
	labels[150], labels[151] = 1, 1
	o.States, o.ChooseFamily = 2, []int{0}
	_, report, err := FitLabeled([]Sequence{seq}, [][]int32{labels}, o)
	if family := must(report, err).Families[0]; family != LogNormalFamily && family != GammaFamily {
		t.Errorf("skewed values are given the family %v", family)
	}
}

func TestAFewEqualReadingsAreAState(t *testing.T) {
	const seeds = 10
	want, missed := []int{8, 8}, 0
	for seed := range uint64(seeds) {
		seq, _ := staysOnLines(want, []float64{20, 0}, 0, seed)
		clear(seq[0].Values[want[0]:])
		o := DefaultOptions(1, Shape{Family: GaussianFamily})
		o.UpToStates, o.Patience = 6, 2
		if !slices.Equal(stays(seq, o), want) {
			missed++
		}
	}
	if missed > 3 { // eight other readings may fall into groups by chance
		t.Errorf("%d of %d fits have other stays", missed, seeds)
	}
}
