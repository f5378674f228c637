package search

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// shake serves data with many optima, of which a better one often lies close to the winner. It starts again from the
// winner's states, drawn together, for as long as that gains.
func (f *Searcher) shake(template *model.Model, winner *em.Run, rounds int) (*em.Run, error) {
	const mostIdle = 8                // rounds in a row without a gain
	weights := []float64{0.5, 1.5, 5} // that each step gives to all states, beside 1 to its own
	for round, idle := 0, 0; round < rounds && idle < mostIdle; round++ {
		owned, err := f.stepsOfStates(winner.Params, stats.NewRandom(f.Seed, uint64(round)))
		if err != nil {
			return nil, err
		}
		labels, firsts := make([]int32, f.Steps), make([]int, len(f.Samples)+1)
		for k, s := range f.Samples {
			firsts[k+1] = firsts[k] + s.Len()
		}
		for state, spans := range owned {
			for _, at := range spans {
				vec.Fill(labels[firsts[at.sequence]:][at.lo:at.hi], int32(state))
			}
		}
		runs := make([]*em.Run, len(weights))
		err = f.each(len(runs), func(w *infer.Workspace, i int) (err error) {
			runs[i], err = f.startFrom(w, template, labels, weights[i], stats.NewRandom(f.Seed, uint64(round*len(runs)+i)))
			return err
		})
		if err == nil {
			err = f.race(runs, heats{screening.first, screeningUpdates, 1}, winner.Score())
		}
		if err != nil {
			return nil, err
		}
		if idle++; f.beats(runs[0], winner) {
			winner, idle = runs[0], 0
		}
	}
	return winner, nil
}
