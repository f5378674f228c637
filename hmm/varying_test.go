package hmm

import (
	"slices"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"pgregory.net/rapid"
)

// A workspace with too little memory for tiles makes and counts one matrix at a time.
func TestTilesAgreeWithSingleMatrices(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rng, n := stats.NewRandom(rapid.Uint64().Draw(t, "seed"), 0), rapid.IntRange(2, 8).Draw(t, "states")
		p := dynamicModel(rng, rapid.SampledFrom(dynamicKinds[:3]).Draw(t, "kind"), n,
			rapid.SampledFrom([]float64{1, 4}).Draw(t, "spacing"), rapid.Bool().Draw(t, "zeros"))
		if p.TransitionCoef != nil {
			p.TransitionOn = []int{1, 0}
			for _, row := range p.TransitionCoef {
				for j := range row {
					row[j] = append(row[j], rng.Normal())
				}
			}
		}
		steps := rapid.SampledFrom([]int{3, 4, 33, 70, 300, 700, 700, 4200}).Draw(t, "steps")
		level := rapid.SampledFrom(kernel.Levels).Draw(t, "level")
		m := must(modelOf(model.CompileFor(new(work.Meter), must(p.internal()), level)))
		seq := sampleOf(rng, m, steps)
		for i := 0; i < 3 && p.Timed(); i++ {
			seq[1].Values[rng.IntN(steps)] = rapid.SampledFrom([]float64{0, 20, 255, 256, 1e6}).Draw(t, "gap")
		}
		count := func(limit int64) *Counts {
			w := &Workspace{MemoryLimit: limit}
			counter := must(w.NewCounter(m))
			must(0, counter.Add(seq))
			counts := must(counter.Counts())
			near(t, "the forward pass alone", must(w.LogLikelihood(m, seq)), counts.LogLikelihood, 1e-12)
			return counts
		}
		got, want := count(0), count(5<<20)
		near(t, "the likelihood", got.LogLikelihood, want.LogLikelihood, 1e-12)
		for i := range n {
			near(t, "the visits", got.Visits(i), want.Visits(i), 1e-10)
			for j := range n {
				near(t, "the moves", got.Transition[i][j], want.Transition[i][j], 1e-10)
			}
		}
		for at, squares := range want.Logits {
			all := func(m Moments) []float64 { // but the response's own scatter, which is less where steps are merged
				sums := vec.Map(m.Mean, func(x float64) float64 { return x * m.Count[0] })
				return slices.Concat(m.Count, sums, m.Scatter[:len(m.Scatter)-1])
			}
			for k, x := range all(squares) {
				near(t, "a logit's squares", all(got.Logits[at])[k], x, 1e-9)
			}
		}
	})
}

func TestOneStepInAStateSaysNothingOfItsSlopes(t *testing.T) {
	for seed := range uint64(20) {
		rng := stats.NewRandom(seed, 0)
		m := must(New(dynamicModel(rng, "inputs", 2, 60, false)))
		seq := append(Values(make([]float64, 50)...), driversOf(rng, m.SharedParams(), 50)...)
		seq[0].Values[10] = 60
		counter := m.NewCounter()
		must(0, counter.Add(seq))
		if scatter := must(counter.Counts()).Logits[2].Scatter; vec.Nonzeros(scatter) > 0 {
			t.Errorf("seed %d: one step has the scatter %v", seed, scatter)
		}
	}
}
