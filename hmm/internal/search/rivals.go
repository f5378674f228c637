package search

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/transit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// A fit that is stopped sooner than this, and before it converges, is taken to want just those updates.
const leastUpdatesForRivals = 100

// againstRivals returns the best of a search's winner and the runs from the starts that its transitions propose,
// since no update could lead there.
func (f *Searcher) againstRivals(winner *em.Run) (*em.Run, error) {
	if f.Tol == 0 || !winner.Converged && len(winner.History) < leastUpdatesForRivals {
		return winner, nil
	}
	rivals := vec.Map(f.rivalStarts(winner.Params), winner.Restarted)
	err := f.resume(rivals, f.MaxIter, f.Tol, winner.Score())
	for _, rival := range rivals {
		if err == nil && f.beats(rival, winner) {
			winner = rival
		}
	}
	return winner, err
}

func (f *Searcher) rivalStarts(best model.Params) (starts []model.Params) {
	if part, ok := best.Transitions.(transit.Formed); ok {
		for _, best.Transitions = range part.OtherForms(&f.Mask) {
			starts = append(starts, best)
		}
	}
	if f.Init != nil && f.Gap > 0 {
		p, part := f.Init.Given, f.Init.Given.Transitions.(transit.Scaled)
		for _, gap := range f.gapScales() {
			if p.Transitions = part.Rescaled(f.Init.Step, gap, float64(f.Steps), &f.Mask); p.Transitions != nil {
				p = p.Clone(f.meter())
				f.Restore(p, f.Init.Given)
				starts = append(starts, p)
			}
		}
	}
	return starts
}

// gapScales returns the typical gap and, where rows come in bursts, the typical one between those.
func (f *Searcher) gapScales() []float64 {
	const burst = 10 // times the typical gap
	if f.Gap == 0 {
		return []float64{1}
	}
	var long []float64
	for _, s := range f.Samples {
		for t := 1; t < s.Len(); t++ {
			if gap := s.Sequence[len(s.Sequence)-1].Values[t]; gap > burst*f.Gap {
				long = append(long, gap)
			}
		}
		f.meter().AddNumbers(s.Len())
	}
	const leastLongShare = 0.01 // fewer are outages, which say little of the transitions
	if float64(len(long)) < leastLongShare*float64(f.Steps) {
		return []float64{f.Gap}
	}
	slices.Sort(long)
	return []float64{f.Gap, long[len(long)/2]}
}
