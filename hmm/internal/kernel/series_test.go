package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

func TestSeriesMatchTheirTwins(t *testing.T) {
	defer func() { series = seriesTable[Best()] }()
	for _, level := range Levels {
		t.Run(level.String(), func(t *testing.T) { compareSeries(t, seriesTable[level]) })
	}
}

func compareSeries(t *testing.T, own seriesRoutines) {
	const pitch = 150
	rng := rand.New(rand.NewPCG(1, 1))
	a := vec.Generate(8*pitch, func(int) float64 { return 13*rng.Float64() - 6.5 })
	b := vec.Generate(pitch, func(int) float64 { return math.Exp(-60 * rng.Float64()) })
	holed := slices.Concat(a[:3], []float64{math.NaN()}, a)
	for name, run := range map[string]func(dst []float64){
		"affine":      func(dst []float64) { Affine(dst, holed, 3, 50) },
		"add scaled":  func(dst []float64) { AddScaled(dst, a, -2, b) },
		"product":     func(dst []float64) { Product(dst, a, b) },
		"add product": func(dst []float64) { AddProduct(dst, a, b) },
		"quotient":    func(dst []float64) { Quotient(dst, a, b) },
		"larger":      func(dst []float64) { Larger(dst, a, b) },
		"clamp":       func(dst []float64) { Clamp(dst, holed, -1, 2) },
		"cos":         func(dst []float64) { Cos(dst, holed) },
		"sin":         func(dst []float64) { Sin(dst, holed) },
		"exp":         func(dst []float64) { Exp(dst, vec.Divided(a, 0.01)) },
		"log1p": func(dst []float64) {
			Log1p(dst, b, make([]float64, pitch))
			Quotient(dst, dst, vec.Map(b, math.Log1p))
			if slices.ContainsFunc(dst, func(ratio float64) bool { return math.Abs(ratio-1) > 1e-14 }) {
				t.Errorf("log1p is off by the ratios %v", dst)
			}
		},
		"combination": func(dst []float64) { Combination(dst, a, []float64{0.1, -0.2, 0.3}, pitch) },
		"dot":         func(dst []float64) { dst[0] = Dot(b[:len(dst)], a) },
		"dots":        func(dst []float64) { Dots(dst[:min(len(dst), 7)], b[:len(dst)], a, pitch) },
		"whiten": func(dst []float64) {
			Whiten(dst, make([]float64, 3*pitch), a, []float64{9, -8, 7}, []float64{0.1, 0.2, 0.3, -0.4, 0.5, 0.1}, pitch)
		},
		"gram": func(dst []float64) {
			const count = 7
			matrix := make([]float64, count*count)
			Gram(matrix, b[:len(dst)&^(MostLanes-1)], vec.Map(a, math.Abs), make([]float64, pitch), count, pitch)
			copy(dst, matrix)
		},
		"digits": func(dst []float64) {
			rows := vec.Generate(len(dst), func(t int) int32 { return int32(t % 3) })
			digits := vec.Generate(len(dst), func(t int) int32 { return int32(t % 7) })
			digits[len(dst)*5/7] = []int32{-1, 7, 6}[len(dst)%3]
			if AppendDigits(rows, digits, 7) != (len(dst)%3 == 2) {
				t.Errorf("the digits %v are misjudged", digits)
			}
			copy(dst, vec.Map(rows, func(row int32) float64 { return float64(row) }))
		},
	} {
		for steps := 1; steps < pitch; steps++ {
			got, want := vec.Filled(pitch, 1), vec.Filled(pitch, 1)
			series = seriesRoutines{}
			run(want[:steps])
			series = own
			run(got[:steps])
			if !slices.EqualFunc(got, want, func(x, y float64) bool {
				return math.Abs(x-y) <= 3e-15*max(1, math.Abs(y)) || math.IsNaN(x) && math.IsNaN(y)
			}) {
				t.Fatalf("%s of %d steps is %v, its twin gives %v", name, steps, got[:steps], want[:steps])
			}
		}
	}
}
