package train

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// leastRate keeps a rate from becoming a structural zero.
const leastRate = 1e-200

// updateRates divides the jumps by the time in their state, which is on the diagonal of counts.
// Smoothing acts on where they lead, and so does not depend on the unit of time.
func updateRates(old, counts [][]float64, o *UpdateOptions) [][]float64 {
	return vec.Generate(len(old), func(i int) []float64 {
		jumps, time := slices.Clone(counts[i]), counts[i][i]
		jumps[i] = 0
		if time < stats.LeastCount || vec.Sum(old[i]) == 0 {
			return old[i]
		}
		shares := stats.Estimate(jumps, vec.Divided(old[i], vec.Sum(old[i])), o.Smoothing)
		return vec.Generate(len(old), func(j int) float64 {
			if old[i][j] == 0 {
				return 0
			}
			return min(max(shares[j]*vec.Sum(jumps)/time, leastRate), chain.MostRate)
		})
	})
}

// tieRates is [tieStart] for continuous time, by way of a chain that ticks at twice the highest rate.
func tieRates(meter *work.Meter, next *model.Params, old *model.Model, counts *tally.Counts, o *UpdateOptions) error {
	lambda := 2 * max(model.ClockRate(old.Given.Rates), model.ClockRate(next.Rates))
	from := model.Uniformized(old.Given.Rates, lambda)
	ticks, own := *counts, *o
	ticks.Transition = meter.MapRows(counts.Transition, slices.Clone)
	for i, row := range ticks.Transition {
		row[i] *= lambda * from[i][i]
	}
	own.Held, own.Smoothing = map[emit.Key]bool{}, 0
	for key := range o.Held {
		if key.Name == model.RatesName && key.State != key.Other {
			own.Held[emit.Key{Name: model.TransitionName, State: key.State, Other: key.Other}] = true
		}
	}
	tied := model.Params{Transition: model.Uniformized(next.Rates, lambda)}
	if err := tieStart(meter, &tied, from, &ticks, &own); err != nil {
		return err
	}
	next.Start = tied.Start
	if o.FreezeTransition {
		return nil
	}
	next.Rates = vec.Generate(len(from), func(i int) []float64 {
		row := vec.Map(tied.Transition[i], func(p float64) float64 { return min(p*lambda, chain.MostRate) })
		row[i] = 0
		return row
	})
	restoreHeld(*next, old.Given, o.Held)
	return nil
}

// stationaryOf returns nil if a chain has several long runs.
func stationaryOf(meter *work.Meter, p *model.Params) []float64 {
	rows := p.Transition
	if p.Rates != nil {
		rows = model.Uniformized(p.Rates, model.ClockRate(p.Rates))
	}
	return new(stats.Balance).Stationary(meter, rows)
}
