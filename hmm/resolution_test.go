package hmm

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestSpacing(t *testing.T) {
	rng := newRandom(1, 1)
	draw := func(n int, value func(i int) float64) []float64 { return mapped(identity(n), value) }
	degrees := func(int) float64 { return math.Round(20 + 2*rng.normal()) }
	for name, c := range map[string]struct {
		values    []float64
		low, high float64
	}{
		"whole degrees": {draw(1000, degrees), 1, 1},
		"float32":       {draw(1000, func(i int) float64 { return float64(float32(degrees(i) / 10)) }), 0.0999, 0.1001},
		"sums":          {draw(1000, func(i int) float64 { return degrees(i)*0.1 + degrees(i)/10 }), 0.0999, 0.1001},
		"a glitch":      {append(draw(1000, degrees), 999999.5), 1, 1},
		"interpolated": {draw(100_000, func(i int) float64 {
			return degrees(i) + rng.open()*float64(max(0, 1-i%50))
		}), 1, 1},
		"coarse when large": {draw(1000, func(i int) float64 {
			if i%20 == 0 {
				return math.Round(300+20*rng.normal()) / 1000
			}
			return 100 * degrees(i)
		}), 0.0001, 0.0011},
		"steady levels": {draw(3000, func(i int) float64 { return math.Round(float64(i%3*10) + rng.normal()/4) }), 1, 1},
		"two levels":    {[]float64{0, 75, 75, 0}, 1, 10},
		"not rounded":   {draw(1000, func(int) float64 { return rng.normal() }), 1e-6, 1e-3},
		"garbage at both ends": {draw(30_000, func(i int) float64 {
			return degrees(i) + 1e9*rng.normal()*float64(max(0, 1-i%20))
		}), 1, 1},
	} {
		var r Resolution
		r.addValues(c.values)
		if spacing := math.Sqrt(2 * math.Pi * r.floor(true).variance); spacing < c.low-1e-9 || spacing > c.high+1e-9 {
			t.Errorf("%s: the spacing is %v, want from %v to %v", name, spacing, c.low, c.high)
		}
	}
}

func TestResolutionIgnoresOrderAndUnits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rng, grid := newRandom(rapid.Uint64().Draw(t, "seed"), 0), rapid.SampledFrom([]float64{1, 1e3, 1e8}).Draw(t, "grid")
		parts := mapped(rapid.SliceOfN(rapid.IntRange(20, 700), 1, 4).Draw(t, "lengths"), func(n int) []float64 {
			return mapped(identity(n), func(int) float64 { return math.Round(grid * rng.normal()) })
		})
		var whole, merged, converted Resolution
		for i, part := range slices.Backward(parts) {
			var own Resolution
			own.addValues(part)
			merged.add(&own)
			whole.addValues(parts[len(parts)-1-i])
			converted.addValues(mapped(part, func(x float64) float64 { return 32 - 1.8*x }))
		}
		if !reflect.DeepEqual(whole, merged) {
			t.Fatal("merging the parts gives another summary")
		}
		near(t, "floor in other units", converted.floor(true).variance/whole.floor(true).variance, 1.8*1.8, 1e-6)
	})
}
