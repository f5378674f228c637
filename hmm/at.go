package hmm

import (
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// AnyPhase leaves the cycles of a model to move on.
const AnyPhase = -1

// Reads reports whether the start, the transitions or an emission depends on an input.
func (m *Model) Reads(input int) bool {
	return slices.Contains(m.given.StartOn, input) || slices.Contains(m.given.TransitionOn, input) ||
		slices.ContainsFunc(m.Shapes(), func(s Shape) bool { return slices.Contains(s.On, input) })
}

// At returns the model without inputs that acts as m does where each of its inputs always has one value.
// Unless phase is [AnyPhase], its cycles stand still too, so many steps after they began.
func (w *Workspace) At(m *Model, inputs []float64, phase int) (_ *Model, err error) {
	defer work.Catch(&err)
	p := m.given
	if len(inputs) != p.Inputs || slices.ContainsFunc(inputs, func(x float64) bool {
		return !(math.Abs(x) <= stats.LargestFitted)
	}) {
		return nil, fmt.Errorf("the model has %d inputs, and each needs a number from -1e140 to 1e140", p.Inputs)
	}
	if phase >= 0 && p.Cycles != nil {
		waves := make([]float64, 2*len(p.Cycles))
		chain.Cycles(p.Cycles).Waves(waves, phase)
		if err := p.makeWavesInputs(); err != nil {
			return nil, err
		}
		inputs = slices.Concat(inputs, waves)
	}
	parts, err := p.internal()
	if err != nil {
		return nil, err
	}
	parts, _ = parts.Recentered(&w.begin().Meter, inputs) // what is cut short there is as good as 0 or infinite
	p = paramsOf(parts)
	p.Inputs, p.Center, p.StartOn, p.StartCoef, p.TransitionOn, p.TransitionCoef = 0, nil, nil, nil, nil, nil
	p.Emissions = vec.Map(p.Emissions, withoutInputs)
	for _, row := range p.Rates {
		for j, rate := range row {
			row[j] = min(rate, chain.MostRate)
		}
	}
	return w.Adopt(p)
}

// makeWavesInputs replaces the cycles with further inputs, which stand for their sines and cosines.
func (p *Params) makeWavesInputs() (err error) {
	waves := 2 * len(p.Cycles)
	p.TransitionCoef, err = p.allSlopes()
	p.TransitionOn = slices.Concat(p.TransitionOn, vec.Identity(p.Inputs + waves)[p.Inputs:])
	if p.Inputs += waves; p.Center != nil {
		p.Center = slices.Concat(p.Center, make([]float64, waves))
	}
	p.Cycles, p.CycleCoef = nil, nil
	return err
}

// withoutInputs returns an emission as it is at the center of its inputs.
func withoutInputs(e Emission) Emission {
	switch e := e.(type) {
	case Extended:
		if e.On, e.Coef = nil, nil; e.Zero == nil && e.AR == nil {
			return e.Base
		}
		return e
	case Categorical:
		e.On, e.Coef = nil, nil
		return e
	case VectorRegression:
		if e.Lags == 0 {
			return e.Base
		}
		e.Slopes, e.On = someSlopes(e.Slopes, len(e.On), len(e.Slopes[0][0])), nil
		return e
	}
	return e
}
