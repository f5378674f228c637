package train

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
)

// An observed chain is fitted as a labelled one, whose labels say no more than its values. It needs no search, and
// where no value is missing, no sum over paths.

// symbolsAsLabels returns nil unless the values alone give the states.
func symbolsAsLabels(sequences []emit.Sequence, o *Options) (labels [][]int32) {
	if !o.Observed || o.Clusters != nil || o.Init != nil {
		return nil
	}
	for _, seq := range sequences {
		var own []int32
		if seq.Len() > 0 {
			own = seq[0].Symbols
		}
		if entry := seq.Lifetime(); entry < len(own) {
			end := o.States - len(o.Like.Ends) + seq.EndAt(entry)
			own = slices.Concat(own[:entry], slices.Repeat([]int32{int32(end)}, len(own)-entry))
		}
		labels = append(labels, own)
	}
	return labels
}

// hasOwnLabels reports whether the caller gave labels.
func (f *fitter) hasOwnLabels() bool { return f.Labeled && !f.Observed }

// seesAll reports whether every step shows its state.
func (f *fitter) seesAll() bool {
	return f.Labeled && f.Observed &&
		!slices.ContainsFunc(f.Samples, func(s em.Sample) bool { return slices.Contains(s.Labels, emit.Missing) })
}

// logLikelihood returns that of the observations alone.
func (f *fitter) logLikelihood(m *model.Model) (float64, error) {
	if !m.IsFixed() || !f.seesAll() {
		return f.LogLikelihood(f.Pool.Each, m)
	}
	counts, err := f.Counts(f.Pool.Each, f.meter(), m)
	if err != nil {
		return 0, err
	}
	return counts.LogLikelihood, nil
}
