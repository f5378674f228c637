package search

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/transit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// A fit that is stopped sooner than this, and before it converges, is taken to want just those updates.
const leastUpdatesForRivals = 100

// againstRivals returns the best of a search's winner and the runs from the starts that its transitions propose,
// since no update could lead there.
func (f *Searcher) againstRivals(template *model.Model, winner *em.Run) (*em.Run, error) {
	if f.Tol == 0 || !winner.Converged && len(winner.History) < leastUpdatesForRivals {
		return winner, nil
	}
	rivals := vec.Map(f.rivalStarts(template, winner.Params), winner.Restarted)
	err := f.resume(rivals, f.MaxIter, f.Tol, winner.Score())
	for _, rival := range rivals {
		if err == nil && f.beats(rival, winner) {
			winner = rival
		}
	}
	return winner, err
}

func (f *Searcher) rivalStarts(template *model.Model, best model.Params) (starts []model.Params) {
	if part, ok := best.Transitions.(transit.Formed); ok {
		for _, best.Transitions = range part.OtherForms(&f.Mask) {
			starts = append(starts, best)
		}
	}
	if _, scaled := template.Given.Transitions.(transit.Scaled); scaled && f.Init != nil && f.Gap > 0 {
		p, part := template.Given, f.Init.Given.Transitions.(transit.Scaled)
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
