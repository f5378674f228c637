package search

import (
	"cmp"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// A rare state is missed by a sample, and by the clusters that starts come from. But it leaves a few
// windows that the winner explains far worse than the rest. Each state in turn is then moved onto those.
const (
	rescueWindow    = 32
	leastRescueData = 50 // windows
	mostRescued     = 6
	// A window is a misfit if it lies so many times further above the median than the ninth decile does.
	misfitSpreads = 4
)

type window struct {
	sequence, lo, hi int
	surprise         float64 // per step
}

// rescue returns the winner or a better run. It searches on the given sample with the misfits, or on all the data.
func (f *Searcher) rescue(c goal, winner *em.Run, data []em.Sample) (*em.Run, error) {
	if !f.mayMoveStates() || f.Steps < leastRescueData*rescueWindow {
		return winner, nil
	}
	m, err := model.Compile(f.meter(), winner.Params)
	if err != nil {
		return nil, err
	}
	misfits, err := f.misfits(m)
	if misfits == nil || err != nil {
		return winner, err
	}
	if data == nil {
		data = f.sample(min(f.Steps, leastSample))
	}
	part := f.on(slices.Concat(data, misfits))
	guesses, err := part.guesses(m, len(data))
	if err != nil {
		return nil, err
	}
	return f.tryMoves(c, winner, part, func(state int32) func(sequence int) []int32 {
		return func(sequence int) []int32 { return guesses[sequence].moving(state) }
	})
}

// misfits returns the worst windows, with their surroundings, if any stand out.
func (f *Searcher) misfits(m *model.Model) (worst []em.Sample, err error) {
	var windows []window
	for k := range f.Samples {
		length := f.Samples[k].Len()
		for i, count := 0, max(1, length/rescueWindow); i < count && length > 0; i++ {
			windows = append(windows, window{sequence: k, lo: i * length / count, hi: (i + 1) * length / count})
		}
	}
	anywhere := m.Opened(false, false)
	chunks := em.InChunks(windows, f.ChunksFor(m), func(w *window) int { return w.hi - w.lo })
	err = f.Pool.Each(len(chunks), func(w *infer.Workspace, i int) error {
		for k := range chunks[i] {
			at := &chunks[i][k]
			src := f.Samples[at.sequence].Slice(at.lo, at.hi)
			logLikelihood, err := w.LogLikelihood(anywhere, &src)
			if err != nil {
				return err
			}
			at.surprise = -logLikelihood / float64(at.hi-at.lo)
		}
		return nil
	})
	surprises := vec.Map(windows, func(w window) float64 { return w.surprise })
	slices.Sort(surprises)
	median, decile := surprises[len(windows)/2], surprises[len(windows)*9/10]
	windows = slices.DeleteFunc(windows,
		func(w window) bool { return !(w.surprise > median+misfitSpreads*(decile-median)) })
	slices.SortStableFunc(windows, func(a, b window) int { return cmp.Compare(b.surprise, a.surprise) })
	for _, at := range windows[:min(len(windows), mostRescued)] {
		s := &f.Samples[at.sequence]
		worst = append(worst, em.Sample{Source: s.Slice(max(0, at.lo-rescueWindow/2), min(s.Len(), at.hi+rescueWindow/2)), Index: s.Index})
	}
	return worst, err
}
