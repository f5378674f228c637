package hmm

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// withMissingRows returns a sequence in whole steps with a row at each, and the places of those that it had.
// The rows that are added have the inputs of the next.
func withMissingRows(p Params, seq Sequence) (filled Sequence, places []int) {
	filled = make(Sequence, 1+p.Inputs)
	for t, gap := range seq.Gaps() {
		if t == 0 {
			gap = 1
		}
		for c := range filled {
			filled[c].Values = append(filled[c].Values, vec.Filled(int(gap), seq[c].Values[t])...)
		}
		places = append(places, filled.Len()-1)
		vec.Fill(filled[0].Values[filled.Len()-int(gap):filled.Len()-1], math.NaN())
	}
	gaps := vec.Filled(filled.Len(), 1)
	gaps[0] = seq.Gaps()[0] // for the first phase
	return withGaps(p, filled, gaps), places
}

func gappedSample(rng *stats.Random, m *Model, gaps []float64) Sequence {
	p := m.SharedParams()
	drivers := withGaps(p, driversOf(rng, p, len(gaps))[:p.Inputs], gaps)
	_, seq, err := new(Workspace).SampleWith(m, len(gaps), drivers, rng.Uint64())
	return must(seq, err)
}

var steppedKinds = []string{"step on inputs", "cycles", "cycles on inputs", "durations", "ongoing"}

func steppedModel(rng *stats.Random, kind string, n int, zeros bool) Params {
	p := dynamicModel(rng, kind, n, 2, zeros)
	p.Stepped = true
	return p
}

func TestGapsEqualMissingRows(t *testing.T) {
	for seed := range 40 {
		rng, kind := stats.NewRandom(uint64(seed), 0), steppedKinds[seed%len(steppedKinds)]
		p, lengths := steppedModel(rng, kind, []int{2, 3, 9}[seed%3], seed%4 == 0), []float64{1, 1, 1, 1, 2, 5, 13}
		if p.Cycles != nil && seed%2 == 0 { // long enough to be counted in halves
			p.Cycles, lengths = []int{2, 300}, append(lengths, 290, 450)
		}
		if p.Durations != nil && seed%2 == 0 {
			p.Emissions[0] = Extended{Base: p.Emissions[0], AR: slices.Repeat([][]float64{{0.3, 0.1}}, len(p.Start))}
		}
		m := must(New(p))
		seq := gappedSample(rng, m, vec.Generate(30, func(int) float64 { return lengths[rng.IntN(len(lengths))] }))
		filled, places := withMissingRows(p, seq)
		near(t, kind+": the likelihood", must(m.LogLikelihood(seq)), must(m.LogLikelihood(filled)), 1e-10)
		posterior, track := must(m.Posterior(filled)), must(m.Track(filled))
		for row, probs := range must(m.Posterior(seq)) {
			near(t, kind+": a posterior", probs[0], posterior[places[row]][0], 1e-9)
		}
		for row, e := range must(m.Track(seq)) {
			near(t, kind+": a surprise", e.Surprise, track[places[row]].Surprise, 1e-8)
		}
		want := must(new(Workspace).Parameters(must(New(updated(m, filled)))))
		for k, got := range must(new(Workspace).Parameters(must(New(updated(m, seq))))) {
			near(t, kind+": the update of "+got.Name, got.Value, want[k].Value, 1e-5)
		}
		var b Belief
		for lo := 0; lo < 28; lo += 2 {
			b = must(m.Filter(b, part(seq, lo, lo+2)))
		}
		var last Forecast
		must(0, new(Workspace).ForecastWith(m, b, 2, part(seq, 28, 30)[1:], func(f Forecast) error { last = f; return nil }))
		vec.Fill(filled[0].Values[places[28]:], math.NaN())
		whole := must(m.Filter(Belief{}, filled))
		near(t, kind+": the filter in parts", b.LogLikelihood, whole.LogLikelihood, 1e-8)
		near(t, kind+": a forecast", last.States[0], math.Exp(whole.LogProbs[0]), 1e-8)
		near(t, kind+": the rows of a belief", float64(b.Steps), 28, 0)
	}
}

func TestBestPathWithDurationsGoesThroughGaps(t *testing.T) {
	rng := stats.NewRandom(1, 0)
	p := steppedModel(rng, "durations", 3, false)
	m := must(New(p))
	seq := sampleOf(rng, m, 50)
	filled, places := withMissingRows(p, seq)
	got, want := must(m.Viterbi(seq)), must(m.Viterbi(filled))
	if got.LogProb != want.LogProb || !slices.Equal(got.States, vec.Pick(want.States, places)) {
		t.Errorf("the path is %v, and with missing rows %v", got, want)
	}
	near(t, "the trellis", must(m.Trellis(seq))[3*20].Gamma, must(m.Posterior(seq))[20][0], 1e-9)
	seq.Gaps()[7] = 0
	if _, err := m.Viterbi(seq); err == nil || !strings.Contains(err.Error(), "position 7 has the same time") {
		t.Errorf("two rows at one time give %v", err)
	}
}

// A gap that no computer could step through gives what a long one of the same phase does.
func TestHugeGapsCostNoMoreThanLongOnes(t *testing.T) {
	for seed, kind := range steppedKinds {
		rng := stats.NewRandom(uint64(seed), 0)
		p := steppedModel(rng, kind, 3, false)
		m := must(New(p))
		seq := gappedSample(rng, m, []float64{1, 1, 1, 6e4, 1, 1})
		filled, _ := withMissingRows(p, seq)
		seq.Gaps()[3] = 6e14
		near(t, kind+": the likelihood", must(m.LogLikelihood(seq)), must(m.LogLikelihood(filled)), 1e-9)
		must(New(updated(m, seq)))
	}
	clockwork := must(New(Params{Start: []float64{1, 0}, Transition: [][]float64{{0, 1}, {1, 0}},
		Dynamics:  Dynamics{Stepped: true, Durations: []Duration{{Mean: 1, Size: 1}, {Mean: 1, Size: 1}}},
		Emissions: []Emission{Categorical{Prob: [][]float64{{1, 0}, {0, 1}}}}}))
	seq := Sequence{{Symbols: []int32{0, 1}}, {Values: []float64{0, 1001}}}
	near(t, "a chain that never forgets", must(clockwork.LogLikelihood(seq)), 0, 1e-12)
	seq.Gaps()[1] = 1e9
	if _, err := clockwork.LogLikelihood(seq); err == nil || !strings.Contains(err.Error(), "too regular") {
		t.Errorf("a huge gap in a chain that never forgets gives %v", err)
	}
}

func TestSamplesWithDurationsAgeDuringGaps(t *testing.T) {
	rng := stats.NewRandom(1, 0)
	p := steppedModel(rng, "durations", 2, false)
	p.Start, p.Durations = []float64{1, 0}, []Duration{{Mean: 6, Size: 100}, {Mean: 30, Size: 100}}
	m, gaps, second := must(New(p)), Sequence{{Values: []float64{0, 7}}}, 0.0
	const draws = 2000
	for seed := range uint64(draws) {
		path, _, err := new(Workspace).SampleWith(m, 2, gaps, seed)
		second += float64(must(path, err)[1]) / draws
	}
	unseen := Sequence{{Values: vec.Filled(2, math.NaN())}, gaps[0]}
	near(t, "the share that has moved on", second, must(m.Posterior(unseen))[1][1], 0.03)
}
