package search

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// A state that no label names can only be found among the unlabelled steps. So the states are searched for as if there
// were no labels, and those that agree best with the labels take their names.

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
		slices.Contains(f.Named(states), false)
}

func (f *Searcher) searchWithSurplus(template *model.Model, toBeat float64) ([]*em.Run, error) {
	living := template.States - len(f.Like.Ends)
	guesses, err := f.blindGuesses(template, living)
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

// blindGuesses returns some states for every step: those of the best models that know no labels, and random ones.
func (f *Searcher) blindGuesses(template *model.Model, states int) ([][]int32, error) {
	blind, rng := f.blind(), stats.NewRandom(f.Seed, 0)
	guesses, err := blind.statesOfLeaders(states, rng)
	x := blind.features(f.meter())
	for i := range f.effort(template, firstStarts) {
		guesses = append(guesses, x.guess(f.meter(), states, i, rng))
	}
	return guesses, err
}

// blind returns a searcher for plain models that knows no labels.
func (f *Searcher) blind() *Searcher {
	blind := f.plain()
	blind.setEndsAside()
	samples := slices.Clone(blind.Samples)
	for i := range samples {
		samples[i].SetLabels(nil)
	}
	blind.Data, blind.Labeled, blind.UnlabeledWeight = blind.With(f.meter(), samples), false, 1
	blind.blindGuess = nil
	return blind
}

// statesOfLeaders searches, and returns the state of every step under each of the best few models.
func (f *Searcher) statesOfLeaders(states int, rng *stats.Random) (guesses [][]int32, err error) {
	leaders, err := f.searchFor(states, vec.NegInf)
	for i := 0; i < len(leaders) && err == nil; i++ {
		var owned [][]span
		owned, err = f.stepsOfStates(leaders[i].Params, rng)
		guesses = append(guesses, f.labels(owned))
	}
	return guesses, err
}

// renamed returns the labels where there are any, and elsewhere a guess with the names that agree best with those.
func (f *Searcher) renamed(w *infer.Workspace, guess []int32, states int) []int32 {
	known := joined(f.Samples, f.Steps, func(s *em.Sample) []int32 { return s.Labels })
	const ownPlace = 1e-6 // settles the ties of the states without labels, which may have their places among moves
	costs := w.Matrix(states, states)
	for state := range states {
		costs[state][state] = -ownPlace
	}
	for t, label := range known {
		if label != emit.Missing && int(label) < states && guess[t] != emit.Missing {
			costs[guess[t]][label]--
		}
	}
	names := stats.Assign(&w.Meter, costs)
	for t, label := range known {
		if label == emit.Missing && guess[t] != emit.Missing {
			known[t] = int32(names[guess[t]])
		}
	}
	return known
}
