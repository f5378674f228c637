package hmm

import (
	"math"
	"slices"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

func sampleMany(m *Model, count, length int) []Sequence {
	return vec.Generate(count, func(i int) Sequence {
		_, seq, err := m.Sample(length, uint64(i))
		return must(seq, err)
	})
}

func levelsOf(means ...float64) []Emission {
	return []Emission{Normals(vec.Map(means, func(mean float64) Normal {
		return Normal{Mean: []float64{mean}, Variance: []float64{1}}
	})...)}
}

// The moves are a ring with one shortcut, which has no symmetry. So each level has one right place.
func TestStatesTakeTheirPlacesAmongTheMoves(t *testing.T) {
	const n = 6
	allowed := func(from, to int) bool { return to == (from+1)%n || from == 0 && to == 3 }
	rows := vec.Generate(n, func(from int) []float64 {
		row := make([]float64, n)
		for to := range row {
			if allowed(from, to) {
				row[to] = 0.1
			}
		}
		row[from] = 1 - vec.Sum(row)
		return row
	})
	for seed, time := range []Time{Ordered, Stepped, Continuous} {
		means := vec.Map(stats.NewRandom(uint64(seed), 0).Perm(n), func(level int) float64 { return 6 * float64(level) })
		data := sampleMany(must(New(Params{Start: vec.Uniform(n), Transition: rows, Emissions: levelsOf(means...)})), 8, 150)
		for i := 0; i < len(data) && time != Ordered; i++ {
			data[i] = append(data[i], Channel{Values: vec.Filled(data[i].Len(), 1)})
		}
		o := DefaultOptions(n, Shape{Family: GaussianFamily})
		o.Moves, o.Time = allowed, time
		m, _, err := Fit(data, o)
		for i, state := range must(m, err).Params().Emissions[0].(Gaussian).States {
			if got := state.Components[0].Mean[0]; math.Abs(got-means[i]) > 1 {
				t.Errorf("in time %d, state %d has the mean %v, want %v", time, i, got, means[i])
			}
		}
	}
}

// A mixture's likelihood is the weighted sum of its clusters' own, and their terms give the probabilities.
func TestClusterProbsFollowBayesRule(t *testing.T) {
	weights, stop := []float64{0.3, 0.7}, []float64{0.1, 0.2, 0.5}
	mixture := must(New(Params{Start: []float64{0.1, 0.2, 0.7}, Clusters: []int{0, 0, 1}, Stop: stop,
		Transition: [][]float64{{0.6, 0.3, 0}, {0.4, 0.4, 0}, {0, 0, 0.5}}, Emissions: levelsOf(0, 2, 1)}))
	parts := []*Model{
		must(New(Params{Start: []float64{1.0 / 3, 2.0 / 3}, Stop: stop[:2], Transition: [][]float64{{0.6, 0.3}, {0.4, 0.4}},
			Emissions: levelsOf(0, 2)})),
		must(New(Params{Start: []float64{1}, Stop: stop[2:], Transition: [][]float64{{0.5}}, Emissions: levelsOf(1)})),
	}
	for _, seq := range sampleMany(mixture, 20, 30) {
		want := vec.Generate(2, func(c int) float64 { return weights[c] * math.Exp(must(parts[c].LogLikelihood(seq))) })
		vec.Divide(want, vec.Sum(want))
		after := mixture.ClusterProbsAfter(must(mixture.Filter(Belief{}, seq)))
		for _, got := range [][]float64{must(mixture.ClusterProbs(seq)), after} {
			if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-12 }) {
				t.Fatalf("the clusters have the probabilities %v, want %v", got, want)
			}
		}
	}
}

// Three clusters share their levels two by two, and one of them is small.
func TestSearchFindsClustersWhateverTheThreads(t *testing.T) {
	rows := vec.Generate(6, func(i int) []float64 {
		row := make([]float64, 6)
		row[i], row[i^1] = 0.8, 0.2
		return row
	})
	truth := must(New(Params{Start: []float64{0.3, 0.3, 0.15, 0.15, 0.05, 0.05}, Clusters: []int{0, 0, 1, 1, 2, 2},
		Transition: rows, Emissions: levelsOf(0, 4, 0, 8, 4, 8)}))
	data, o := sampleMany(truth, 60, 20), DefaultOptions(2, Shape{Family: GaussianFamily})
	o.Clusters, o.Threads = make([]int, 3), 1
	m, report, err := Fit(data, o)
	must(m, err)
	for i, state := range m.Params().Emissions[0].(Gaussian).States {
		if got, want := state.Components[0].Mean[0], []float64{0, 4, 0, 8, 4, 8}[i]; math.Abs(got-want) > 0.5 {
			t.Errorf("state %d has the mean %v, want %v", i, got, want)
		}
	}
	o.Threads = 3
	slices.Reverse(data)
	if _, again, err := Fit(data, o); err != nil || !slices.Equal(again.History, report.History) {
		t.Errorf("with more threads and another order, the history is %v in place of %v (%v)",
			again.History, report.History, err)
	}
}
