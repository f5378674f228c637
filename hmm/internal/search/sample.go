package search

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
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

// sampleSize returns at least f.Steps if all the data are to be used.
func (f *Searcher) sampleSize(template *model.Model) int {
	size := max(leastSample, stepsPerParameter*f.Count(template.Given))
	if f.Labeled || f.Init != nil || f.Tol == 0 || 2*size > f.Steps {
		return f.Steps
	}
	return size
}

// sample takes windows at even distances, and whole sequences where those are short.
// A sequence's windows are joined, so that regimes which are longer than one still show as long.
func (f *Searcher) sample(size int) (data []em.Sample) {
	rng := stats.NewRandom(f.Seed, math.MaxUint64)
	// Each window is taken with the same chance, by adding that up.
	chance, due := float64(size)/float64(f.Steps), rng.Open()
	for _, s := range f.Samples {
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
			if f.Emissions.Lags > 0 { // which would reach across the join
				data = append(data, em.Sample{Source: part, Index: s.Index})
			} else {
				joined.Append(part)
			}
		}
		if joined.Sequence != nil {
			data = append(data, em.Sample{Source: joined, Index: s.Index})
		}
	}
	return data
}

// on returns a searcher for some of the data. Smoothing keeps possible what those lack.
func (f *Searcher) on(data []em.Sample) *Searcher {
	part := &Searcher{Fitter: f.Fitter, Plan: f.Plan, Pool: f.Pool, Progress: f.Progress, promoted: 2 * finalists}
	part.Data = f.With(f.meter(), data)
	part.Smoothing = max(f.Smoothing, 1e-3)
	return part
}

func (f *Searcher) searchOnSample(c goal, size int) (*em.Run, error) {
	part := f.on(f.sample(size))
	if part.Observations < int64(size)/4 { // the data are mostly gaps, or a few sequences are much longer than others
		part = f.on(f.Samples)
	}
	onSample, err := f.goalOn(part, c)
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
	return f.rescue(c, winner, part.Samples)
}

// goalOn asks a sample to show the best smaller model beaten by more than chance would give.
func (f *Searcher) goalOn(part *Searcher, c goal) (goal, error) {
	onSample := goal{template: c.template, toBeat: vec.NegInf}
	if f.Incumbent == nil {
		return onSample, nil
	}
	logLikelihood, err := part.LogLikelihood(f.Pool.Each, f.Incumbent)
	parameters := float64(f.Count(c.template.Given))
	onSample.toBeat, onSample.noiseMargin = logLikelihood+parameters, parameters
	return onSample, err
}

// promote takes the leaders from a sample to all the data.
func (f *Searcher) promote(c goal, part *Searcher, leaders []*em.Run) (*em.Run, error) {
	slices.SortFunc(leaders, better)
	var runs []*em.Run
	for _, r := range leaders {
		if r.Score() >= leaders[0].Score()-sampleLead*math.Sqrt(float64(part.Observations)) {
			p := r.Params
			p.Emissions = emit.Loosened(f.meter(), p.Emissions)
			runs = append(runs, r.Restarted(p))
		}
	}
	return f.final(c, runs)
}
