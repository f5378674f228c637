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
)

// With clusters, a starting point deals out the sequences, and then gives each cluster's steps their states. The
// winner's clusters are searched again on their own sequences, and its sequences are dealt again, while that gains.

func (f *Searcher) isClustered(template *model.Model) bool {
	return f.layout.States() == template.States && f.layout.Clusters.Count() > 1
}

// A deal has the sequences of each cluster. One that is in none is left to the first update.
type deal [][]int

// A guesser returns a state for each step of one cluster's sequences, which are the data of own.
type guesser func(cluster int, own *Searcher) ([]int32, error)

// dealtWeights are what a step gives to all states, so that its sequence can still change its cluster.
var dealtWeights = []float64{0.1, 0.01, 0.5}

func (f *Searcher) screenClusters(template *model.Model, toBeat float64) (leaders []*em.Run, err error) {
	_, starts := f.restarts(template)
	for done := 0; done < starts; done += largestBatch {
		runs := make([]*em.Run, min(largestBatch, starts-done))
		err := f.each(len(runs), func(w *infer.Workspace, i int) (err error) {
			rng := stats.NewRandom(f.Seed, uint64(done+i)+1)
			d := f.dealt(w, vec.Identity(len(f.Samples)), f.layout.Clusters.Count(), rng)
			runs[i], err = f.startFromDeal(w, template, d, f.atRandom(rng), dealtWeights[i%len(dealtWeights)], rng)
			return err
		})
		if err == nil && starts > 1 {
			err = f.race(runs, screening, toBeat)
		}
		if err != nil {
			return nil, err
		}
		leaders = f.distinct(slices.Concat(leaders, runs))
	}
	const patience = 2 // rounds in a row that may gain nothing
	rounds := f.effort(template, mostRegroupings)
	for round, idle := 0, 0; f.grows() && round < rounds && idle < patience; round++ {
		f.Progress(shareOfStarts + (1-shareOfStarts)*float64(round)/float64(rounds))
		winner := leaders[0]
		rivals, err := f.regrouped(template, leaders[min(idle, len(leaders)-1)], round)
		if err == nil {
			err = f.race(rivals, duel, max(toBeat, winner.Score()))
		}
		if err != nil {
			return nil, err
		}
		if leaders = f.distinct(append(leaders, rivals...)); leaders[0].LogLikelihood < toBeat {
			break
		}
		if idle++; f.beats(leaders[0], winner) {
			idle = 0
		}
	}
	if !f.grows() || f.Observed || leaders[0].LogLikelihood < toBeat || !f.isRugged(template, leaders, leaders) {
		return leaders, nil
	}
	return f.shake(template, leaders)
}

// ofCluster returns a searcher for one cluster's model of some sequences.
func (f *Searcher) ofCluster(w *infer.Workspace, cluster int, sequences []int) *Searcher {
	own := f.on(w, vec.Pick(f.Samples, sequences))
	own.within, own.Clusters, own.Progress = w, nil, func(float64) {}
	own.latest, own.latestPlain, own.Restarts, own.Tol = nil, nil, 2, own.RoughTol()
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

// bySearch guesses by the best model of the cluster's sequences alone.
func (f *Searcher) bySearch(rng *stats.Random) guesser {
	if f.Observed {
		return f.atRandom(rng)
	}
	return func(_ int, own *Searcher) ([]int32, error) {
		own.Seed = uint64(rng.IntN(math.MaxInt32))
		template, err := own.Template(own.layout.States())
		if err != nil {
			return nil, err
		}
		part := own
		if size := own.sampleSize(template); size < own.Steps {
			part = own.sampled(size)
		}
		leaders, err := part.screen(template, vec.NegInf)
		if err != nil {
			return nil, err
		}
		owned, err := own.stepsOfStates(own.loosened(leaders[0]).Params, rng)
		return own.labels(owned), err
	}
}

// regrouped returns rivals of a run, in which its clusters are searched again or some of its sequences dealt again.
func (f *Searcher) regrouped(template *model.Model, r *em.Run, round int) ([]*em.Run, error) {
	const searches, redeals = 2, 6
	owned, err := f.stepsOfStates(r.Params, stats.NewRandom(f.Seed, uint64(round)))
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
	runs := make([]*em.Run, searches+redeals)
	return runs, f.each(len(runs), func(w *infer.Workspace, i int) (err error) {
		rng := stats.NewRandom(f.Seed, math.MaxUint32+uint64(round*len(runs)+i))
		d, order, guess := slices.Clone(present), rng.Perm(count), f.bySearch(rng)
		a, b := order[0], order[1]
		changed := []int{a, b}
		switch {
		case i == 0:
			changed = order
		case i < searches: // which matters if they have different numbers of states
			d[a], d[b] = d[b], d[a]
		default: // one takes a part of another's sequences, and its own are left to the rest or dealt as well
			from := d[b]
			if i%2 == 0 {
				from = slices.Sorted(slices.Values(slices.Concat(d[a], d[b])))
			}
			halves := f.dealt(w, from, 2, rng)
			d[a], d[b], guess = halves[0], halves[1], f.atRandom(rng)
		}
		runs[i], err = f.startFromDeal(w, template, d, func(cluster int, own *Searcher) ([]int32, error) {
			if slices.Contains(changed, cluster) {
				return guess(cluster, own)
			}
			return vec.Map(slices.Concat(vec.Pick(labels, d[cluster])...),
				func(state int32) int32 { return int32(f.layout.Within[state]) }), nil
		}, dealtWeights[i%len(dealtWeights)], rng)
		return err
	})
}

// dealt parts some sequences by k-means. A sequence's features are how much it has of some random kinds of step:
// early, late, and just before a change.
func (f *Searcher) dealt(w *infer.Workspace, sequences []int, count int, rng *stats.Random) deal {
	const mostKinds, sampledSequences = 12, 500
	d, own := make(deal, count), f.on(w, vec.Pick(f.Samples, sequences))
	if own.Observations == 0 {
		return d
	}
	kinds := 2 + rng.IntN(min(f.layout.States(), mostKinds))
	scales := vec.Generate(3*kinds, func(int) float64 { return math.Exp(rng.Normal() / 2) })
	points := vec.Map(own.bySequence(own.features(&w.Meter).kinds(&w.Meter, kinds, rng)), func(labels []int32) []float64 {
		point := make([]float64, len(scales))
		for t, kind := range labels {
			if kind != emit.Missing {
				point[3*int(kind)+2*t/len(labels)]++
				if t+1 < len(labels) && labels[t+1] != kind {
					point[3*kind+2]++
				}
			}
		}
		for j := range point { // the root gives rare and common kinds about the same noise
			point[j] = scales[j] * math.Sqrt(point[j]/float64(max(1, len(labels))))
		}
		w.AddNumbers(len(labels) + count*len(point))
		return point
	})
	centers := stats.KMeans(&w.Meter, vec.Pick(points, rng.Perm(len(points))[:min(len(points), sampledSequences)]), count, rng)
	for k, point := range points {
		nearest := stats.Nearest(centers, point)
		d[nearest] = append(d[nearest], sequences[k])
	}
	return d
}
