package train

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/transit"
)

const (
	// A fit that is stopped sooner than this, and before it converges, is taken to want just those updates.
	leastUpdatesForRivals = 100
	// A rival must gain more than two runs to one optimum differ by.
	leastRivalGain = 0.01
)

// againstRivals returns the best of a search's winner and the runs from the starts that its transitions propose,
// since no update could lead there.
func (f *fitter) againstRivals(winner *em.Run) (*em.Run, error) {
	if f.Tol == 0 || !winner.Converged && len(winner.History) < leastUpdatesForRivals {
		return winner, nil
	}
	starts, err := f.rivalStarts(winner.Params)
	for _, m := range starts {
		rival := winner.Restarted(m.Given)
		if err := f.Iterate(f.Pool.Each, f.meter(), rival, m, em.Limits{Updates: f.MaxIter, Tolerance: f.Tol}); err != nil {
			return nil, err
		}
		if rival.Score() > winner.Score()+leastRivalGain {
			winner = rival
		}
	}
	return winner, err
}

func (f *fitter) rivalStarts(best model.Params) (starts []*model.Model, err error) {
	var proposed []model.Params
	if part, ok := best.Transitions.(transit.Formed); ok {
		for _, best.Transitions = range part.OtherForms(&f.Mask) {
			proposed = append(proposed, best)
		}
	}
	if f.Init != nil && f.Gap > 0 {
		p, part := f.Init.Given, f.Init.Given.Transitions.(transit.Scaled)
		for _, gap := range f.gapScales() {
			if p.Transitions = part.Rescaled(f.Init.Step, gap, float64(f.Steps), &f.Mask); p.Transitions != nil {
				p = p.Clone(f.meter())
				f.Restore(p, f.Init.Given)
				proposed = append(proposed, p)
			}
		}
	}
	for _, p := range proposed {
		m, err := model.Compile(f.meter(), p)
		if err != nil {
			return nil, err
		}
		starts = append(starts, m)
	}
	return starts, nil
}

// gapScales returns the typical gap and, where rows come in bursts, the typical one between those.
func (f *fitter) gapScales() []float64 {
	const burst = 10 // times the typical gap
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
