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

// A blind search knows no labels, and its states then take the names that agree best with those. It finds the states
// that no label names. It also gives a rival to the start from some labels, which spreads the other steps over all the
// states, and so is misled by the groups of an input.

// mayNeedRival reports whether the labels would need a rival if an input had groups, which takes work to find out.
func (f *Searcher) mayNeedRival() bool {
	const mostLabeled = 0.9 // beyond which the other steps are too few to mislead
	return f.Labeled && !f.Observed && f.Init == nil && f.Restarts != 1 && f.Tol != 0 && f.regressors() != nil &&
		float64(f.KnownLabels()) < mostLabeled*float64(f.Steps) && f.observesUnlabeled()
}

// findRivalPath returns the state of each step under the best blind model, or nil if the labels need no rival.
func (f *Searcher) findRivalPath(template *model.Model) ([]int32, error) {
	living := template.States - len(f.Like.Ends)
	if living < 2 || f.isClustered(template) || !f.mayNeedRival() || len(f.groupings(2)) == 0 {
		return nil, nil
	}
	paths, err := f.blind().statesOfLeaders(living, stats.NewRandom(f.Seed, 0))
	if err != nil {
		return nil, err
	}
	return paths[0], nil
}

// startsFromRivalPath returns one start, or none if there is no such path.
func (f *Searcher) startsFromRivalPath(w *infer.Workspace, template *model.Model) ([]*em.Run, error) {
	if f.rivalPath == nil {
		return nil, nil
	}
	labels := f.renamed(w, f.rivalPath, template.States-len(f.Like.Ends))
	r, err := f.startFrom(w, template, labels, vanishingWeight, stats.NewRandom(f.Seed, 0))
	if err != nil {
		return nil, err
	}
	return []*em.Run{r}, nil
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
	blind.rivalPath = nil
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
	const ownPlace = 1e-6  // settles the ties of the states without labels, which may have their places among moves
	const blankStep = 1e-4 // a guess at a step without a value may be mere chance
	costs := w.Matrix(states, states)
	for state := range states {
		costs[state][state] = -ownPlace
	}
	for k, own := range f.bySequence(guess) {
		s := &f.Samples[k]
		for t, label := range s.Labels {
			if label == emit.Missing || int(label) >= states || own[t] == emit.Missing {
				continue
			}
			if f.HasValue(s, t) {
				costs[own[t]][label]--
			} else {
				costs[own[t]][label] -= blankStep
			}
		}
	}
	names := stats.Assign(&w.Meter, costs)
	known := joined(f.Samples, f.Steps, func(s *em.Sample) []int32 { return s.Labels })
	for t, label := range known {
		if label == emit.Missing && guess[t] != emit.Missing {
			known[t] = int32(names[guess[t]])
		}
	}
	return known
}
