package train

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/initial"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// sequences counts those that have steps.
func (f *fitter) sequences() (count float64) {
	for i := range f.Samples {
		count += float64(min(1, f.Samples[i].Len()))
	}
	return count
}

// withDrawnStart adds to the start one sequence that begins as the states share the data. Otherwise a single series
// would teach that every series begins in its first state.
func (f *fitter) withDrawnStart(m *model.Model, visits []float64) (*model.Model, error) {
	_, fixed := m.Given.Start.(initial.Fixed)
	if !f.asked.DefaultSmoothing || !fixed || f.hasOwnLabels() || f.Stationary || f.Freezes(param.FreezeStart) ||
		vec.Nonzeros(m.StartProbs) == 1 {
		return m, nil
	}
	shares, sequences := slices.Clone(visits), f.sequences()
	for i, prob := range m.StartProbs {
		if prob == 0 || m.Given.IsEnd(i) {
			shares[i] = 0
		}
	}
	vec.Divide(shares, vec.Sum(shares))
	p := m.Given
	p.Start = p.Start.Like(vec.Generate(m.States, func(i int) float64 {
		return (sequences*m.StartProbs[i] + shares[i]) / (sequences + 1)
	}))
	f.Restore(p.Start, m.Given.Start)
	return model.Compile(f.meter(), p)
}
