package train

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A Form is the dynamics that a fit is to learn. At most one is set.
type Form struct {
	Stepped, Continuous, Durations bool
	TransitionOn                   []int
}

func formOf(p *model.Params) Form {
	return Form{p.Stepped, p.Rates != nil, p.Durations != nil, p.TransitionOn}
}

func (f Form) isPlain() bool {
	return !f.Stepped && !f.Continuous && !f.Durations && f.TransitionOn == nil
}

// typicalGap returns the median of some of the gaps that are not 0, or 0 if the form has no gaps.
func (f Form) typicalGap(sequences []emit.Sequence) float64 {
	if !f.Stepped && !f.Continuous {
		return 0
	}
	last := func(seq emit.Sequence) int { return len(seq) - 1 }
	gap := typicalValue(sequences, last, func(gap float64) bool { return gap > 0 && gap <= chain.MostGap })
	if math.IsNaN(gap) {
		return 1
	}
	return gap
}

// given returns a model of this form that acts about as p does, whose transitions lead from row to row.
func (f Form) given(p model.Params, rows [][]float64, gap float64) model.Params {
	n := len(rows)
	p.Dynamics, p.Transition = model.Dynamics{Stepped: f.Stepped}, rows
	leaving := vec.Generate(n, func(i int) []float64 {
		row := slices.Clone(rows[i])
		row[i] = 0
		return row
	})
	perUnit := vec.Map(leaving, func(row []float64) []float64 {
		return vec.Map(row, func(p float64) float64 { return min(p/gap, chain.MostRate) })
	})
	if f.Stepped && gap > 1 {
		p.Transition = model.Uniformized(perUnit, 1)
	}
	if f.Continuous {
		p.Transition, p.Rates = nil, perUnit
	}
	if f.TransitionOn != nil {
		p.TransitionOn = f.TransitionOn
		p.TransitionCoef = vec.Generate(n, func(int) [][]float64 { return vec.Matrix(n, len(f.TransitionOn)) })
	}
	if f.Durations {
		p.Transition = leaving
		for i, row := range leaving {
			mean := min(max(1/vec.Sum(row), 1+1e-3), chain.MostMeanStay)
			p.Durations = append(p.Durations, chain.Duration{Mean: mean, Size: 1})
			if vec.Sum(row) == 0 {
				vec.Fill(row, 1)
				row[i] = 0
			}
			vec.Divide(row, vec.Sum(row))
		}
	}
	return p
}

// withForm gives a plain starting model the form of a fit, and any inputs that it needs.
func (f *fitter) withForm(m *model.Model, gap float64) (*model.Model, error) {
	p := m.Given
	if !p.IsPlain() || f.isPlain() {
		return m, nil
	}
	if f.Stepped { // its transitions are those of one step already
		gap = 1
	}
	p.Inputs = max(p.Inputs, f.Inputs)
	if p.Center != nil {
		p.Center = slices.Concat(p.Center, make([]float64, p.Inputs-len(p.Center)))
	}
	return model.Compile(f.meter(), f.given(p, m.Rescaled.Transition, gap))
}

// flat returns a model of the fit's form in which all states are alike.
func (f *fitter) flat(meter *work.Meter, states int) (*model.Model, error) {
	p := model.Flat(states, f.Like, f.Inputs)
	p.Center = f.center
	// Among the numbers of states that are tried, one state stands for no structure at all.
	if !f.isPlain() && (states > 1 || !f.Durations || f.UpToStates <= 1) {
		p = f.given(p, p.Transition, f.gap)
	}
	return model.Compile(meter, p)
}

// updateFromGuess is [Update] for counts that guessed labels gave, which take no account of any dynamics.
func (f *fitter) updateFromGuess(
	meter *work.Meter, m *model.Model, counts *tally.Counts, o UpdateOptions,
) (*model.Model, error) {
	frozen := o
	o.FreezeDuration = true
	if m.IsPlain() || o.FreezeTransition {
		return Update(meter, m, counts, &o)
	}
	o.FreezeTransition = true
	next, err := Update(meter, m, counts, &o)
	if err != nil {
		return nil, err
	}
	rows := vec.Generate(m.States, func(i int) []float64 {
		allowed := slices.Clone(m.Rescaled.Transition[i])
		if m.Given.Rates != nil || m.Stays != nil {
			allowed[i] = 1
		}
		return stats.Estimate(counts.Transition[i], allowed, 0)
	})
	p := formOf(&m.Given).given(next.Given, rows, f.gap).Reordered(meter, vec.Identity(m.States))
	restoreHeld(p, m.Given, o.Held)
	if frozen.FreezeDuration {
		p.Durations = m.Given.Durations
	}
	return model.Compile(meter, p)
}

// searchFrom returns the best run for a contest. With durations it searches among plain
// models, which take a small part of the time, and goes on from the best of those.
func (f *fitter) searchFrom(c contest) (_ *emRun, err error) {
	if c.template.Stays == nil || f.Init != nil {
		if f.labeled {
			if f.unlabeledWeight, err = f.chooseUnlabeledWeight(c.template); err != nil {
				return nil, err
			}
		}
		return f.search(c)
	}
	plain := *f
	plain.Form, plain.incumbent = Form{}, nil
	template, err := plain.template(c.template.States)
	if err != nil {
		return nil, err
	}
	winner, err := plain.searchFrom(contest{template: template, toBeat: vec.NegInf})
	if err != nil {
		return nil, err
	}
	f.unlabeledWeight = plain.unlabeledWeight
	return f.final(c, []*emRun{{params: f.given(winner.params, winner.params.Transition, 1)}})
}
