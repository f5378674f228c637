package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A split is a model of two states for the steps of one, with what it gains on those.
type split struct {
	state  int
	halves *em.Run
	gain   float64
	losers []*em.Run
}

// splits returns the best split of each state that has one, best first. Each is fitted to its state's steps alone,
// so all of them together cost the same for any number of states. It keeps those that are known.
func (f *Searcher) splits(p model.Params, known []split, evident bool) ([]split, error) {
	owned, err := f.stepsOfStates(p, stats.NewRandom(f.Seed, math.MaxUint64-1))
	if err != nil {
		return nil, err
	}
	splits := make([]split, len(owned))
	for _, s := range known {
		splits[s.state] = s
	}
	err = f.each(len(owned), func(w *infer.Workspace, state int) (err error) {
		if splits[state].halves != nil {
			return nil
		}
		own := f.on(w, f.gather(&w.Meter, owned[state], true))
		own.within, own.Stop, own.Stationary, own.layout = w, false, false, nil
		if own.Observations >= 2 {
			splits[state], err = own.split(p, state, evident)
		}
		if fault.IsParam(err) { // a few steps may allow no model, where all of them do
			return nil
		}
		return err
	})
	splits = slices.DeleteFunc(splits, func(s split) bool { return s.halves == nil })
	slices.SortStableFunc(splits, func(a, b split) int { return cmp.Compare(b.gain, a.gain) })
	return splits, err
}

// split takes the data for the steps of one state.
func (f *Searcher) split(p model.Params, state int, evident bool) (s split, err error) {
	rng := stats.NewRandom(f.Seed, uint64(state))
	whole, err := f.withStates(p, []int{state}, nil)
	if err != nil {
		return s, err
	}
	rare, err := f.worstStretch(whole.Params)
	if err != nil {
		return s, err
	}
	proposals := append(f.features(f.meter()).proposals(f.meter(), evident, rng), rare...)
	for _, labels := range f.groupings(2) {
		proposals = append(proposals, proposal{labels, vanishingWeight})
	}
	if len(proposals) == 0 {
		return s, nil
	}
	template, err := f.Template(2)
	runs := make([]*em.Run, len(proposals))
	for i := 0; i < len(runs) && err == nil; i++ {
		runs[i], err = f.startFrom(f.workspace(), template, proposals[i].labels, proposals[i].uniformWeight, rng)
	}
	if err == nil {
		err = f.race(runs, trial, vec.NegInf)
	}
	if err == nil {
		err = f.resume([]*em.Run{whole}, 1, 0, vec.NegInf)
	}
	if err != nil || runs[0].LogLikelihood == vec.NegInf {
		return s, err
	}
	return split{state, runs[0], runs[0].Score() - whole.Score(), runs[1:]}, nil
}

// stepsOfStates draws a state for each step from its posterior. The likeliest state would cut the tails off states
// that overlap, and each would then seem to be two.
func (f *Searcher) stepsOfStates(p model.Params, rng *stats.Random) (owned [][]span, err error) {
	m, err := model.Compile(f.meter(), p)
	if err != nil {
		return nil, err
	}
	owned = make([][]span, m.States)
	before, whole := make([]float64, m.States), f.layout.States() == m.States // or else the data may be windows
	for k := 0; k < len(f.Samples) && err == nil; k++ {
		state := 0
		clear(before)
		err = f.workspace().Posterior(m.Opened(whole, false), &f.Samples[k].Source, func(t int, probs []float64) {
			if t > 0 {
				keepCluster(probs, p.Clusters, state)
			}
			// The state changes as seldom as the posteriors allow: only as its own falls, and to one that rises.
			if t == 0 || probs[state] < before[state] && rng.Open()*before[state] > probs[state] {
				for i, prob := range probs {
					before[i] = max(0, prob-before[i])
				}
				state = max(0, rng.Choose(stats.Cumulative(before)))
				owned[state] = append(owned[state], span{k, t, t})
			}
			owned[state][len(owned[state])-1].hi++
			copy(before, probs)
			keepCluster(before, p.Clusters, state)
		})
	}
	return owned, err
}

// keepCluster makes probabilities those given the cluster of one state, if there are clusters.
func keepCluster(probs []float64, clusters model.Clusters, state int) {
	if clusters == nil {
		return
	}
	for i, cluster := range clusters {
		if cluster != clusters[state] {
			probs[i] = 0
		}
	}
	vec.Divide(probs, max(vec.Sum(probs), stats.LeastCount))
}

// A span is the steps from lo up to hi of one sequence.
type span struct{ sequence, lo, hi int }

// gather returns some spans as data. It joins those of one sequence, or else all, so that regimes which are longer
// than a span still show as long. Lags would reach across a join, so with those the spans stay apart.
func (f *Searcher) gather(meter *work.Meter, spans []span, all bool) (data []em.Sample) {
	for i, at := range spans {
		s := &f.Samples[at.sequence]
		meter.AddNumbers((10 + at.hi - at.lo) * len(s.Sequence))
		if f.Emissions.Lags > 0 {
			data = append(data, em.Sample{Source: s.Slice(at.lo, at.hi), Index: s.Index})
			continue
		}
		if i == 0 || !all && at.sequence != spans[i-1].sequence {
			data = append(data, em.Sample{Index: s.Index})
		}
		data[len(data)-1].Append(&s.Source, at.lo, at.hi)
	}
	return data
}
