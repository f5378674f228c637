// Package model validates parameters, and joins a chain to its emissions.
package model

import (
	"cmp"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// MaxStates is the most states in a model.
const MaxStates = 4096

// Params are the numbers that define a model.
type Params struct {
	Start      []float64
	Transition [][]float64
	Stop       []float64 // may be nil
	Emissions  []emit.Params
	Inputs     int
	Center     []float64 // of each input; nil for zeros
	Dynamics
}

// Reordered returns a deep copy whose state i is state order[i] of p.
func (p Params) Reordered(m *work.Meter, order []int) Params {
	pick := func(row []float64) []float64 { return vec.Pick(row, order) }
	return Params{
		Start:      pick(p.Start),
		Transition: m.MapRows(vec.Pick(p.Transition, order), pick),
		Stop:       pick(p.Stop),
		Inputs:     p.Inputs,
		Center:     slices.Clone(p.Center),
		Dynamics:   p.reordered(m, order),
		Emissions:  vec.Map(p.Emissions, func(e emit.Params) emit.Params { return e.Reordered(m, order) }),
	}
}

// Shapes returns the shape of each emission.
func (p Params) Shapes() []emit.Shape { return vec.Map(p.Emissions, emit.Params.Shape) }

// A Model is validated and ready to run. It is never changed.
type Model struct {
	infer.Model
	Given    Params
	Rescaled Params // its start, stops and transitions alone; with rates, those of [Uniformized]
}

// Compile validates p, and keeps its slices.
func Compile(meter *work.Meter, p Params) (*Model, error) { return CompileFor(meter, p, kernel.Best()) }

// CompileFor is [Compile] for an instruction set.
func CompileFor(meter *work.Meter, p Params, level kernel.Level) (*Model, error) {
	n := len(p.Start)
	if n < 1 || n > MaxStates {
		return nil, fault.BadParam("start", -1, "has %d states; a model has from 1 to %d", n, MaxStates)
	}
	for i, prob := range p.Start {
		if !(prob >= 0) {
			return nil, fault.BadParam("start", i, "is %v; probabilities lie between 0 and 1", prob)
		}
	}
	m, transition := &Model{Given: p}, p.Transition
	err := cmp.Or(p.checkDynamics(), p.checkCenter())
	if err != nil {
		return nil, err
	}
	if p.Rates != nil {
		transition = Uniformized(p.Rates, ClockRate(p.Rates))
	}
	if m.Rescaled.Start, _, err = (stats.Distribution{Part: "start", Size: n}).Rescale(-1, p.Start, 0); err != nil {
		return nil, err
	}
	rows := stats.Distribution{Part: "transition", Extra: "stop", Size: n}
	if m.Rescaled.Transition, m.Rescaled.Stop, err = rows.RescaleRows(meter, n, transition, p.Stop); err != nil {
		return nil, err
	}
	inputs := emit.Inputs{Count: p.AllInputs(), Center: p.Center, Stepped: p.Stepped}
	if m.Emissions, err = emit.Compile(meter, kernel.For(level, n), p.Emissions, inputs); err != nil {
		return nil, err
	}
	m.buildChain(meter)
	return m, nil
}

func (m *Model) buildChain(meter *work.Meter) {
	e, p := m.Emissions, &m.Rescaled
	demands := chain.Emissions{StepCost: e.StepCost(), AllowMixing: e.AllowMixing(meter)}
	m.Markov = chain.New(meter, e.Kernels, p.Start, p.Transition, p.Stop, demands)
	plan := emit.Plan{Mixing: m.Mixing, StepCost: m.StepCost, SliceSteps: m.SliceSteps}
	if !m.Given.IsPlain() {
		m.addDynamics(demands)
		plan.Mixing = false
		m.Unmixed = e.Planned(plan)
		plan.Mixing = true
	}
	m.Emissions = e.Planned(plan)
}

// NewCounts returns the counts of no data.
func (m *Model) NewCounts(meter *work.Meter) *tally.Counts {
	ends := vec.Matrix(2, m.States)
	counts := &tally.Counts{Start: ends[0], Stop: ends[1],
		Emissions: vec.Map(m.Emissions.Emitters, func(e emit.Placed) emit.Counts { return e.NewCounts(meter) })}
	m.PrepareCounts(meter, counts)
	return counts
}

// WithTransitions returns the model with other transitions, which it does not check.
func (m *Model) WithTransitions(meter *work.Meter, transition [][]float64) *Model {
	changed := *m
	changed.Rescaled.Transition = transition
	changed.buildChain(meter)
	return &changed
}

// Flat returns a model of the given emissions' channels in which everything is possible and all states are alike.
func Flat(states int, like []emit.Params, inputs int) Params {
	return Params{
		Inputs:     inputs,
		Start:      vec.Uniform(states),
		Transition: slices.Repeat([][]float64{vec.Uniform(states)}, states),
		Emissions:  vec.Map(like, func(e emit.Params) emit.Params { return e.Flat(states) }),
	}
}

// Size returns a bound on the bytes that the model holds once every algorithm has run on it.
func (m *Model) Size() float64 {
	return EstimateSize(m.States, m.Edges, m.Given.Shapes()) + CoefBytes(m.States, len(m.Given.TransitionOn))
}

// CoefBytes bounds the memory of the inputs to transitions, with their counts.
func CoefBytes(states, inputs int) float64 {
	return 8 * float64(states*states) * float64(inputs*(inputs+20))
}

// EstimateSize returns the [Model.Size] of a model that is yet to be built.
func EstimateSize(states, edges int, shapes []emit.Shape) float64 {
	const matrices, edgeBytes, bandBytes = 6, 32, 16
	stride := float64(kernel.Stride(states))
	bytes := 2048 + 8*matrices*stride*stride + 2*edgeBytes*float64(edges) + 2*bandBytes*min(4*float64(edges), 1<<20)
	for _, shape := range shapes {
		bytes += 8 * stride * shape.FloatsPerState()
	}
	return bytes
}
