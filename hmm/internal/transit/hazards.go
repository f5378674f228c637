package transit

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/solve"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Hazards are rates that depend on inputs: Rates(i, j) exp(Σₖ Coef(i, j, k) xₖ), with x from the start of each gap.
type Hazards struct {
	Rates Rates
	On    []int
	Coef  [][][]float64
}

// Traits implements [Part].
func (p Hazards) Traits() Traits {
	return Traits{Timed: true, On: p.On, OnEarlier: true, Slopes: len(p.On), Stepwise: true}
}

func (p Hazards) row(from int) (solve.Hazards, solve.Keys) {
	return solve.Hazards{Rate: p.Rates[from], Coef: p.Coef[from]}, solve.Keys{
		Role: param.FreezeTransition, On: p.On, Prob: func(to int) param.Key { return rateKey(from, to) },
		Coef: func(to, input int) param.Key { return coefKey(param.TransitionCoef, from, to, input) },
	}
}

// Lines implements [param.Regression].
func (p Hazards) Lines() []param.Line {
	return vec.Generate(len(p.Rates), func(from int) param.Line { return solve.Hazards.Line(p.row(from)) })
}

// EachSlot implements [Part].
func (p Hazards) EachSlot(visit func(param.Slot)) {
	p.Rates.EachSlot(visit)
	for _, line := range p.Lines() {
		for _, slot := range line.Slopes {
			visit(slot)
		}
	}
}

// Check implements [Part]. Far from the data a rate may be higher than any that is run, so it checks them cut short.
func (p Hazards) Check(m *work.Meter, states, inputs int) (Step, error) {
	most := math.Exp(solve.MostLogOdds)
	rates := Rates(m.MapRows(p.Rates, func(row []float64) []float64 {
		return vec.Map(row, func(q float64) float64 {
			if q > chain.MostRate && q <= most {
				return chain.MostRate
			}
			return q
		})
	}))
	if _, err := rates.Check(m, states, inputs); err != nil {
		return Step{}, err
	}
	if err := checkSlopes(p.Coef, p.On, 0, states, inputs); err != nil {
		return Step{}, err
	}
	for i, row := range p.Coef {
		if vec.Nonzeros(row[i]) > 0 {
			return Step{}, fault.BadParam(param.TransitionCoef, i, "is for the state itself, which has no rate; leave it out")
		}
	}
	return Step{Prob: p.Rates.uniformized(p.Rates.clockRate())}, nil
}

// Reordered implements [Part].
func (p Hazards) Reordered(m *work.Meter, order []int) Part {
	return Hazards{reordered(m, p.Rates, order), slices.Clone(p.On), reorderedSlopes(m, p.Coef, order)}
}

// Like implements [Part].
func (p Hazards) Like(rows [][]float64, gap float64) Part {
	return Hazards{p.Rates.Like(rows, gap).(Rates), p.On, NoSlopes(len(rows), len(p.On))}
}

// Rescaled implements [Scaled].
func (p Hazards) Rescaled(step Step, gap, rows float64, mask *param.Mask) Part {
	rates, ok := p.Rates.Rescaled(step, gap, rows, mask).(Rates)
	if !ok {
		return nil
	}
	return Hazards{rates, p.On, p.Coef}
}

// Extend implements [Part].
func (p Hazards) Extend(c *chain.Markov, _ Step, inputs param.Inputs) {
	law := &chain.Hazards{Channels: append(slices.Clip(p.On), inputs.Count-1), Center: vec.Map(p.On, inputs.CenterOf)}
	for from := range p.Rates {
		row, _ := p.row(from)
		law.Rows = append(law.Rows, row)
	}
	c.SetLaw(law)
	c.Earlier = len(p.On)
}

// MeanStay implements [Part].
func (p Hazards) MeanStay(step Step, state int) float64 { return p.Rates.MeanStay(step, state) }

// Update implements [Part].
func (p Hazards) Update(m *work.Meter, _ Step, counts *tally.Counts, o *param.Options) Part {
	if o.Freezes(param.FreezeTransition) {
		return p
	}
	next := Hazards{On: p.On}
	for from := range p.Rates {
		row, keys := p.row(from)
		row = row.Update(m, counts.Logits[from*len(p.Rates):], keys, o)
		next.Rates, next.Coef = append(next.Rates, row.Rate), append(next.Coef, row.Coef)
	}
	return next
}

// Score implements [Part].
func (p Hazards) Score(_ *work.Meter, _ Step, counts *tally.Counts, add param.Score) {
	for from := range p.Rates {
		row, keys := p.row(from)
		row.Score(counts.Logits[from*len(p.Rates):], keys, add)
	}
}

// Smoothed implements [Part].
func (Hazards) Smoothed(Step) [][]float64 { return nil }
