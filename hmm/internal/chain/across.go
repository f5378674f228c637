package chain

import (
	"cmp"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// ClockRate returns the highest rate at which a state is left, or 1 if none is.
func ClockRate(rates [][]float64) float64 { return cmp.Or(slices.Max(vec.Map(rates, vec.Sum)), 1) }

// Uniformized returns I + Q/λ, for a λ from the clock rate up. It has the long run of Q.
func Uniformized(rates [][]float64, lambda float64) [][]float64 {
	return vec.Generate(len(rates), func(i int) []float64 {
		row := vec.Divided(rates[i], lambda)
		row[i] = max(0, 1-vec.Sum(rates[i])/lambda)
		return row
	})
}

// Across returns the transitions over any length of time: from a matrix, or else from rates with a diagonal of 0.
func Across(m *work.Meter, moves [][]float64, continuous bool, time float64) [][]float64 {
	const longest = 1e300 // in mean jumps or steps. Its ticks are still a float, and every chain has long settled.
	clock := &Clock{Transition: moves}
	if continuous {
		clock.Rate = ClockRate(moves)
		clock.Transition = Uniformized(moves, clock.Rate)
	}
	matrix := m.Floats(len(moves) * len(moves))
	clock.open().fill(m, matrix, []float64{min(time, longest/max(1, clock.Rate))})
	return slices.Collect(slices.Chunk(matrix, len(moves)))
}

// MostLengths bounds the result of [Duration.Lengths].
const MostLengths = 2 * MostAges

// Lengths returns the chances that a stay lasts 1, 2, 3... more steps, as far as most or until the rest is negligible.
// If it has had to stop short of both, whole is false.
func (d Duration) Lengths(m *work.Meter, most float64, ongoing bool) (probs []float64, whole bool) {
	likely := d.likelyAges(m)
	ages := int(min(most, float64(2*likely), MostLengths)) // twice as far squares what is left
	return d.lengths(m, ages, ongoing), likely <= MostAges || most <= MostLengths
}

// lengths returns the first so many of those chances.
func (d Duration) lengths(m *work.Meter, ages int, ongoing bool) []float64 {
	probs, lasting := m.Floats(ages), m.Floats(ages)
	if d.Hazards(m, 0, probs, lasting); ongoing {
		d.ToOngoing(0, probs, lasting)
	}
	survival := 1.0
	for age := range probs {
		probs[age], survival = probs[age]*survival, survival*lasting[age]
	}
	return probs
}

// MeanOngoing returns the steps that are left of a stay which is met at a random one, with that one.
func (d Duration) MeanOngoing() float64 {
	extra := d.Mean - 1
	return (d.Mean + 1 + (extra+extra*extra/d.Size)/d.Mean) / 2
}
