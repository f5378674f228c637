package hmm_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// algorithms each run once on a sequence, and return a number by which to check them.
var algorithms = map[string]func(w *hmm.Workspace, m *hmm.Model, seq hmm.Sequence) float64{
	"forward": func(w *hmm.Workspace, m *hmm.Model, seq hmm.Sequence) float64 {
		return check(w.LogLikelihood(m, seq))
	},
	"viterbi": func(w *hmm.Workspace, m *hmm.Model, seq hmm.Sequence) float64 {
		return check(w.Viterbi(m, seq)).LogProb
	},
	"e-step": func(w *hmm.Workspace, m *hmm.Model, seq hmm.Sequence) float64 {
		counter := check(w.NewCounter(m))
		check(0, counter.Add(seq))
		return check(counter.Counts()).LogLikelihood
	},
	"posterior": func(w *hmm.Workspace, m *hmm.Model, seq hmm.Sequence) (last float64) {
		check(0, w.Posterior(m, seq, func(_ int, probs []float64) { last = probs[0] }))
		return last
	},
	"filter": func(w *hmm.Workspace, m *hmm.Model, seq hmm.Sequence) float64 {
		return check(w.Filter(m, hmm.Belief{}, seq)).LogLikelihood
	},
	"track": func(w *hmm.Workspace, m *hmm.Model, seq hmm.Sequence) float64 {
		return check(w.Track(m, seq))[0].Surprise
	},
	"paths": func(w *hmm.Workspace, m *hmm.Model, seq hmm.Sequence) float64 {
		return check(w.BestPaths(m, seq, 5))[0].LogProb
	},
	"trellis": func(w *hmm.Workspace, m *hmm.Model, seq hmm.Sequence) float64 {
		return check(w.Trellis(m, seq))[0].LogBeta
	},
	"sample": func(w *hmm.Workspace, m *hmm.Model, seq hmm.Sequence) float64 {
		states, _, err := w.Sample(m, seq.Len(), 1)
		return float64(len(check(states, err)))
	},
}

var mainAlgorithms = []string{"forward", "viterbi", "e-step"}

func randomProbs(rng *rand.Rand, size int) []float64 {
	probs := make([]float64, size)
	total := 0.0
	for i := range probs {
		probs[i] = rng.ExpFloat64()
		total += probs[i]
	}
	for i := range probs {
		probs[i] /= total
	}
	return probs
}

func perState[T any](states int, of func(state float64) T) (values []T) {
	for state := range states {
		values = append(values, of(float64(state)))
	}
	return values
}

func normal(mean float64) hmm.Normal {
	return hmm.Normal{Mean: []float64{mean}, Variance: []float64{2}}
}

var benchmarkEmissions = map[string]func(rng *rand.Rand, states int) hmm.Emission{
	"categorical": func(rng *rand.Rand, states int) hmm.Emission {
		return hmm.Categorical{Prob: perState(states, func(float64) []float64 { return randomProbs(rng, 32) })}
	},
	"gaussian": func(_ *rand.Rand, states int) hmm.Emission {
		return hmm.Normals(perState(states, func(i float64) hmm.Normal { return normal(2 * i) })...)
	},
	"mixture": func(_ *rand.Rand, states int) hmm.Emission {
		return hmm.Gaussian{States: perState(states, func(i float64) hmm.Mixture {
			return hmm.Mixture{Weights: []float64{0.4, 0.6}, Components: []hmm.Normal{normal(4 * i), normal(4*i + 2)}}
		})}
	},
	"full": func(_ *rand.Rand, states int) hmm.Emission {
		covariance := [][]float64{{2, 1, 0}, {1, 2, 1}, {0, 1, 2}}
		return hmm.Normals(perState(states, func(i float64) hmm.Normal {
			return hmm.Normal{Mean: []float64{i, -i, 2 * i}, Covariance: covariance}
		})...)
	},
	"poisson": func(_ *rand.Rand, states int) hmm.Emission {
		return hmm.Poisson{Rate: perState(states, func(i float64) float64 { return 2 + 5*i })}
	},
}

// benchmarkModel is sticky and dense or, given offsets, has just the transitions from each state i to i + offset.
func benchmarkModel(family string, states int, offsets ...int) *hmm.Model {
	rng := rand.New(rand.NewPCG(1, 1))
	p := hmm.Params{Start: randomProbs(rng, states), Emissions: []hmm.Emission{benchmarkEmissions[family](rng, states)}}
	for i := range states {
		row := randomProbs(rng, states)
		for j := range row {
			row[j] *= 0.3
		}
		row[i] += 0.7
		if offsets != nil {
			clear(row)
			for k, prob := range randomProbs(rng, len(offsets)) {
				row[(i+offsets[k]*max(1, offsets[k]/10*i))%states] += prob
			}
		}
		p.Transition = append(p.Transition, row)
	}
	return check(hmm.New(p))
}

func sampleOf(m *hmm.Model, length int, seed uint64) hmm.Sequence {
	_, seq, err := m.Sample(length, seed)
	return check(seq, err)
}

func timeAlgorithm(b *testing.B, name string, m *hmm.Model, seq hmm.Sequence) (answer float64) {
	w, run := new(hmm.Workspace), algorithms[name]
	run(w, m, seq)
	b.ReportAllocs()
	for b.Loop() {
		answer = run(w, m, seq)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*seq.Len()), "ns/step")
	return answer
}

func timeAlgorithms(b *testing.B, prefix string, names []string, m *hmm.Model, lengths ...int) {
	for _, name := range names {
		for _, length := range lengths {
			b.Run(fmt.Sprintf("%s/%s/steps=%d", prefix, name, length), func(b *testing.B) {
				timeAlgorithm(b, name, m, sampleOf(m, length, 1))
			})
		}
	}
}

func BenchmarkAlgorithms(b *testing.B) {
	timeAlgorithms(b, "states=4", slices.Sorted(maps.Keys(algorithms)), benchmarkModel("categorical", 4), 20, 10_000)
}

func BenchmarkFamilies(b *testing.B) {
	for _, family := range slices.Sorted(maps.Keys(benchmarkEmissions)) {
		timeAlgorithms(b, family, mainAlgorithms, benchmarkModel(family, 5), 20, 10_000)
	}
}

func BenchmarkChains(b *testing.B) {
	timeAlgorithms(b, "dense", mainAlgorithms, benchmarkModel("categorical", 64), 1000)
	timeAlgorithms(b, "banded", mainAlgorithms, benchmarkModel("categorical", 256, 0, 1, 2), 1000)
	timeAlgorithms(b, "scattered", mainAlgorithms, benchmarkModel("categorical", 256, 0, 17, 41), 1000)
}

// BenchmarkFit takes ten iterations from each of two starts, on one thread.
func BenchmarkFit(b *testing.B) {
	const steps = 20_000
	for _, family := range slices.Sorted(maps.Keys(benchmarkEmissions)) {
		for _, length := range []int{20, steps} {
			b.Run(fmt.Sprintf("%s/steps=%d", family, length), func(b *testing.B) {
				m := benchmarkModel(family, 3)
				sequences := perState(steps/length, func(seed float64) hmm.Sequence { return sampleOf(m, length, uint64(seed)) })
				o := hmm.DefaultOptions(3, m.Shapes()...)
				o.Restarts, o.MaxIter, o.Tol, o.Threads = 2, 10, 0, 1
				if family == "mixture" {
					o.Components = 2
				}
				if family == "full" {
					o.Covariance = hmm.Full
				}
				for b.Loop() {
					_, _, err := hmm.Fit(sequences, o)
					check(0, err)
				}
			})
		}
	}
}

// BenchmarkCase times a categorical model and a sequence from the JSON file that HMM_BENCH_CASE
// names, and logs the answers, so that cmd/bench can run its peers on the same.
func BenchmarkCase(b *testing.B) {
	path := os.Getenv("HMM_BENCH_CASE")
	if path == "" {
		b.Skip("HMM_BENCH_CASE is not set")
	}
	var in struct {
		Start                []float64
		Transition, Emission [][]float64
		Obs                  []int32
	}
	check(0, json.Unmarshal(check(os.ReadFile(path)), &in))
	emissions := []hmm.Emission{hmm.Categorical{Prob: in.Emission}}
	m := check(hmm.New(hmm.Params{Start: in.Start, Transition: in.Transition, Emissions: emissions}))
	for _, name := range mainAlgorithms {
		b.Run(name, func(b *testing.B) { b.Log("answer", timeAlgorithm(b, name, m, hmm.Symbols(in.Obs...))) })
	}
}
