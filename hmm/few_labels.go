package hmm

import (
	"errors"
	"math"
	"slices"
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

func (f *fitter) knownLabels() (known int) {
	for _, s := range f.data {
		for _, label := range s.labels {
			if label != Missing {
				known++
			}
		}
	}
	return known
}

// chooseUnlabeledWeight returns the weight of each unlabelled step, from 0 to 1.
func (f *fitter) chooseUnlabeledWeight(template *Model) (float64, error) {
	known := f.knownLabels()
	if known == f.steps || known == 0 || f.Tol == 0 || f.Freeze&FreezeEmission != 0 {
		return 1, nil
	}
	weights := slices.Compact(mapped(unlabeledShares, func(share float64) float64 {
		return min(1, share*float64(known)/float64(f.steps-known))
	}))
	assigned := f.assignFolds(template.n)
	losses := make([][]float64, len(weights)*folds)
	err := f.crew.each(len(losses), func(w *Workspace, i int) (err error) {
		losses[i], err = f.heldOutLosses(w, template, weights[i/folds], assigned, int32(i%folds))
		return err
	})
	if err != nil {
		return 0, err
	}
	byWeight := mapped(identity(len(weights)), func(i int) []float64 { return slices.Concat(losses[i*folds:][:folds]...) })
	return weights[chooseWeight(byWeight)], nil
}

// chooseWeight takes the heaviest weight whose loss is as good as the least.
func chooseWeight(losses [][]float64) (chosen int) {
	totals := mapped(losses, sum)
	for i, total := range totals {
		if total <= slices.Min(totals)+negligibleLoss*float64(len(losses[i])) {
			chosen = i
		}
	}
	return chosen
}

// assignFolds cuts each state's labelled steps into stretches, since neighbouring steps give each
// other away. It returns the fold of every step, or Missing. A state's only label is never held out.
func (f *fitter) assignFolds(states int) [][]int32 {
	totals, seen := make([]int, states), make([]int, states)
	for _, s := range f.data {
		for _, label := range s.labels {
			if label != Missing {
				totals[label]++
			}
		}
	}
	return mapped(f.data, func(s sample) []int32 {
		f.crew.caller().handle(len(s.labels))
		return mapped(s.labels, func(label int32) int32 {
			if label == Missing || totals[label] == 1 {
				return Missing
			}
			seen[label]++
			return int32((seen[label] - 1) * folds / totals[label])
		})
	})
}

// heldOutLosses fits without the labels of a fold, and returns for each of those
// (1 − the posterior of its label)², from the observations alone.
func (f *fitter) heldOutLosses(w *Workspace, template *Model, weight float64, assigned [][]int32, fold int32) ([]float64, error) {
	trial := &fitter{Options: f.Options, steps: f.steps, observations: f.observations, labeled: true, floors: f.floors, unlabeledWeight: weight}
	var losses []float64
	for k, s := range f.data {
		s.labels = slices.Clone(s.labels)
		for t := range s.labels {
			if assigned[k][t] == fold {
				s.labels[t], losses = Missing, append(losses, 1)
			}
		}
		trial.data = append(trial.data, s)
	}
	m, err := trial.startingPoint(w, template, 0)
	c := &climb{}
	if err == nil {
		err = trial.climb(alone(w), w, c, m, min(f.MaxIter, foldIterations), max(f.Tol, foldTolerance*float64(f.observations)))
	}
	if err == nil {
		m, err = w.Adopt(trial.withBackoff(c.params))
	}
	next := 0
	for k := 0; k < len(f.data) && err == nil; k++ {
		if s := f.data[k]; slices.Contains(assigned[k], fold) {
			err = w.Posterior(m, s.Sequence, func(t int, probs []float64) {
				if assigned[k][t] == fold {
					miss := 1 - probs[s.labels[t]]
					losses[next], next = miss*miss, next+1
				}
			})
		}
	}
	if _, impossible := errors.AsType[*ImpossibleError](err); impossible {
		fill(losses, math.Inf(1)) // without smoothing, too light a weight rules out what only unlabelled steps show
		return losses, nil
	}
	return losses, err
}
