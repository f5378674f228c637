package train

import (
	"cmp"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Starts race in batches. The worse half of a batch drops out after firstCut updates, and again each time that
// those double. An earlier cut would favour quick starts, which are often the wrong ones.
const (
	firstCut           = 24
	screeningUpdates   = 200
	screeningTolerance = 2e-7 // per observation
	finalists          = 4
	largestBatch       = 32
	// Batches end once the best optimum has been reached by half of the starts, or by so many.
	enoughHits = 16
)

// better ranks runs by score, and then by start.
func better(a, b *emRun) int { return cmp.Or(cmp.Compare(b.score(), a.score()), a.start-b.start) }

// alike reports whether two runs have probably found the same optimum.
func (f *fitter) alike(a, b *emRun) bool {
	return math.Abs(a.score()-b.score()) < 0.01+20*screeningTolerance*float64(f.observations)
}

// restarts returns the least and the most starts, which cost about the same on any data, within bounds.
func (f *fitter) restarts(template *model.Model) (least, most int) {
	const quickBudget, fullBudget = 1.2e6, 2e9
	isMixture := slices.ContainsFunc(template.Given.Shapes(), func(s emit.Shape) bool { return s.Components > 1 })
	switch {
	case f.Restarts > 0:
		return f.Restarts, f.Restarts
	case f.Init != nil, (f.labeled || template.States == 1) && !isMixture:
		return 1, 1
	case f.labeled:
		return 8, 8
	}
	cost := float64(f.steps) * float64(template.StepCost+400)
	if f.regresses() { // whose starts often agree on a poor optimum
		return max(9, min(48, int(10*quickBudget/cost))), max(9, min(128, int(fullBudget/cost)))
	}
	return max(6, min(24, int(quickBudget/cost))), max(8, min(128, int(fullBudget/cost)))
}

// A contest is the search for one number of states.
type contest struct {
	template *model.Model
	// A run below the log-likelihood toBeat loses to a smaller model, so it is not worth much work.
	toBeat float64
	// The best of many starts may pass toBeat by this much on noise alone, which is no reason for more starts.
	luck float64
}

// search returns the best run.
func (f *fitter) search(c contest) (*emRun, error) {
	if _, most := f.restarts(c.template); most == 1 {
		r, err := f.race(c, 0, 1, f.startOf(c.template), 0)
		if err != nil {
			return nil, err
		}
		return f.final(c, r)
	}
	if size := f.sampleSize(c.template); size < f.steps {
		return f.searchOnSample(c, size)
	}
	leaders, err := f.screen(c)
	if err != nil {
		return nil, err
	}
	winner, err := f.final(c, leaders)
	if err != nil {
		return nil, err
	}
	if len(leaders) > 1 {
		if winner, err = f.sharpen(c, winner); err != nil {
			return nil, err
		}
	}
	return f.rescue(c, winner, nil)
}

// A starter returns starting point number i.
type starter func(w *infer.Workspace, i int) (*model.Model, error)

func (f *fitter) startOf(template *model.Model) starter {
	return func(w *infer.Workspace, i int) (*model.Model, error) { return f.startingPoint(w, template, i) }
}

// screen returns the best few of the distinct optima that the starts reach.
func (f *fitter) screen(c contest) (leaders []*emRun, err error) {
	least, most := f.restarts(c.template)
	var scores []*emRun
	for done := 0; done < most; {
		count := min(max(least, done), largestBatch, most-done)
		batch, err := f.race(c, done, count, f.startOf(c.template), screeningUpdates)
		if err != nil {
			return nil, err
		}
		done += count
		f.progress(0.8 * float64(done) / float64(most))
		leaders = f.distinct(append(leaders, batch...))
		hits := 0
		for _, r := range batch {
			scores = append(scores, &emRun{objective: r.score()})
		}
		for _, r := range scores {
			if f.alike(r, leaders[0]) {
				hits++
			}
		}
		if done >= least && (2*hits >= done || hits >= enoughHits || leaders[0].logLikelihood < c.toBeat+c.luck) {
			break
		}
	}
	return leaders, nil
}

func (f *fitter) distinct(runs []*emRun) []*emRun {
	slices.SortFunc(runs, better)
	runs = slices.CompactFunc(runs, f.alike)
	return slices.Clone(runs[:min(len(runs), max(finalists, f.promoted))])
}

// race runs some starts until they are nearly level, have had so many updates, or have dropped out.
// With 0 updates it only makes them.
func (f *fitter) race(c contest, first, count int, start starter, updates int) ([]*emRun, error) {
	runs := vec.Generate(count, func(i int) *emRun { return &emRun{start: first + i} })
	l := limits{updates: min(firstCut, updates, f.MaxIter), tolerance: f.Tol, hopeless: c.hopeless}
	if f.Tol > 0 {
		l.tolerance = max(f.Tol, screeningTolerance*float64(f.observations))
	}
	err := f.inParallel(count, func(schedule scheduler, w *infer.Workspace, i int) error {
		m, err := start(w, runs[i].start)
		if err != nil {
			return err
		}
		if updates == 0 {
			runs[i].params = m.Given
			return nil
		}
		return f.iterate(schedule, &w.Meter, runs[i], m, l)
	})
	for kept := count; err == nil && l.updates < min(updates, f.MaxIter); {
		slices.SortFunc(runs, better)
		kept = min(kept, max(finalists, kept/2))
		climbing := slices.DeleteFunc(slices.Clone(runs[:kept]),
			func(r *emRun) bool { return r.converged || len(r.history) < l.updates })
		l.updates = min(2*l.updates, updates, f.MaxIter)
		err = f.resume(climbing, l)
	}
	return runs, err
}

// hopeless reports whether a run would need too many more cycles of updates to beat a smaller model.
func (c contest) hopeless(logLikelihood, gain float64) bool {
	const cycles = 100
	return logLikelihood+cycles*gain < c.toBeat
}

func (f *fitter) resume(runs []*emRun, l limits) error {
	return f.inParallel(len(runs), func(schedule scheduler, w *infer.Workspace, i int) error {
		m, err := model.Compile(&w.Meter, runs[i].params)
		if err != nil {
			return err
		}
		return f.iterate(schedule, &w.Meter, runs[i], m, l)
	})
}

// final runs the leaders to convergence, or until they plainly cannot catch the first, and returns the best.
func (f *fitter) final(c contest, leaders []*emRun) (*emRun, error) {
	if err := f.resume(leaders[:1], limits{f.MaxIter, f.Tol, c.hopeless}); err != nil ||
		leaders[0].logLikelihood < c.toBeat && f.Patience > 0 {
		return leaders[0], err
	}
	c.toBeat = leaders[0].score()
	rivals := slices.DeleteFunc(slices.Clone(leaders[1:]), func(r *emRun) bool {
		return r.converged && r.score() < c.toBeat-1-1e3*screeningTolerance*float64(f.observations)
	})
	err := f.resume(rivals, limits{f.MaxIter, f.Tol, c.hopeless})
	return slices.MinFunc(append(rivals, leaders[0]), better), err
}

// inParallel gives each task a thread or, if they are too few for that, gives each in turn the whole pool.
func (f *fitter) inParallel(count int, task func(schedule scheduler, w *infer.Workspace, i int) error) error {
	const leastSharedSteps = 50_000
	if count >= f.Threads || count > 1 && f.steps < leastSharedSteps {
		return f.pool.Each(count, func(w *infer.Workspace, i int) error { return task(work.Serial(w), w, i) })
	}
	for i := range count {
		if err := task(f.pool.Each, f.pool.Caller(), i); err != nil {
			return err
		}
	}
	return nil
}
