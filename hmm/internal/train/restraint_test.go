package train

import (
	"math"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

func TestSpreadIsThatOfTheOrdinaryValues(t *testing.T) {
	rng := stats.NewRandom(1, 0)
	for name, c := range map[string]struct {
		median float64
		other  func(i int) float64
		want   float64
	}{
		"normal":         {0, func(int) float64 { return rng.Normal() }, 0.6},
		"a sign":         {0, func(int) float64 { return 1 }, 0.5},
		"mostly 0":       {0, func(int) float64 { return -math.Log(rng.Open()) }, 0.25},
		"with glitches":  {0, func(i int) float64 { return rng.Normal() - 9999*float64(i/990) }, 0.6},
		"distant groups": {0, func(i int) float64 { return rng.Normal() + 1e4*float64(i%3-1) }, 1.8},
	} {
		if got := spreadOf(c.median, vec.Generate(1000, c.other)); math.Abs(got/c.want-1) > 0.25 {
			t.Errorf("%s has the spread %v, want about %v", name, got, c.want)
		}
	}
}
