package search

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Unlabelled steps sharpen a model that is true. In one that is not, they outvote the labels and
// pull the states toward whatever fits the data best. So their weight in the emissions is chosen
// by cross-validation on the labelled steps.
const (
	folds = 4
	// A fold stops early, since it only has to show where a weight leads.
	foldIterations = 30
	foldTolerance  = 1e-5  // per observation
	negligibleLoss = 0.002 // per label
	// So light a share keeps a count possible and fills an empty channel, but moves nothing that labels show.
	traceShare = 1e-9
	// A true model may lose so much on one label at the edge of a stay. Only a label that is missed outright loses more.
	leastMargin = 0.9
	// Among a handful of labels for each state, one or two that are missed are no evidence. Among more, they are.
	handful, leastTellingLoss = 5, 2.5
)

// unlabeledShares are what the unlabelled steps may weigh together, as a multiple of the labelled ones.
var unlabeledShares = []float64{0, 0.1, 1, math.Inf(1)}

// chooseUnlabeledWeight returns the weight of each unlabelled step, from 0 to 1:
// the heaviest whose loss is as good as the least.
func (f *Searcher) chooseUnlabeledWeight(template *model.Model) (float64, error) {
	known := f.KnownLabels()
	if known == f.Steps || known == 0 || !f.observesUnlabeled() || f.Tol == 0 || f.Freezes(param.FreezeEmission) {
		return 1, nil
	}
	shares := slices.Clone(unlabeledShares)
	if f.needsUnlabeled(template) {
		shares[0] = traceShare
	}
	weights := slices.Compact(vec.Map(shares, f.weightOf))
	assigned, heldOut := f.assignFolds(template.States)
	ofFolds := make([][]float64, len(weights)*folds)
	err := f.Pool.Each(len(ofFolds), func(w *infer.Workspace, i int) (err error) {
		ofFolds[i], err = f.heldOutLosses(w, template, weights[i/folds], assigned, int32(i%folds))
		if fault.IsImpossible(err) { // as it can with several channels of symbols, or the zeros of a starting model
			ofFolds[i], err = []float64{math.Inf(1)}, nil
		}
		return err
	})
	if err != nil {
		return 0, err
	}
	losses := vec.Generate(len(weights), func(i int) []float64 { return slices.Concat(ofFolds[i*folds:][:folds]...) })
	margin := max(leastMargin, negligibleLoss*float64(heldOut))
	if known <= handful*template.States {
		margin = max(margin, leastTellingLoss)
	}
	return weights[lastAsGoodAsAny(losses, margin)], nil
}

// lastAsGoodAsAny takes the loss of each label under some candidates. It returns the last whose total is within a
// margin of the least, or within one standard error of their difference.
func lastAsGoodAsAny(losses [][]float64, margin float64) (chosen int) {
	totals := vec.Map(losses, vec.Sum)
	best := floats.MinIdx(totals)
	for i, own := range losses {
		var standardError float64
		if !math.IsInf(totals[i], 1) {
			differences := floats.SubTo(make([]float64, len(own)), own, losses[best])
			standardError = stat.PopStdDev(differences, nil) * math.Sqrt(float64(len(own)))
		}
		// Without any losses the standard error is NaN, which max would pass on.
		if totals[i] <= totals[best]+margin || totals[i] <= totals[best]+standardError {
			chosen = i
		}
	}
	return chosen
}

// weightOf returns what each unlabelled step weighs, if together they are to weigh a share of the labelled ones.
func (f *Searcher) weightOf(share float64) float64 {
	known := f.KnownLabels()
	return min(1, share*float64(known)/float64(max(1, f.Steps-known)))
}

// needsUnlabeled reports whether a weight of 0 would rule out what only unlabelled steps show, or leave it unlearned.
func (f *Searcher) needsUnlabeled(template *model.Model) bool {
	isUnshown := func(c int) bool { return !f.labelsShow(template.States-len(f.Like.Ends), c, c+1) }
	return f.Smoothing == 0 || f.HasZeros() || slices.ContainsFunc(vec.Identity(f.Emissions.Channels), isUnshown)
}

// leastSymbolWeight keeps a fit from all but ruling out a symbol that a state has to emit at an unlabelled step, which
// no fold would show. Backoff does that only for a count of exactly 0, and not for a logit or a starting model.
func (f *Searcher) leastSymbolWeight(template *model.Model) float64 {
	const share = 0.01
	if f.KnownLabels() < f.Steps &&
		(f.Init != nil || slices.ContainsFunc(f.Like.Shapes(), emit.Shape.IsLogit) || f.needsUnlabeled(template)) {
		return f.weightOf(share)
	}
	return 0
}

// observesUnlabeled reports whether some step without a label has anything to teach the emissions.
func (f *Searcher) observesUnlabeled() bool {
	for _, s := range f.Samples {
		f.meter().AddNumbers(len(s.Labels))
		for t, label := range s.Labels {
			if label == emit.Missing && f.HasValue(&s, t) {
				return true
			}
		}
	}
	return false
}

// assignFolds cuts each state's labelled steps into stretches, since neighbouring steps give each
// other away. It returns the fold of every step, or Missing. A state's only label is never held out.
func (f *Searcher) assignFolds(states int) (assigned [][]int32, heldOut int) {
	totals, seen := make([]int, states), make([]int, states)
	for _, s := range f.Samples {
		for _, label := range s.Labels {
			if label != emit.Missing {
				totals[label]++
			}
		}
	}
	assigned = vec.Map(f.Samples, func(s em.Sample) []int32 {
		f.meter().AddNumbers(len(s.Labels))
		return vec.Map(s.Labels, func(label int32) int32 {
			if label == emit.Missing || totals[label] == 1 {
				return emit.Missing
			}
			heldOut++
			seen[label]++
			return int32((seen[label] - 1) * folds / totals[label])
		})
	})
	return assigned, heldOut
}

// fitFold returns the best run from the starts that the labels allow.
func (f *Searcher) fitFold(w *infer.Workspace, template *model.Model) (*em.Run, error) {
	first, err := f.startingPoint(w, template, nil, 0)
	if err != nil {
		return nil, err
	}
	rivals, err := f.startsFromRivalPath(w, template)
	if err != nil {
		return nil, err
	}
	runs := append([]*em.Run{first}, rivals...)
	err = f.resume(runs, min(f.MaxIter, foldIterations), max(f.Tol, foldTolerance*float64(f.Observations)), vec.NegInf)
	return slices.MinFunc(runs, better), err
}

// heldOutLosses fits without the labels of a fold, and returns for each of those
// (1 − the posterior of the label)², from the observations alone.
func (f *Searcher) heldOutLosses(
	w *infer.Workspace, template *model.Model, weight float64, assigned [][]int32, fold int32,
) (losses []float64, err error) {
	training := f.With(&w.Meter, slices.Clone(f.Samples))
	for k := range training.Samples {
		labels := slices.Clone(f.Samples[k].Labels)
		for t := range labels {
			if assigned[k][t] == fold {
				labels[t] = emit.Missing
			}
		}
		training.Samples[k].SetLabels(labels)
	}
	trial := &Searcher{Fitter: f.Fitter, Plan: f.Plan, within: w, rivalPath: f.rivalPath}
	trial.Data, trial.UnlabeledWeight = training, weight
	r, err := trial.fitFold(w, template)
	if err != nil {
		return nil, err
	}
	r.Params.Emissions = emit.WithBackoff(r.Params.Emissions, f.HasZeros())
	m, err := model.Compile(&w.Meter, r.Params)
	for k := 0; k < len(f.Samples) && err == nil; k++ {
		if !slices.Contains(assigned[k], fold) {
			continue
		}
		var src emit.Source
		if err := m.Emissions.Check(&src, f.Samples[k].Sequence); err != nil {
			return nil, err
		}
		err = w.Posterior(&m.Model, &src, func(t int, probs []float64) {
			if assigned[k][t] == fold {
				miss := 1 - probs[f.Samples[k].Labels[t]]
				losses = append(losses, miss*miss)
			}
		})
	}
	return losses, err
}
