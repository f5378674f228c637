package train

import (
	"cmp"
	"slices"
	"sync"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Run EM from every start to a loose tolerance, then run the best four to convergence.
// An earlier cut would favour quick starts, which are often the wrong ones.
const (
	screeningIterations = 200
	screeningTolerance  = 2e-7 // per observation
	finalists           = 4
)

// better ranks runs by objective, less its spurious gains, and then by start.
func better(a, b *emRun) int {
	score := func(r *emRun) float64 { return r.objective - r.collapseGain - r.gridGain }
	return cmp.Or(cmp.Compare(score(b), score(a)), a.start-b.start)
}

// restarts spends about the same time on any data, within bounds.
func (f *fitter) restarts(template *model.Model) int {
	const budget = 2e9
	isMixture := slices.ContainsFunc(template.Given.Shapes(), func(s emit.Shape) bool { return s.Components > 1 })
	switch {
	case f.Restarts > 0:
		return f.Restarts
	case f.Init != nil, (f.labeled || template.States == 1) && !isMixture:
		return 1
	case f.labeled:
		return 8
	}
	return max(8, min(64, int(budget/float64(f.steps)/float64(template.StepCost+400))))
}

// search returns the best run.
func (f *fitter) search(template *model.Model) (*emRun, error) {
	starts := f.restarts(template)
	progress, finishedBefore := 1000/float64(starts+min(starts, finalists)), f.finished.Load()
	var mu sync.Mutex
	var leaders []*emRun
	done := 0.0
	record := func(r *emRun) {
		mu.Lock()
		defer mu.Unlock()
		leaders = append(leaders, r)
		slices.SortFunc(leaders, better)
		leaders = leaders[:min(len(leaders), finalists)]
		done += progress
		f.finished.Store(finishedBefore + int64(done))
	}

	iterations, tolerance := f.MaxIter, f.Tol
	if starts > 1 {
		iterations = min(iterations, screeningIterations)
		if tolerance > 0 {
			tolerance = max(tolerance, screeningTolerance*float64(f.observations))
		}
	}
	err := f.inParallel(starts, func(schedule scheduler, w *infer.Workspace, i int) error {
		m, err := f.startingPoint(w, template, i)
		if err != nil {
			return err
		}
		r := &emRun{start: i}
		if err := f.iterate(schedule, &w.Meter, r, m, iterations, tolerance); err != nil {
			return err
		}
		record(r)
		return nil
	})
	if err == nil && starts > 1 {
		final := leaders
		leaders = nil
		err = f.inParallel(len(final), func(schedule scheduler, w *infer.Workspace, i int) error {
			r := final[i]
			defer record(r)
			r.converged = false
			if len(r.history) >= f.MaxIter {
				return nil
			}
			m, err := model.Compile(&w.Meter, r.params)
			if err != nil {
				return err
			}
			return f.iterate(schedule, &w.Meter, r, m, f.MaxIter, f.Tol)
		})
	}
	if err != nil {
		return nil, err
	}
	return leaders[0], nil
}

// inParallel gives each task a thread or, if they are too few for that, gives each in turn the whole pool.
func (f *fitter) inParallel(count int, task func(schedule scheduler, w *infer.Workspace, i int) error) error {
	if count >= f.Threads || count > len(f.data) {
		return f.pool.Each(count, func(w *infer.Workspace, i int) error { return task(work.Serial(w), w, i) })
	}
	for i := range count {
		if err := task(f.pool.Each, f.pool.Caller(), i); err != nil {
			return err
		}
	}
	return nil
}
