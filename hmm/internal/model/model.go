// Package model joins the three parts of a model: its start, its transitions and its emissions.
// It loops over those, and leaves to each what is particular to its kind.
package model

import (
	"cmp"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/initial"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/transit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// MaxStates is the most states in a model.
const MaxStates = 4096

// Params are the parts of a model, before validation.
type Params struct {
	Start       initial.Part
	Transitions transit.Part
	Emissions   []emit.Params
	Inputs      int
	Center      []float64 // of each input; nil for zeros
	Clusters    Clusters
	Ends        []int // the states that are never left and always seen
}

// Reordered returns a deep copy whose state i is state order[i] of p.
func (p Params) Reordered(m *work.Meter, order []int) Params {
	return Params{p.Start.Reordered(order), p.Transitions.Reordered(m, order),
		vec.Map(p.Emissions, func(e emit.Params) emit.Params { return e.Reordered(m, order) }),
		p.Inputs, slices.Clone(p.Center), vec.Pick(p.Clusters, order),
		vec.Map(p.Ends, func(end int) int { return slices.Index(order, end) })}
}

// Clone returns a deep copy.
func (p Params) Clone(m *work.Meter) Params { return p.Reordered(m, vec.Identity(p.Start.States())) }

// Shapes returns the shape of each emission.
func (p Params) Shapes() []emit.Shape { return vec.Map(p.Emissions, emit.Params.Shape) }

// Flat returns parts of the same kinds under which everything is possible and all states are alike, but that
// any ends come last. gap is the typical one between rows.
func (p Params) Flat(states int, gap float64) Params {
	p.Start = p.Start.Like(vec.Uniform(states))
	p.Transitions = p.Transitions.Like(slices.Repeat([][]float64{vec.Uniform(states)}, states), gap)
	p.Emissions = vec.Map(p.Emissions, func(e emit.Params) emit.Params { return e.Flat(states) })
	p.Ends = LastStates(len(p.Ends), states)
	return p.Absorbed(new(work.Meter))
}

// EachSlot implements [param.List]: the start, the transitions, the emissions, and any center.
func (p Params) EachSlot(visit func(param.Slot)) {
	p.Start.EachSlot(visit)
	visit = p.withoutEnds(visit)
	p.Transitions.EachSlot(visit)
	first := 0
	for _, e := range p.Emissions {
		e.EachSlot(func(slot param.Slot) { visit(placed(slot, first)) })
		first += e.Shape().Channels
	}
	for input := range p.Center {
		visit(param.Slot{Key: param.Key{Name: param.Center, State: -1, Component: input}, Value: &p.Center[input],
			Fixed: true})
	}
}

// placed counts the channels of an emission's slot from the model's first.
func placed(slot param.Slot, first int) param.Slot {
	slot.Channel += first
	slot.Group.Channel += first
	if slot.Name == param.Covariance {
		slot.Other += first
	}
	return slot
}

// allInputs describes the channels that follow the modelled ones, with any gaps.
func (p Params) allInputs() param.Inputs {
	traits := p.Transitions.Traits()
	return param.Inputs{Count: p.Inputs + traits.TimeChannels(), Center: p.Center, Stepped: traits.Stepped}
}

// A Model is validated and ready to run. It is never changed.
type Model struct {
	infer.Model
	Given Params
	// What the checks of its start and its transitions gave.
	StartProbs []float64
	Step       transit.Step
}

// Compile validates p, and keeps its slices.
func Compile(meter *work.Meter, p Params) (*Model, error) { return CompileFor(meter, p, kernel.Best()) }

// CompileFor is [Compile] for an instruction set.
func CompileFor(meter *work.Meter, p Params, level kernel.Level) (_ *Model, err error) {
	n := p.Start.States()
	if n < 1 || n > MaxStates {
		return nil, fault.BadParam(param.Start, -1, "has %d states; a model has from 1 to %d", n, MaxStates)
	}
	m := &Model{Given: p}
	if m.StartProbs, err = p.Start.Check(p.Inputs); err != nil {
		return nil, err
	}
	if m.Step, err = p.Transitions.Check(meter, n, p.Inputs); err != nil {
		return nil, err
	}
	if err := cmp.Or(p.checkCenter(), m.checkEnds(), p.Clusters.check(meter, m.Step.Prob)); err != nil {
		return nil, err
	}
	if m.Emissions, err = emit.Compile(meter, kernel.For(level, n), p.Emissions, p.allInputs()); err != nil {
		return nil, err
	}
	m.Emissions.Ends = p.Ends
	m.buildChain(meter)
	return m, nil
}

func (m *Model) buildChain(meter *work.Meter) {
	e, inputs := m.Emissions, m.Given.allInputs()
	demands := chain.Emissions{StepCost: e.StepCost(), AllowMixing: e.AllowMixing(meter)}
	m.Markov = chain.New(meter, e.Kernels, m.StartProbs, m.Step.Prob, m.Step.Stop, demands)
	plan := emit.Plan{Mixing: m.Mixing, StepCost: m.StepCost, SliceSteps: m.SliceSteps}
	m.Given.Transitions.Extend(m.Markov, m.Step, inputs)
	if m.Given.Ends != nil && m.Given.Transitions.Traits().Timed {
		m.SetExactEnds(m.Given.Ends, m.Given.isContinuous())
	}
	m.Entry = m.Given.Start.Entry(m.StartProbs, inputs)
	if !m.IsPlain() {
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

// WithStep returns a plain model with other transitions, which it does not check.
func (m *Model) WithStep(meter *work.Meter, transition [][]float64) *Model {
	changed := *m
	changed.Step.Prob = transition
	changed.buildChain(meter)
	return &changed
}

// MeanStay returns how long a state lasts at the center of the inputs: in steps, or in units of time.
func (m *Model) MeanStay(state int) float64 { return m.Given.Transitions.MeanStay(m.Step, state) }

// Shares returns the part of a long sequence, or of all sequences if they stop, that each state takes.
func (m *Model) Shares(meter *work.Meter) (shares []float64) {
	rows := m.Step.Prob
	if m.Given.Transitions.Traits().Jumps { // geometric stays of the same means have the same shares
		rows = vec.Generate(m.States, func(i int) []float64 {
			row := vec.Divided(rows[i], m.MeanStay(i))
			row[i] = 1 - 1/m.MeanStay(i)
			return row
		})
	}
	if m.Step.Stop == nil {
		shares = stats.LongRun(meter, rows)
	}
	if shares == nil {
		shares = stats.Visits(meter, rows, m.StartProbs)
	}
	return shares
}
