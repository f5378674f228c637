package search

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/initial"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/transit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// The states show in the values whatever the kind of time, and a plain model costs a fraction of the others.
// So those are searched for among plain models.

func (f *Searcher) searchesAmongPlain(template *model.Model) bool {
	traits := template.Given.Transitions.Traits()
	return f.Init == nil && (template.Entry != nil || traits.Slow || (!traits.Plain || f.Like.Ends != nil) && !f.Labeled)
}

// plain returns a searcher for the same emissions.
func (f *Searcher) plain() *Searcher {
	plain := *f
	plain.Like.Start, plain.Like.Transitions, plain.Tol = initial.Fixed{}, transit.Matrix{}, f.RoughTol()
	if times := f.Like.Transitions.Traits().TimeChannels(); times > 0 { // those become inputs that nothing reads
		if plain.Like.Inputs += times; plain.Like.Center != nil {
			plain.Like.Center = slices.Concat(plain.Like.Center, make([]float64, times))
		}
		plain.Data = f.With(f.meter(), f.Samples)
		plain.Gap, plain.layout = 0, f.layout.AcrossGaps(f.meter())
	}
	return &plain
}

func (f *Searcher) viaPlain(template *model.Model, toBeat float64) ([]*em.Run, error) {
	plain, plainToBeat := f.plain(), toBeat
	plain.ranksPoorly = f.Clusters != nil || template.Entry != nil
	if !f.Labeled { // labels number all the states
		plain.setEndsAside()
	}
	if f.latest != nil { // it must gain as much as the model itself
		plainToBeat += f.latestPlain.LogLikelihood - f.latest.LogLikelihood
	}
	states := template.States - len(f.Like.Ends) + len(plain.Like.Ends)
	leaders, err := plain.searchFor(states, plainToBeat)
	if err != nil {
		return nil, err
	}
	f.latestPlain, f.UnlabeledWeight = leaders[0], plain.UnlabeledWeight
	scarce := f.OneCount && states > 2 && f.Steps < valuesPerParameter*f.Parameters(template.Given)
	closeOptima := (len(leaders) > 1 || scarce) && states > 1 && f.grows() && f.Clusters == nil && !f.Observed
	if f.Like.Transitions.Traits().Jumps && f.grows() && f.Clusters == nil && states > 1 {
		twins, err := plain.twins(leaders[0])
		if leaders = append(leaders, twins...); err != nil {
			return nil, err
		}
	}
	var runs []*em.Run
	gaps := f.gapScales()
	for _, gap := range gaps {
		for _, leader := range leaders {
			runs = append(runs, f.fromPlain(leader.Params, gap)...)
		}
	}
	if len(runs) > 1 || closeOptima {
		if err := f.race(runs, duel, toBeat); err != nil {
			return nil, err
		}
	}
	if closeOptima && runs[0].LogLikelihood >= toBeat { // what a plain model cannot see may then decide among them
		if runs, err = f.shakeViaPlain(template, plain, runs, gaps); err != nil {
			return nil, err
		}
	}
	return runs, f.resume(runs[:1], f.MaxIter, f.Tol, toBeat)
}

// shakeViaPlain is [Searcher.shake], with each starting point made as a plain model.
func (f *Searcher) shakeViaPlain(
	template *model.Model, plain *Searcher, leaders []*em.Run, gaps []float64,
) ([]*em.Run, error) {
	plainTemplate, err := plain.Template(f.latestPlain.Params.Start.States())
	if err != nil {
		return nil, err
	}
	start := func(w *infer.Workspace, labels []int32, uniformWeight float64, rng *stats.Random) (*em.Run, error) {
		r, err := plain.startFrom(w, plainTemplate, labels, uniformWeight, rng)
		if err != nil {
			return nil, err
		}
		own := *f
		own.within = w
		return own.fromPlain(r.Params, gaps[rng.IntN(len(gaps))])[0], nil
	}
	const cost = 6 // an update costs several plain ones, and those have been shaken already
	return f.shake(template, leaders, start, cost)
}

// twins serves states that differ only in how long they last, which a plain model can hardly tell apart. If the
// winner gains little on a model with one state fewer, it gives each state of that one a short and a long twin.
func (f *Searcher) twins(winner *em.Run) (runs []*em.Run, err error) {
	const haste = 3 // by which one twin is left sooner, and the other later
	n, smaller := winner.Params.Start.States()-1, []*em.Run{f.latestPlain}
	if f.latestPlain == nil {
		if smaller, err = f.searchFor(n, vec.NegInf); err != nil {
			return nil, err
		}
	}
	if winner.Score()-smaller[0].Score() > twinGain*float64(f.Steps) {
		return nil, nil
	}
	runs = make([]*em.Run, n)
	for i := 0; i < n && err == nil; i++ {
		twin := func(start []float64, rows [][]float64, _ []emit.Params) {
			for _, row := range append(rows, start) {
				row[i], row[n] = row[i]/2, row[i]/2
			}
			stay := rows[i][i] + rows[i][n]
			between := max(1-stay, looseness) / float64(n)
			rows[i][i], rows[i][n] = stay/haste, between
			rows[n][n], rows[n][i] = stay*haste, between
		}
		runs[i], err = f.withStates(smaller[0].Params, append(vec.Identity(n), i), twin)
	}
	return runs, err
}

// A state that gains more than this for each step shows in the values.
const twinGain = 0.02

// fromPlain returns starting points with the kinds that are to be fitted, for rows that lie so far apart.
// There are several where gaps have let the states take places that single moves may not suit.
func (f *Searcher) fromPlain(p model.Params, gap float64) []*em.Run {
	if p.Ends == nil && f.Like.Ends != nil {
		p = f.withEnds(p)
	}
	ways := 1
	if f.Gap > 0 && f.Moves != nil && f.grows() {
		ways = finalists
	}
	return vec.Map(f.placings(f.meter(), p, ways), func(p model.Params) *em.Run { return f.withKinds(p, gap) })
}

func (f *Searcher) withKinds(p model.Params, gap float64) *em.Run {
	kind := f.Like.Transitions
	if f.latest != nil && f.latest.Params.Transitions.Traits().Jumps { // in the form that has won so far
		kind = f.latest.Params.Transitions
	}
	if p.Start = f.Like.Start.Like(p.Start.(initial.Fixed)); !kind.Traits().Plain {
		p.Transitions = kind.Like(matrixOf(p), gap)
	}
	p.Inputs, p.Center = f.Like.Inputs, p.Center[:min(len(p.Center), f.Like.Inputs)]
	return &em.Run{Params: p.WithClusters(p.Clusters).Absorbed(f.meter())}
}

// gapScales returns the typical gap and, where rows come in bursts, the typical one between those.
func (f *Searcher) gapScales() []float64 {
	const burst = 10 // times the typical gap
	if f.Gap == 0 {
		return []float64{1}
	}
	var long []float64
	for _, s := range f.Samples {
		for t := 1; t < s.Len(); t++ {
			if gap := s.Gaps()[t]; gap > burst*f.Gap {
				long = append(long, gap)
			}
		}
		f.meter().AddNumbers(s.Len())
	}
	const leastLongShare = 0.01 // fewer are outages, which say little of the transitions
	if float64(len(long)) < leastLongShare*float64(f.Steps) {
		return []float64{f.Gap}
	}
	slices.Sort(long)
	return []float64{f.Gap, long[len(long)/2]}
}
