package search

import (
	"cmp"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// A guess has each step's two likeliest states, and says whether the step belongs to a new one.
type guess []guessedStep

type guessedStep struct {
	best, second int32
	odds         float64 // of the best against the second
	misfit       bool
}

// moving returns labels in which a state leaves its steps to the runner-up, and takes the misfits.
func (g guess) moving(state int32) []int32 {
	labels := make([]int32, len(g))
	for t, step := range g {
		switch {
		case step.misfit:
			labels[t] = state
		case step.best == state:
			labels[t] = step.second
		default:
			labels[t] = step.best
		}
	}
	return labels
}

// guesses takes the sequences from firstMisfit on as misfits, in their more surprising steps.
func (f *Searcher) guesses(m *model.Model, firstMisfit int) ([]guess, error) {
	w, anywhere, all := f.Pool.Caller(), m.Opened(false, false), make([]guess, len(f.Samples))
	for k := range f.Samples {
		g := make(guess, f.Samples[k].Len())
		err := w.Posterior(anywhere, &f.Samples[k].Source, func(t int, probs []float64) {
			g[t].best = int32(vec.Argmax(probs))
			top := probs[g[t].best]
			probs[g[t].best] = -1
			g[t].second = int32(vec.Argmax(probs))
			g[t].odds = top / probs[g[t].second]
		})
		if err != nil && !fault.IsImpossible(err) {
			return nil, err
		}
		all[k] = g
		if k < firstMisfit {
			continue
		}
		estimates, err := w.Track(anywhere, &f.Samples[k].Source)
		if err != nil {
			return nil, err
		}
		surprises := vec.Map(estimates, func(e infer.Estimate) float64 { return e.Surprise })
		middle := (slices.Min(surprises) + slices.Max(surprises)) / 2
		for t, surprise := range surprises {
			g[t].misfit = surprise >= middle
		}
	}
	return all, nil
}

// sharpen serves data with several optima, of which a better one often lies close by: it has a
// narrower version of one state. So each state in turn starts again from the surer half of its steps.
func (f *Searcher) sharpen(c goal, winner *em.Run) (*em.Run, error) {
	if !f.mayMoveStates() || winner.LogLikelihood < c.toBeat {
		return winner, nil
	}
	m, err := model.Compile(f.meter(), winner.Params)
	if err != nil {
		return nil, err
	}
	guesses, err := f.guesses(m, len(f.Samples))
	if err != nil {
		return nil, err
	}
	return f.tryMoves(c, winner, f, func(state int32) func(sequence int) []int32 {
		var odds []float64
		for _, step := range slices.Concat(guesses...) {
			if step.best == state {
				odds = append(odds, step.odds)
			}
		}
		slices.Sort(odds)
		return func(sequence int) []int32 {
			return vec.Map(guesses[sequence], func(step guessedStep) int32 {
				if step.best == state && step.odds < odds[len(odds)/2] {
					return step.second
				}
				return step.best
			})
		}
	})
}

// mayMoveStates reports whether the search is free to add starts of its own.
func (f *Searcher) mayMoveStates() bool {
	return !f.Labeled && f.Init == nil && f.Restarts <= 0 && f.Tol != 0
}

// Past so many states, only the least used are moved.
const mostMovedStates = 6

// tryMoves starts, on part of the data or all, from the labels that move gives for each state. It returns the
// winner or a better run.
func (f *Searcher) tryMoves(
	c goal, winner *em.Run, part *Searcher, move func(state int32) func(sequence int) []int32,
) (*em.Run, error) {
	moved := vec.Identity(len(winner.Visits))
	slices.SortStableFunc(moved, func(a, b int) int { return cmp.Compare(winner.Visits[a], winner.Visits[b]) })
	start := func(w *infer.Workspace, i int) (*model.Model, error) {
		return part.startFrom(w, c.template, move(int32(moved[i])), vanishingWeight, stats.NewRandom(f.Seed, uint64(i)))
	}
	open := goal{template: c.template, toBeat: vec.NegInf}
	runs, err := part.race(open, 0, min(len(moved), mostMovedStates), start, 2*firstCut)
	if err != nil {
		return nil, err
	}
	c.toBeat = max(c.toBeat, winner.Score())
	var rival *em.Run
	if part == f {
		rival, err = f.final(c, f.distinct(runs))
	} else {
		rival, err = f.promote(c, part, part.distinct(runs))
	}
	if err != nil || rival.Score() <= winner.Score() || f.alike(rival, winner) {
		return winner, err
	}
	return rival, nil
}
