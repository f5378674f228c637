package hmm

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/initial"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Limits, set well above real use.
const (
	MaxStates     = model.MaxStates
	MaxChannels   = emit.MaxChannels
	MaxComponents = emit.MaxComponents
	MaxPaths      = 10_000
	MaxRestarts   = 10_000
)

// Params are the numbers that define a model. A distribution that misses 1 by
// at most 0.01 is rescaled on use.
type Params struct {
	Start      []float64
	Transition [][]float64 // [from][to]

	// Stop, if not nil, is each state's probability of ending the sequence.
	// The state's transitions then sum to 1 with it.
	Stop []float64

	// Ends lists states that are never left and always seen, as a death is. A step is in the one that the Ends of its
	// sequence's first [Channel] number by their place in this list, and otherwise in none. In real time it enters the
	// end at exactly its own time, which in continuous time has a density. An end's emission must be valid, but is
	// not read.
	Ends []int

	// Emissions are independent given the state, and take a sequence's channels in order.
	Emissions []Emission
	// Inputs counts the numbers that each step is given, for an [Extended] emission or the transitions to depend on.
	Inputs int
	// Center, if not nil, has the value of each input at which the intercepts and the odds hold, in place of 0.
	// A fit sets it only where those would be too large or too small at 0.
	Center []float64
	// StartCoef, if not nil, has for each state a slope for each of the inputs that StartOn numbers.
	// P(the first state is i) is in proportion to Start[i] · exp(Σ c·x), where x belongs to the first step.
	StartOn   []int
	StartCoef [][]float64
	// Clusters, if not nil, has the cluster of each state, from 0, or [NoCluster]. No move leads from one cluster to
	// another, and the states of one have the same StartCoef.
	Clusters []int
	Dynamics
}

func (p Params) internal() (model.Params, error) {
	var start initial.Part = initial.Fixed(p.Start)
	if p.StartCoef != nil || p.StartOn != nil {
		start = initial.Logit{Prob: p.Start, Inputs: p.StartOn, Coef: p.StartCoef}
	}
	transitions, err := p.transitions()
	return model.Params{
		Ends:  append([]int(nil), p.Ends...),
		Start: start, Transitions: transitions, Inputs: p.Inputs, Center: p.Center,
		Emissions: vec.Map(p.Emissions, func(e Emission) emit.Params {
			if e == nil {
				return nil
			}
			return e.internal()
		}),
	}.WithClusters(p.Clusters), err
}

func paramsOf(parts model.Params) Params {
	p := Params{Emissions: vec.Map(parts.Emissions, emissionOf), Inputs: parts.Inputs, Center: parts.Center}
	p.Clusters, p.Ends = parts.Clusters, parts.Ends
	switch start := initial.InClusters(parts.Start, nil).(type) {
	case initial.Fixed:
		p.Start = start
	case initial.Logit:
		p.Start, p.StartOn, p.StartCoef = start.Prob, start.Inputs, start.Coef
	}
	p.setTransitions(parts.Transitions)
	return p
}

// A Model is a validated hidden Markov model, ready to run.
type Model struct {
	compiled *model.Model
	given    Params
	forgets  work.Lazy[model.Forgetting]
}

func modelOf(compiled *model.Model, err error) (*Model, error) {
	if err != nil {
		return nil, err
	}
	m := &Model{compiled: compiled, given: paramsOf(compiled.Given)}
	m.forgets.Build = func(*work.Meter) model.Forgetting { return compiled.Forgetting() }
	return m, nil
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
	defer work.Catch(&err)
	parts, err := p.internal()
	if err != nil {
		return nil, err
	}
	return modelOf(model.Compile(&w.begin().Meter, parts))
}

// States returns the number of states.
func (m *Model) States() int { return m.compiled.States }

// Params returns a copy of the parameters as they were given.
func (m *Model) Params() Params {
	return paramsOf(m.compiled.Given.Clone(new(work.Meter)))
}

// SharedParams is [Model.Params] without the copy: the caller must never change its slices.
func (m *Model) SharedParams() Params { return m.given }

// Shapes describes the emissions.
func (m *Model) Shapes() []Shape { return vec.Map(m.given.Emissions, Emission.Shape) }

// Size returns a bound on the bytes that the model holds once every algorithm has run on it.
func (m *Model) Size() int64 { return int64(m.compiled.Size()) }

// EstimateSize returns the [Model.Size] of a model that is yet to be built.
func EstimateSize(states, nonzeroTransitions int, shapes []Shape) float64 {
	return model.EstimateSize(states, nonzeroTransitions, vec.Map(shapes, func(s Shape) emit.Shape {
		return emit.Shape{
			Channels: s.Channels, Symbols: s.Symbols, Words: len(s.Words), Components: s.Components, Full: s.Full,
			Lags: s.Lags, On: s.On,
		}
	}))
}

// Kernel names the instruction set in use: "avx512", "avx2", "neon" or "portable".
func Kernel() string { return kernel.Best().String() }
