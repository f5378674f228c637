package initial

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/solve"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// A Logit is a start that depends on the inputs of the first step: P(i) ∝ Prob(i) exp(Σₖ Coef(i, k) xₖ).
type Logit struct {
	Prob   []float64
	Inputs []int
	Coef   [][]float64
}

// States implements [Part].
func (p Logit) States() int { return len(p.Prob) }

// On implements [Part].
func (p Logit) On() []int { return p.Inputs }

// logit compares the states with the first possible one whose coefficients are 0, which no reordering changes.
func (p Logit) logit(probs []float64) (solve.Logit, solve.Keys) {
	isBaseline := func(i int) bool { return probs[i] > 0 && vec.Nonzeros(p.Coef[i]) == 0 }
	baseline := slices.IndexFunc(vec.Identity(len(probs)), isBaseline)
	return solve.NewLogit(probs, p.Coef, max(0, baseline)), solve.Keys{Role: param.FreezeStart, On: p.Inputs,
		Prob: probKey, Coef: coefKey}
}

func coefKey(state, input int) param.Key {
	return param.Key{Name: param.StartCoef, State: state, Component: input}
}

// Lines implements [param.Regression].
func (p Logit) Lines() []param.Line { return []param.Line{solve.Logit.Line(p.logit(p.Prob))} }

// EachSlot implements [Part].
func (p Logit) EachSlot(visit func(param.Slot)) {
	line := p.Lines()[0]
	for _, slot := range slices.Concat(line.Anchors, line.Slopes) {
		visit(slot)
	}
}

// Check implements [Part].
func (p Logit) Check(inputs int) ([]float64, error) {
	if len(p.Inputs) == 0 || slices.Min(p.Inputs) < 0 || slices.Max(p.Inputs) >= inputs {
		return nil, fault.BadParam(param.StartCoef, -1, "is for no input, or for one that the model does not have")
	}
	if !solve.ValidCoefs(p.Coef, len(p.Prob), len(p.Inputs)) {
		return nil, fault.BadParam(param.StartCoef, -1, "needs a finite number for each state and input")
	}
	return Fixed(p.Prob).Check(inputs)
}

// Reordered implements [Part].
func (p Logit) Reordered(order []int) Part {
	return Logit{vec.Pick(p.Prob, order), slices.Clone(p.Inputs), vec.Map(vec.Pick(p.Coef, order), slices.Clone)}
}

// Rebased implements [Part].
func (p Logit) Rebased() Part { return p.rebased(p.Prob) }

// rebased compares the choices with the first that is possible. One that is not, such as an end, has no slopes.
func (p Logit) rebased(choices []float64) Logit {
	first := p.Coef[slices.IndexFunc(choices, func(prob float64) bool { return prob > 0 })]
	coef := vec.Matrix(len(p.Prob), len(p.Inputs))
	for state, prob := range choices {
		if prob > 0 {
			floats.SubTo(coef[state], p.Coef[state], first)
		}
	}
	return Logit{p.Prob, p.Inputs, coef}
}

// Like implements [Part].
func (p Logit) Like(probs []float64) Part {
	return Logit{probs, p.Inputs, vec.Matrix(len(probs), len(p.Inputs))}
}

// Update implements [Part].
func (p Logit) Update(m *work.Meter, probs []float64, counts *tally.Counts, o *param.Options) Part {
	if o.Freezes(param.FreezeStart) {
		return p
	}
	logit, keys := p.logit(probs)
	logit = logit.Update(m, counts.StartLogits, keys, o)
	return Logit{logit.Prob, p.Inputs, logit.Coef}
}

// Score implements [Part].
func (p Logit) Score(probs []float64, counts *tally.Counts, add param.Score) {
	logit, keys := p.logit(probs)
	logit.Score(counts.StartLogits, keys, add)
}

// Smoothed implements [Part].
func (Logit) Smoothed([]float64) []float64 { return nil }

// Entry implements [Part].
func (p Logit) Entry(probs []float64, inputs param.Inputs) chain.Entry {
	logit, _ := p.logit(probs)
	return &entry{logit, p.Inputs, vec.Map(p.Inputs, inputs.CenterOf)}
}

type entry struct {
	solve.Logit
	on     []int
	center []float64
}

// at returns the odds and the probabilities at the first step, with its inputs from their center.
func (e *entry) at(inputs emit.Sequence) (odds solve.Odds, probs, x []float64) {
	odds, probs = e.Open(), make([]float64, len(e.Prob))
	x = vec.Generate(len(e.on), func(k int) float64 { return inputs[e.on[k]].Values[0] - e.center[k] })
	odds.Fill(probs, x)
	return odds, probs, x
}

func (e *entry) Probs(inputs emit.Sequence) ([]float64, error) {
	_, probs, x := e.at(inputs)
	if slices.ContainsFunc(x, math.IsNaN) {
		return nil, &fault.Value{Value: math.NaN(),
			Problem: "is a missing input, which the start depends on; fill it in, or leave out its sequence"}
	}
	return probs, nil
}

func (e *entry) Prepare(m *work.Meter, counts *tally.Counts) {
	counts.StartLogits = stats.NewMoments(m, len(e.Prob), len(e.on)+1, true)
}

func (e *entry) Count(counts *tally.Counts, inputs emit.Sequence, gamma []float64) {
	odds, probs, x := e.at(inputs)
	odds.Count(counts.StartLogits, gamma, probs, x)
}
