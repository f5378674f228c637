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
	if most <= evidentGain {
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
	for k := range f.Samples {
		s := &f.Samples[k]
		for lo := 0; lo < s.Len(); lo += m.SliceSteps {
			hi := min(lo+m.SliceSteps, s.Len())
			m.Emissions.Score(&w.Workspace, &b, &s.Source, lo, hi, emit.AsLogs)
			for t := range hi - lo {
				log := b.Offset(t, t+1) + b.LogRow(t, m.Kernels.Stride)[0]
				// A step that lacks its lags or inputs is not scored, and has the log 0.
				if log == 0 || log == vec.NegInf || !f.isComplete(s.Sequence, lo+t) {
					log = math.NaN()
				}
				surprises = append(surprises, -log)
			}
			w.Add((hi - lo) * m.StepCost)
		}
	}
	return surprises, nil
}

func (f *Searcher) isComplete(seq emit.Sequence, t int) bool {
	for c := range f.Emissions.Channels {
		if !seq[c : c+1].Observed(t) {
			return false
		}
	}
	return true
}
