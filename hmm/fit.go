package hmm

import (
	"errors"
	"fmt"
	"slices"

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
	Converged bool // false at the iteration cap, and where the fit stalled

	AIC, BIC, ICL float64
	Parameters    int // free ones: neither frozen nor structural zeros
	Sequences     int
	Observations  int64

	Warnings []Warning
	Outliers []Outlier // which all of the above leave out
	// StdErrors has those that were asked for and exist, by parameters whose Value is 0.
	StdErrors map[Parameter]float64

	Candidates []Report // one for each number of states tried, if there were several
	States     int
	AtRangeEnd bool // a number of states just outside the range might do better
}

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
	WarnIrregularTime   = "irregular_time" // left to callers, who alone see the times
	WarnLabelsDisagree  = train.LabelsDisagree
	WarnOutliers        = train.Outliers
)

// Fit learns a model by Baum-Welch from several starting points, and returns the best.
// The same sequences and options give the same bits, whatever their order and the number of threads.
// Unless there is an Init, states are numbered as OrderBy says.
func Fit(sequences []Sequence, o Options) (*Model, Report, error) {
	return fit(sequences, nil, &o, defaultSmoothing)
}

// FitLabeled learns a model from sequences whose states are known, by counting.
// Where a label is [Missing], EM fills it in. States keep the numbers of their labels.
func FitLabeled(sequences []Sequence, labels [][]int32, o Options) (*Model, Report, error) {
	o.UpToStates = 0
	if o.Init != nil {
		o.States = o.Init.States()
	}
	if len(labels) != len(sequences) || len(labels) == 0 {
		return nil, Report{}, errors.New("there must be labels for each of one or more sequences")
	}
	for i, seq := range sequences {
		if err := checkLabels(labels[i], seq.Len(), o.States); err != nil {
			return nil, Report{}, &SequenceError{Sequence: i, Err: err}
		}
	}
	return fit(sequences, labels, &o, defaultLabeledSmoothing)
}

func checkLabels(labels []int32, steps, states int) error {
	if len(labels) != steps {
		return fmt.Errorf("its steps number %d but its labels %d; give one label, or null, per step", steps, len(labels))
	}
	if t := slices.IndexFunc(labels, func(label int32) bool { return label < Missing || int(label) >= states }); t >= 0 {
		return &ValueError{Position: t, Value: float64(labels[t]), Problem: "is not the label of a state"}
	}
	return nil
}

func fit(sequences []Sequence, labels [][]int32, o *Options, smoothing float64) (_ *Model, _ Report, err error) {
	defer work.Catch(&err)
	if err := o.prepare(); err != nil {
		return nil, Report{}, err
	}
	options, err := o.forFit(smoothing)
	if err != nil {
		return nil, Report{}, err
	}
	results, best, err := train.Fit(sequences, labels, options)
	if err != nil {
		return nil, Report{}, err
	}
	reports := vec.Generate(len(results), func(i int) Report {
		r := &results[i]
		return Report{
			LogLikelihood: r.LogLikelihood, History: r.History, Converged: r.Converged,
			AIC: r.AIC(), BIC: r.BIC(), ICL: r.ICL(), Parameters: r.Parameters,
			Sequences: len(sequences), Observations: r.Observations,
			Warnings: r.Warnings, Outliers: r.Outliers, States: options.States + i,
		}
	})
	report := reports[best]
	if o.StdErrors {
		report.StdErrors = map[Parameter]float64{}
	}
	for key, stdError := range results[best].StdErrors {
		report.StdErrors[parameterOf(key)] = stdError
	}
	if options.UpToStates > options.States {
		report.Candidates = reports
		report.AtRangeEnd = report.States == options.UpToStates || best == 0 && options.States > 1
	}
	m, err := modelOf(results[best].Model, nil)
	return m, report, err
}
