// Package initial has the kinds of start, each in a file. A kind checks, lists, reorders and updates its own
// parameters.
package initial

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A Part is a model's start. Its methods that take probabilities take those that Check gave.
type Part interface {
	param.List
	// States returns their number, and On the inputs that the part reads. If it reads any, its updates are Newton steps.
	States() int
	On() []int
	// Check validates the part, and returns its probabilities at the center of the inputs, made to sum to 1.
	Check(inputs int) ([]float64, error)
	// Reordered returns a deep copy whose state i is state order[i].
	Reordered(order []int) Part
	// Rebased returns the same start in the form that a fit gives, which may depend on the order of the states.
	Rebased() Part
	// Like returns a part of the same kind that gives some probabilities to every sequence.
	Like(probs []float64) Part

	// Entry returns how the start depends on the sequence, or nil if it does not.
	Entry(probs []float64, inputs param.Inputs) chain.Entry

	// Update is the M-step. What is held singly need not stay, since the caller restores it.
	Update(m *work.Meter, probs []float64, counts *tally.Counts, o *param.Options) Part
	// Score gives the derivatives of the log-likelihood.
	Score(probs []float64, counts *tally.Counts, add param.Score)
	// Smoothed returns the probabilities that get a pseudocount.
	Smoothed(probs []float64) []float64
}

// Guess is Update for counts of the first states, which take no account of inputs.
func Guess(p Part, probs []float64, counts *tally.Counts, o *param.Options) Part {
	if o.Freezes(param.FreezeStart) {
		return p
	}
	return p.Like(stats.Estimate(counts.Start, probs, o.Smoothing))
}
