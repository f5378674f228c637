package train

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
)

// Separated is the code of the warning that inputs decide a symbol outright.
const Separated = "separated"

// separations warns of the states and channels whose slopes have no best value.
func (f *fitter) separations(m *model.Model) (warnings []Warning, err error) {
	mask := f.Mask
	for _, e := range m.Emissions.Emitters {
		separation := emit.NewSeparation(f.meter(), e.Emitter)
		if separation == nil || f.Freezes(param.FreezeEmission) {
			continue
		}
		for k := range f.Samples {
			s := &f.Samples[k]
			err := f.Pool.Caller().Posterior(&m.Model, &s.Source, func(t int, probs []float64) {
				separation.Add(e.Of(s.Sequence), t, probs)
			})
			if err != nil {
				return nil, err
			}
		}
		mask.FirstChannel = e.First
		for _, state := range separation.States(&mask) {
			warnings = append(warnings, Warning{Separated, state, e.First, "has symbols that the inputs decide outright " +
				"in these data, so the size of its slopes means nothing and its forecasts are too sure; " +
				"use more data, or fewer inputs or states"})
		}
	}
	return warnings[:min(len(warnings), MostWarningsOfCode)], nil
}
