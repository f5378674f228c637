package initial

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Fixed is the same probabilities for every sequence.
type Fixed []float64

// States implements [Part].
func (p Fixed) States() int { return len(p) }

// On implements [Part].
func (Fixed) On() []int { return nil }

func probKey(state int) param.Key { return param.Key{Name: param.Start, State: state} }

// EachSlot implements [Part].
func (p Fixed) EachSlot(visit func(param.Slot)) {
	for i := range p {
		visit(param.ShareSlot(probKey(i), probKey(0), param.FreezeStart, &p[i]))
	}
}

// Check implements [Part].
func (p Fixed) Check(int) ([]float64, error) {
	if i := slices.IndexFunc(p, func(prob float64) bool { return !(prob >= 0) }); i >= 0 {
		return nil, fault.BadParam(param.Start, i, "is %v; probabilities lie between 0 and 1", p[i])
	}
	probs, _, err := stats.Distribution{Part: param.Start, Size: len(p)}.Rescale(-1, p, 0)
	return probs, err
}

// Reordered implements [Part].
func (p Fixed) Reordered(order []int) Part { return Fixed(vec.Pick(p, order)) }

// Rebased implements [Part].
func (p Fixed) Rebased() Part { return p }

// Like implements [Part].
func (Fixed) Like(probs []float64) Part { return Fixed(probs) }

// Entry implements [Part].
func (Fixed) Entry([]float64, param.Inputs) chain.Entry { return nil }

// Update implements [Part].
func (p Fixed) Update(_ *work.Meter, probs []float64, counts *tally.Counts, o *param.Options) Part {
	return Guess(p, probs, counts, o)
}

// Score implements [Part].
func (Fixed) Score(probs []float64, counts *tally.Counts, add param.Score) {
	for i, p := range probs {
		add.OfShare(probKey(i), counts.Start[i], p)
	}
}

// Smoothed implements [Part].
func (Fixed) Smoothed(probs []float64) []float64 { return probs }
