package train

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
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
	seen, err := f.visitsAt(m, func(s *em.Sample, t int) bool {
		return s.Sequence[:m.Emissions.Channels].Observed(t) || s.EndAt(t) >= 0
	})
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
	if m.Emissions.Channels < 2 {
		return nil, nil
	}
	var channels []int
	var scored []selection
	var needed []float64
	for i, shape := range m.Given.Shapes() {
		least := leastSteadyVisits + float64(shape.Covariates())
		for c := m.Emissions.Emitters[i].First; c < m.Emissions.Emitters[i].End; c++ {
			if missing := f.missingIn(c); missing > 0 && slices.Min(visits)-float64(missing*(1+shape.Lags)) < least {
				channels, scored, needed = append(channels, c), append(scored, withLags(c, shape.Lags)), append(needed, least)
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

func (f *fitter) missingIn(channel int) (steps int) {
	for _, s := range f.Samples {
		for t := range s.Len() {
			if !s.Sequence[channel : channel+1].Observed(t) {
				steps++
			}
		}
		f.meter().AddNumbers(s.Len())
	}
	return steps
}

// withLags selects the steps at which a channel has a value, and had one at so many before.
func withLags(channel, lags int) selection {
	return func(s *em.Sample, t int) bool {
		for at := t - lags; at <= t; at++ {
			if at < 0 || !s.Sequence[channel:channel+1].Observed(at) {
				return false
			}
		}
		return true
	}
}
