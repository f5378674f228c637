package stats

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"pgregory.net/rapid"
)

func TestSpacing(t *testing.T) {
	rng := NewRandom(1, 1)
	draw := func(n int, value func(i int) float64) []float64 { return vec.Generate(n, value) }
	degrees := func(int) float64 { return math.Round(20 + 2*rng.Normal()) }
	for name, c := range map[string]struct {
		values    []float64
		low, high float64
	}{
		"whole degrees": {draw(1000, degrees), 1, 1},
		"float32":       {draw(1000, func(i int) float64 { return float64(float32(degrees(i) / 10)) }), 0.0999, 0.1001},
		"sums":          {draw(1000, func(i int) float64 { return degrees(i)*0.1 + degrees(i)/10 }), 0.0999, 0.1001},
		"a glitch":      {append(draw(1000, degrees), 999999.5), 1, 1},
		"interpolated": {draw(100_000, func(i int) float64 {
			return degrees(i) + rng.Open()*float64(max(0, 1-i%50))
		}), 1, 1},
		"coarse when large": {draw(1000, func(i int) float64 {
			if i%20 == 0 {
				return math.Round(300+20*rng.Normal()) / 1000
			}
			return 100 * degrees(i)
		}), 0.0001, 0.0011},
		"three significant digits": {draw(3000, func(i int) float64 {
			x := []float64{rng.Normal() / 100, 0.05 + rng.Normal()/100, 300 * rng.Normal()}[i/20%3]
			x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 3, 64), 64)
			return x
		}), 0, 1e-4},
		"interpolated about 0": {draw(100_000, func(i int) float64 {
			return math.Round(300*rng.Normal()) + rng.Open()*float64(max(0, 1-i%50))
		}), 1, 1},
		"steady levels": {draw(3000, func(i int) float64 { return math.Round(float64(i%3*10) + rng.Normal()/4) }), 1, 1},
		"two levels":    {[]float64{0, 75, 75, 0}, 1, 10},
		"not rounded":   {draw(1000, func(int) float64 { return rng.Normal() }), 1e-6, 1e-3},
		"garbage at both ends": {draw(30_000, func(i int) float64 {
			return degrees(i) + 1e9*rng.Normal()*float64(max(0, 1-i%20))
		}), 1, 1},
	} {
		var r Resolution
		r.AddValues(c.values)
		if spacing := math.Sqrt(2 * math.Pi * r.Floor(true).Variance); spacing < c.low-1e-9 || spacing > c.high+1e-9 {
			t.Errorf("%s: the spacing is %v, want from %v to %v", name, spacing, c.low, c.high)
		}
	}
}

func TestResolutionIgnoresOrderAndUnits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rng, grid := NewRandom(rapid.Uint64().Draw(t, "seed"), 0), rapid.SampledFrom([]float64{1, 1e3, 1e8}).Draw(t, "grid")
		parts := vec.Map(rapid.SliceOfN(rapid.IntRange(20, 700), 1, 4).Draw(t, "lengths"), func(n int) []float64 {
			return vec.Generate(n, func(int) float64 { return math.Round(grid * rng.Normal()) })
		})
		var whole, merged, converted Resolution
		for i, part := range slices.Backward(parts) {
			var own Resolution
			own.AddValues(part)
			merged.Add(&own)
			whole.AddValues(parts[len(parts)-1-i])
			converted.AddValues(vec.Map(part, func(x float64) float64 { return 32 - 1.8*x }))
		}
		if !reflect.DeepEqual(whole, merged) {
			t.Fatal("merging the parts gives another summary")
		}
		near(t, "floor in other units", converted.Floor(true).Variance/whole.Floor(true).Variance, 1.8*1.8, 1e-6)
	})
}
