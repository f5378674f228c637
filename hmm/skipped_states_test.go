package hmm

import (
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// Most gaps lead straight from a cluster's first state to its last, though the only way there is through the second.
func TestStatesThatGapsSkipKeepTheirPlaces(t *testing.T) {
	const size, n, rows = 3, 9, 6
	rates := vec.Matrix(n, n)
	for first := 0; first < n; first += size {
		rates[first][first+1], rates[first+1][first+2] = 1, 1
	}
	truth := must(New(Params{Start: vec.Divided([]float64{1, 0, 0, 1, 0, 0, 1, 0, 0}, 3),
		Dynamics:  Dynamics{Rates: rates},
		Emissions: levelsOf(vec.Generate(n, func(i int) float64 { return 8 * float64(i) })...)}))
	rng, want := stats.NewRandom(1, 0), 0.0
	data := vec.Generate(120, func(int) Sequence {
		gaps := vec.Generate(rows, func(int) float64 { return []float64{0.2, 10}[rng.IntN(2)] })
		_, seq, err := new(Workspace).SampleWith(truth, rows, Sequence{{Values: gaps}}, rng.Uint64())
		want += must(truth.LogLikelihood(must(seq, err)))
		return seq
	})
	o := DefaultOptions(size, Shape{Family: GaussianFamily})
	o.Time, o.Clusters, o.StartFirst = Continuous, []int{size, size, size}, true
	o.Moves = func(from, to int) bool { return to == from+1 }
	if _, report, err := Fit(data, o); must(report, err).LogLikelihood < want {
		t.Errorf("the fit reaches %v, and the truth %v", report.LogLikelihood, want)
	}
}
