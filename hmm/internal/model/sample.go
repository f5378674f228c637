package model

import (
	"errors"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Sample draws states and observations for the given number of steps, or until a state stops or is an end.
// inputs has those of at least so many steps.
func (m *Model) Sample(
	w *infer.Workspace, length int, inputs emit.Sequence, seed uint64,
) ([]int32, emit.Sequence, error) {
	if m.Emissions.Scored {
		return nil, nil, errors.New("the model takes scores from elsewhere, and has no distribution of values to draw from")
	}
	meter := &w.Meter
	emitters, channels := m.Emissions.Emitters, m.Emissions.Channels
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
	next, err := w.Binding.Walk(meter, m.Markov, inputs, length, rng)
	if err != nil {
		return nil, nil, err
	}
	makeRoom := func() {
		steps := length
		if m.Step.Stop != nil || m.Given.Ends != nil {
			steps = min(length, 16+2*len(states))
		}
		states = work.WithRoom(meter, states, steps)
		for i, e := range emitters {
			reserveSteps(meter, seq[e.First:e.End], m.Given.Emissions[i].Shape().Symbols > 0, steps)
		}
	}
	makeRoom()
	for state := next(0, 0); len(states) < length && state < m.States; state = next(state, len(states)) {
		if len(states) == cap(states) {
			makeRoom()
		}
		if states = append(states, int32(state)); m.Given.IsEnd(state) {
			break
		}
		for i, e := range emitters {
			samplers[i](state, e.Of(seq))
		}
		meter.Add(100 * channels * channels)
	}
	for c := channels; c < len(seq); c++ {
		seq[c].Values = slices.Clone(seq[c].Values[:len(states)])
	}
	if len(states) > 0 && m.Given.IsEnd(int(states[len(states)-1])) {
		m.endSample(w, states, seq, rng)
	}
	return states, seq, nil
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
