package search

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// shakes are the starts of one round. Each draws the states together, by what a step gives to all of them beside 1 to
// its own, and may first move a state.
var shakes = []struct {
	uniformWeight float64
	moves         bool
}{
	{1.5, false}, {0.5, false},
	{0.3, true}, {0.3, true}, {0.03, true}, {0.03, true}, {vanishingWeight, true}, {vanishingWeight, true},
}

// A starter is [Searcher.startFrom] for some template.
type starter func(w *infer.Workspace, labels []int32, uniformWeight float64, rng *stats.Random) (*em.Run, error)

func (f *Searcher) starter(template *model.Model) starter {
	return func(w *infer.Workspace, labels []int32, uniformWeight float64, rng *stats.Random) (*em.Run, error) {
		return f.startFrom(w, template, labels, uniformWeight, rng)
	}
}

const plainCost = 1 // of a round of shakes

// shake serves a rugged likelihood, in which a better optimum often lies close to the winner. It starts again from the
// winner's own states, for as long as that gains. A round that costs several of a plain model's counts as so many.
func (f *Searcher) shake(template *model.Model, leaders []*em.Run, start starter, cost int) ([]*em.Run, error) {
	// So many rounds in a row may gain nothing, or fewer where few parameters allow few optima.
	const patience, parametersPerRound = 12, 4
	rounds := f.effort(template, mostRounds) / cost
	mostIdle := min(patience/cost, f.Parameters(template.Given)/parametersPerRound)
	for round, idle := 0, 0; round < rounds && idle < mostIdle; round++ {
		owned, err := f.stepsOfStates(leaders[0].Params, stats.NewRandom(f.Seed, uint64(round)))
		if err != nil {
			return nil, err
		}
		runs := make([]*em.Run, len(shakes))
		err = f.each(len(runs), func(w *infer.Workspace, i int) (err error) {
			rng, owned := stats.NewRandom(f.Seed, uint64(round*len(runs)+i)), owned[:len(owned)-len(f.Like.Ends)]
			if shakes[i].moves {
				owned = withStateMoved(owned, rng)
			}
			runs[i], err = start(w, f.labels(owned), shakes[i].uniformWeight, rng)
			return err
		})
		var won bool
		if err == nil {
			leaders, won, err = f.challenge(leaders, runs, duel)
		}
		if err != nil {
			return nil, err
		}
		if idle++; won {
			idle = 0
		}
	}
	return leaders, nil
}

// withStateMoved has one state take from one to half of the stays of another. Its own go to a third, or to none.
func withStateMoved(owned [][]span, rng *stats.Random) [][]span {
	owned = vec.Pick(owned, rng.Perm(len(owned)))
	stays := vec.Pick(owned[1], rng.Perm(len(owned[1])))
	taken := min(len(stays), int(math.Pow(float64(len(stays)/2), rng.Open())))
	if len(owned) > 2 && rng.IntN(2) == 0 {
		owned[2] = slices.Concat(owned[2], owned[0])
	}
	owned[0], owned[1] = stays[:taken], stays[taken:]
	return owned
}

// labels returns the state that owns each step of the data, or Missing.
func (f *Searcher) labels(owned [][]span) []int32 {
	labels, firsts := make([]int32, f.Steps), make([]int, len(f.Samples)+1)
	vec.Fill(labels, emit.Missing)
	for k, s := range f.Samples {
		firsts[k+1] = firsts[k] + s.Len()
	}
	for state, spans := range owned {
		for _, at := range spans {
			vec.Fill(labels[firsts[at.sequence]:][at.lo:at.hi], int32(state))
		}
	}
	return labels
}
