package hmm

import "fmt"

// MaxSampleLength is the most steps in a sample.
const MaxSampleLength = 100_000_000

// Sample draws states and observations for the given number of steps, or until
// a state stops. A seed gives the same sample on every platform. Symbols come
// from the alphabet alone.
func (m *Model) Sample(length int, seed uint64) ([]int32, Sequence, error) {
	return new(Workspace).Sample(m, length, seed)
}

// Sample is [Model.Sample].
func (w *Workspace) Sample(m *Model, length int, seed uint64) (_ []int32, _ Sequence, err error) {
	defer catchInterruption(&err)
	if length < 0 || length > MaxSampleLength {
		return nil, nil, fmt.Errorf("length is %d; it must be from 0 to %d", length, MaxSampleLength)
	}
	if err := w.reserve(float64(length) * float64(4+8*m.channels)); err != nil {
		return nil, nil, err
	}
	rng := newRandom(seed, 0)
	samplers := mapped(m.emitters, func(e placed) func(int, []Channel) { return e.sampler(w, rng) })
	next := rng.chooser(w, m.n, func(state int) []float64 {
		return append(m.transition[state][:m.n:m.n], valueOr(m.stop, state, 0))
	})
	var states []int32
	seq := make(Sequence, m.channels)
	makeRoom := func() {
		steps := length
		if m.stop != nil {
			steps = min(length, 16+2*len(states))
		}
		states = withRoom(w, states, steps)
		for i, e := range m.emitters {
			w.reserveSteps(e.of(seq), m.given.Emissions[i].Shape().Family, steps)
		}
	}
	makeRoom()
	for state := rng.choose(cumulative(m.start)); len(states) < length && state < m.n; state = next(state) {
		if len(states) == cap(states) {
			makeRoom()
		}
		states = append(states, int32(state))
		for i, e := range m.emitters {
			samplers[i](state, e.of(seq))
		}
		w.spend(100 * m.channels * m.channels)
	}
	return states, seq, nil
}

func (w *Workspace) reserveSteps(channels []Channel, family Family, steps int) {
	for i := range channels {
		if family == CategoricalFamily {
			channels[i].Symbols = withRoom(w, channels[i].Symbols, steps)
		} else {
			channels[i].Values = withRoom(w, channels[i].Values, steps)
		}
	}
}
