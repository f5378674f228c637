package stats

import (
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"
)

func TestLongRunOfStatesThatHardlyMeet(t *testing.T) {
	for name, c := range map[string]struct {
		transition [][]float64
		want       []float64
	}{
		"rare moves":      {[][]float64{{1, 3e-40}, {1e-40, 1}}, []float64{0.25, 0.75}},
		"two blocks":      {[][]float64{{0.5, 0.5, 0}, {0.5, 0.5, 2e-20}, {1e-20, 0, 1}}, []float64{0.25, 0.25, 0.5}},
		"absorbing first": {[][]float64{{1, 0, 0}, {0.1, 0.8, 0.1}, {0, 1, 0}}, []float64{1, 0, 0}},
		"never meet":      {[][]float64{{1, 0, 0}, {0.3, 0.4, 0.3}, {0, 0, 1}}, nil},
	} {
		if got := LongRun(new(work.Meter), c.transition); !floats.EqualApprox(got, c.want, 1e-14) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

// With the rare moves a from the first state and b from the second, π = (b, a) / (a + b).
func TestLongRunSlopesOfStatesThatHardlyMeet(t *testing.T) {
	const a, b = 3e-40, 1e-40
	h := []float64{1, 0}
	LongRunSlopes(new(work.Meter), [][]float64{{1, a}, {b, 1}}, []float64{0.25, 0.75})(h)
	if got, want := 0.25*(h[1]-h[0]), -b/((a+b)*(a+b)); !scalar.EqualWithinRel(got, want, 1e-14) {
		t.Errorf("the slope of the first share in a is %v, want %v", got, want)
	}
}
