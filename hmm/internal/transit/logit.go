package transit

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/solve"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A Logit is transitions that depend on inputs: P(i → j) ∝ Prob(i, j) exp(Σₖ Coef(i, j, k) xₖ).
type Logit struct {
	Prob [][]float64
	On   []int
	Coef [][][]float64
}

// Traits implements [Part].
func (p Logit) Traits() Traits { return Traits{On: p.On, Stepwise: true} }

// row returns the logit of the moves out of a state, which are compared with staying.
func (p Logit) row(probs [][]float64, from int) (solve.Logit, solve.Keys) {
	return solve.NewLogit(probs[from], p.Coef[from], from), solve.Keys{
		Role: param.FreezeTransition, On: p.On, Prob: func(to int) param.Key { return probKey(from, to) },
		Coef: func(to, input int) param.Key {
			return param.Key{Name: param.TransitionCoef, State: from, Other: to, Component: input}
		},
	}
}

// Lines implements [param.Regression].
func (p Logit) Lines() []param.Line {
	return vec.Generate(len(p.Prob), func(from int) param.Line { return solve.Logit.Line(p.row(p.Prob, from)) })
}

// EachSlot implements [Part].
func (p Logit) EachSlot(visit func(param.Slot)) {
	Matrix{Prob: p.Prob}.EachSlot(visit)
	for _, line := range p.Lines() {
		for _, slot := range line.Slopes {
			visit(slot)
		}
	}
}

// Check implements [Part].
func (p Logit) Check(m *work.Meter, states, inputs int) (Step, error) {
	if err := CheckStates(states); err != nil {
		return Step{}, err
	}
	if len(p.On) == 0 || slices.Min(p.On) < 0 || slices.Max(p.On) >= inputs {
		return Step{}, fault.BadParam(param.TransitionCoef, -1, "is for no input, or for one that the model does not have")
	}
	if len(p.Coef) != states {
		return Step{}, fault.BadParam(param.TransitionCoef, -1, "has %d rows for %d states", len(p.Coef), states)
	}
	for i, row := range p.Coef {
		if !solve.ValidCoefs(row, states, len(p.On)) {
			return Step{}, fault.BadParam(param.TransitionCoef, i, "needs a finite number for each next state and input")
		}
	}
	return Matrix{Prob: p.Prob}.Check(m, states, inputs)
}

// Reordered implements [Part].
func (p Logit) Reordered(m *work.Meter, order []int) Part {
	return Logit{reordered(m, p.Prob, order), slices.Clone(p.On),
		vec.Map(vec.Pick(p.Coef, order), func(row [][]float64) [][]float64 {
			return m.MapRows(vec.Pick(row, order), slices.Clone)
		})}
}

// Like implements [Part].
func (p Logit) Like(rows [][]float64, _ float64) Part {
	return Logit{rows, p.On, vec.Map(rows, func([]float64) [][]float64 { return vec.Matrix(len(rows), len(p.On)) })}
}

// Extend implements [Part].
func (p Logit) Extend(c *chain.Markov, step Step, inputs param.Inputs) {
	law := &chain.Logit{On: p.On, Center: vec.Map(p.On, inputs.CenterOf)}
	for from := range p.Prob {
		row, _ := p.row(step.Prob, from)
		law.Rows = append(law.Rows, row)
	}
	c.SetLaw(law)
}

// MeanStay implements [Part].
func (Logit) MeanStay(step Step, state int) float64 { return Matrix{}.MeanStay(step, state) }

// Update implements [Part].
func (p Logit) Update(m *work.Meter, step Step, counts *tally.Counts, o *param.Options) Part {
	if o.Freezes(param.FreezeTransition) {
		return p
	}
	next := Logit{On: p.On}
	for from := range p.Prob {
		row, keys := p.row(step.Prob, from)
		row = row.Update(m, counts.Logits[from*len(p.Prob):], keys, o)
		next.Prob, next.Coef = append(next.Prob, row.Prob), append(next.Coef, row.Coef)
	}
	return next
}

// Smoothed implements [Part].
func (Logit) Smoothed(Step) [][]float64 { return nil }
