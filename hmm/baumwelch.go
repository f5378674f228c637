package hmm

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"sync"
)

// Every start climbs until it is nearly level, and the finalists go on to the
// top. An early cut would favour quick starts, which are often the wrong ones.
const (
	heatIterations = 200
	heatTolerance  = 2e-7 // per observation
	finalists      = 4
)

// A climb is Baum-Welch from one starting point.
type climb struct {
	start                  int
	params                 Params
	history                []float64
	logLikelihood          float64
	objective              float64
	visits                 []float64 // expected steps in each state
	converged              bool
	collapseGain, gridGain float64
	zerosMatter            bool // whether a softened model has given other counts
}

// better ranks by objective, less what is owed to collapsed normals and to the grid, and then by start.
func better(a, b *climb) int {
	return cmp.Or(cmp.Compare(b.objective-b.collapseGain-b.gridGain, a.objective-a.collapseGain-a.gridGain), a.start-b.start)
}

// restarts spends about the same time on any data, within bounds.
func (f *fitter) restarts(template *Model) int {
	const budget = 2e9
	isMixture := slices.ContainsFunc(template.Shapes(), func(s Shape) bool { return s.Components > 1 })
	switch {
	case f.Restarts > 0:
		return f.Restarts
	case f.Init != nil, (f.labeled || template.n == 1) && !isMixture:
		return 1
	case f.labeled:
		return 8
	}
	return max(8, min(64, int(budget/float64(f.steps)/float64(template.work+400))))
}

// search returns the best climb.
func (f *fitter) search(template *Model) (*climb, error) {
	starts := f.restarts(template)
	f.planned = float64(max(f.States, f.UpToStates) - f.States + 1)
	progress := 1000 / float64(starts+min(starts, finalists))
	finishedBefore := f.finished.Load()
	var mu sync.Mutex
	var leaders []*climb
	done := 0.0
	record := func(c *climb) {
		mu.Lock()
		defer mu.Unlock()
		leaders = append(leaders, c)
		slices.SortFunc(leaders, better)
		leaders = leaders[:min(len(leaders), finalists)]
		done += progress
		f.finished.Store(finishedBefore + int64(done))
	}

	iterations, tolerance := f.MaxIter, f.Tol
	if starts > 1 {
		if iterations = min(iterations, heatIterations); tolerance > 0 {
			tolerance = max(tolerance, heatTolerance*float64(f.observations))
		}
	}
	err := f.inParallel(starts, func(run scheduler, w *Workspace, i int) error {
		m, err := f.startingPoint(w, template, i)
		if err != nil {
			return err
		}
		c := &climb{start: i}
		if err := f.climb(run, w, c, m, iterations, tolerance); err != nil {
			return err
		}
		record(c)
		return nil
	})
	if err == nil && starts > 1 {
		final := leaders
		leaders = nil
		err = f.inParallel(len(final), func(run scheduler, w *Workspace, i int) error {
			c := final[i]
			defer record(c)
			if c.converged = false; len(c.history) >= f.MaxIter {
				return nil
			}
			m, err := w.Adopt(c.params)
			if err != nil {
				return err
			}
			return f.climb(run, w, c, m, f.MaxIter, f.Tol)
		})
	}
	if err != nil {
		return nil, err
	}
	return leaders[0], nil
}

// inParallel gives each task a thread or, if they are too few for that, gives each in turn the whole crew.
func (f *fitter) inParallel(count int, task func(run scheduler, w *Workspace, i int) error) error {
	if count >= f.Threads || count > len(f.data) {
		return f.crew.each(count, func(w *Workspace, i int) error { return task(alone(w), w, i) })
	}
	for i := range count {
		if err := task(f.crew.each, f.crew.caller(), i); err != nil {
			return err
		}
	}
	return nil
}

// climb updates m until it converges, or c has had the given number of updates in all.
func (f *fitter) climb(run scheduler, w *Workspace, c *climb, m *Model, iterations int, tolerance float64) error {
	counts, err := f.expectQuickly(run, w, c, m)
	if err != nil {
		return err
	}
	c.objective = counts.LogLikelihood + m.logPrior(w, f.Smoothing)
	for len(c.history) < iterations && !c.converged {
		if m, err = m.update(w, counts, &f.Options); err != nil {
			return err
		}
		if counts, err = f.expectQuickly(run, w, c, m); err != nil {
			return err
		}
		objective := counts.LogLikelihood + m.logPrior(w, f.Smoothing)
		c.objective, c.converged = objective, math.Abs(objective-c.objective) < tolerance
		c.history = append(c.history, counts.LogLikelihood)
	}
	c.params, c.logLikelihood, c.collapseGain, c.gridGain = m.given, counts.LogLikelihood, 0, 0
	c.visits = mapped(identity(m.n), counts.visits)
	for i, e := range m.emitters {
		if g, ok := e.emitter.(*gaussian); ok {
			c.collapseGain += g.collapseGain(w, &counts.Emissions[i])
			c.gridGain += g.gridGain(w, &counts.Emissions[i])
		}
	}
	return nil
}

// expectQuickly tries the softened model, until that has once failed in this climb.
func (f *fitter) expectQuickly(run scheduler, w *Workspace, c *climb, m *Model) (*Counts, error) {
	if !c.zerosMatter && !f.labeled {
		if soft := m.softened(w); soft != nil {
			counts, err := f.expect(run, w, soft)
			// Only the true model can say where a sequence becomes impossible.
			if _, impossible := errors.AsType[*ImpossibleError](err); !impossible && (err != nil || m.harden(w, counts)) {
				return counts, err
			}
			c.zerosMatter = true
		}
	}
	return f.expect(run, w, m)
}

// newCounter returns a counter whose counts know the floors of the fit's data.
func (f *fitter) newCounter(w *Workspace, m *Model) *Counter {
	counter := w.newCounter(m)
	for i, floors := range f.floors {
		counter.counts.Emissions[i].floors = floors
	}
	return counter
}

// expect is the E-step. Chunks are summed in a fixed order, so threads change no bit.
func (f *fitter) expect(run scheduler, w *Workspace, m *Model) (*Counts, error) {
	chunks := f.chunks(m)
	parts := make([]*Counts, len(chunks))
	err := run(len(chunks), func(w *Workspace, i int) (err error) {
		counter := f.newCounter(w, m)
		counter.unlabeledWeight = f.unlabeledWeight
		for k := range chunks[i] {
			if err := counter.add(&chunks[i][k].source); err != nil {
				return &SequenceError{chunks[i][k].index, err}
			}
		}
		w.spend(20_000 + int(m.Size())) // making counts is work too
		parts[i], err = counter.Counts()
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, part := range parts[1:] {
		parts[0].add(w, part)
	}
	return parts[0], nil
}

// chunkCount keeps each chunk's work well above the cost of its own counts. Past
// a few chunks it asks for more work still, since all their counts are held at once.
func (f *fitter) chunkCount(states int, modelSize float64) int {
	work := float64(f.steps) * float64(400+states*states)
	few, many := min(4, work/(2e6+20*modelSize)), min(64, work/(2e6+200*modelSize))
	return min(len(f.data), int(max(1, few, many)))
}

// chunks splits the data into parts with about equally many steps.
func (f *fitter) chunks(m *Model) (chunks [][]sample) {
	count := f.chunkCount(m.n, EstimateSize(m.n, 0, m.Shapes()))
	first, steps := 0, 0
	for i := 0; i < len(f.data) && len(chunks) < count-1; i++ {
		if steps += f.data[i].Len(); steps*count >= (len(chunks)+1)*f.steps {
			chunks, first = append(chunks, f.data[first:i+1]), i+1
		}
	}
	return append(chunks, f.data[first:])
}
