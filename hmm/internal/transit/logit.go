package transit

import (
	"cmp"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/solve"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A Logit is transitions that depend on some terms: P(i → j) ∝ Prob(i, j) exp(Σₖ Coef(i, j, k) xₖ).
// Those are the inputs of the step that is entered, and then the sine and the cosine of each cycle.
type Logit struct {
	Prob    [][]float64
	On      []int
	Coef    [][][]float64
	Stepped bool         // whether a gap of k stands for k transitions
	Cycles  chain.Cycles // only then
}

func (p Logit) terms() int { return len(p.On) + 2*len(p.Cycles) }

// Traits implements [Part].
func (p Logit) Traits() Traits {
	return Traits{Timed: p.Stepped, Stepped: p.Stepped, On: p.On, Cycled: p.Cycles != nil, Slopes: p.terms(),
		Stepwise: true}
}

// row returns the logit of the moves out of a state, which are compared with staying. It reads the terms.
func (p Logit) row(probs [][]float64, from int) (solve.Logit, solve.Keys) {
	return solve.NewLogit(probs[from], p.Coef[from], from), solve.Keys{
		Role: param.FreezeTransition, On: vec.Identity(p.terms()), Prob: func(to int) param.Key { return probKey(from, to) },
		Coef: func(to, term int) param.Key {
			if term >= len(p.On) {
				return coefKey(param.CycleCoef, from, to, term-len(p.On))
			}
			return coefKey(param.TransitionCoef, from, to, p.On[term])
		},
	}
}

// atTerms takes a value for each of the model's inputs. The waves of a cycle get 0, which is their center for good.
func (p Logit) atTerms(of func(input int) float64) []float64 {
	return append(vec.Map(p.On, of), make([]float64, 2*len(p.Cycles))...)
}

// Lines implements [param.Regression].
func (p Logit) Lines() []param.Line {
	return vec.Generate(len(p.Prob), func(from int) param.Line {
		line := solve.Logit.Line(p.row(p.Prob, from))
		recenter := line.Recenter
		line.On, line.Recenter = p.On, func(by []float64) bool {
			return recenter(p.atTerms(func(input int) float64 { return by[input] }))
		}
		return line
	})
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
	if err := cmp.Or(p.checkCycles(), checkSlopes(p.Coef, p.On, 2*len(p.Cycles), states, inputs)); err != nil {
		return Step{}, err
	}
	return Matrix{Prob: p.Prob}.Check(m, states, inputs)
}

func (p Logit) checkCycles() error {
	const name = "cycle"
	for k, length := range p.Cycles {
		switch {
		case !p.Stepped:
			return fault.BadParam(name, -1, "needs a step, in which it is counted; give one")
		case length < 2 || length > chain.MostCycle:
			return fault.BadParam(name, -1, "has a length of %d in steps; it must be from 2 to %d", length, chain.MostCycle)
		case p.Cycles.Period()%length != 0:
			return fault.BadParam(name, -1, "has a length of %d steps, which does not divide the longest, %d; "+
				"give spans that do", length, p.Cycles.Period())
		case slices.Contains(p.Cycles[:k], length):
			return fault.BadParam(name, -1, "has the length of %d steps twice; keep one", length)
		}
	}
	return nil
}

// Reordered implements [Part].
func (p Logit) Reordered(m *work.Meter, order []int) Part {
	return Logit{reordered(m, p.Prob, order), slices.Clone(p.On), reorderedSlopes(m, p.Coef, order), p.Stepped,
		slices.Clone(p.Cycles)}
}

// Like implements [Part].
func (p Logit) Like(rows [][]float64, gap float64) Part {
	p.Prob, p.Coef = Matrix{Stepped: p.Stepped}.Like(rows, gap).(Matrix).Prob, NoSlopes(len(rows), p.terms())
	return p
}

// Rescaled implements [Scaled] for steps.
func (p Logit) Rescaled(step Step, gap, rows float64, mask *param.Mask) Part {
	matrix, ok := Matrix{}.Rescaled(step, gap, rows, mask).(Matrix)
	if !ok {
		return nil
	}
	p.Prob = matrix.Prob
	return p
}

// Extend implements [Part].
func (p Logit) Extend(c *chain.Markov, step Step, inputs param.Inputs) {
	law := chain.Logit{On: p.On, Center: p.atTerms(inputs.CenterOf)}
	for from := range p.Prob {
		row, _ := p.row(step.Prob, from)
		law.Rows = append(law.Rows, row)
	}
	if !p.Stepped {
		c.SetLaw(&law)
		return
	}
	times := vec.Identity(inputs.Count)[inputs.Count-p.Traits().TimeChannels():]
	law.On = vec.Identity(p.terms())
	c.SetLaw(&chain.SteppedLogit{Step: law, Cycles: p.Cycles, Channels: slices.Concat(p.On, times)})
}

// MeanStay implements [Part].
func (Logit) MeanStay(step Step, state int) float64 { return Matrix{}.MeanStay(step, state) }

// Update implements [Part].
func (p Logit) Update(m *work.Meter, step Step, counts *tally.Counts, o *param.Options) Part {
	if o.Freezes(param.FreezeTransition) {
		return p
	}
	next := Logit{On: p.On, Stepped: p.Stepped, Cycles: p.Cycles}
	for from := range p.Prob {
		row, keys := p.row(step.Prob, from)
		row = row.Update(m, counts.Logits[from*len(p.Prob):], keys, o)
		next.Prob, next.Coef = append(next.Prob, row.Prob), append(next.Coef, row.Coef)
	}
	return next
}

// Smoothed implements [Part].
func (Logit) Smoothed(Step) [][]float64 { return nil }
