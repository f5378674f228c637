package train

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
)

// Separated is the code of the warning that inputs decide a symbol, a move or a start outright.
const Separated = "separated"

// separations warns of the states and channels whose slopes have no best value.
func (f *fitter) separations(m *model.Model) (warnings []Warning, err error) {
	const remedy = "; use more data, or fewer inputs or states"
	const ofSymbols = "has symbols that the inputs decide outright in these data, or all but, so the size of its slopes " +
		"means little" + remedy
	warn := func(state, channel int, problem string) {
		if w := (Warning{Separated, state, channel, problem}); !slices.Contains(warnings, w) {
			warnings = append(warnings, w)
		}
	}
	held, err := f.heldBack(m)
	if err != nil {
		return nil, err
	}
	for _, key := range held {
		if key.Name == param.Coef {
			warn(key.State, key.Channel, ofSymbols)
		} else {
			warn(key.State, -1, "has a "+key.Name+" that these data hardly bound, so the fit held it back and its size "+
				"means little"+remedy)
		}
	}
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
		for state := range m.States {
			if separation.LacksBaseline(state, &mask) {
				warn(state, e.First, "all but never emits the symbol that the others are compared with, "+
					"so only the differences between its slopes mean anything")
			}
		}
		for _, state := range separation.States(&mask) {
			warn(state, e.First, ofSymbols)
		}
	}
	return warnings[:min(len(warnings), MostWarningsOfCode)], nil
}

// withoutAbsentSymbols returns m itself unless some state of a logit never emits some symbol.
func (f *fitter) withoutAbsentSymbols(m *model.Model) (*model.Model, error) {
	if f.Tol == 0 || f.MaxIter == 0 || !slices.ContainsFunc(m.Given.Shapes(), emit.Shape.IsLogit) {
		return m, nil
	}
	whole := f.Fitter
	whole.UnlabeledWeight = 1 // a step that teaches the fit little must still be possible
	counts, err := whole.Counts(f.Pool.Each, f.meter(), m)
	if err != nil {
		return nil, err
	}
	p, mask, changed := m.Given, f.Mask, false
	p.Emissions = slices.Clone(p.Emissions)
	for i, e := range m.Emissions.Emitters {
		mask.FirstChannel = e.First
		if next := emit.WithoutAbsentSymbols(f.meter(), e.Emitter, &counts.Emissions[i], &mask); next != nil {
			p.Emissions[i], changed = next, true
		}
	}
	if !changed {
		return m, nil
	}
	return model.Compile(f.meter(), p)
}
