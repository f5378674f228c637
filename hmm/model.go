package hmm

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
)

// Params are the numbers that define a model. A distribution that misses 1 by
// at most 0.01 is rescaled on use.
type Params struct {
	Start      []float64
	Transition [][]float64 // [from][to]

	// Stop, if not nil, is each state's probability of ending the sequence.
	// The state's transitions then sum to 1 with it.
	Stop []float64

	// Emissions are independent given the state, and take a sequence's channels in order.
	Emissions []Emission
}

// reordered returns a deep copy whose state i is state order[i] of p.
func (p Params) reordered(w *Workspace, order []int) Params {
	return Params{
		Start:      picked(p.Start, order),
		Transition: w.mapRows(picked(p.Transition, order), func(row []float64) []float64 { return picked(row, order) }),
		Stop:       picked(p.Stop, order),
		Emissions:  mapped(p.Emissions, func(e Emission) Emission { return e.reordered(w, order) }),
	}
}

// A Model is a validated hidden Markov model, ready to run.
type Model struct {
	given Params // before rescaling

	n          int
	start      []float64
	stop       []float64
	transition [][]float64
	emitters   []placed
	channels   int
	table      *categorical // the emitter, if there is just one and it is categorical

	kernels kernel.Set
	chain
}

// New validates p and returns a model that shares no memory with it.
// An invalid parameter gives a [*ParamError].
func New(p Params) (*Model, error) {
	m, err := Adopt(p)
	if err != nil {
		return nil, err
	}
	return Adopt(m.Params())
}

// Adopt is [New] without the copy: the caller must never change p's slices again.
func Adopt(p Params) (*Model, error) { return new(Workspace).Adopt(p) }

// Adopt is the function [Adopt].
func (w *Workspace) Adopt(p Params) (_ *Model, err error) {
	defer catchInterruption(&err)
	return w.compile(p, kernel.Best())
}

func (w *Workspace) compile(p Params, level kernel.Level) (*Model, error) {
	n := len(p.Start)
	if n < 1 || n > MaxStates {
		return nil, badParam("start", -1, "has %d states; a model has from 1 to %d", n, MaxStates)
	}
	m := &Model{given: p, n: n, kernels: kernel.For(level, n)}
	for i, prob := range p.Start {
		if !(prob >= 0) {
			return nil, badParam("start", i, "is %v; probabilities lie between 0 and 1", prob)
		}
	}
	var err error
	if m.start, _, err = distribution("start", -1, p.Start, n, "", 0); err != nil {
		return nil, err
	}
	if m.transition, m.stop, err = w.distributions("transition", p.Transition, n, n, "stop", p.Stop); err != nil {
		return nil, err
	}
	if err := m.compileEmissions(w); err != nil {
		return nil, err
	}
	m.compileChain(w, level)
	return m, nil
}

func (m *Model) compileEmissions(w *Workspace) error {
	if len(m.given.Emissions) == 0 || slices.Contains(m.given.Emissions, nil) {
		return badParam("emission", -1, "is missing")
	}
	for _, emission := range m.given.Emissions {
		width := emission.Shape().Channels
		if m.channels+width > MaxChannels {
			return badParam("emission", -1, "has more than %d channels", MaxChannels)
		}
		e, err := emission.compile(w, m.kernels)
		if err != nil {
			return err
		}
		m.emitters = append(m.emitters, placed{e, m.channels, m.channels + width})
		m.channels += width
	}
	if len(m.emitters) == 1 {
		m.table, _ = m.emitters[0].emitter.(*categorical)
	}
	return nil
}

// States returns the number of states.
func (m *Model) States() int { return m.n }

// Params returns a copy of the parameters as they were given.
func (m *Model) Params() Params { return m.given.reordered(new(Workspace), identity(m.n)) }

// SharedParams is [Model.Params] without the copy: the caller must never change its slices.
func (m *Model) SharedParams() Params { return m.given }

// Shapes describes the emissions.
func (m *Model) Shapes() []Shape { return mapped(m.given.Emissions, Emission.Shape) }

// Size returns a bound on the bytes that the model holds once every algorithm has run on it.
func (m *Model) Size() int64 { return int64(EstimateSize(m.n, m.edgeCount, m.Shapes())) }

// EstimateSize returns the [Model.Size] of a model that is yet to be built.
func EstimateSize(states, nonzeroTransitions int, shapes []Shape) float64 {
	stride := float64(kernel.Stride(states))
	bytes := 2048 + 8*6*stride*stride + 2*32*float64(nonzeroTransitions) + 2*16*min(4*float64(nonzeroTransitions), 1<<20)
	for _, shape := range shapes {
		bytes += 8 * stride * shape.floatsPerState()
	}
	return bytes
}

// Kernel names the instruction set in use: "avx512", "avx2" or "portable".
func Kernel() string { return kernel.Best().String() }
