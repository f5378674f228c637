// Package search looks for the best of a model's optima, by running EM from many starting points.
// The fit's heuristics are all here.
package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/initial"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/transit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A Plan says what to search for, and how hard. Restarts is 0 or less for automatic.
type Plan struct {
	// Like has a part of each kind and size to be fitted, at the center of the fit. Init may be nil.
	Like       model.Params
	Init       *model.Model
	Components int
	MaxIter    int
	Tol        float64
	Restarts   int
	Seed       uint64
	Threads    int
}

// A Searcher holds what the searches for every number of states share.
type Searcher struct {
	em.Fitter
	Plan
	Pool *work.Pool[infer.Workspace]
	// Incumbent is the best smaller model, while the number of states is left to the fit.
	Incumbent *model.Model
	// Progress is told what share of the current search is done.
	Progress func(share float64)

	promoted int // on a sample, how many optima may go on to all the data
}

// meter returns the calling goroutine's.
func (f *Searcher) meter() *work.Meter { return &f.Pool.Caller().Meter }

// Best returns the best run for a template. One below the log-likelihood toBeat is not worth much work.
// If the transitions are slow, or the start reads inputs that a sample would lack, it searches among models without
// those, and goes on from the best.
func (f *Searcher) Best(template *model.Model, toBeat float64) (_ *em.Run, err error) {
	c, slow := goal{template: template, toBeat: toBeat}, template.Given.Transitions.Traits().Slow
	if !slow && template.Entry == nil || f.Init != nil {
		if f.Labeled {
			if f.UnlabeledWeight, err = f.chooseUnlabeledWeight(template); err != nil {
				return nil, err
			}
		}
		return f.search(c)
	}
	plain := *f
	plain.Like.Start, plain.Incumbent = initial.Fixed{}, nil
	if slow {
		plain.Like.Transitions = transit.Matrix{}
	}
	if template, err = plain.Template(template.States); err != nil {
		return nil, err
	}
	winner, err := plain.Best(template, vec.NegInf)
	if err != nil {
		return nil, err
	}
	p := winner.Params
	if p.Start = f.Like.Start.Like(p.Start.(initial.Fixed)); slow {
		p.Transitions = f.Like.Transitions.Like(p.Transitions.(transit.Matrix).Prob, 1)
	}
	f.UnlabeledWeight = plain.UnlabeledWeight
	return f.final(c, []*em.Run{{Params: p}})
}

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

// MostRuns bounds the runs that a search holds at once.
func (p *Plan) MostRuns() int { return finalists + min(largestBatch, max(p.Restarts, 8)) }

// better ranks runs by score, and then by start.
func better(a, b *em.Run) int { return cmp.Or(cmp.Compare(b.Score(), a.Score()), a.Number-b.Number) }

// alike reports whether two runs have probably found the same optimum.
func (f *Searcher) alike(a, b *em.Run) bool {
	return math.Abs(a.Score()-b.Score()) < 0.01+20*screeningTolerance*float64(f.Observations)
}

// restarts returns the least and the most starts, which cost about the same on any data, within bounds.
func (f *Searcher) restarts(template *model.Model) (least, most int) {
	const quickBudget, fullBudget = 1.2e6, 2e9
	isMixture := slices.ContainsFunc(template.Given.Shapes(), func(s emit.Shape) bool { return s.Components > 1 })
	switch {
	case f.Restarts > 0:
		return f.Restarts, f.Restarts
	case f.Init != nil, (f.Labeled || template.States == 1) && !isMixture:
		return 1, 1
	case f.Labeled:
		return 8, 8
	}
	cost := float64(f.Steps) * float64(template.StepCost+400)
	if f.regresses() { // whose starts often agree on a poor optimum
		return max(9, min(48, int(10*quickBudget/cost))), max(9, min(128, int(fullBudget/cost)))
	}
	return max(6, min(24, int(quickBudget/cost))), max(8, min(128, int(fullBudget/cost)))
}

// A goal is the search for one number of states.
type goal struct {
	template *model.Model
	// A run below the log-likelihood toBeat loses to a smaller model, so it is not worth much work.
	toBeat float64
	// The best of many starts may pass toBeat by this much on noise alone, which is no reason for more starts.
	noiseMargin float64
}

// search returns the best run.
func (f *Searcher) search(c goal) (*em.Run, error) {
	if _, most := f.restarts(c.template); most == 1 {
		r, err := f.race(c, 0, 1, f.startOf(c.template), 0)
		if err != nil {
			return nil, err
		}
		return f.final(c, r)
	}
	if size := f.sampleSize(c.template); size < f.Steps {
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

func (f *Searcher) startOf(template *model.Model) starter {
	return func(w *infer.Workspace, i int) (*model.Model, error) { return f.startingPoint(w, template, i) }
}

// screen returns the best few of the distinct optima that the starts reach.
func (f *Searcher) screen(c goal) (leaders []*em.Run, err error) {
	least, most := f.restarts(c.template)
	var scores []*em.Run
	for done := 0; done < most; {
		count := min(max(least, done), largestBatch, most-done)
		batch, err := f.race(c, done, count, f.startOf(c.template), screeningUpdates)
		if err != nil {
			return nil, err
		}
		done += count
		f.Progress(0.8 * float64(done) / float64(most))
		leaders = f.distinct(append(leaders, batch...))
		hits := 0
		for _, r := range batch {
			scores = append(scores, &em.Run{Objective: r.Score()})
		}
		for _, r := range scores {
			if f.alike(r, leaders[0]) {
				hits++
			}
		}
		if done >= least && (2*hits >= done || hits >= enoughHits || leaders[0].LogLikelihood < c.toBeat+c.noiseMargin) {
			break
		}
	}
	return leaders, nil
}

func (f *Searcher) distinct(runs []*em.Run) []*em.Run {
	slices.SortFunc(runs, better)
	runs = slices.CompactFunc(runs, f.alike)
	return slices.Clone(runs[:min(len(runs), max(finalists, f.promoted))])
}

// race runs some starts until they are nearly level, have had so many updates, or have dropped out.
// With 0 updates it only makes them.
func (f *Searcher) race(c goal, first, count int, start starter, updates int) ([]*em.Run, error) {
	runs := vec.Generate(count, func(i int) *em.Run { return &em.Run{Number: first + i} })
	l := em.Limits{Updates: min(firstCut, updates, f.MaxIter), Tolerance: f.Tol, CannotWin: c.cannotWin}
	if f.Tol > 0 {
		l.Tolerance = max(f.Tol, screeningTolerance*float64(f.Observations))
	}
	err := f.inParallel(count, func(schedule em.Scheduler, w *infer.Workspace, i int) error {
		m, err := start(w, runs[i].Number)
		if err != nil {
			return err
		}
		if updates == 0 {
			runs[i].Params = m.Given
			return nil
		}
		return f.Iterate(schedule, &w.Meter, runs[i], m, l)
	})
	for kept := count; err == nil && l.Updates < min(updates, f.MaxIter); {
		slices.SortFunc(runs, better)
		kept = min(kept, max(finalists, kept/2))
		climbing := slices.DeleteFunc(slices.Clone(runs[:kept]),
			func(r *em.Run) bool { return r.Converged || len(r.History) < l.Updates })
		l.Updates = min(2*l.Updates, updates, f.MaxIter)
		err = f.resume(climbing, l)
	}
	return runs, err
}

// cannotWin reports whether a run would need too many more cycles of updates to beat a smaller model.
func (c goal) cannotWin(logLikelihood, gain float64) bool {
	const cycles = 100
	return logLikelihood+cycles*gain < c.toBeat
}

func (f *Searcher) resume(runs []*em.Run, l em.Limits) error {
	return f.inParallel(len(runs), func(schedule em.Scheduler, w *infer.Workspace, i int) error {
		m, err := model.Compile(&w.Meter, runs[i].Params)
		if err != nil {
			return err
		}
		return f.Iterate(schedule, &w.Meter, runs[i], m, l)
	})
}

// final runs the leaders to convergence, or until they plainly cannot catch the first, and returns the best.
func (f *Searcher) final(c goal, leaders []*em.Run) (*em.Run, error) {
	if err := f.resume(leaders[:1], em.Limits{Updates: f.MaxIter, Tolerance: f.Tol, CannotWin: c.cannotWin}); err != nil ||
		leaders[0].LogLikelihood < c.toBeat && f.Incumbent != nil {
		return leaders[0], err
	}
	c.toBeat = leaders[0].Score()
	rivals := slices.DeleteFunc(slices.Clone(leaders[1:]), func(r *em.Run) bool {
		return r.Converged && r.Score() < c.toBeat-1-1e3*screeningTolerance*float64(f.Observations)
	})
	err := f.resume(rivals, em.Limits{Updates: f.MaxIter, Tolerance: f.Tol, CannotWin: c.cannotWin})
	return slices.MinFunc(append(rivals, leaders[0]), better), err
}

// inParallel gives each task a thread or, if they are too few for that, gives each in turn the whole pool.
func (f *Searcher) inParallel(count int, task func(schedule em.Scheduler, w *infer.Workspace, i int) error) error {
	const leastSharedSteps = 50_000
	if count >= f.Threads || count > 1 && f.Steps < leastSharedSteps {
		return f.Pool.Each(count, func(w *infer.Workspace, i int) error { return task(work.Serial(w), w, i) })
	}
	for i := range count {
		if err := task(f.Pool.Each, f.Pool.Caller(), i); err != nil {
			return err
		}
	}
	return nil
}
