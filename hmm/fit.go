package hmm

import (
	"cmp"
	"errors"
	"math"
	"runtime"
	"slices"
	"sync/atomic"
)

// A Report describes a fit.
type Report struct {
	LogLikelihood float64 // of the observations under the returned model
	// History holds the log-likelihood after each update of the winning start.
	// With labels it is that of the observations and the labels together.
	History   []float64
	Converged bool // false at the iteration cap

	AIC, BIC     float64
	Parameters   int // free ones: neither frozen nor structural zeros
	Sequences    int
	Observations int64

	Warnings []Warning

	Candidates []Report // one for each number of states tried, if there were several
	States     int
	AtRangeEnd bool // a number of states just outside the range might do better
}

// Fit learns a model by Baum-Welch from several starting points, and returns the best.
// The same sequences and options give the same bits, whatever their order and the number of threads.
// Unless there is an Init, states are ordered by the rising mean of the first
// channel or, if that is categorical, by their falling share of the data.
func Fit(sequences []Sequence, o Options) (_ *Model, _ Report, err error) {
	defer catchInterruption(&err)
	if o.Smoothing == Auto {
		o.Smoothing = defaultSmoothing
	}
	f, err := newFitter(sequences, nil, o)
	if err != nil {
		return nil, Report{}, err
	}
	if !slices.ContainsFunc(sequences, func(s Sequence) bool { return s.Len() > 1 }) {
		return nil, Report{}, errors.New("no sequence has two consecutive steps, so there are no transitions to learn; " +
			"check that the steps of one sequence are grouped together")
	}
	low, high := f.States, max(f.States, f.UpToStates)
	var best *Model
	var report Report
	var candidates []Report
	least := math.Inf(1)
	for states := low; states <= high && (best == nil || f.Patience <= 0 || states-report.States <= f.Patience); states++ {
		m, candidate, gridGain, err := f.fit(states)
		if err != nil {
			return nil, Report{}, err
		}
		candidates = append(candidates, candidate)
		if score := candidate.BIC + 2*gridGain; best == nil || score < least {
			best, report, least = m, candidate, score
		}
	}
	if high > low {
		report.Candidates, report.AtRangeEnd = candidates, report.States == high || report.States == low && low > 1
	}
	return best, report, nil
}

// A fitter holds what the fits for every number of states share.
type fitter struct {
	Options
	data         []sample // in an order that depends on their content alone
	steps        int
	observations int64
	labeled      bool
	floors       [][]floor // the least variances, for each emission
	// unlabeledWeight is what a step without a label weighs in the emissions.
	unlabeledWeight float64
	crew            *crew

	planned  float64      // searches, one for each number of states
	finished atomic.Int64 // thousandths of a search
}

type sample struct {
	source
	index int // as the caller numbered it
}

func newFitter(sequences []Sequence, labels [][]int32, o Options) (*fitter, error) {
	if err := cmp.Or(o.check(), o.checkStart()); err != nil {
		return nil, err
	}
	f := &fitter{Options: o, labeled: labels != nil, data: make([]sample, len(sequences)), unlabeledWeight: 1}
	checker := o.Init
	if checker != nil {
		f.States, f.UpToStates, f.Shapes = checker.n, 0, checker.Shapes()
	}
	if f.Threads <= 0 {
		f.Threads = runtime.GOMAXPROCS(0)
	}
	f.crew = newCrew(f.Threads, f.poll)
	w := f.crew.caller()
	var err error
	if checker == nil {
		if checker, err = w.flatModel(1, f.Shapes); err != nil {
			return nil, err
		}
	}
	for i, seq := range sequences {
		src, err := checker.checkForFitting(seq)
		if err != nil {
			return nil, &SequenceError{i, err}
		}
		if f.labeled {
			src.labels, src.direct = labels[i], false
		}
		f.data[i] = sample{src, i}
		f.steps, f.observations = f.steps+seq.Len(), f.observations+w.observations(seq)
	}
	if f.observations == 0 {
		return nil, errors.New("there are no observations to fit")
	}
	if f.Tol == Auto {
		f.Tol = max(1e-6, 1e-9*float64(f.observations))
	}
	slices.SortFunc(f.data, func(a, b sample) int {
		w.spend(200)
		return cmp.Or(compareSources(a.source, b.source), a.index-b.index)
	})
	for _, e := range checker.emitters {
		f.floors = append(f.floors, f.findFloors(e, checker.channels == 1))
	}
	return f, CheckMemory(f.memoryNeeded(), f.MemoryLimit)
}

func (f *fitter) findFloors(e placed, alone bool) []floor {
	g, ok := e.emitter.(*gaussian)
	if !ok {
		return nil
	}
	w := f.crew.caller()
	counts := EmissionCounts{Data: w.newMoments(1, g.channels, false), Resolution: make([]Resolution, g.channels)}
	for _, s := range f.data {
		if s.Len() > 0 && f.MinVariance == 0 {
			counts.summarize(w, e.of(s.Sequence))
		}
	}
	return counts.findFloors(&f.Options, alone)
}

func (f *fitter) poll() error {
	if f.Progress != nil && f.planned > 0 {
		f.Progress(min(1, float64(f.finished.Load())/1000/f.planned))
	}
	if f.Interrupt != nil {
		return f.Interrupt()
	}
	return nil
}

// memoryNeeded estimates the peak for the largest number of states, besides the sequences themselves.
func (f *fitter) memoryNeeded() float64 {
	n := max(f.States, f.UpToStates)
	shapes := mapped(f.Shapes, func(s Shape) Shape {
		s.Components, s.Full = max(s.Components, f.Components), s.Full || f.Covariance.isMatrix()
		return s
	})
	model, longest := EstimateSize(n, 0, shapes), 0
	for _, s := range f.data {
		longest = max(longest, s.Len())
	}
	block := smoothingBlock(longest, 2*n)
	perThread := model + 8*float64(2*n)*float64(7*block+longest/block) + 4*float64(longest)
	// Some shares of a model: the parameters of each finalist, and the counts of each chunk.
	return float64(f.Threads)*perThread + model*float64(finalists+f.chunkCount(n, model))/4 + 100*float64(len(f.data))
}

func (f *fitter) fit(states int) (_ *Model, _ Report, gridGain float64, _ error) {
	template, err := f.template(states)
	if err != nil {
		return nil, Report{}, 0, err
	}
	if f.labeled {
		if f.unlabeledWeight, err = f.chooseUnlabeledWeight(template); err != nil {
			return nil, Report{}, 0, err
		}
	}
	winner, err := f.search(template)
	if err != nil {
		return nil, Report{}, 0, err
	}
	m, err := f.finish(winner)
	if err != nil {
		return nil, Report{}, 0, err
	}
	report := Report{
		LogLikelihood: winner.logLikelihood, History: winner.history, Converged: winner.converged, States: states,
		Parameters: template.parameters(f.crew.caller(), &f.Options), Sequences: len(f.data), Observations: f.observations,
	}
	if f.labeled || f.Init == nil {
		if report.LogLikelihood, err = f.logLikelihood(m); err != nil {
			return nil, Report{}, 0, err
		}
	}
	report.AIC = 2*float64(report.Parameters) - 2*report.LogLikelihood
	report.BIC = math.Log(float64(f.observations))*float64(report.Parameters) - 2*report.LogLikelihood
	report.Warnings, err = f.warnings(m, winner.visits, &report)
	return m, report, winner.gridGain, err
}

// logLikelihood returns that of the observations alone.
func (f *fitter) logLikelihood(m *Model) (float64, error) {
	chunks := f.chunks(m)
	totals := make([]float64, len(chunks))
	err := f.crew.each(len(chunks), func(w *Workspace, i int) error {
		for _, s := range chunks[i] {
			logLikelihood, err := w.LogLikelihood(m, s.Sequence)
			if err != nil {
				return err
			}
			totals[i] += logLikelihood
		}
		return nil
	})
	return sum(totals), err
}
