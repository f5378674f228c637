package hmm

import (
	"cmp"
	"errors"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/train"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A Report describes a fit.
type Report struct {
	LogLikelihood float64 // of the observations under the returned model
	// History holds the log-likelihood after each update of the winning start.
	// With labels it is that of the observations and the labels together.
	History   []float64
	Converged bool // false at the iteration cap, and where the fit stalled or met a bound

	AIC, BIC, ICL float64
	Parameters    int // free ones: neither frozen nor structural zeros
	Sequences     int
	Observations  int64

	Warnings []Warning
	Outliers []Outlier // which all of the above leave out
	OnlyLast *OnlyLast // what a warning [WarnOnlyEnds] is about, or else nil
	// NoMoreStates is nil unless one more state was to be tried, but left a sequence no way into its end.
	NoMoreStates error
	// StdErrors has those that were asked for and exist, by parameters whose Value is 0.
	StdErrors map[Parameter]float64

	Observed []Observed  // for each state
	HeldOut  *Validation // nil without Folds or that criterion

	// Candidates has one for each number of states tried, if there were several. If the family or the lags were left
	// to the fit, it has one for each of those, with its best number of states and the scores that were compared.
	Candidates []Report
	States     int
	Families   []Family // of each channel, if they or the lags were left to the fit
	Lags       int      // likewise
	Zero       bool     // whether such a candidate has a mass at zero
	AtRangeEnd bool     // a number of states or of lags just outside the range might do better
}

// Observed is the Share of the steps and the mean Stay that a fit's own data show of a state. See [train.Observed].
type Observed = train.Observed

// A Warning reports a weakness of a fit that no default can mend, by a Code, a State, a Channel and the Problem.
// See [train.Warning].
type Warning = train.Warning

// The codes of warnings.
const (
	WarnVarianceAtFloor = train.VarianceAtFloor
	WarnUnusedState     = train.UnusedState
	WarnFewObservations = train.FewObservations
	WarnNotConverged    = train.NotConverged
	WarnStalled         = train.Stalled
	WarnAtBound         = train.AtBound
	WarnIrregularTime   = "irregular_time" // left to callers, who alone see the times
	WarnOnlyEnds        = "only_ends"
	WarnNoMoreStates    = "no_more_states"
	WarnLabelsDisagree  = train.LabelsDisagree
	WarnOutliers        = train.Outliers
	WarnSeparated       = train.Separated
	WarnAutocorrelated  = "autocorrelated"
	WarnWrongFamily     = "wrong_family"
)

// Fit learns a model by Baum-Welch from several starting points, and returns the best.
// The same sequences and options give the same bits, whatever their order and the number of threads.
// Unless there is an Init, states are numbered as OrderBy says.
func Fit(sequences []Sequence, o Options) (*Model, Report, error) {
	return fit(sequences, nil, &o)
}

// FitLabeled learns a model from sequences whose states are known, by counting.
// Where a label is [Missing], EM fills it in. States keep the numbers of their labels, and any that no label
// names are found among the other steps.
func FitLabeled(sequences []Sequence, labels [][]int32, o Options) (*Model, Report, error) {
	o.UpToStates = 0
	if o.Init != nil {
		o.States = o.Init.States()
	}
	if len(labels) != len(sequences) || len(labels) == 0 {
		return nil, Report{}, errors.New("there must be labels for each of one or more sequences")
	}
	for i, seq := range sequences {
		if err := cmp.Or(emit.CheckLabels(labels[i], seq.Len(), o.States), o.checkEndLabels(labels[i], seq)); err != nil {
			return nil, Report{}, &SequenceError{Sequence: i, Err: err}
		}
	}
	return fit(sequences, labels, &o)
}

func fit(sequences []Sequence, labels [][]int32, o *Options) (_ *Model, _ Report, err error) {
	defer work.Catch(&err)
	if err := cmp.Or(o.checkEndCount(), o.checkStructure(len(sequences), labels != nil)); err != nil {
		return nil, Report{}, err
	}
	if err := o.prepare(); err != nil {
		return nil, Report{}, err
	}
	data := trainingSet{sequences: sequences, labels: labels}
	f, err := data.validated(o)
	if err != nil {
		return nil, Report{}, err
	}
	warnings, err := data.review(f, o)
	if err != nil {
		return nil, Report{}, err
	}
	f.report.Warnings = append(f.report.Warnings, warnings...)
	if f.report.NoMoreStates != nil {
		f.report.Warnings = append(f.report.Warnings, Warning{Code: WarnNoMoreStates, State: -1, Channel: -1,
			Problem: "more states might do better, but the allowed moves would then rule out some of the data"})
	}
	if err := data.reviewLastSymbols(&f, o); err != nil {
		return nil, Report{}, err
	}
	return f.model, f.report, nil
}

// A trainingSet is the data of a fit. labels may be nil.
type trainingSet struct {
	sequences  []Sequence
	labels     [][]int32
	validation *validation // only under the criterion HeldOut
}

// fitted is the best model of one form.
type fitted struct {
	train.Result
	model  *Model
	report Report
}

// fit takes options that are prepared, and leaves nothing open but the number of states.
func (d trainingSet) fit(o *Options) (fitted, error) {
	if o.Criterion == HeldOut {
		return d.validation.bestStates(d, o)
	}
	o, err := d.withPriors(o)
	if err != nil {
		return fitted{}, err
	}
	smoothing := defaultSmoothing
	if d.labels != nil {
		smoothing = defaultLabeledSmoothing
	}
	options, err := o.forFit(smoothing)
	if err != nil {
		return fitted{}, err
	}
	results, best, err := train.Fit(d.sequences, d.labels, options)
	if err != nil {
		return fitted{}, err
	}
	reports := vec.Generate(len(results), func(i int) Report {
		return reportOf(&results[i], len(d.sequences), options.States+i)
	})
	report := reports[best]
	report.Observed = results[best].Observed
	if o.StdErrors {
		report.StdErrors = map[Parameter]float64{}
	}
	for key, stdError := range results[best].StdErrors {
		report.StdErrors[parameterOf(key)] = stdError
	}
	if options.UpToStates > options.States {
		report.Candidates = reports
		report.AtRangeEnd = report.States == options.UpToStates || best == 0 && options.States > 1+o.Ends
	}
	m, err := modelOf(results[best].Model, nil)
	return fitted{results[best], m, report}, err
}

func reportOf(r *train.Result, sequences, states int) Report {
	return Report{
		LogLikelihood: r.LogLikelihood, History: r.History, Converged: r.Converged,
		AIC: r.AIC(), BIC: r.BIC(), ICL: r.ICL(), Parameters: r.Parameters,
		Sequences: sequences, Observations: r.Observations,
		Warnings: r.Warnings, Outliers: r.Outliers, NoMoreStates: r.NoMoreStates, States: states,
	}
}
