// Package train is a whole fit: it prepares the data, searches for each number of states, and finishes and judges
// the best model.
package train

import (
	"fmt"
	"runtime"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/search"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stderr"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/transit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Options steer a fit, as package hmm documents them. Tol is below 0 for automatic.
type Options struct {
	param.Options
	search.Plan
	States, UpToStates, Patience int
	Words                        []string // with these, a labelled fit models rare words
	Screens                      []Screen

	// DefaultSmoothing lets the fit draw its start toward the shares, and restrain steep odds.
	DefaultSmoothing bool

	StdErrors bool
	Criterion Criterion
	OrderBy   Order

	MemoryLimit int64
	Interrupt   func() error
	Progress    func(share float64)
}

// Fit returns a result for each number of states that it tries, and the index of the best, which
// alone keeps its model. labels is nil, or has the known states of each sequence.
func Fit(sequences []emit.Sequence, labels [][]int32, o Options) (results []Result, best int, err error) {
	f, err := newFitter(sequences, labels, o)
	if err != nil {
		return nil, 0, err
	}
	if labels == nil && !slices.ContainsFunc(sequences, func(s emit.Sequence) bool { return s.Len() > 1 }) {
		return nil, 0, fault.ErrSingleSteps
	}
	var incumbent *Result
	tol := f.Tol
	if o.Patience > 0 { // only the number of states that wins is taken all the way
		f.Tol = f.RoughTol()
	}
	for i := 0; o.States+i <= max(o.States, o.UpToStates) && (o.Patience <= 0 || i-best <= o.Patience); i++ {
		result, err := f.fit(o.States+i, incumbent)
		if i > 0 && fault.IsImpossible(err) {
			results[i-1].NoMoreStates = err
			break
		}
		if err != nil {
			return nil, 0, err
		}
		results = append(results, result)
		loser := i
		if o.Criterion.Of(&result) < o.Criterion.Of(&results[best]) {
			loser, best = best, i
		}
		if loser != best {
			results[loser].Model, results[loser].run = nil, nil
		}
		if o.Patience > 0 {
			incumbent = new(results[best])
		}
		f.searches++
	}
	if r := &results[best]; f.Tol != tol {
		f.Tol = tol
		f.Arrange(o.States + best)
		if err = f.Converge(r.run); err == nil {
			err = f.describe(r)
		}
		if err != nil {
			return nil, 0, err
		}
	}
	return results, best, f.complete(&results[best])
}

// A fitter holds what the fits for every number of states share.
type fitter struct {
	search.Searcher
	asked    Options
	began    model.Params // the starting model at its own center, or a flat one
	outliers []Outlier

	// The searches that are done, and those with the share of the current one. Only the caller's goroutine uses them.
	searches, done float64
}

func newFitter(sequences []emit.Sequence, labels [][]int32, o Options) (*fitter, error) {
	if labels == nil {
		labels = symbolsAsLabels(sequences, &o)
	}
	f := &fitter{asked: o, Searcher: search.Searcher{Plan: o.Plan,
		Fitter: em.Fitter{Options: o.Options, Labeled: labels != nil, UnlabeledWeight: 1}}}
	f.Progress = func(share float64) { f.done = max(f.done, f.searches+share) }
	if f.Threads <= 0 {
		f.Threads = runtime.GOMAXPROCS(0)
	}
	f.Pool = work.NewPool(f.Threads, func(w *infer.Workspace) *work.Meter { return &w.Meter }, f.poll)
	if err := f.prepare(sequences, labels); err != nil {
		return nil, err
	}
	if f.Tol < 0 {
		f.Tol = max(1e-6, 1e-9*float64(f.Observations))
	}
	return f, f.shareMemory()
}

// shareMemory holds the fit to its limit. Quick recursions round otherwise than lean ones, so they are allowed what a
// single thread would have to spare, and there are only as many threads as can then run.
func (f *fitter) shareMemory() error {
	limit, quick := f.asked.MemoryLimit, f.quickBytes()
	if limit == 0 {
		return nil
	}
	allowance := int64(0)
	if quick > 0 {
		threads := f.Threads
		f.Threads = 1
		allowance = max(1, limit-int64(f.memoryNeeded()))
		quick = min(quick, float64(allowance))
		for f.Threads = threads; f.Threads > 1 && f.memoryNeeded()+float64(f.Threads)*quick > float64(limit); {
			f.Threads--
		}
	}
	f.Pool.Limit(f.Threads, func(w *infer.Workspace) { w.MemoryLimit, w.Allowance = limit, allowance })
	return work.CheckMemory(f.memoryNeeded(), limit)
}

// quickBytes is the most that one thread could spend on quick recursions.
func (f *fitter) quickBytes() float64 {
	longest := slices.Max(vec.Map(f.Samples, func(s em.Sample) int { return s.Len() }))
	return float64(f.Like.Transitions.Traits().QuickBytes*f.mostStates()) * float64(longest)
}

// mostStates returns those of the largest model that may be tried.
func (f *fitter) mostStates() int {
	if f.Init != nil {
		return f.Init.States
	}
	return f.Size(max(f.asked.States, f.asked.UpToStates), len(f.Like.Ends))
}

// meter returns the calling goroutine's.
func (f *fitter) meter() *work.Meter { return &f.Pool.Caller().Meter }

func (f *fitter) poll() error {
	o := &f.asked
	if o.Progress != nil && f.Data != nil {
		o.Progress(min(1, max(f.done, f.searches)/float64(max(o.States, o.UpToStates)-o.States+1)))
	}
	if o.Interrupt != nil {
		return o.Interrupt()
	}
	return nil
}

// memoryNeeded estimates the peak for the largest number of states, besides the sequences themselves.
func (f *fitter) memoryNeeded() float64 {
	n := f.mostStates()
	shapes := vec.Map(f.Like.Emissions, func(e emit.Params) emit.Shape {
		s := e.Shape()
		s.Words = max(s.Words, len(f.asked.Words))
		s.Components = max(s.Components, f.Components)
		s.Full = s.Full || f.Covariance.IsMatrix()
		return s
	})
	size, longest := model.EstimateSize(n, 0, shapes), 0
	size += f.Like.CoefBytes(n)
	for _, s := range f.Samples {
		longest = max(longest, s.Len())
	}
	block := infer.SmoothingBlock(longest, 2*n)
	perThread := size + 8*float64(2*n)*float64(7*block+longest/block) + 4*float64(longest)
	// Some shares of a model: the parameters of each run, and the counts of each chunk and of the latest updates.
	runs, copies := f.Needs(n)
	runs += 3*f.Threads + f.ChunkCount(n, size)
	return copies + float64(f.Threads)*perThread + size*float64(runs)/4 + 300*float64(len(f.Samples))
}

// fit takes the best result so far if the number of states is left to the fit, and otherwise nil.
func (f *fitter) fit(states int, incumbent *Result) (r Result, err error) {
	s, criterion := &f.Searcher, f.asked.Criterion
	if states == 1 && f.asked.UpToStates > 1 && f.Like.Transitions.Traits().Jumps {
		// Among the numbers of states that are tried, one state stands for no structure at all.
		defer func(kind transit.Part) { s.Like.Transitions = kind }(s.Like.Transitions)
		s.Like.Transitions = transit.Matrix{Stepped: s.Like.Transitions.Traits().Stepped}
	}
	states = s.Arrange(states)
	template, err := s.Template(states)
	if err != nil {
		return r, err
	}
	r = Result{Parameters: f.Parameters(template.Given), Observations: f.Observations}
	if f.asked.StdErrors && r.Parameters > stderr.MostParameters {
		return r, fmt.Errorf("%d states have %d parameters, but standard errors are found for at most %d; "+
			"freeze some, or leave out std_errors", states, r.Parameters, stderr.MostParameters)
	}
	toBeat := vec.NegInf
	if incumbent != nil && criterion != ICL {
		// Half way to a win is near enough to deserve a full search.
		own := incumbent.LogLikelihood - incumbent.Spurious.Total()
		toBeat = own + (criterion.Of(&r)-criterion.Of(incumbent)-2*own)/4
	}
	if r.run, err = s.Best(template, toBeat); err == nil {
		err = f.describe(&r)
	}
	if err == nil && f.asked.UpToStates > f.asked.States { // a single one is decoded once it is complete
		err = f.decode(&r)
	}
	return r, err
}

// describe fills in a result from its run.
func (f *fitter) describe(r *Result) (err error) {
	winner := r.run
	r.LogLikelihood, r.History, r.Spurious = winner.LogLikelihood, winner.History, winner.Spurious
	r.Converged, r.stalled = winner.Converged && !winner.Stalled, winner.Converged && winner.Stalled
	if r.Model, err = f.finish(winner); err != nil {
		return err
	}
	if r.confined, err = f.confinement(r.Model); err != nil {
		return err
	}
	r.Converged = r.Converged && r.confined == nil
	hasSymbols := slices.ContainsFunc(f.Like.Shapes(), func(s emit.Shape) bool { return s.Symbols > 0 })
	if f.Labeled || f.Init == nil && hasSymbols {
		if r.LogLikelihood, err = f.logLikelihood(r.Model); err != nil {
			return err
		}
	}
	r.visits, r.Observed = winner.Visits, nil
	return nil
}
