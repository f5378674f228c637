package train

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Starts are screened on a sample of large data, and only the leaders go on to all of it.
const (
	leastSample       = 6000
	stepsPerParameter = 300
	sampleWindow      = 200 // consecutive steps
	// A leader goes on if it is no further behind on the sample than chance could put it:
	// this, times the root of the sample's size.
	sampleLead = 1.5
)

// sampleSize returns at least f.steps if all the data are to be used.
func (f *fitter) sampleSize(template *model.Model) int {
	size := max(leastSample, stepsPerParameter*FreeParameters(f.meter(), template, &f.UpdateOptions))
	if f.labeled || f.Init != nil || f.Tol == 0 || 2*size > f.steps {
		return f.steps
	}
	return size
}

// sample takes windows at even distances, and whole sequences where those are short.
// A sequence's windows are joined, so that regimes which are longer than one still show as long.
func (f *fitter) sample(size int) (data []sample) {
	rng := stats.NewRandom(f.Seed, math.MaxUint64)
	// Each window is taken with the same chance, by adding that up.
	chance, due := float64(size)/float64(f.steps), rng.Open()
	for _, s := range f.data {
		var joined emit.Source
		windows := max(1, s.Len()/sampleWindow)
		for k := 0; k < windows && s.Len() > 0; k++ {
			due += chance
			if due < 1 {
				continue
			}
			due--
			// A shift within the gap keeps the sample out of step with any period in the data.
			shifted := k - rng.IntN(min(k+1, int(1/chance)))
			part := s.Slice(shifted*s.Len()/windows, (shifted+1)*s.Len()/windows)
			if f.emissions.Lags > 0 { // which would reach across the join
				data = append(data, sample{part, s.index})
			} else {
				joined.Append(part)
			}
		}
		if joined.Sequence != nil {
			data = append(data, sample{joined, s.index})
		}
	}
	return data
}

// on returns a fitter for some of the data. Smoothing keeps possible what those lack.
func (f *fitter) on(data []sample) *fitter {
	part := &fitter{Options: f.Options, dataset: f.withData(f.meter(), data), pool: f.pool, unlabeledWeight: 1,
		finished: f.finished}
	part.promoted = 2 * finalists
	part.Smoothing = max(f.Smoothing, 1e-3)
	return part
}

func (f *fitter) searchOnSample(c contest, size int) (*emRun, error) {
	part := f.on(f.sample(size))
	if part.observations < int64(size)/4 { // the data are mostly gaps, or a few sequences are much longer than others
		part = f.on(f.data)
	}
	onSample, err := f.contestOn(part, c)
	if err != nil {
		return nil, err
	}
	leaders, err := part.screen(onSample)
	if err != nil {
		return nil, err
	}
	winner, err := f.promote(c, part, leaders)
	if err != nil {
		return nil, err
	}
	return f.rescue(c, winner, part.data)
}

// contestOn asks a sample to show the best smaller model beaten by more than chance would give.
func (f *fitter) contestOn(part *fitter, c contest) (contest, error) {
	onSample := contest{template: c.template, toBeat: vec.NegInf}
	if f.incumbent == nil {
		return onSample, nil
	}
	logLikelihood, err := part.logLikelihood(f.incumbent.Model)
	parameters := float64(FreeParameters(f.meter(), c.template, &f.UpdateOptions))
	onSample.toBeat, onSample.luck = logLikelihood+parameters, parameters
	return onSample, err
}

// promote takes the leaders from a sample to all the data.
func (f *fitter) promote(c contest, part *fitter, leaders []*emRun) (*emRun, error) {
	slices.SortFunc(leaders, better)
	var runs []*emRun
	for _, r := range leaders {
		if r.score() >= leaders[0].score()-sampleLead*math.Sqrt(float64(part.observations)) {
			runs = append(runs, &emRun{start: r.start, params: loosened(f.meter(), r.params), cutLevel: r.cutLevel})
		}
	}
	return f.final(c, runs)
}

// loosened lets every state emit every symbol again, since EM is slow to raise what a sample had no use for.
func loosened(meter *work.Meter, p model.Params) model.Params {
	const share = 1e-3
	p.Emissions = vec.Map(p.Emissions, func(e emit.Params) emit.Params {
		c, ok := e.(emit.Categorical)
		if !ok {
			return e
		}
		c.Prob = meter.MapRows(c.Prob, func(row []float64) []float64 {
			even := share * vec.Sum(row) / float64(len(row))
			return vec.Map(row, func(p float64) float64 { return (1-share)*p + even })
		})
		return c
	})
	return p
}
