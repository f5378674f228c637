package search

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// With clusters, a starting point deals out the sequences, and then gives each cluster's steps their states. The
// best few then climb, by trading states and by dealing their sequences again.

func (f *Searcher) isClustered(template *model.Model) bool {
	return f.layout.States() == template.States && f.layout.Clusters.Count() > 1
}

// A guesser returns a state for each step of one cluster's sequences, which are the data of own.
type guesser func(cluster int, own *Searcher) ([]int32, error)

// dealtWeight is what a step gives to all states in start number i, so that its sequence can still change its cluster.
func (f *Searcher) dealtWeight(i int) float64 {
	weights := []float64{0.1, 0.01, 0.5}
	if f.Emissions.Lags > 0 {
		// The steps at other levels would draw every state's line toward a random walk.
		weights = []float64{vanishingWeight, 0.1, vanishingWeight}
	}
	return weights[i%len(weights)]
}

// Most deals grow their states. One in so many guesses them at random, which reaches other optima.
const dealsPerRandomGuess = 4

// settling is the race of starts with clusters, whose sequences soon settle in one.
var settling = heats{first: 3, last: screeningUpdates, staying: finalists}

func (f *Searcher) screenClusters(template *model.Model, toBeat float64) (leaders []*em.Run, err error) {
	starts, err := f.dealtStarts(template)
	if err != nil {
		return nil, err
	} else if !f.grows() {
		return f.distinct(starts), nil
	}
	// The best few starts climb in turn, until enough have reached the best optimum. Two are, if none has missed it and
	// optima are few. Where they are many, none may have missed it, since a poor one can be the easiest to reach.
	const enoughHits = 3
	var tops []*em.Run
	climbs := min(len(starts), f.effort(template, mostClimbs))
	for i, start := range starts[:climbs] {
		f.Progress(shareOfStarts + (1-shareOfStarts)*float64(i)/float64(climbs))
		top, err := f.climb(template, start, uint64(i))
		if err != nil {
			return nil, err
		}
		tops = append(tops, top)
		// Starts remain as rivals, since all may climb to one optimum where a richer model would prefer another.
		leaders = f.distinct(slices.Concat(tops, starts))
		hits := vec.Count(tops, func(r *em.Run) bool { return f.alike(r, leaders[0]) })
		agreed := hits == len(tops) && hits >= enoughHits
		if !isDealt(template.Given) {
			agreed = hits == len(tops) && hits >= min(climbs, 2) || hits >= enoughHits
		}
		if agreed || leaders[0].LogLikelihood < toBeat {
			return leaders, nil
		}
	}
	if f.Observed {
		return leaders, nil
	}
	return f.shake(template, leaders, f.starter(template), plainCost)
}

// dealtStarts returns the best optima of some random deals, best first.
func (f *Searcher) dealtStarts(template *model.Model) (best []*em.Run, err error) {
	_, count := f.restarts(template)
	for done := 0; done < count; done += largestBatch {
		runs := make([]*em.Run, min(largestBatch, count-done))
		err := f.each(len(runs), func(w *infer.Workspace, i int) (err error) {
			rng := stats.NewRandom(f.Seed, uint64(done+i)+1)
			d, guess := f.dealt(w, vec.Identity(len(f.Samples)), f.layout.Clusters.Count(), rng), f.byGrowing(rng)
			if (i+1)%dealsPerRandomGuess == 0 {
				guess = f.atRandom(rng)
			}
			runs[i], err = f.startFromDeal(w, template, d, guess, f.dealtWeight(i), rng)
			return err
		})
		if err == nil && count > 1 {
			err = f.race(runs, settling, vec.NegInf)
		}
		if err != nil {
			return nil, err
		}
		best = append(best, runs...)
		slices.SortStableFunc(best, better)
		best = slices.CompactFunc(best, f.alike)
		best = slices.Clone(best[:min(len(best), mostClimbs)])
	}
	return best, nil
}

// climb trades states, regroups sequences and rearranges states in turn, until none gains.
func (f *Searcher) climb(template *model.Model, r *em.Run, number uint64) (*em.Run, error) {
	rng := stats.NewRandom(f.Seed, math.MaxUint32+number)
	trade := func() ([]*em.Run, error) { return f.traded(r, rng) }
	regroup := func() ([]*em.Run, error) { return f.regrouped(template, r, rng) }
	rearrange := func() ([]*em.Run, error) { return f.rearranged(r) }
	moves := []func() ([]*em.Run, error){regroup}
	if !f.Observed {
		moves = []func() ([]*em.Run, error){trade, regroup, rearrange}
	}
	for round, next := 0, 0; next < len(moves) && round < mostRounds; round++ {
		rivals, err := moves[next]()
		if err == nil {
			err = f.race(rivals, heats{settling.first, settling.last, 1}, r.Score())
		}
		if err != nil {
			return nil, err
		}
		if next++; len(rivals) > 0 && f.beats(rivals[0], r) {
			r, next = rivals[0], 0
		}
	}
	return r, nil
}

// ofCluster returns a searcher for one cluster's model of some sequences.
func (f *Searcher) ofCluster(w *infer.Workspace, cluster int, sequences []int) *Searcher {
	own := f.on(w, vec.Pick(f.Samples, sequences))
	own.within, own.Clusters, own.Progress = w, nil, func(float64) {}
	own.latest, own.latestPlain = nil, nil
	own.layout = f.layout.Part(f.layout.Clusters.Members(cluster))
	own.layout.Clusters = nil
	return own
}

// startFromDeal returns the model that explains a deal, with the states that are guessed in each cluster.
func (f *Searcher) startFromDeal(
	w *infer.Workspace, template *model.Model, d deal, guess guesser, uniformWeight float64, rng *stats.Random,
) (*em.Run, error) {
	labels := slices.Repeat([]int32{emit.Missing}, f.Steps)
	bySequence := f.bySequence(labels)
	for cluster, sequences := range d {
		own, states := f.ofCluster(w, cluster, sequences), f.layout.Clusters.Members(cluster)
		if own.Observations == 0 {
			continue
		}
		within, err := guess(cluster, own)
		if err != nil {
			return nil, err
		}
		for k, part := range own.bySequence(within) {
			for t, label := range part {
				if label != emit.Missing {
					bySequence[sequences[k]][t] = int32(states[label])
				}
			}
		}
	}
	return f.startFrom(w, template, labels, uniformWeight, rng)
}

// bySequence cuts up a label for each step of the data.
func (f *Searcher) bySequence(labels []int32) [][]int32 {
	return vec.Map(f.Samples, func(s em.Sample) (own []int32) {
		own, labels = labels[:s.Len()], labels[s.Len():]
		return own
	})
}

func (f *Searcher) atRandom(rng *stats.Random) guesser {
	return func(_ int, own *Searcher) ([]int32, error) {
		x := own.features(own.meter())
		if f.Observed {
			return x.symbols[0], nil
		}
		return x.guess(own.meter(), own.layout.States(), rng.IntN(2), rng), nil
	}
}

// byGrowing guesses by a model that is grown on the cluster's sequences alone.
func (f *Searcher) byGrowing(rng *stats.Random) guesser {
	return func(cluster int, own *Searcher) (_ []int32, err error) {
		var runs []*em.Run
		part, states := own, own.layout.States()
		if part.Seed = uint64(rng.IntN(math.MaxInt32)); own.Steps > leastSample {
			part = own.sampled(max(leastSample/2, own.leastSampleOfLayout()))
		}
		if states > 1 && f.grows() && !f.Observed {
			if runs, err = part.grown(states); err == nil {
				err = part.race(runs, trial, vec.NegInf)
			}
		}
		if fault.IsParam(err) || err == nil && len(runs) == 0 { // a few steps may allow no model
			return f.atRandom(rng)(cluster, own)
		} else if err != nil {
			return nil, err
		}
		owned, err := own.stepsOfStates(own.loosened(runs[0]).Params, rng)
		return own.labels(owned), err
	}
}

// A regrouping is a way to make a rival, mostly from two of the clusters.
type regrouping int

const (
	searchAll    regrouping = iota // every cluster keeps its sequences
	swapPair                       // which matters if the two have different numbers of states
	splitMisfits                   // one takes what is explained worst
	redealPair
	splitOther // one takes a part of the other's sequences, and leaves its own to the rest
)

var regroupings = []regrouping{
	searchAll, swapPair, splitMisfits, splitMisfits, redealPair, splitOther, redealPair, splitOther,
}

// regrouped returns rivals of a run, in which its clusters are searched again or some of its sequences dealt again.
func (f *Searcher) regrouped(template *model.Model, r *em.Run, rng *stats.Random) ([]*em.Run, error) {
	owned, err := f.stepsOfStates(r.Params, rng)
	if err != nil {
		return nil, err
	}
	labels, count := f.bySequence(f.labels(owned)), f.layout.Clusters.Count()
	present := make(deal, count)
	for k, own := range labels {
		if len(own) > 0 {
			present[f.layout.Clusters[own[0]]] = append(present[f.layout.Clusters[own[0]]], k)
		}
	}
	runs, seed := make([]*em.Run, len(regroupings)), uint64(rng.IntN(math.MaxInt32))
	return runs, f.each(len(runs), func(w *infer.Workspace, i int) (err error) {
		rng := stats.NewRandom(seed, uint64(i))
		d, order, guess := slices.Clone(present), rng.Perm(count), f.byGrowing(rng)
		a, b := order[0], order[1]
		changed, both := []int{a, b}, slices.Sorted(slices.Values(slices.Concat(d[a], d[b])))
		switch regroupings[i] {
		case searchAll:
			changed = order
		case swapPair:
			d[a], d[b] = d[b], d[a]
		case splitMisfits:
			const leastShare = 0.05
			parts, err := f.byMisfit(w, r.Params, both, math.Pow(leastShare, (1+rng.Open())/2))
			if err != nil {
				return err
			}
			d[a], d[b] = parts[0], parts[1]
		case redealPair:
			parts := f.dealt(w, both, 2, rng)
			d[a], d[b] = parts[0], parts[1]
		case splitOther:
			parts := f.dealt(w, d[b], 2, rng)
			d[a], d[b] = parts[0], parts[1]
		}
		runs[i], err = f.startFromDeal(w, template, d, func(cluster int, own *Searcher) ([]int32, error) {
			if slices.Contains(changed, cluster) {
				return guess(cluster, own)
			}
			return vec.Map(slices.Concat(vec.Pick(labels, d[cluster])...),
				func(state int32) int32 { return int32(f.layout.Within[state]) }), nil
		}, f.dealtWeight(i), rng)
		return err
	})
}
