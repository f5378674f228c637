package hmm

import (
	"math"
	"slices"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"
)

// asChannels turns a row for each step into a channel for each state.
func asChannels(rows [][]float64) Sequence {
	return vec.Generate(len(rows[0]), func(i int) Channel {
		return Channel{Values: vec.Map(rows, func(row []float64) float64 { return row[i] })}
	})
}

func TestScoresOfAnySizeAgreeWithEnumeration(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rng := stats.NewRandom(rapid.Uint64().Draw(t, "seed"), 0)
		n, steps := rapid.IntRange(2, 3).Draw(t, "states"), rapid.IntRange(1, 4).Draw(t, "steps")
		kind := rapid.SampledFrom(append([]string{"plain"}, dynamicKinds...)).Draw(t, "kind")
		p := dynamicModel(rng, kind, n, 1, rapid.Bool().Draw(t, "zeros"))
		p.Emissions = []Emission{Scores{States: n}}
		o := oracle{p, vec.Generate(steps, func(int) []float64 {
			return vec.Generate(n, func(int) float64 {
				return []float64{0, 0, -800, -1e5, -1e5, 1e5, vec.NegInf}[rng.IntN(7)] + rng.Normal()
			})
		})}
		seq := append(asChannels(o.emission), driversOf(rng, p, steps)...)
		drivers := seq[n-1:] // the oracle finds them after one channel
		score := func(path []int32) float64 { return dynamicPathLogProb(o, drivers, path) }
		if kind == "plain" {
			score = o.pathLogProb
		}
		checkWholeSequence(t, must(New(p)), seq, enumerateLabeled(n, steps, nil, score))
	})
}

// Long sequences cross blocks and slices, and many classes take the other kernels.
func TestAClassifierScoresItsProbabilitiesOverThePriors(t *testing.T) {
	for _, n := range []int{2, 5, 25} {
		g := generator{Random: stats.NewRandom(uint64(n), 0)}
		p, prior := g.params(n, false, nil), g.distribution(n)
		p.Emissions, g.zeros = []Emission{Classifier{Prior: prior}}, 0.3
		probs := vec.Generate(1500, func(int) []float64 { return g.distribution(n) })
		o := oracle{p, vec.Map(probs, func(row []float64) []float64 {
			return vec.Generate(n, func(i int) float64 { return math.Log(max(row[i], 1e-12) / prior[i]) })
		})}
		for step := 0; step < len(probs); step += 97 { // a single missing class is what the others leave
			probs[step][0] = math.NaN()
			vec.Fill(probs[step+1], math.NaN())
			clear(o.emission[step+1])
		}
		order := vec.Identity(n)
		slices.Reverse(order)
		m, seq := must(New(p)), asChannels(probs)
		_, total := o.forward(floats.LogSumExp)
		_, best := o.forward(floats.Max)
		for _, m := range []*Model{m, must(m.Reordered(order))} {
			near(t, "the likelihood", must(m.LogLikelihood(seq)), total, 1e-10)
			near(t, "the best score", must(m.Viterbi(seq)).LogProb, best, 1e-10)
		}
	}
}

func TestOnlyScoresThatCannotRuleOutASequenceAreForgotten(t *testing.T) {
	p := generator{Random: stats.NewRandom(1, 0)}.params(2, false, nil)
	for _, e := range []Emission{Classifier{Prior: vec.Uniform(2)}, Scores{States: 2}} {
		p.Emissions = []Emission{e}
		if got := must(New(p)).Forgets(); got != (e.Shape().Family == ClassifierFamily) {
			t.Errorf("with the family %s, Forgets is %v", e.Shape().Family, got)
		}
	}
}

func TestBadScoreEmissionsAreRefused(t *testing.T) {
	g := generator{Random: stats.NewRandom(1, 0)}
	p := g.params(2, false, nil)
	for _, p.Emissions = range [][]Emission{
		{Scores{}}, {Scores{States: 3}}, {Scores{States: 2, Channel: []int{1, 1}}}, {Classifier{Channel: []int{0, 1}}},
		{Classifier{Prior: []float64{1, math.NaN()}}}, {Scores{States: 2}, g.emission("poisson", 2)},
		{Extended{Base: Scores{States: 2}, Zero: []float64{0, 0}}},
	} {
		if _, err := New(p); err == nil {
			t.Errorf("%+v was taken", p.Emissions)
		}
	}
}
