package train

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"gonum.org/v1/gonum/floats"
)

// A selection says which steps count.
type selection func(s *em.Sample, t int) bool

// visitsAt returns each state's expected visits at the steps of each selection.
func (f *fitter) visitsAt(m *model.Model, selections ...selection) ([][]float64, error) {
	visits := vec.Matrix(len(selections), m.States)
	for k := 0; k < len(f.Samples) && selections != nil; k++ {
		s := &f.Samples[k]
		err := f.Pool.Caller().Posterior(&m.Model, &s.Source, func(t int, probs []float64) {
			for i, counts := range selections {
				if counts(s, t) {
					floats.Add(visits[i], probs)
				}
			}
			f.meter().AddNumbers(len(selections) * len(probs))
		})
		if err != nil {
			return nil, err
		}
	}
	return visits, nil
}

// visitsWithEvidence leaves out the steps that have no value, unless they are too few to matter.
func (f *fitter) visitsWithEvidence(m *model.Model, visits []float64) ([]float64, error) {
	if blank := vec.Sum(visits) - float64(f.Observations); blank < leastUsedVisits ||
		slices.Min(visits)-blank >= leastSteadyVisits {
		return visits, nil
	}
	seen, err := f.visitsAt(m, func(s *em.Sample, t int) bool { return f.HasValue(s, t) || s.EndAt(t) >= 0 })
	if err != nil {
		return nil, err
	}
	return seen[0], nil
}

// An unseenChannel is all but always missing in a state, as the speed of a motor that is off may be.
type unseenChannel struct {
	state, channel int
	values         float64
}

// unseenChannels returns those with too few values for a level, a spread and any slopes.
func (f *fitter) unseenChannels(m *model.Model, visits []float64) (unseen []unseenChannel, err error) {
	// A lone channel without covariates is seen wherever its state is.
	if m.Emissions.Channels == 1 && m.Given.Shapes()[0].Covariates() == 0 || f.Freezes(param.FreezeEmission) {
		return nil, nil
	}
	var channels []int
	var scored []selection
	var needed []float64
	for i, shape := range m.Given.Shapes() {
		e, least := m.Emissions.Emitters[i], leastSteadyVisits+float64(shape.Covariates())
		for c := e.First; c < e.End; c++ {
			counts := f.withCovariates(m, e, shape, c)
			if missing := f.stepsOutside(counts); missing > 0 && slices.Min(visits)-float64(missing) < least {
				channels, scored, needed = append(channels, c), append(scored, counts), append(needed, least)
			}
		}
	}
	seen, err := f.visitsAt(m, scored...)
	for i, byState := range seen {
		for state, values := range byState {
			if values < needed[i] && visits[state] >= 2*needed[i] {
				unseen = append(unseen, unseenChannel{state, channels[i], values})
			}
		}
	}
	return unseen, err
}

func (f *fitter) stepsOutside(counts selection) (steps int) {
	for k := range f.Samples {
		s := &f.Samples[k]
		for t := range s.Len() {
			if !counts(s, t) {
				steps++
			}
		}
	}
	return steps
}

// withCovariates selects the steps at which a channel of an emission has a value, and all that it regresses on.
func (f *fitter) withCovariates(m *model.Model, e emit.Placed, shape emit.Shape, channel int) selection {
	meter, cost := f.meter(), 1+len(shape.On)+shape.Lags*(e.End-e.First)
	return func(s *em.Sample, t int) bool {
		meter.AddNumbers(cost)
		has := func(c, at int) bool { return at >= 0 && s.Sequence[c:c+1].Observed(at) }
		lacksInput := func(input int) bool { return !has(m.Emissions.Channels+input, t) }
		complete := has(channel, t) && !slices.ContainsFunc(shape.On, lacksInput)
		for lag := 1; lag <= shape.Lags && complete; lag++ {
			for c := e.First; c < e.End; c++ {
				complete = complete && has(c, t-lag)
			}
		}
		return complete
	}
}
