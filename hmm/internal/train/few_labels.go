package train

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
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
)

// unlabeledShares are what the unlabelled steps may weigh together, as a multiple of the labelled ones.
var unlabeledShares = []float64{0, 0.1, 1, math.Inf(1)}

// chooseUnlabeledWeight returns the weight of each unlabelled step, from 0 to 1:
// the heaviest whose loss is as good as the least.
func (f *fitter) chooseUnlabeledWeight(template *model.Model) (float64, error) {
	known := f.knownLabels()
	if known == f.steps || known == 0 || f.Tol == 0 || f.FreezeAll {
		return 1, nil
	}
	weights := slices.Compact(vec.Map(unlabeledShares, func(share float64) float64 {
		return min(1, share*float64(known)/float64(f.steps-known))
	}))
	assigned, heldOut := f.assignFolds(template.States)
	losses := make([]float64, len(weights)*folds)
	err := f.pool.Each(len(losses), func(w *infer.Workspace, i int) (err error) {
		losses[i], err = f.heldOutLoss(w, template, weights[i/folds], assigned, int32(i%folds))
		if fault.IsImpossible(err) {
			// Without smoothing, too light a weight rules out what only unlabelled steps show.
			losses[i], err = math.Inf(1), nil
		}
		return err
	})
	totals := vec.Generate(len(weights), func(i int) float64 { return vec.Sum(losses[i*folds:][:folds]) })
	chosen := 0
	for i, total := range totals {
		if total <= slices.Min(totals)+negligibleLoss*float64(heldOut) {
			chosen = i
		}
	}
	return weights[chosen], err
}

// assignFolds cuts each state's labelled steps into stretches, since neighbouring steps give each
// other away. It returns the fold of every step, or Missing. A state's only label is never held out.
func (f *fitter) assignFolds(states int) (assigned [][]int32, heldOut int) {
	totals, seen := make([]int, states), make([]int, states)
	for _, s := range f.data {
		for _, label := range s.Labels {
			if label != emit.Missing {
				totals[label]++
			}
		}
	}
	assigned = vec.Map(f.data, func(s sample) []int32 {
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

// heldOutLoss fits without the labels of a fold, and returns the sum over those
// of (1 − the posterior of the label)², from the observations alone.
func (f *fitter) heldOutLoss(
	w *infer.Workspace, template *model.Model, weight float64, assigned [][]int32, fold int32,
) (loss float64, err error) {
	training := f.withData(&w.Meter, slices.Clone(f.data))
	for k := range training.data {
		labels := slices.Clone(f.data[k].Labels)
		for t := range labels {
			if assigned[k][t] == fold {
				labels[t] = emit.Missing
			}
		}
		training.data[k].SetLabels(labels)
	}
	trial := &fitter{Options: f.Options, dataset: training, labeled: true, unlabeledWeight: weight}
	m, err := trial.startingPoint(w, template, 0)
	if err != nil {
		return 0, err
	}
	var r emRun
	tolerance := max(f.Tol, foldTolerance*float64(f.observations))
	if err := trial.iterate(work.Serial(w), &w.Meter, &r, m,
		limits{updates: min(f.MaxIter, foldIterations), tolerance: tolerance}); err != nil {
		return 0, err
	}
	m, err = model.Compile(&w.Meter, withBackoff(r.params))
	for k := 0; k < len(f.data) && err == nil; k++ {
		if !slices.Contains(assigned[k], fold) {
			continue
		}
		var src emit.Source
		if err := m.Emissions.Check(&src, f.data[k].Sequence); err != nil {
			return 0, err
		}
		err = w.Posterior(&m.Model, &src, func(t int, probs []float64) {
			if assigned[k][t] == fold {
				miss := 1 - probs[f.data[k].Labels[t]]
				loss += miss * miss
			}
		})
	}
	return loss, err
}
