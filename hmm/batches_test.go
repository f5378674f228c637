package hmm

import (
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// Long runs of steps go through tables, groups and vectors that single steps do not. Where the chain has no memory,
// a sequence must score and count as its steps do one by one.
func TestStepsCountAlikeTogetherAndAlone(t *testing.T) {
	rng, zero := stats.NewRandom(1, 1), []float64{0.3, 0, 0.1}
	var symbols []Emission
	for _, size := range []int{2, 3, 2, 2, 5, 2, 2, 2, 40, 2, 2} {
		g := generator{Random: rng}
		symbols = append(symbols, Categorical{Prob: vec.Generate(3, func(int) []float64 { return g.distribution(size) })})
	}
	counts := NegBin{[]float64{2, 40, 900}, []float64{0.5, 20, 9}}
	for name, emissions := range map[string][]Emission{
		"symbols":          symbols,
		"negbin":           {counts},
		"negbin with zero": {Extended{Base: counts, Zero: zero}},
		"poisson":          {Extended{Base: Poisson{[]float64{1, 30, 1020}}, Zero: zero}},
		"gamma":            {Extended{Base: Gamma{[]float64{2, 5, 30}, []float64{1, 2, 9}}, Zero: zero}},
		"angles":           {VonMises{[]float64{3, -2, 0.5}, []float64{4, 1, 30}}},
	} {
		even := vec.Uniform(3)
		m := must(New(Params{Start: even, Transition: [][]float64{even, even, even}, Emissions: emissions}))
		const steps = 3001
		_, seq, _ := m.Sample(steps, 1)
		makeGap(seq[len(seq)/2], 1500)
		together, alone := must(new(Workspace).NewCounter(m)), must(new(Workspace).NewCounter(m))
		must(0, together.Add(seq))
		for step := range steps {
			must(0, alone.Add(vec.Map(firstSteps(seq, step+1), func(c Channel) Channel {
				return Channel{Symbols: c.Symbols[min(step, len(c.Symbols)):], Values: c.Values[min(step, len(c.Values)):]}
			})))
		}
		got, want := must(together.Counts()), must(alone.Counts())
		near(t, name+": the log-likelihood", got.LogLikelihood, want.LogLikelihood, 1e-12)
		o := Options{Freeze: FreezeStart | FreezeTransition}
		wanted := must(new(Workspace).Parameters(must(m.Update(want, o))))
		for i, p := range must(new(Workspace).Parameters(must(m.Update(got, o)))) {
			near(t, name+": "+p.Name, p.Value, wanted[i].Value, 1e-9)
		}
	}
}

// A fit takes many sequences side by side, and a counter takes them one by one.
func TestMixturesCountAlikeInLanes(t *testing.T) {
	g := generator{Random: stats.NewRandom(1, 1)}
	m := must(New(g.params(3, false, []string{"mixture"})))
	counter := must(new(Workspace).NewCounter(m))
	sequences := vec.Generate(16, func(i int) Sequence {
		_, seq, _ := m.Sample(200+i, uint64(i))
		makeGap(seq[0], i)
		must(0, counter.Add(seq))
		return seq
	})
	o := Options{Init: m, MaxIter: 1, MinVariance: 1e-6}
	fitted, _, err := Fit(sequences, o)
	want := must(new(Workspace).Parameters(must(m.Update(must(counter.Counts()), o))))
	for i, p := range must(new(Workspace).Parameters(must(fitted, err))) {
		near(t, p.Name, p.Value, want[i].Value, 1e-9)
	}
}
