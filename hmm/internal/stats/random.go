package stats

import (
	"math"
	"math/rand/v2"
	"sort"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Random draws the same numbers on every platform. That rules out math.Log and
// the library distributions built on it, whose last bit depends on the
// processor. Each float64(...) below stops a compiler from fusing a multiply and an add.
type Random struct{ *rand.Rand }

// NewRandom returns one of the independent streams of a seed.
func NewRandom(seed, stream uint64) *Random { return &Random{rand.New(rand.NewPCG(seed, stream))} }

// Open returns a uniform number in (0, 1).
func (r *Random) Open() float64 { return (float64(r.Uint64()>>12) + 0.5) / (1 << 52) }

// Cumulative returns the running totals of weights.
func Cumulative(weights []float64) []float64 {
	total := 0.0
	return vec.Map(weights, func(weight float64) float64 {
		total += weight
		return total
	})
}

// Choose draws an index from cumulative weights, or returns -1 if they are all 0.
func (r *Random) Choose(totals []float64) int {
	if len(totals) == 0 || totals[len(totals)-1] == 0 {
		return -1
	}
	target := max(r.Open()*totals[len(totals)-1], math.SmallestNonzeroFloat64)
	return sort.SearchFloat64s(totals, target)
}

// Chooser returns a function that draws from the weights of any of n states.
func (r *Random) Chooser(m *work.Meter, n int, weights func(state int) []float64) func(state int) int {
	totals := make([][]float64, n)
	return func(state int) int {
		if totals[state] == nil {
			totals[state] = Cumulative(weights(state))
			m.AddNumbers(len(totals[state]))
		}
		return r.Choose(totals[state])
	}
}

// Normal draws a standard normal, by Marsaglia's polar method.
func (r *Random) Normal() float64 {
	for {
		x, y := float64(2*r.Open())-1, float64(2*r.Open())-1
		if s := float64(x*x) + float64(y*y); s < 1 && s > 0 {
			return x * math.Sqrt(-2*portableLog(s)/s)
		}
	}
}

// Gamma draws with a scale of 1, by the method of Marsaglia and Tsang. Only shapes from 1 are the same everywhere.
func (r *Random) Gamma(shape float64) float64 {
	if shape < 1 {
		return r.Gamma(shape+1) * math.Pow(r.Open(), 1/shape)
	}
	d := shape - 1.0/3
	for {
		x := r.Normal()
		v := 1 + x/math.Sqrt(9*d)
		v = float64(v * v * v)
		if v > 0 && portableLog(r.Open()) < float64(x*x/2)+float64(d*(1-v+portableLog(v))) {
			return float64(d * v)
		}
	}
}

// Poisson counts the arrivals of a unit-rate process in a span of time.
func (r *Random) Poisson(span float64) (count float64) {
	for span > 30 {
		// Skip many arrivals at once. They overshoot the span with a chance below 1e-15.
		skipped := math.Floor(span - float64(8*math.Sqrt(span)))
		if skipped < 1 || skipped == span {
			break
		}
		count, span = count+skipped, span-r.Gamma(skipped)
	}
	if span > 1<<53 {
		return span
	}
	for span += portableLog(r.Open()); span > 0; span += portableLog(r.Open()) {
		count++
	}
	return count
}

// portableLog sums the series of 2 atanh((m-1) / (m+1)) for the mantissa m of x > 0.
func portableLog(x float64) float64 {
	m, exponent := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, exponent = float64(2*m), exponent-1
	}
	s := (m - 1) / (m + 1)
	series := 0.0
	for k := 21.0; k > 0; k -= 2 {
		series = float64(series*s*s) + 1/k
	}
	return float64(2*s*series) + float64(float64(exponent)*math.Ln2)
}

// PortableCholesky returns the lower factor of a positive definite matrix.
func PortableCholesky(a [][]float64) [][]float64 {
	lower := vec.Matrix(len(a), len(a))
	for i := range a {
		for j := range i + 1 {
			rest := a[i][j]
			for k := range j {
				rest -= float64(lower[i][k] * lower[j][k])
			}
			if i == j {
				lower[i][j] = math.Sqrt(max(0, rest))
			} else if lower[j][j] > 0 {
				lower[i][j] = rest / lower[j][j]
			}
		}
	}
	return lower
}
