package hmm

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/train"
)

// MaxFolds bounds a cross-validation, each fold of which costs a whole fit.
const MaxFolds = 1000

// defaultFolds serves the criterion [HeldOut] if no number is given.
const defaultFolds = 5

// Confident is the probability above which a [Validation] takes a decoded state for a confident one.
const Confident = 0.9

// A Validation says how models did on the folds of the data that they were not fitted to.
type Validation struct {
	Folds    int
	ByBlocks bool // of time, since the sequences were too few
	FromInit bool // so that the results are too good if that model has seen the data
	// LogLikelihood is the mean for each of the Observations, given those before it. It is -Inf if one is impossible.
	LogLikelihood float64
	Observations  int64
	Dropped       int // values that this leaves out: outliers, and those that a fold's model does not allow

	// With labels, these count the labelled steps before any end, by their state on the Viterbi path,
	// which sees no label.
	All, Confident Tally
	Confusion      map[[2]int]int // by label and state. An impossible sequence has no states, and its steps are wrong
}

// A Tally counts some Steps, and those of them that were Right.
type Tally struct{ Steps, Right int }

// Accuracy is NaN if there are no steps.
func (t Tally) Accuracy() float64 { return float64(t.Right) / float64(t.Steps) }

// A validation is a data set that is cut into folds, on which any form of model can then be judged.
type validation struct {
	trainingSet
	asked     Options
	space     Workspace
	folds     []fold // nil until they are needed, so that a whole fit has checked the data
	byBlocks  bool
	copyBytes int64
}

// validated fits as the options say, and cross-validates if they ask for that.
func (d trainingSet) validated(o *Options) (fitted, error) {
	if o.Folds == 0 && o.Criterion != HeldOut {
		return d.choose(o)
	}
	v := &validation{trainingSet: d, asked: *o, space: Workspace{Interrupt: o.Interrupt, MemoryLimit: o.MemoryLimit}}
	if o.Folds == 0 {
		v.asked.Folds = defaultFolds
	}
	if o.Criterion == HeldOut {
		d.validation = v
		return d.choose(o)
	}
	// Each fold makes its own choices, since those of the whole fit have seen its rows.
	f, err := d.choose(o.forPart(0, 1, 1+o.Folds))
	if err == nil {
		f.report.HeldOut, err = v.judge(o.forPart(1, 1+o.Folds, 1+o.Folds))
	}
	return f, err
}

// forPart returns the options of some of the equal parts of a job, which report their progress as its.
func (o *Options) forPart(from, to, parts int) *Options {
	part := *o
	if report := o.Progress; report != nil {
		part.Progress = func(share float64) { report((float64(from) + share*float64(to-from)) / float64(parts)) }
	}
	return &part
}

// prepare cuts the data, and finds each fold's outliers once, so that all candidates are judged on the same values.
func (v *validation) prepare() (err error) {
	o := &v.asked
	for _, seq := range v.sequences {
		v.copyBytes += 8 * int64(seq.Len()*(len(seq)+1))
	}
	// The fits get what the copies leave, and a limit of 0 would mean the default.
	if err := CheckMemory(float64(v.copyBytes+1), o.MemoryLimit); err != nil {
		return err
	}
	if v.folds, v.byBlocks, err = v.cut(&v.space.begin().Meter, o.Folds, o.channels()); err != nil {
		return err
	}
	for k := range v.folds {
		if err := v.screen(&v.folds[k]); err != nil {
			return v.inFold(k, err)
		}
	}
	return nil
}

// screen finds the outliers of the data outside a fold, and then those of the fold's steps that are outliers beside
// what is left.
func (v *validation) screen(f *fold) error {
	rest, numbers := v.without(f, &v.asked)
	if rest.labels != nil && !slices.Contains(occurring(v.asked.States, rest.labels), true) || rest.sequences == nil {
		return errors.New("nothing is left to learn from")
	}
	outliers, err := rest.outliers(&v.asked)
	if err != nil {
		return err
	}
	for i := range outliers {
		outliers[i].Sequence = numbers[outliers[i].Sequence]
	}
	further, err := trainingSet{sequences: train.Without(v.sequences, outliers), labels: v.labels}.outliers(&v.asked)
	held := f.bySequence()
	further = slices.DeleteFunc(further, func(o Outlier) bool { return !held[o.Sequence].contains(o.Position) })
	f.outliers, f.dropped = append(outliers, further...), len(further)
	return err
}

func (d trainingSet) outliers(o *Options) ([]Outlier, error) {
	options, err := o.forFit(defaultSmoothing)
	if err != nil || options.Screens == nil {
		return nil, err
	}
	options.Progress = nil
	return train.FindOutliers(d.sequences, d.labels, options)
}

// inFold gives an error its fold. The number of a sequence, and advice on the whole data, would not hold there.
func (v *validation) inFold(k int, err error) error {
	if inner, ok := errors.AsType[*SequenceError](err); ok {
		err = inner.Err
	} else if errors.Is(err, ErrSingleSteps) {
		err = errors.New("no sequence has a second step")
	}
	return fmt.Errorf("without fold %d of %d, %w; give other folds, or more data", k+1, len(v.folds), err)
}

// judge cross-validates the fit that some options describe.
func (v *validation) judge(o *Options) (*Validation, error) {
	if v.folds == nil {
		if err := v.prepare(); err != nil {
			return nil, err
		}
	}
	total := &Validation{Folds: len(v.folds), ByBlocks: v.byBlocks, FromInit: v.asked.Init != nil}
	if v.labels != nil {
		total.Confusion = map[[2]int]int{}
	}
	for k := range v.folds {
		m, err := v.fitWithout(&v.folds[k], *o.forPart(k, k+1, len(v.folds)))
		if err == nil {
			err = v.score(total, m, &v.folds[k])
		}
		if err != nil {
			return nil, v.inFold(k, err)
		}
	}
	total.LogLikelihood /= float64(max(1, total.Observations))
	return total, nil
}

// bestStates fits each number of states that the options allow, and returns the one that does best on held-out data.
func (v *validation) bestStates(d trainingSet, o *Options) (best fitted, err error) {
	var reports []Report
	var winner *Options
	var noMoreStates error
	count, bestAt := max(o.States, o.UpToStates)-o.States+1, 0
	if o.Init != nil {
		count = 1
	}
	for i := 0; i < count && (o.Patience <= 0 || i-bestAt <= o.Patience); i++ {
		one := o.forPart(i, i+1, count)
		one.States, one.UpToStates, one.Patience, one.ChooseFamily, one.LagsFrom = o.States+i, 0, 0, nil, nil
		one.Criterion, one.StdErrors = BIC, false
		if one.States == 1 && count > 1 { // which stands for no structure at all
			one.Durations, one.FirstStay = false, EitherFirstStay
		}
		f, err := d.fit(one.forPart(0, 1, 1+v.asked.Folds))
		if i > 0 && fault.IsImpossible(err) {
			if bestAt == i-1 {
				noMoreStates = err
			}
			break
		}
		if err == nil {
			f.report.HeldOut, err = v.judge(one.forPart(1, 1+v.asked.Folds, 1+v.asked.Folds))
		}
		if err != nil {
			return fitted{}, err
		}
		reports = append(reports, f.report)
		if i == 0 || f.report.HeldOut.LogLikelihood > best.report.HeldOut.LogLikelihood {
			best, winner, bestAt = f, one, i
		}
	}
	if o.StdErrors {
		winner.StdErrors, winner.Progress = true, nil
		best, err = d.fit(winner)
		best.report.HeldOut = reports[bestAt].HeldOut
	}
	if count > 1 {
		best.report.Candidates, best.report.NoMoreStates = reports, noMoreStates
		best.report.AtRangeEnd = bestAt == count-1 || bestAt == 0 && o.States > 1+o.Ends
	}
	return best, err
}

// lossOf returns the score of a candidate, of which less is better.
func (o *Options) lossOf(scores *train.Result, heldOut *Validation) float64 {
	if o.Criterion == HeldOut {
		return -heldOut.LogLikelihood
	}
	return o.Criterion.Of(scores)
}
