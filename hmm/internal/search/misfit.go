package search

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// One stay of a rare state may lie on all sides of the state that has taken it, and is too short to show in what lasts.
// It does show as steps in a row that the state explains badly, in any family.

// worstStretch proposes those steps for a model of one state, if chance would seldom give such.
// It is Kadane's algorithm.
func (f *Searcher) worstStretch(single model.Params) ([]proposal, error) {
	// In deviations of the surprise: what a step must exceed, and the most that it counts for, since one is no stretch.
	const usual, farthest = 1, 8
	surprises, err := f.surprises(single)
	if err != nil {
		return nil, err
	}
	standardize(surprises)
	var sum, most float64
	var from, lo, hi int
	for t, z := range surprises {
		if !math.IsNaN(z) {
			sum += min(z, farthest) - usual
		}
		if sum <= 0 {
			sum, from = 0, t+1
		} else if sum > most {
			most, lo, hi = sum, from, t+1
		}
	}
	// Among normal values, chance gives the worst stretch about so much for each e-fold of the steps.
	const byChance, margin = 1.7, 5
	if most <= byChance*math.Log(float64(f.Steps))+margin {
		return nil, nil
	}
	labels := make([]int32, f.Steps)
	vec.Fill(labels[lo:hi], 1)
	return []proposal{{labels, vanishingWeight}}, nil
}

// surprises returns −log P of each step under a model of one state. It is NaN where a value is missing, since the units
// of that would then have a say.
func (f *Searcher) surprises(single model.Params) (surprises []float64, err error) {
	w := f.workspace()
	m, err := model.Compile(&w.Meter, single)
	if err != nil {
		return nil, err
	}
	var b emit.Block
	surprises = make([]float64, 0, f.Steps)
	for k := range f.Samples {
		s, first := &f.Samples[k], len(surprises)
		for lo := 0; lo < s.Len(); lo += m.SliceSteps {
			m.Emissions.Score(&w.Workspace, &b, &s.Source, lo, min(lo+m.SliceSteps, s.Len()), emit.AsLogs)
			for t := range b.Rows {
				log := vec.AtOr(b.Offsets, t, 0) + b.LogRow(t, m.Kernels.Stride)[0]
				if log == 0 || log == vec.NegInf { // a step that lacks its lags or inputs is not scored
					log = math.NaN()
				}
				surprises = append(surprises, -log)
			}
			w.Add(len(b.Rows) * m.StepCost)
		}
		if channels := f.Emissions.Channels; channels > 1 && s.Len() > 0 { // or a gap leaves nothing to score
			markIncomplete(surprises[first:], s.Sequence[:channels])
		}
	}
	return surprises, nil
}

func markIncomplete(steps []float64, channels emit.Sequence) {
	for c := range channels {
		for t := range steps {
			if !channels[c : c+1].Observed(t) {
				steps[t] = math.NaN()
			}
		}
	}
}
