package hmm

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"
)

func TestAgainstEnumeration(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 5 {
			s := drawScenario(t, rapid.IntRange(1, 5), rapid.IntRange(1, 5))
			paths := s.enumerate()
			total := floats.LogSumExp(vec.Map(paths, func(p Path) float64 { return p.LogProb }))
			near(t, "log-likelihood", must(s.LogLikelihood(s.seq)), total, 1e-10)
			viterbi := must(s.Viterbi(s.seq))
			near(t, "best log probability", viterbi.LogProb, paths[0].LogProb, 1e-10)

			paths = slices.DeleteFunc(paths, func(p Path) bool { return p.LogProb == vec.NegInf })
			k := rapid.IntRange(1, 40).Draw(t, "k")
			best := must(s.BestPaths(s.seq, k))
			if len(best) != min(k, len(paths)) {
				t.Fatalf("%d of the %d best paths, where %d exist", len(best), k, len(paths))
			}
			for rank, path := range best {
				near(t, "ranked log probability", path.LogProb, paths[rank].LogProb, 1e-10)
				near(t, "log probability of the ranked path", s.pathLogProb(path.States), path.LogProb, 1e-10)
				if slices.ContainsFunc(best[:rank], func(p Path) bool { return slices.Equal(p.States, path.States) }) {
					t.Fatalf("path %v appears twice", path.States)
				}
			}

			posterior, err := s.Posterior(s.seq)
			if total == vec.NegInf {
				if _, impossible := errors.AsType[*ImpossibleError](err); !impossible || viterbi.States != nil {
					t.Fatalf("an impossible sequence gave the path %v and the error %v", viterbi.States, err)
				}
				continue
			}
			want := vec.Matrix(s.seq.Len(), s.States())
			for _, path := range paths {
				for step, state := range path.States {
					want[step][state] += math.Exp(path.LogProb - total)
				}
			}
			if !floats.EqualApprox(slices.Concat(posterior...), slices.Concat(want...), 1e-9) {
				t.Fatalf("posterior is %v, want %v", posterior, want)
			}
			if !slices.Equal(best[0].States, viterbi.States) {
				t.Fatalf("the first of the best paths is %v, but Viterbi gives %v", best[0].States, viterbi.States)
			}
		}
	})
}

func checkAgainstLogSpace(t rapid.TB, s scenario) {
	alpha, total := s.forward(floats.LogSumExp)
	_, best := s.forward(floats.Max)
	near(t, "log-likelihood", must(s.LogLikelihood(s.seq)), total, 1e-10)
	path := must(s.Viterbi(s.seq))
	near(t, "best log probability", path.LogProb, best, 1e-10)
	if total == vec.NegInf {
		return
	}
	near(t, "log probability of the path", s.pathLogProb(path.States), best, 1e-10)
	checkAgreement(t, s.Model, s.seq)

	beta, posterior, transitions := s.backward(), must(s.Posterior(s.seq)), vec.Matrix(s.States(), s.States())
	const tolerance = 1e-8
	for step := range alpha {
		// Each step's own total cancels the rounding that the oracle has piled up.
		total := floats.LogSumExp(floats.AddTo(make([]float64, s.States()), alpha[step], beta[step]))
		for i := range s.States() {
			near(t, "posterior", posterior[step][i], math.Exp(alpha[step][i]+beta[step][i]-total), tolerance)
			for j := 0; j < s.States() && step > 0; j++ {
				transitions[i][j] += math.Exp(alpha[step-1][i] + math.Log(s.Transition[i][j]) + s.emission[step][j] +
					beta[step][j] - total)
			}
		}
	}
	counter := s.NewCounter()
	if err := counter.Add(s.seq); err != nil {
		t.Fatal(err)
	}
	near(t, "log-likelihood of the counts", must(counter.Counts()).LogLikelihood, total, 1e-10)
	for i, row := range must(counter.Counts()).Transition {
		for j, count := range row {
			near(t, "transition count", count, transitions[i][j], tolerance)
		}
	}
}

func TestLongSequencesAgainstLogSpace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		checkAgainstLogSpace(t, drawScenario(t, rapid.SampledFrom([]int{2, 3, 5, 9, 17, 40}), rapid.IntRange(1, 150)))
		checkAgainstLogSpace(t, drawScenario(t, rapid.IntRange(2, 3), rapid.IntRange(500, 1500)))
	})
}

func TestCheckpointsChangeNothing(t *testing.T) {
	categorical := []string{"categorical"}
	for name, c := range map[string]struct {
		states, length int
		zeros          float64
		kinds          []string
	}{
		"mixing": {9, 70_000, 0, categorical}, "guarded": {9, 70_000, 0.2, categorical},
		"counts": {5, 140_000, 0, []string{"poisson"}}, "exact": {5, 140_000, 0.7, []string{"poisson"}},
	} {
		t.Run(name, func(t *testing.T) {
			g := generator{stats.NewRandom(1, 1), c.zeros, 0}
			p, seq := g.params(c.states, false, c.kinds), g.sequence(c.length, c.kinds)
			if must(must(New(p)).LogLikelihood(seq)) == vec.NegInf ||
				infer.SmoothingBlock(c.length, kernel.Stride(c.states)) == c.length {
				t.Fatal("this case tests no checkpoints")
			}
			checkAgainstLogSpace(t, scenario{must(New(p)), newOracle(p, seq), seq})
		})
	}
}

func TestViterbiWhenPathsNeverMerge(t *testing.T) {
	m := must(New(Params{
		Start: []float64{0.5, 0.5}, Transition: [][]float64{{1, 0}, {0, 1}},
		Emissions: []Emission{Categorical{Prob: [][]float64{{0.6, 0.4}, {0.4, 0.6}}}},
	}))
	// State 0 leads until the very end.
	seq := Symbols(append(make([]int32, 50_000), slices.Repeat([]int32{1}, 50_001)...)...)
	if path := must(m.Viterbi(seq)); slices.Contains(path.States, 0) {
		t.Error("the path is not all in state 1")
	}
}

func TestFarOutlierSparesTheOtherSteps(t *testing.T) {
	unit := func(mean, variance float64) Normal {
		return Normal{Mean: []float64{mean}, Variance: []float64{variance}}
	}
	m := must(New(Params{
		Start: []float64{0.5, 0.5, 0}, Transition: [][]float64{{0.5, 0.5, 0}, {0.5, 0.5, 0}, {0, 0, 1}},
		Emissions: []Emission{Normals(unit(0, 1), unit(5, 2), unit(0, 1e6))},
	}))
	seq := Values(0, 1e30, 5, 0, 5)
	if path := must(m.Viterbi(seq)); !slices.Equal(path.States, []int32{0, 1, 1, 0, 1}) {
		t.Errorf("path is %v", path.States)
	}
	near(t, "posterior after the outlier", must(m.Posterior(seq))[2][1], 1, 1e-5)
	if got := must(m.LogLikelihood(Values(1e300, -1e300))); math.IsInf(got, 0) || math.IsNaN(got) {
		t.Errorf("log-likelihood of huge values is %v", got)
	}
}

func TestLargeCountsKeepTheirPrecision(t *testing.T) {
	m := must(New(Params{Start: []float64{1}, Transition: [][]float64{{1}},
		Emissions: []Emission{Poisson{[]float64{1e14}}}}))
	// One standard deviation out, where the distribution is normal to 7 digits.
	near(t, "log probability", must(m.LogLikelihood(Values(1e14+1e7))), -0.5-math.Log(2*math.Pi*1e14)/2, 1e-7)
}

func TestFilterTrackAndTrellis(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawScenario(t, rapid.SampledFrom([]int{1, 2, 4, 9, 30}), rapid.IntRange(1, 100))
		alpha, total := s.forward(floats.LogSumExp)
		delta, _ := s.forward(floats.Max)
		beta, estimates, cells := s.backward(), must(s.Track(s.seq)), must(s.Trellis(s.seq))
		var belief Belief
		before := 0.0
		for step, row := range alpha {
			for i := range row {
				cell := cells[step*s.States()+i]
				near(t, "log alpha", cell.LogAlpha, row[i], 1e-10)
				near(t, "log beta", cell.LogBeta, beta[step][i], 1e-10)
				near(t, "log delta", cell.LogDelta, delta[step][i], 1e-10)
				if total > vec.NegInf {
					near(t, "gamma", cell.Gamma, math.Exp(row[i]+beta[step][i]-total), 1e-7)
				}
			}
			forecast := must(s.Forecast(belief, 1))[0]
			belief = must(s.Filter(belief, vec.Map(s.seq, func(c Channel) Channel {
				if c.Symbols != nil {
					return Channel{Symbols: c.Symbols[step : step+1]}
				}
				return Channel{Values: c.Values[step : step+1]}
			})))
			prefix, e := floats.LogSumExp(row), estimates[step]
			near(t, "resumed log-likelihood", belief.LogLikelihood, prefix, 1e-10)
			if prefix == vec.NegInf {
				if e.Filtered != -1 {
					t.Fatalf("state %d is filtered at an impossible step", e.Filtered)
				}
				continue
			}
			near(t, "surprise", e.Surprise, before-prefix, 1e-7)
			near(t, "filtered probability", e.Prob, math.Exp(slices.Max(row)-prefix), 1e-7)
			near(t, "resumed probability", math.Exp(belief.LogProbs[e.Filtered]), e.Prob, 1e-7)
			near(t, "predicted probability", forecast.States[e.Predicted], slices.Max(forecast.States), 1e-7)
			before = prefix
		}
	})
}

func TestHotPathsAllocateNothing(t *testing.T) {
	for _, kinds := range emissionKinds {
		for _, zeros := range []float64{0, 0.98} {
			g := generator{stats.NewRandom(3, 3), zeros, 0}
			p := g.params(70, false, kinds)
			p.Emissions = generator{Random: g.Random}.params(70, false, kinds).Emissions
			m, seq, w := must(New(p)), g.sequence(200, kinds), new(Workspace)
			counter := must(w.NewCounter(m))
			for name, run := range map[string]func(){
				"Viterbi":       func() { must(w.Viterbi(m, seq)) },
				"LogLikelihood": func() { must(w.LogLikelihood(m, seq)) },
				"Counter.Add":   func() { must(0, counter.Add(seq)) },
			} {
				if allocations := testing.AllocsPerRun(2, run); allocations > 0 {
					t.Errorf("%s on %v allocates %v times", name, kinds, allocations)
				}
			}
		}
	}
}

func TestMemoryLimit(t *testing.T) {
	kinds := []string{"categorical"}
	g := generator{Random: stats.NewRandom(4, 4)}
	m, seq := must(New(g.params(20, false, kinds))), g.sequence(100_000, kinds)
	for name, run := range map[string]func(w *Workspace) error{
		"Viterbi":   func(w *Workspace) error { _, err := w.Viterbi(m, seq); return err },
		"Posterior": func(w *Workspace) error { return w.Posterior(m, seq, func(int, []float64) {}) },
		"Track":     func(w *Workspace) error { _, err := w.Track(m, seq); return err },
		"Trellis":   func(w *Workspace) error { _, err := w.Trellis(m, seq); return err },
		"BestPaths": func(w *Workspace) error { _, err := w.BestPaths(m, seq, 3); return err },
		"Sample":    func(w *Workspace) error { _, _, err := w.Sample(m, 100_000, 1); return err },
		"Fit": func(w *Workspace) error {
			o := DefaultOptions(3, m.Shapes()...)
			o.MemoryLimit = w.MemoryLimit
			_, _, err := Fit([]Sequence{seq}, o)
			return err
		},
	} {
		if _, refused := errors.AsType[*MemoryError](run(&Workspace{MemoryLimit: 100_000})); !refused {
			t.Errorf("%s ignores the memory limit", name)
		}
	}
}
