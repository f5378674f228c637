package search

import (
	"fmt"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/transit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Template returns a model with the structure that the options ask for.
func (f *Searcher) Template(states int) (m *model.Model, err error) {
	if m = f.Init; m == nil {
		if m, err = model.Compile(f.meter(), f.flat(f.meter(), states)); err != nil {
			return nil, err
		}
	}
	for _, shape := range m.Given.Shapes() {
		if f.Components > 0 && shape.Components > 1 && shape.Components != f.Components {
			return nil, fmt.Errorf("components is %d, but the starting model has %d; leave it out", f.Components,
				shape.Components)
		}
	}
	structured, err := f.withStructure(f.meter(), m, stats.NewRandom(f.Seed, 0))
	if err != nil || !f.Stationary || f.Init == nil || f.MaxIter == 0 {
		return structured, err
	}
	// The first update counts under the start that was given, as a caller's own would, unless that rules out the data.
	p := structured.Given
	p.Start = m.Given.Start
	if m, err = model.Compile(f.meter(), p); err != nil || vec.Nonzeros(m.StartProbs) == m.States {
		return m, err
	}
	if logLikelihood, err := f.LogLikelihood(f.Pool.Each, m); err != nil || logLikelihood == vec.NegInf || f.Labeled {
		return structured, err
	}
	return m, nil
}

// withStructure gives a model the stationary start, stops, covariance matrices and mixture components that it lacks.
func (f *Searcher) withStructure(meter *work.Meter, m *model.Model, rng *stats.Random) (_ *model.Model, err error) {
	p, changed := m.Given, f.Stationary
	if f.Stationary {
		if p, err = p.WithStationaryStart(meter); err != nil {
			return nil, err
		}
	}
	if f.Stop && m.Step.Stop == nil {
		p.Transitions = transit.WithStops(meter, m.Step, float64(len(f.Samples))/float64(f.Steps+len(f.Samples)))
		changed = true
	}
	if !f.Freezes(param.FreezeEmission) && (f.Components > 1 || f.Covariance.IsMatrix()) {
		p.Emissions, changed = emit.WithStructure(meter, p.Emissions, f.Components, f.Covariance, rng), true
	}
	if !changed {
		return m, nil
	}
	return model.Compile(meter, p)
}
