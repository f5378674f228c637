package emit

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// mostAbsentSteps is what rounding and the other states' evidence leave a state of a symbol that it never emits.
const mostAbsentSteps = 1e-6

// isOwn reports whether a fit chooses all of a state's logit, and for that state alone.
func (e *logitEmitter) isOwn(state int, mask *param.Mask) bool {
	line := e.logits[state].Line(e.keys(state))
	return !slices.ContainsFunc(slices.Concat(line.Anchors, line.Slopes), func(slot param.Slot) bool {
		return mask.Frozen(slot.Key, slot.Role) || mask.Shared(slot.Key, slot.Role)
	})
}

// WithoutAbsentSymbols gives each state of a fitted logit a probability of 0, and no slopes, for the symbols that only
// others emit, as a plain fit does. Updates only bring those ever nearer to 0, with slopes that mean nothing, and if
// one is the baseline then no slope of that state means anything.
// It returns nil if the emitter has no logit, or no such symbol.
func WithoutAbsentSymbols(m *work.Meter, emitter Emitter, counts *Counts, mask *param.Mask) Params {
	e, ok := emitter.(*logitEmitter)
	if !ok {
		return nil
	}
	next, changed := e.given.Reordered(m, vec.Identity(e.k.States)).(Categorical), false
	for i, probs := range next.Prob {
		steps := vec.Generate(e.symbols, func(j int) float64 { return counts.Symbols[j][i] })
		absent := func(j int) bool { // one that the data lack altogether must stay possible
			return probs[j] > 0 && steps[j] < mostAbsentSteps && vec.Sum(counts.Symbols[j]) >= leastSeen
		}
		baseline := slices.IndexFunc(vec.Identity(e.symbols), func(j int) bool { return probs[j] > 0 && !absent(j) })
		if baseline < 0 || vec.Sum(steps) < leastSeen || !e.isOwn(i, mask) {
			continue
		}
		known, rebased := vec.Sum(probs), absent(e.logits[i].Baseline)
		for j, coef := range next.Coef[i] {
			if absent(j) {
				probs[j], changed = 0, true
				clear(coef)
			} else if rebased && probs[j] > 0 {
				floats.Sub(coef, e.Coef[i][baseline])
			}
		}
		floats.Scale(known/vec.Sum(probs), probs)
	}
	if !changed {
		return nil
	}
	return next
}
