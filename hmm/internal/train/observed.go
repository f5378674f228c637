package train

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// Observed is what a fit's own data show of a state, by their labels or else their Viterbi paths.
type Observed struct {
	Share float64 // of the steps
	Stay  float64 // the mean length of a run, in steps or in units of time; NaN if there is none
}

// A usage sums what some paths hold of one state.
type usage struct{ steps, runs, time float64 }

// decode sets what a result owes to its Viterbi paths, in an order that threads do not change.
func (f *fitter) decode(r *Result) error {
	m, seen := r.Model, f.seesAll()
	chunks := em.InChunks(f.Samples, f.ChunksFor(m), (*em.Sample).Len)
	logProbs, usages := make([]float64, len(chunks)), make([][]usage, len(chunks))
	err := f.Pool.Each(len(chunks), func(w *infer.Workspace, i int) error {
		usages[i] = make([]usage, m.States)
		for k := range chunks[i] {
			if s := &chunks[i][k]; seen {
				f.addRuns(usages[i], m, s, slices.Clone(s.Labels))
				continue
			}
			path, err := w.Viterbi(&m.Model, chunks[i][k].Sequence)
			if err != nil {
				return err
			}
			logProbs[i] += path.LogProb
			f.addRuns(usages[i], m, &chunks[i][k], path.States)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if r.PathLogProb = vec.Sum(logProbs); seen {
		r.PathLogProb = r.LogLikelihood
	}
	r.Observed = vec.Generate(m.States, func(state int) Observed {
		var total usage
		for _, chunk := range usages {
			total = usage{total.steps + chunk[state].steps, total.runs + chunk[state].runs, total.time + chunk[state].time}
		}
		return Observed{total.steps / float64(f.Steps), total.time / total.runs}
	})
	return nil
}

// addRuns overwrites a path with any labels, and counts it. In real time a row lasts until the next. But nothing is
// known across a gap that is longer than the state's mean stay, so that ends the run, as the last row does.
func (f *fitter) addRuns(usages []usage, m *model.Model, s *em.Sample, path []int32) {
	for t, label := range s.Labels[:min(len(s.Labels), len(path))] {
		if label != emit.Missing {
			path[t] = label
		}
	}
	if len(path) == 0 || !m.Given.Transitions.Traits().Timed {
		for t, state := range path {
			u := &usages[state]
			u.steps, u.time = u.steps+1, u.time+1
			if t+1 == len(path) || path[t+1] != state {
				u.runs++
			}
		}
		return
	}
	gaps := s.Gaps()
	stays := vec.Generate(m.States, m.MeanStay)
	for t, state := range path {
		u, lasts := &usages[state], f.Gap
		goesOn := t+1 < len(path) && gaps[t+1] <= max(stays[state], f.Gap)
		if goesOn {
			lasts = gaps[t+1]
		}
		u.steps, u.time = u.steps+1, u.time+lasts
		if !goesOn || path[t+1] != state {
			u.runs++
		}
	}
}
