package solve

import (
	"math"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// through returns a line at 0 with the squares of some points, whose last number is the response.
func through(unknowns []int, points ...[]float64) *Line {
	moments := &stats.NewMoments(new(work.Meter), 1, len(unknowns)+1, true)[0]
	for _, point := range points {
		moments.AddPoint(1, point)
	}
	return &Line{Moments: moments, Slopes: make([]float64, len(unknowns)), Precision: 1, Unknowns: unknowns}
}

func TestStepReachesTheLeastSquares(t *testing.T) {
	const year = 2e9
	one := []int{0}
	anchored := through(one, []float64{1, 3}, []float64{2, 4})
	anchored.Anchored = true
	for name, c := range map[string]struct {
		lines []*Line
		want  []float64 // each line's intercept and slopes
	}{
		"a line":     {[]*Line{through(one, []float64{0, 1}, []float64{1, 2}, []float64{2, 6})}, []float64{0.5, 2.5}},
		"far from 0": {[]*Line{through(one, []float64{year, 1}, []float64{year + 1, 3})}, []float64{1 - 2*year, 2}},
		"a constant": {[]*Line{through(one, []float64{7, 1}, []float64{7, 3})}, []float64{2, 0}},
		"a copy":     {[]*Line{through([]int{0, 1}, []float64{0, 0, 1}, []float64{1, 2, 4})}, []float64{1, 3, 0}},
		"frozen":     {[]*Line{through([]int{Frozen}, []float64{0, 1}, []float64{1, 3})}, []float64{2, 0}},
		"an anchor":  {[]*Line{anchored}, []float64{0, 11.0 / 5}},
		"one for two": {
			[]*Line{through(one, []float64{0, 0}, []float64{2, 2}), through(one, []float64{0, 10}, []float64{2, 16})},
			[]float64{-1, 2, 11, 2},
		},
	} {
		Step(new(work.Meter), c.lines, Limits{Size: 1, MostIntercept: math.Inf(1)})
		var got []float64
		for _, l := range c.lines {
			got = append(append(got, l.Intercept), l.Slopes...)
		}
		if !floats.EqualApprox(got, c.want, 1e-12) {
			t.Errorf("%s gives %v, want %v", name, got, c.want)
		}
	}
}

func TestBacktrackStallsOnlyIfNoStepIsAccepted(t *testing.T) {
	for _, longest := range []float64{1, 0.01, 1e-9} {
		stalled := Backtrack(4, 1e-3, func(size float64) bool { return size <= longest })
		if stalled != (longest < 1e-3) {
			t.Errorf("with steps up to %v, stalled is %v", longest, stalled)
		}
	}
}

// The whole step would take the intercept beyond its bound, which holds at one center and so must have no say.
func TestAShortStepIgnoresTheBoundOfTheWholeOne(t *testing.T) {
	line := through([]int{0}, []float64{1, 100}, []float64{2, 0})
	Step(new(work.Meter), []*Line{line}, Limits{Size: 1, MostIntercept: 150, Trusted: func(*Line) float64 { return 0.01 }})
	if got := []float64{line.Intercept, line.Slopes[0]}; !floats.EqualApprox(got, []float64{2, -1}, 1e-12) {
		t.Errorf("the line is %v", got)
	}
}
