package search

import (
	"math"
	"testing"
)

func TestALighterWeightMustWinByMoreThanChance(t *testing.T) {
	impossible := []float64{math.Inf(1)}
	for name, c := range map[string]struct {
		light, heavy []float64
		want         int
	}{
		"a gain within the margin":    {[]float64{0, 0, 0, 0}, []float64{0.2, 0.2, 0.2, 0.2}, 1},
		"one label missed outright":   {[]float64{0, 0, 0, 0}, []float64{0.99, 0, 0, 0}, 0},
		"a steady gain":               {[]float64{0, 0, 0, 0}, []float64{0.3, 0.4, 0.3, 0.4}, 0},
		"two labels won and one lost": {[]float64{0, 0, 1, 0}, []float64{1, 1, 0, 0}, 1},
		"three labels won":            {[]float64{0, 0, 0, 0}, []float64{1, 1, 1, 0}, 0},
		"an impossible heavy weight":  {[]float64{1, 1, 1, 1}, impossible, 0},
		"both impossible":             {impossible, impossible, 1},
		"no labels held out":          {nil, nil, 1},
	} {
		if got := lastAsGoodAsAny([][]float64{c.light, c.heavy}, leastMargin); got != c.want {
			t.Errorf("with %s, candidate %d is chosen", name, got)
		}
	}
}
