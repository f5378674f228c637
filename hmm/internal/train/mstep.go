package train

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// UpdateOptions steer an M-step.
type UpdateOptions struct {
	emit.Options
	FreezeStart, FreezeTransition bool
	Stationary                    bool // tie the start to the transitions
	Stop                          bool // learn the probabilities of ending
}

// Update is the M-step: it returns the model that best explains counts which m gave.
func Update(meter *work.Meter, m *model.Model, counts *Counts, o *UpdateOptions) (*model.Model, error) {
	next := m.Given
	if !o.FreezeStart {
		next.Start = stats.Estimate(counts.Start, m.Rescaled.Start, o.Smoothing)
	}
	if !o.FreezeTransition {
		next.Transition, next.Stop = updateTransitions(meter, &m.Rescaled, counts, o)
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
		if err := tieStart(meter, &next, m, counts, o); err != nil {
			return nil, err
		}
	}
	return model.Compile(meter, next)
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
	meter *work.Meter, old *model.Params, counts *Counts, o *UpdateOptions,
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
// where p runs over the nonzero starts, stops, transitions and unknown shares.
func LogPrior(meter *work.Meter, m *model.Model, pseudocount float64) (total float64) {
	if pseudocount == 0 {
		return 0
	}
	p := &m.Rescaled
	for _, row := range meter.Rows(slices.Concat([][]float64{p.Start, p.Stop}, p.Transition,
		m.Emissions.SmoothedShares())) {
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
		count += m.Edges + vec.Nonzeros(m.Rescaled.Stop) - m.States
	}
	for _, e := range m.Emissions.Emitters {
		count += e.FreeParameters(meter, &o.Options)
	}
	return count
}
