package search

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/initial"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/transit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// The ends are seen, so there is nothing to search for in them. The other states are found in the steps before any
// end, and the ends are then added.

// setEndsAside makes a copy of a searcher one for those other states. It takes a step in an end as missing.
func (f *Searcher) setEndsAside() {
	ends := len(f.Like.Ends)
	if ends == 0 {
		return
	}
	samples := slices.Clone(f.Samples)
	for i := range samples {
		samples[i].Sequence = samples[i].WithoutEnds()
	}
	f.Data, f.Like.Ends = f.With(f.meter(), samples), nil
	if f.layout != nil {
		f.layout = f.layout.Part(vec.Identity(f.layout.States() - ends))
	}
}

// withEnds adds the ends to a plain model of the other states. Each is entered about as often as the data enter it.
func (f *Searcher) withEnds(p model.Params) model.Params {
	const unseen = 0.5 // a pseudocount, which keeps an end possible
	living, ends := p.Start.States(), len(f.Like.Ends)
	first, later, steps := vec.Filled(ends, unseen), vec.Filled(ends, unseen), 1.0
	for _, s := range f.Samples {
		switch t := s.Lifetime(); {
		case t == s.Len():
		case t == 0:
			first[s.EndAt(t)]++
		default:
			later[s.EndAt(t)]++
		}
		steps += float64(s.Lifetime())
	}
	joined := func(probs, more []float64, total float64) []float64 {
		row := slices.Concat(probs, vec.Divided(more, total))
		return vec.Divided(row, vec.Sum(row))
	}
	rows := vec.Generate(living+ends, func(i int) []float64 {
		if i >= living {
			return vec.Uniform(living + ends)
		}
		// States that emit alike may still differ in their risk, which EM finds only from a start where they do.
		tilt := 0.5 + (float64(i)+0.5)/float64(living)
		return joined(matrixOf(p)[i], later, steps/tilt)
	})
	standIns := append(vec.Identity(living), make([]int, ends)...)
	p.Emissions = vec.Map(p.Emissions, func(e emit.Params) emit.Params { return e.Reordered(f.meter(), standIns) })
	p.Start = initial.Fixed(joined(p.Start.(initial.Fixed), first, float64(len(f.Samples))))
	p.Transitions, p.Ends, p.Clusters = transit.Matrix{Prob: rows}, model.LastStates(ends, living+ends), nil
	return p.Absorbed(f.meter())
}
