package model

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/initial"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/transit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Resolve checks the options of an M-step against a model, and holds the whole of each distribution that depends on
// inputs and has a held share.
func (m *Model) Resolve(o *param.Options) error {
	_, hasLongRun := m.Given.Transitions.(transit.LongRun)
	switch {
	case o.Stop && !m.Given.Transitions.Traits().Plain:
		return errors.New("option stop does not combine with real time, inputs to transitions or durations; leave it out")
	case o.Stationary && !hasLongRun:
		return errors.New("a stationary start does not combine with inputs to transitions, a cycle or durations; " +
			"leave out the option start")
	case o.Stationary && m.Given.Start.On() != nil:
		return errors.New("a stationary start follows the transitions, and cannot depend on inputs; keep one of the two")
	case o.Stationary && o.Stop:
		return transit.ErrStationary
	case o.Held == nil:
		return nil
	}
	stray := maps.Clone(o.Held)
	m.Given.EachSlot(func(slot param.Slot) { delete(stray, slot.Key) })
	if len(stray) > 0 {
		key := slices.MinFunc(slices.Collect(maps.Keys(stray)), func(a, b param.Key) int {
			return cmp.Or(a.State-b.State, cmp.Compare(a.Name, b.Name))
		})
		return fault.BadParam(key.Name, key.State, "is to be frozen, but the model that is fitted does not have it; "+
			"give the starting model the form that you want, or leave that out")
	}
	for _, line := range m.Given.Lines() {
		heldShare := func(slot param.Slot) bool { return slot.Range == param.Share && o.Held[slot.Key] }
		if slices.ContainsFunc(line.Anchors, heldShare) {
			for _, slot := range line.Anchors {
				o.Held[slot.Key] = true
			}
		}
	}
	return nil
}

// Stepwise reports whether an update takes Newton steps, which may overshoot.
func (m *Model) Stepwise() bool {
	return m.Given.Start.On() != nil || m.Given.Transitions.Traits().Stepwise ||
		slices.ContainsFunc(m.Given.Emissions, func(e emit.Params) bool { return e.Shape().Stepwise })
}

// Update is the M-step: it returns the model that best explains counts which m gave.
func (m *Model) Update(meter *work.Meter, counts *tally.Counts, o *param.Options) (*Model, error) {
	return m.followed(meter, counts, o, (*Model).update)
}

func (m *Model) update(meter *work.Meter, counts *tally.Counts, o *param.Options) (*Model, error) {
	next := m.Given
	next.Start = next.Start.Update(meter, m.StartProbs, counts, o)
	next.Transitions = next.Transitions.Update(meter, m.Step, counts, o)
	next, err := m.withEmissions(meter, next, counts, o)
	if err == nil && o.Stationary {
		var start []float64
		next.Transitions, start, err = m.Given.Transitions.(transit.LongRun).Tie(meter, m.Step, next.Transitions, counts, o)
		if err == nil {
			next.Start = next.Start.Like(start)
			next = m.withHeld(meter, next, o)
		}
	}
	if err != nil {
		return nil, err
	}
	return Compile(meter, next)
}

// Guess is [Model.Update] for counts that guessed states gave, of rows that lie so far apart.
func (m *Model) Guess(meter *work.Meter, counts *tally.Counts, gap float64, o *param.Options) (*Model, error) {
	guess := func(m *Model, meter *work.Meter, counts *tally.Counts, o *param.Options) (*Model, error) {
		return m.guess(meter, counts, gap, o)
	}
	return m.followed(meter, counts, o, guess)
}

func (m *Model) guess(meter *work.Meter, counts *tally.Counts, gap float64, o *param.Options) (*Model, error) {
	next := m.Given
	next.Start = initial.Guess(next.Start, m.StartProbs, counts, o)
	next.Transitions = transit.Guess(meter, next.Transitions, m.Step, counts, gap, o)
	next, err := m.withEmissions(meter, next.Absorbed(meter), counts, o)
	if err != nil {
		return nil, err
	}
	return Compile(meter, next)
}

// withEmissions completes an update.
func (m *Model) withEmissions(
	meter *work.Meter, next Params, counts *tally.Counts, o *param.Options,
) (_ Params, err error) {
	options := *o
	next.Emissions = make([]emit.Params, len(m.Emissions.Emitters))
	for i, e := range m.Emissions.Emitters {
		own := counts.Emissions[i]
		own.FindFloors(o, m.Emissions.Channels == 1)
		options.FirstChannel = e.First
		if next.Emissions[i], err = e.Update(meter, &own, &options); err != nil {
			return next, err
		}
	}
	return m.withHeld(meter, next, o), nil
}

func (m *Model) withHeld(meter *work.Meter, next Params, o *param.Options) Params {
	if o.Held != nil {
		next = next.Clone(meter) // which may share what has not changed
		o.Restore(next, m.Given)
	}
	return next
}

// LogPrior is what smoothing and any restraint add to the log-likelihood in the objective that EM raises:
//
//	objective = log P(O) + smoothing × Σ log p + Σ log prior(slope)
//
// where p runs over the nonzero probabilities that the parts smooth.
func (m *Model) LogPrior(meter *work.Meter, o *param.Options) (total float64) {
	if o.Smoothing == 0 {
		return 0
	}
	for _, row := range meter.Rows(slices.Concat([][]float64{m.Given.Start.Smoothed(m.StartProbs)},
		m.Given.Transitions.Smoothed(m.Step), m.Emissions.Smoothed())) {
		for _, prob := range row {
			if prob > 0 {
				total += math.Log(prob)
			}
		}
	}
	if total *= o.Smoothing; o.Restraint != nil {
		m.Given.EachOddsSlope(func(key param.Key, slope float64) { total += o.Restraint.LogPrior(key, slope) })
	}
	return total
}

// EachOddsSlope visits the slopes that a [param.Restraint] acts on.
func (p Params) EachOddsSlope(visit func(key param.Key, slope float64)) {
	for _, line := range p.Lines() {
		if line.EachOddsSlope != nil {
			line.EachOddsSlope(visit)
		}
	}
}

// WithStationaryStart returns valid parameters with their start in the long run of their transitions.
func (p Params) WithStationaryStart(meter *work.Meter) (Params, error) {
	step, err := p.Transitions.Check(meter, p.Start.States(), p.Inputs)
	if err != nil {
		return p, err
	}
	start, err := step.Stationary(meter)
	p.Start = p.Start.Like(start)
	return p, err
}
