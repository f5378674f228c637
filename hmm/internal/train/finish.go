package train

import (
	"cmp"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// finish turns the winning run into the model that is returned, and puts its visits in that model's order.
func (f *fitter) finish(winner *emRun) (*model.Model, error) {
	meter, p := f.meter(), winner.params
	if f.Init != nil {
		return model.Compile(meter, p)
	}
	if f.Smoothing > 0 {
		p = withBackoff(p)
		p.Emissions = vec.Map(p.Emissions, func(e emit.Params) emit.Params {
			if c, ok := e.(emit.Categorical); ok {
				return c.Pruned(meter)
			}
			return e
		})
	}
	m, err := model.Compile(meter, p)
	if err != nil {
		return nil, err
	}
	if f.labeled {
		return f.withSpelling(m)
	}
	order := stateOrder(m, winner.visits)
	winner.visits = vec.Pick(winner.visits, order)
	return model.Compile(meter, p.Reordered(meter, order))
}

// stateOrder sorts by the rising mean of the first channel or, if that is categorical, by falling share of the data.
func stateOrder(m *model.Model, visits []float64) []int {
	ranks := vec.Map(visits, func(steps float64) float64 { return -steps })
	if first, ok := m.Emissions.Emitters[0].Emitter.(emit.Numeric); ok {
		ranks = vec.Generate(m.States, first.Mean)
	}
	order := vec.Identity(m.States)
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(ranks[a], ranks[b]) })
	return order
}

// withBackoff keeps every combination of symbols possible, where there are several categorical channels.
func withBackoff(p model.Params) model.Params {
	emissions, found := slices.Clone(p.Emissions), 0
	for i, e := range emissions {
		if c, ok := e.(emit.Categorical); ok && c.Unknown != nil && c.Spelling == nil {
			c.Backoff = true
			emissions[i] = c
			found++
		}
	}
	if found > 1 {
		p.Emissions = emissions
	}
	return p
}

// withSpelling adds the model of rare words, which EM runs without, by one more update of the emissions.
func (f *fitter) withSpelling(m *model.Model) (*model.Model, error) {
	if f.Words == nil || f.Smoothing == 0 {
		return m, nil
	}
	counts, err := f.eStep(f.pool.Each, f.meter(), m)
	if err != nil {
		return nil, err
	}
	p := m.Given
	p.Emissions = []emit.Params{
		m.Emissions.UpdateWithSpelling(f.meter(), &counts.Emissions[0], &f.UpdateOptions.Options, f.Words),
	}
	return model.Compile(f.meter(), p)
}
