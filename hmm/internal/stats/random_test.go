package stats

import (
	"flag"
	"math"
	"os"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"
)

// TestMain seeds the property tests; -rapid.seed on the command line still wins.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func near(t rapid.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if !scalar.EqualWithinAbsOrRel(got, want, tolerance, tolerance) {
		t.Fatalf("%s is %v, want %v", what, got, want)
	}
}

func TestRandomDistributions(t *testing.T) {
	rng := NewRandom(1, 1)
	for _, x := range []float64{1e-300, 0.3, 0.70711, 1, 1.5, 12345.678} {
		near(t, "portableLog", portableLog(x), math.Log(x), 1e-15)
	}
	for _, rate := range []float64{0.5, 29, 100, 1e4, 1e12} {
		const draws = 20_000
		mean, variance := stat.MeanVariance(vec.Generate(draws, func(int) float64 { return rng.Poisson(rate) }), nil)
		near(t, "standard errors of the Poisson mean", (mean-rate)/math.Sqrt(rate/draws), 0, 4)
		near(t, "Poisson variance over rate", variance/rate, 1, 0.06)
	}
}
