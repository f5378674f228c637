package model

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// Sample draws states and observations for the given number of steps, or until a state stops.
// inputs has those of at least so many steps.
func (m *Model) Sample(
	w *infer.Workspace, length int, inputs emit.Sequence, seed uint64,
) ([]int32, emit.Sequence, error) {
	meter := &w.Meter
	emitters, channels, p := m.Emissions.Emitters, m.Emissions.Channels, &m.Rescaled
	if err := meter.Reserve(float64(length) * float64(4+8*channels)); err != nil {
		return nil, nil, err
	}
	rng := stats.NewRandom(seed, 0)
	samplers := make([]func(int, emit.Sequence), len(emitters))
	for i, e := range emitters {
		samplers[i] = e.Sampler(meter, rng)
	}
	var states []int32
	seq := append(make(emit.Sequence, channels), inputs...)
	next, err := m.mover(w, seq, length, rng)
	if err != nil {
		return nil, nil, err
	}
	makeRoom := func() {
		steps := length
		if p.Stop != nil {
			steps = min(length, 16+2*len(states))
		}
		states = work.WithRoom(meter, states, steps)
		for i, e := range emitters {
			reserveSteps(meter, seq[e.First:e.End], m.Given.Emissions[i].Shape().Symbols > 0, steps)
		}
	}
	makeRoom()
	for state := rng.Choose(stats.Cumulative(p.Start)); len(states) < length &&
		state < m.States; state = next(state, len(states)) {
		if len(states) == cap(states) {
			makeRoom()
		}
		states = append(states, int32(state))
		for i, e := range emitters {
			samplers[i](state, e.Of(seq))
		}
		meter.Add(100 * channels * channels)
	}
	for c := channels; c < len(seq); c++ {
		seq[c].Values = slices.Clone(seq[c].Values[:len(states)])
	}
	return states, seq, nil
}

// mover returns what draws the state of step t, given the one before. It is asked once for each step, in order.
func (m *Model) mover(
	w *infer.Workspace, seq emit.Sequence, length int, rng *stats.Random,
) (func(state, t int) int, error) {
	meter, p := &w.Meter, &m.Rescaled
	if m.Law != nil && length > 0 {
		varying, err := w.Vary(&m.Model, seq, false)
		row := make([]float64, m.States)
		return func(state, t int) int {
			if t == length {
				return state
			}
			varying.Row(meter, row, state, t)
			return rng.Choose(floats.CumSum(row, row))
		}, err
	}
	next := rng.Chooser(meter, m.States, func(state int) []float64 {
		return append(slices.Clip(p.Transition[state]), vec.AtOr(p.Stop, state, 0))
	})
	left := 0.0 // of the current stay
	return func(state, _ int) int {
		if m.Stays != nil && left == 0 {
			left = m.Stays.Durations[state].Sample(rng)
		}
		left = max(0, left-1)
		if left > 0 {
			return state
		}
		return next(state)
	}, nil
}

func reserveSteps(meter *work.Meter, channels emit.Sequence, symbolic bool, steps int) {
	for i := range channels {
		if symbolic {
			channels[i].Symbols = work.WithRoom(meter, channels[i].Symbols, steps)
		} else {
			channels[i].Values = work.WithRoom(meter, channels[i].Values, steps)
		}
	}
}
