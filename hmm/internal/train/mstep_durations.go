package train

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// Beyond these, a fit could not tell a duration from a fixed one, or from a Poisson one.
const leastExtraStay, mostStaySize = 1e-9, 1e7

// updateDurations maximises Σ ended(a) log h(a) + lasted(a) log(1 − h(a)) over the ages a, where h is the chance of
// ending. It takes the logs of the mean and of the size in turn, since those are all but independent.
func updateDurations(meter *work.Meter, old []chain.Duration, counts *tally.Counts, o *UpdateOptions) []chain.Duration {
	next := slices.Clone(old)
	for i := range next {
		ended, lasted := counts.Ended[i], counts.Lasted[i]
		if vec.Sum(ended)+vec.Sum(lasted) < stats.LeastCount || old[i].Mean == 1 {
			continue
		}
		ending, lasting := meter.Floats(len(ended)), meter.Floats(len(ended))
		score := func(d chain.Duration) float64 {
			d.Hazards(meter, ending, lasting)
			return floats.Dot(ended, kernel.Log(ending, ending)) + floats.Dot(lasted, kernel.Log(lasting, lasting))
		}
		d := &next[i]
		for round, before := 0, vec.NegInf; round < 20 && score(*d) > before+1e-9; round++ {
			before = score(*d)
			if !o.Held[emit.Key{Name: model.DurationMeanName, State: i}] {
				d.Mean = 1 + ascend(d.Mean-1, leastExtraStay, chain.MostMeanStay-1,
					func(extra float64) float64 { return score(chain.Duration{Mean: 1 + extra, Size: d.Size}) })
			}
			if !o.Held[emit.Key{Name: model.DurationSizeName, State: i}] {
				d.Size = ascend(d.Size, chain.LeastStaySize, mostStaySize,
					func(size float64) float64 { return score(chain.Duration{Mean: d.Mean, Size: size}) })
			}
		}
	}
	return next
}

// ascend takes a Newton step in the log of x, by differences, and shortens it until f rises.
func ascend(x, least, most float64, f func(x float64) float64) float64 {
	const h, longest = 1e-3, 2
	from := min(max(x, least), most)
	here, above, below := f(from), f(from*math.Exp(h)), f(from*math.Exp(-h))
	slope, curvature := (above-below)/(2*h), (2*here-above-below)/(h*h)
	for step := slope / max(curvature, math.Abs(slope)/longest); math.Abs(step) > 1e-7; step /= 4 {
		if next := min(max(from*math.Exp(step), least), most); f(next) > here {
			return next
		}
	}
	return x
}
