package search

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// A state that labels no step with a value can only be found among the other steps, so the search for it starts blind.

// Named reports for each state whether some step has it as its label, or it is an end.
func (f *Searcher) Named(states int) []bool {
	named := make([]bool, states)
	vec.Fill(named[states-len(f.Like.Ends):], true)
	for _, s := range f.Samples {
		for _, label := range s.Labels {
			if label != emit.Missing {
				named[label] = true
			}
		}
	}
	return named
}

func (f *Searcher) hasSurplus(states int) bool {
	return f.Labeled && !f.Observed && f.Init == nil && f.KnownLabels() < f.Steps &&
		!f.labelsShow(states-len(f.Like.Ends), 0, f.Emissions.Channels)
}

// labelsShow reports whether each of the first so many states has a label at a step with a value in some channel
// from lo up to hi.
func (f *Searcher) labelsShow(states, lo, hi int) bool {
	shown, left := make([]bool, states), states
	for _, s := range f.Samples {
		f.meter().AddNumbers(len(s.Labels))
		for t, label := range s.Labels {
			if label != emit.Missing && int(label) < states && !shown[label] && s.Sequence[lo:hi].Observed(t) {
				shown[label] = true
				if left--; left == 0 {
					return true
				}
			}
		}
	}
	return left == 0
}

func (f *Searcher) searchWithSurplus(template *model.Model, toBeat float64) ([]*em.Run, error) {
	living := template.States - len(f.Like.Ends)
	guesses, err := f.surplusGuesses(template, living)
	if err != nil {
		return nil, err
	}
	runs := make([]*em.Run, len(guesses))
	err = f.each(len(runs), func(w *infer.Workspace, i int) (err error) {
		const uniformWeight = 0.01
		runs[i], err = f.startFrom(w, template, f.renamed(w, guesses[i], living), uniformWeight,
			stats.NewRandom(f.Seed, uint64(i)))
		return err
	})
	// The labels cannot say what the other steps should weigh, since those alone show a state.
	if f.UnlabeledWeight = 1; err == nil {
		err = f.race(runs, screening, toBeat)
	}
	if err != nil {
		return nil, err
	}
	return f.final(f.distinct(runs), toBeat)
}

// surplusGuesses returns some states for every step: those of the best models that know no labels, and random ones.
func (f *Searcher) surplusGuesses(template *model.Model, states int) ([][]int32, error) {
	blind, rng := f.blind(), stats.NewRandom(f.Seed, 0)
	guesses, err := blind.statesOfLeaders(states, rng)
	x := blind.features(f.meter())
	for i := range f.effort(template, firstStarts) {
		guesses = append(guesses, x.guess(f.meter(), states, i, rng))
	}
	return guesses, err
}
