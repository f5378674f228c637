package search

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"gonum.org/v1/gonum/floats"
)

// Large data are searched on a sample, and only the leaders go on to all of it.
const (
	leastSample        = 6000
	valuesPerParameter = 100
	leastSequences     = 10 // of a sample, for each cluster of a layout
	// A choice says p(1 − p) as much of a slope as a value does that has one unit of noise.
	choicesPerValue = 4
	sampleWindow    = 200 // consecutive steps
	// So many leaders go on, if they are no further behind on the sample than chance could put them:
	// sampleLead times the root of its size.
	promoted, sampleLead = 8, 3
)

// sampleSize returns at least f.Steps if all the data are to be used.
func (f *Searcher) sampleSize(template *model.Model) int {
	size := max(leastSample, valuesPerParameter*f.Parameters(template.Given)/f.Emissions.Channels)
	if !slices.ContainsFunc(template.Given.Shapes(), func(s emit.Shape) bool { return s.Symbols == 0 || s.On == nil }) {
		size *= choicesPerValue
	}
	if size = max(size, f.leastSampleOfLayout()); f.isClustered(template) && isDealt(template.Given) {
		size = max(size, clusterEffort*leastSample) // the optima are so many that a small sample ranks them wrongly
	}
	if f.Labeled || f.Init != nil || f.Tol == 0 || 2*size > f.Steps || template.States == 1 {
		return f.Steps
	}
	return size
}

// leastSampleOfLayout returns the steps that give each cluster enough sequences, if there is a layout.
func (f *Searcher) leastSampleOfLayout() int {
	if f.layout == nil {
		return 0
	}
	return leastSequences * len(f.layout.groups()) * min(f.window(), f.Steps/len(f.Samples))
}

// window returns the length of a sample's windows. One from the middle of a sequence would begin in any state, and
// those that are joined would make any move.
func (f *Searcher) window() int {
	if f.hasOrder() {
		return math.MaxInt
	}
	return sampleWindow
}

// sample takes windows at even distances, and whole sequences where those are short.
func (f *Searcher) sample(size int) (spans []span) {
	rng := stats.NewRandom(f.Seed, math.MaxUint64)
	apart := int(1 / (float64(size) / float64(f.Steps)))
	f.EachWindow(size, f.window(), rng.Open(), func(i, k, windows int) {
		// A shift within the gap keeps the sample out of step with any period in the data.
		shifted, steps := k-rng.IntN(min(k+1, apart)), f.Samples[i].Len()
		spans = append(spans, span{i, shifted * steps / windows, (shifted + 1) * steps / windows})
	})
	return spans
}

// followersLast moves back each of some sorted runs that seems on its way to the optimum of a better one. Such copies
// would take all the places, and leave none for the optimum that is second on a sample but first on all the data.
func (f *Searcher) followersLast(runs []*em.Run) []*em.Run {
	// A follower is behind by so many roots of the sample's size, and its states' shares differ by so much in all.
	const mostBehind, mostDifference = 0.05, 0.03
	visits := func(r *em.Run) []float64 { return slices.Sorted(slices.Values(r.Visits)) }
	var leaders, followers []*em.Run
	for _, r := range runs {
		follows := func(leader *em.Run) bool {
			return leader.Score()-r.Score() < mostBehind*math.Sqrt(float64(f.Observations)) &&
				len(r.Visits) == len(leader.Visits) && // which a run lacks until it has begun
				floats.Distance(visits(r), visits(leader), 1) < mostDifference*float64(f.Steps)
		}
		if r.Converged || !slices.ContainsFunc(leaders, follows) {
			leaders = append(leaders, r)
		} else {
			followers = append(followers, r)
		}
	}
	return append(leaders, followers...)
}

// on returns a searcher for some of the data. Smoothing keeps possible what those lack.
func (f *Searcher) on(w *infer.Workspace, data []em.Sample) *Searcher {
	const leastSmoothing = 1e-3
	part := *f
	part.Data, part.Smoothing = f.With(&w.Meter, data), max(f.Smoothing, leastSmoothing)
	return &part
}

// loosened returns a run's parameters as a starting point for other data.
func (f *Searcher) loosened(r *em.Run) *em.Run {
	p := r.Params
	p.Emissions = emit.Loosened(f.meter(), p.Emissions)
	return r.Restarted(p)
}

// sampled returns a searcher for a sample of about so many steps.
func (f *Searcher) sampled(size int) *Searcher {
	part := f.on(f.workspace(), f.gather(f.meter(), f.sample(size), false))
	const leastFilled = 0.25 // or the data are mostly gaps, or a few sequences are much longer than the others
	if float64(part.Observations) < leastFilled*float64(size) {
		part = f.on(f.workspace(), f.Samples)
	}
	part.isSample = true
	return part
}

func (f *Searcher) searchOnSample(template *model.Model, toBeat float64, size int) ([]*em.Run, error) {
	part, maySplit := f.sampled(size), f.grows() && !f.isClustered(template) && !f.Observed
	// The sample must show the latest winner beaten by more than chance would give.
	onSample := vec.NegInf
	if toBeat > vec.NegInf && f.latestPlain != nil {
		latest := f.loosened(f.latestPlain)
		if err := part.resume([]*em.Run{latest}, 0, 0, vec.NegInf); err != nil {
			return nil, err
		}
		onSample = latest.LogLikelihood + float64(f.Parameters(template.Given))
	}
	leaders, err := part.screen(template, onSample)
	if err != nil {
		return nil, err
	}
	if leaders[0].LogLikelihood < onSample {
		leaders = leaders[:1]
	}
	runs := vec.Map(leaders, f.loosened)
	// What is too rare or too faint for a sample shows as an evident split.
	r := f.latestPlain
	follows := maySplit && r != nil && r.Params.Start.States() == template.States-1
	if follows {
		splits, err := f.splits(r.Params, nil, true)
		if err != nil {
			return nil, err
		}
		more, err := f.eachSplit(r.Params, splits)
		if err != nil {
			return nil, err
		}
		runs = append(runs, more...)
	}
	if len(runs) > 1 {
		if err := f.race(runs, heats{trial.first, trial.last, finalists}, toBeat); err != nil {
			return nil, err
		}
	}
	if runs, err = f.final(f.distinct(runs), toBeat); err != nil || !maySplit || follows {
		return runs, err
	}
	winner := runs[0]
	if runs, err = f.improve(template, runs, true); err != nil || runs[0] == winner {
		return runs, err
	}
	return f.final(runs, toBeat)
}
