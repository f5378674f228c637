package train

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// UpdateOptions steer an M-step.
type UpdateOptions struct {
	emit.Options
	FreezeStart, FreezeTransition bool
	FreezeDuration                bool
	Stationary                    bool // tie the start to the transitions
	Stop                          bool // learn the probabilities of ending
}

// Update is the M-step: it returns the model that best explains counts which m gave.
func Update(meter *work.Meter, m *model.Model, counts *tally.Counts, o *UpdateOptions) (*model.Model, error) {
	next := m.Given
	if err := o.checkAgainst(m); err != nil {
		return nil, err
	}
	if !o.FreezeStart {
		next.Start = stats.Estimate(counts.Start, m.Rescaled.Start, o.Smoothing)
	}
	switch {
	case o.FreezeTransition:
	case next.Rates != nil:
		next.Rates = updateRates(next.Rates, counts.Transition, o)
	case next.TransitionCoef != nil:
		next.Transition, next.TransitionCoef = updateLogits(meter, m, counts, o)
	default:
		next.Transition, next.Stop = updateTransitions(meter, &m.Rescaled, counts, o)
	}
	if !o.FreezeDuration {
		next.Durations = updateDurations(meter, next.Durations, counts, o)
	}
	options := o.Options
	next.Emissions = make([]emit.Params, len(m.Emissions.Emitters))
	for i, e := range m.Emissions.Emitters {
		own := counts.Emissions[i]
		own.FindFloors(&o.Options, m.Emissions.Channels == 1)
		options.FirstChannel = e.First
		var err error
		if next.Emissions[i], err = e.Update(meter, &own, &options); err != nil {
			return nil, err
		}
	}
	if o.Held != nil {
		next = next.Reordered(meter, vec.Identity(m.States))
		restoreHeld(next, m.Given, o.Held)
	}
	if o.Stationary {
		var err error
		if next.Rates != nil {
			err = tieRates(meter, &next, m, counts, o)
		} else {
			err = tieStart(meter, &next, m.Rescaled.Transition, counts, o)
		}
		if err != nil {
			return nil, err
		}
	}
	return model.Compile(meter, next)
}

func (o *UpdateOptions) checkAgainst(m *model.Model) error {
	switch {
	case o.Stop && !m.IsPlain():
		return errors.New("option stop does not combine with real time, inputs to transitions or durations; leave it out")
	case o.Stationary && !m.IsPlain() && !m.Given.Timed():
		return errors.New("a stationary start does not combine with inputs to transitions or durations; " +
			"leave out the option start")
	}
	return nil
}

// checkHeld returns an error if a parameter that is to be held is not in the model that is fitted.
func (o *UpdateOptions) checkHeld(p *model.Params) error {
	if o.Held == nil {
		return nil
	}
	stray := maps.Clone(o.Held)
	for _, slot := range p.Slots() {
		delete(stray, slot.Key)
	}
	if len(stray) == 0 {
		return nil
	}
	key := slices.MinFunc(slices.Collect(maps.Keys(stray)), func(a, b emit.Key) int {
		return cmp.Or(a.State-b.State, cmp.Compare(a.Name, b.Name))
	})
	return fault.BadParam(key.Name, key.State, "is to be frozen, but the model that is fitted does not have it; "+
		"give the starting model the form that you want, or leave that out")
}

// restoreHeld puts back the held numbers. The rest of a distribution then
// shares what is left in its estimated proportions, which is its best estimate.
func restoreHeld(next, old model.Params, held map[emit.Key]bool) {
	kept := map[emit.Key]float64{}
	for _, slot := range old.Slots() {
		if held[slot.Key] {
			kept[slot.Key] = *slot.Value
		}
	}
	slots, taken, free := next.Slots(), map[emit.Key]float64{}, map[emit.Key]float64{}
	for _, slot := range slots {
		if value, ok := kept[slot.Key]; ok {
			slot.Set(value)
			taken[slot.Group] += value
		} else {
			free[slot.Group] += *slot.Value
		}
	}
	for _, slot := range slots {
		if share, ok := taken[slot.Group]; ok && slot.Range == emit.Share && !held[slot.Key] && free[slot.Group] > 0 {
			slot.Set(*slot.Value / free[slot.Group] * max(0, 1-share))
		}
	}
}

// updateTransitions sets A(i, j) in proportion to Σₜ ξₜ(i, j), and stop(i) likewise to γ_T(i).
func updateTransitions(
	meter *work.Meter, old *model.Params, counts *tally.Counts, o *UpdateOptions,
) ([][]float64, []float64) {
	n := len(old.Start)
	transition := make([][]float64, n)
	if old.Stop == nil && !o.Stop {
		for i, row := range meter.Rows(old.Transition) {
			transition[i] = stats.Estimate(counts.Transition[i], row, o.Smoothing)
		}
		return transition, nil
	}
	stop := make([]float64, n)
	for i, row := range meter.Rows(old.Transition) {
		// A model that is only now getting stops allows one in every state.
		allowed := append(slices.Clip(row), vec.AtOr(old.Stop, i, math.SmallestNonzeroFloat64))
		both := stats.Estimate(append(slices.Clip(counts.Transition[i]), counts.Stop[i]), allowed, o.Smoothing)
		transition[i], stop[i] = both[:n:n], both[n]
	}
	return transition, stop
}

// LogPrior is what smoothing adds to the log-likelihood in the objective that EM raises:
//
//	objective = log P(O) + pseudocount × Σ log p
//
// where p runs over the nonzero starts, stops, transitions and unknown shares. With rates
// it runs over where a jump leads, and transitions that have inputs are not smoothed.
func LogPrior(meter *work.Meter, m *model.Model, pseudocount float64) (total float64) {
	if pseudocount == 0 {
		return 0
	}
	p, rows := &m.Rescaled, m.Rescaled.Transition
	if m.Given.Rates != nil || m.Given.TransitionCoef != nil {
		rows = vec.Map(m.Given.Rates, func(row []float64) []float64 { return vec.Divided(row, vec.Sum(row)) })
	}
	for _, row := range meter.Rows(slices.Concat([][]float64{p.Start, p.Stop}, rows, m.Emissions.SmoothedShares())) {
		for _, prob := range row {
			if prob > 0 {
				total += math.Log(prob)
			}
		}
	}
	return pseudocount * total
}

// FreeParameters counts the numbers that a fit from m chooses.
func FreeParameters(meter *work.Meter, m *model.Model, o *UpdateOptions) (count int) {
	if o.Held != nil {
		return len(newChart(m.Given, o).coordinates)
	}
	if !o.FreezeStart && !o.Stationary {
		count += vec.Nonzeros(m.Rescaled.Start) - 1
	}
	if !o.FreezeTransition {
		count += (m.Edges + vec.Nonzeros(m.Rescaled.Stop) - m.States) * (1 + len(m.Given.TransitionOn))
		for i := range m.Given.Rates { // whose diagonal is no parameter, even where it is 0
			count += 1 - vec.Nonzeros(m.Rescaled.Transition[i][i:i+1])
		}
	}
	if !o.FreezeDuration {
		count += 2 * len(m.Given.Durations)
	}
	for _, e := range m.Emissions.Emitters {
		count += e.FreeParameters(meter, &o.Options)
	}
	return count
}
