package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// A deal has the sequences of each cluster. One that is in none is left to the first update.
type deal [][]int

// dealt parts some sequences by k-means. A sequence's features are how much it has of some random kinds of step:
// early, late, and just before a change.
func (f *Searcher) dealt(w *infer.Workspace, sequences []int, count int, rng *stats.Random) deal {
	const mostKinds, sampledSequences, mostFurtherCenters = 12, 500, 6
	const early, late, beforeChange, perKind = 0, 1, 2, 3
	d, own := make(deal, count), f.on(w, vec.Pick(f.Samples, sequences))
	if own.Observations == 0 {
		return d
	}
	kinds := 2 + rng.IntN(min(f.layout.States(), mostKinds))
	scales := vec.Generate(perKind*kinds, func(int) float64 { return math.Exp(rng.Normal() / 2) })
	points := vec.Map(own.bySequence(own.features(&w.Meter).kinds(&w.Meter, kinds, rng)), func(labels []int32) []float64 {
		point := make([]float64, len(scales))
		for t, kind := range labels {
			if kind != emit.Missing {
				features, half := point[perKind*kind:], early
				if 2*t >= len(labels) {
					half = late
				}
				features[half]++
				if t+1 < len(labels) && labels[t+1] != kind {
					features[beforeChange]++
				}
			}
		}
		for j := range point { // the root gives rare and common kinds about the same noise
			point[j] = scales[j] * math.Sqrt(point[j]/float64(max(1, len(labels))))
		}
		w.AddNumbers(len(labels) + count*len(point))
		return point
	})
	// Any further centers go to one cluster, so that the others may be small.
	owners := rng.Perm(count)
	owners = append(owners, slices.Repeat(owners[:1], rng.IntN(2)*rng.IntN(mostFurtherCenters))...)
	sample := vec.Pick(points, rng.Perm(len(points))[:min(len(points), sampledSequences)])
	centers := stats.KMeans(&w.Meter, sample, len(owners), rng)
	for k, point := range points {
		cluster := owners[stats.Nearest(centers, point)]
		d[cluster] = append(d[cluster], sequences[k])
	}
	return d
}

// byMisfit parts some sequences into those that a model explains worst, which are some share of them, and the rest.
func (f *Searcher) byMisfit(w *infer.Workspace, p model.Params, sequences []int, share float64) (deal, error) {
	m, err := model.Compile(&w.Meter, p)
	perStep := map[int]float64{}
	for i := 0; i < len(sequences) && err == nil; i++ {
		var total float64
		s := &f.Samples[sequences[i]]
		total, err = w.LogLikelihood(&m.Model, &s.Source)
		perStep[sequences[i]] = total / float64(max(1, f.Emissions.Observations(&w.Meter, s.Sequence)))
	}
	ranked := slices.Clone(sequences)
	slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(perStep[a], perStep[b]) })
	worst := int(math.Ceil(share * float64(len(ranked))))
	slices.Sort(ranked[:worst]) // so that equal sequences are neighbours again
	slices.Sort(ranked[worst:])
	return deal{ranked[:worst], ranked[worst:]}, err
}
