package em

import (
	"slices"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/initial"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// The second state is all but never left. The floor may stand in for that only while the data do not leave it either.
func TestTransitionFloorChangesNoCount(t *testing.T) {
	w := new(infer.Workspace)
	m := normals(t, w, initial.Fixed{0.5, 0.5}, [][]float64{{0.9, 0.1}, {1e-250, 1}}, 0, 40)
	for _, c := range []struct{ sequences, returning int }{{1, 0}, {1, 1}, {3, 1}, {20, 0}, {20, 5}, {20, 20}} {
		f := fitterOf(t, w, m, vec.Generate(c.sequences, func(i int) []float64 {
			if i < c.returning {
				return []float64{float64(i) / 10, 1, 39, 41, 0, -1}
			}
			return []float64{float64(i) / 10, 1, 39, 41, 40}
		})...)
		var s shortcuts
		got, _ := f.eStep(work.Serial(w), &w.Meter, &s, m)
		want, _ := f.Counts(work.Serial(w), &w.Meter, m)
		if s.floorFailed != (c.returning == c.sequences) || !floats.EqualApprox(numbersOf(got), numbersOf(want), 1e-11) {
			t.Errorf("for %+v, %+v gives %+v, want %+v", c, s, got, want)
		}
	}
}

func numbersOf(c *tally.Counts) []float64 {
	numbers := slices.Concat(c.Start, c.Stop, slices.Concat(c.Transition...), []float64{c.LogLikelihood})
	for _, moments := range c.Emissions[0].Moments {
		numbers = slices.Concat(numbers, moments.Count, moments.Mean, moments.Scatter)
	}
	return numbers
}
