// Package train learns models by Baum-Welch: the E-step, the M-step, starting points and the search among them.
package train

import (
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Options steer a fit, as package hmm documents them. Tol and Restarts are below 0 for automatic.
type Options struct {
	UpdateOptions
	States, UpToStates, Patience int
	// Like has an emission of each family and size to be fitted. With Words, a labelled fit models rare words.
	Like   []emit.Params
	Inputs int
	Words  []string
	Init   *model.Model
	Form

	StdErrors  bool
	Criterion  Criterion
	OrderBy    Order
	Components int
	MaxIter    int
	Tol        float64
	Restarts   int
	Seed       uint64

	Threads     int
	MemoryLimit int64
	Interrupt   func() error
	Progress    func(share float64)
}

// A Result is a fitted model with what is known of the fit.
type Result struct {
	Model         *model.Model
	LogLikelihood float64
	History       []float64
	Converged     bool
	stalled       bool
	Parameters    int
	Observations  int64
	Warnings      []Warning
	StdErrors     map[emit.Key]float64
	PathLogProb   float64 // of the observations with their Viterbi paths

	gridGain float64
}

// AIC returns 2k − 2 log L.
func (r *Result) AIC() float64 { return 2*float64(r.Parameters) - 2*r.LogLikelihood }

// BIC returns k log n − 2 log L.
func (r *Result) BIC() float64 {
	return math.Log(float64(r.Observations))*float64(r.Parameters) - 2*r.LogLikelihood
}

// ICL returns the BIC of the observations together with their likeliest states.
func (r *Result) ICL() float64 { return r.BIC() + 2*(r.LogLikelihood-r.PathLogProb) }

// A Criterion chooses the number of states.
type Criterion int

// The criteria.
const (
	BIC Criterion = iota
	AIC
	ICL
)

func (c Criterion) of(r *Result) float64 {
	return [...]float64{BIC: r.BIC(), AIC: r.AIC(), ICL: r.ICL()}[c] + 2*r.gridGain
}

// Fit returns a result for each number of states that it tries, and the index of the best, which
// alone keeps its model. labels is nil, or has the known states of each sequence.
func Fit(sequences []emit.Sequence, labels [][]int32, o Options) (results []Result, best int, err error) {
	f, err := newFitter(sequences, labels, o)
	if err != nil {
		return nil, 0, err
	}
	if !f.labeled && !slices.ContainsFunc(sequences, func(s emit.Sequence) bool { return s.Len() > 1 }) {
		return nil, 0, fault.ErrSingleSteps
	}
	score := f.Criterion.of
	for i := 0; f.States+i <= max(f.States, f.UpToStates) && (f.Patience <= 0 || i-best <= f.Patience); i++ {
		result, err := f.fit(f.States + i)
		if err != nil {
			return nil, 0, err
		}
		results = append(results, result)
		loser := i
		if score(&result) < score(&results[best]) {
			loser, best = best, i
		}
		if loser != best {
			results[loser].Model = nil
		}
		if f.Patience > 0 {
			f.incumbent = new(results[best])
		}
		f.finished.searches++
	}
	return results, best, f.complete(&results[best])
}

// complete gives the best result its own center, and its standard errors.
func (f *fitter) complete(r *Result) (err error) {
	centered := r.Model
	if r.Model, err = f.uncentered(f.meter(), centered, &f.home); err != nil {
		return err
	}
	if r.Model != centered {
		r.LogLikelihood, err = f.logLikelihood(r.Model)
	}
	if f.StdErrors && err == nil {
		r.StdErrors, err = f.standardErrors(centered, r.Model)
	}
	return err
}

// A fitter holds what the fits for every number of states share.
type fitter struct {
	Options
	*dataset
	home    model.Params // the starting model at its own center, if there is one and it has inputs
	labeled bool
	pool    *work.Pool[infer.Workspace]
	// unlabeledWeight is what a step without a label weighs in the emissions.
	unlabeledWeight float64

	promoted int // on a sample, how many optima may go on to all the data
	// incumbent is the best so far, while the number of states is left to the fit.
	incumbent *Result
	finished  *progress
}

// progress counts searches, of which there is one for each number of states. Only the caller's goroutine uses it.
type progress struct{ searches, share float64 }

// progress notes what share of the current search is done.
func (f *fitter) progress(share float64) {
	f.finished.share = max(f.finished.share, f.finished.searches+share)
}

func newFitter(sequences []emit.Sequence, labels [][]int32, o Options) (*fitter, error) {
	f := &fitter{Options: o, labeled: labels != nil, unlabeledWeight: 1, finished: new(progress)}
	if f.Threads <= 0 {
		f.Threads = runtime.GOMAXPROCS(0)
	}
	f.pool = work.NewPool(f.Threads, func(w *infer.Workspace) *work.Meter { return &w.Meter }, f.poll)
	if o.Init != nil && !o.Init.IsPlain() {
		f.Form = formOf(&o.Init.Given)
	}
	gap := f.typicalGap(sequences)
	checker, err := f.prepareStart(gap)
	if err != nil {
		return nil, err
	}
	if f.dataset, err = newDataset(f.meter(), checker, sequences, labels, &f.UpdateOptions.Options); err != nil {
		return nil, err
	}
	f.gap = gap
	if err := f.centerInputs(sequences, checker); err != nil {
		return nil, err
	}
	if f.Tol < 0 {
		f.Tol = max(1e-6, 1e-9*float64(f.observations))
	}
	return f, work.CheckMemory(f.memoryNeeded(), f.MemoryLimit)
}

// prepareStart takes what a starting model decides from that, and returns a model that can check the data.
func (f *fitter) prepareStart(gap float64) (_ *model.Model, err error) {
	if f.Init == nil {
		p := model.Flat(2, f.Like, f.Inputs) // the fewest states that any form allows
		return model.Compile(f.meter(), f.given(p, p.Transition, gap))
	}
	if f.Init, err = f.withForm(f.Init, gap); err != nil {
		return nil, err
	}
	f.States, f.UpToStates, f.Like, f.Inputs = f.Init.States, 0, f.Init.Given.Emissions, f.Init.Given.Inputs
	return f.Init, nil
}

// centerInputs chooses the center of the fit, and moves any starting model to it.
func (f *fitter) centerInputs(sequences []emit.Sequence, like *model.Model) (err error) {
	if f.Inputs == 0 {
		return nil
	}
	f.center = f.centerFor(&like.Given, typicalInputs(sequences, like))
	if f.Init != nil {
		f.home = f.Init.Given
		p, _ := f.home.Recentered(f.center)
		f.Init, err = model.Compile(f.meter(), p)
	}
	return err
}

// meter returns the calling goroutine's.
func (f *fitter) meter() *work.Meter { return &f.pool.Caller().Meter }

func (f *fitter) poll() error {
	if f.Progress != nil && f.dataset != nil {
		searches := max(f.States, f.UpToStates) - f.States + 1
		f.Progress(min(1, max(f.finished.share, f.finished.searches)/float64(searches)))
	}
	if f.Interrupt != nil {
		return f.Interrupt()
	}
	return nil
}

// memoryNeeded estimates the peak for the largest number of states, besides the sequences themselves.
func (f *fitter) memoryNeeded() float64 {
	n := max(f.States, f.UpToStates)
	shapes := vec.Map(f.Like, func(e emit.Params) emit.Shape {
		s := e.Shape()
		s.Words = max(s.Words, len(f.Words))
		s.Components = max(s.Components, f.Components)
		s.Full = s.Full || f.Covariance.IsMatrix()
		return s
	})
	size, longest := model.EstimateSize(n, 0, shapes), 0
	size += model.CoefBytes(n, len(f.TransitionOn))
	for _, s := range f.data {
		longest = max(longest, s.Len())
	}
	block := infer.SmoothingBlock(longest, 2*n)
	perThread := size + 8*float64(2*n)*float64(7*block+longest/block) + 4*float64(longest)
	// Some shares of a model: the parameters of each run, and the counts of each chunk and of the latest updates.
	runs := 3*f.Threads + f.chunkCount(n, size)
	if f.Init == nil && !f.labeled {
		runs += finalists + min(largestBatch, max(f.Restarts, 8))
	}
	return float64(f.Threads)*perThread + size*float64(runs)/4 + 300*float64(len(f.data))
}

func (f *fitter) fit(states int) (Result, error) {
	template, err := f.template(states)
	if err != nil {
		return Result{}, err
	}
	r := Result{Parameters: FreeParameters(f.meter(), template, &f.UpdateOptions), Observations: f.observations}
	if f.StdErrors && r.Parameters > mostErrors {
		return Result{}, fmt.Errorf("%d states have %d parameters, but standard errors are found for at most %d; "+
			"freeze some, or leave out std_errors", states, r.Parameters, mostErrors)
	}
	c := contest{template: template, toBeat: vec.NegInf}
	if f.incumbent != nil && f.Criterion != ICL {
		// Half way to a win is near enough to deserve a full search.
		penalty := f.Criterion.of(&r) - f.Criterion.of(f.incumbent) - 2*f.incumbent.LogLikelihood + 2*f.incumbent.gridGain
		c.toBeat = f.incumbent.LogLikelihood - f.incumbent.gridGain + penalty/4
	}
	winner, err := f.searchFrom(c)
	if err != nil {
		return Result{}, err
	}
	r.LogLikelihood, r.History, r.gridGain = winner.logLikelihood, winner.history, winner.gridGain
	r.Converged, r.stalled = winner.converged && !winner.stalled, winner.converged && winner.stalled
	if r.Model, err = f.finish(winner); err != nil {
		return Result{}, err
	}
	if f.labeled || f.Init == nil &&
		slices.ContainsFunc(f.Like, func(e emit.Params) bool { return e.Shape().Symbols > 0 }) {
		if r.LogLikelihood, err = f.logLikelihood(r.Model); err != nil {
			return Result{}, err
		}
	}
	r.PathLogProb, err = f.sumOverData(r.Model, func(w *infer.Workspace, s *sample) (float64, error) {
		path, err := w.Viterbi(&r.Model.Model, s.Sequence)
		return path.LogProb, err
	})
	if err != nil {
		return Result{}, err
	}
	r.Warnings, err = f.warnings(&r, winner.visits)
	return r, err
}

// sumOverData adds up a function of each sequence, in an order that threads do not change.
func (f *fitter) sumOverData(m *model.Model, of func(w *infer.Workspace, s *sample) (float64, error)) (float64, error) {
	chunks := inChunks(f.data, f.chunksFor(m), (*sample).Len)
	totals := make([]float64, len(chunks))
	err := f.pool.Each(len(chunks), func(w *infer.Workspace, i int) error {
		for k := range chunks[i] {
			x, err := of(w, &chunks[i][k])
			if err != nil {
				return err
			}
			totals[i] += x
		}
		return nil
	})
	return vec.Sum(totals), err
}

// logLikelihood returns that of the observations alone.
func (f *fitter) logLikelihood(m *model.Model) (float64, error) {
	return f.sumOverData(m, func(w *infer.Workspace, s *sample) (float64, error) {
		var src emit.Source
		if err := m.Emissions.Check(&src, s.Sequence); err != nil {
			return 0, err
		}
		return w.LogLikelihood(&m.Model, &src)
	})
}
