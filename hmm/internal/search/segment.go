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
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// In a chain that never goes back, two states may emit alike and differ only in when they come. No split of the values
// finds those, but cutting a sequence at its changes does.

// segmented returns a starting point from each of the longest few sequences, if the layout is such a chain.
func (f *Searcher) segmented(template *model.Model) ([]*em.Run, error) {
	const blocksPerState, mostBlocks = 40, 500
	n := template.States
	if f.layout.States() != n || n > mostBlocks {
		return nil, nil
	}
	order := f.layout.oneWayOrder(f.meter())
	if order == nil {
		return nil, nil
	}
	longest := slices.DeleteFunc(vec.Identity(len(f.Samples)), func(k int) bool { return f.Samples[k].Len() < n })
	slices.SortStableFunc(longest, func(a, b int) int { return f.Samples[b].Len() - f.Samples[a].Len() })
	runs := make([]*em.Run, min(len(longest), finalists))
	err := f.each(len(runs), func(w *infer.Workspace, i int) (err error) {
		k := longest[i]
		x := f.on(w, f.Samples[k:k+1]).features(&w.Meter)
		b := x.inBlocks(&w.Meter, max(x.steps/(blocksPerState*n), (x.steps+mostBlocks-1)/mostBlocks), math.Inf(1))
		if len(b.columns) == 0 || len(b.columns[0]) < n {
			return nil
		}
		labels, segments := slices.Repeat([]int32{emit.Missing}, f.Steps), bestSegments(&w.Meter, b.columns, n)
		copy(f.bySequence(labels)[k], b.labels(func(block int) int32 { return int32(order[segments[block]]) }))
		runs[i], err = f.counted(w, template, labels, vanishingWeight, true, stats.NewRandom(f.Seed, uint64(i)))
		return err
	})
	return slices.DeleteFunc(runs, func(r *em.Run) bool { return r == nil }), err
}

// oneWayOrder returns the states so that every move leads to a later one, or nil if some chain of moves leads back.
func (l *Layout) oneWayOrder(meter *work.Meter) []int {
	leads, order := l.AcrossGaps(meter).Moves, vec.Identity(l.States())
	for i, row := range leads {
		for j := range i {
			if row[j] && leads[j][i] {
				return nil
			}
		}
	}
	ahead := vec.Map(leads, func(row []bool) int { return vec.Count(row, func(reached bool) bool { return reached }) })
	slices.SortStableFunc(order, func(a, b int) int { return ahead[b] - ahead[a] })
	return order
}

// bestSegments numbers the blocks by so many segments, whose means leave the least squares. It is Bellman's algorithm.
func bestSegments(meter *work.Meter, columns [][]float64, count int) []int {
	blocks := len(columns[0])
	explained := meter.Matrix(blocks+1, blocks) // by the mean of the blocks before the first index, from the second on
	for _, column := range columns {
		for hi, row := range meter.Rows(explained) {
			for lo, sum := hi-1, 0.0; lo >= 0; lo-- {
				sum += column[lo]
				row[lo] += sum * sum / float64(hi-lo)
			}
		}
	}
	best, begins := vec.Filled(blocks+1, vec.NegInf), make([][]int, count)
	best[0] = 0
	for segment := range begins {
		next := vec.Filled(blocks+1, vec.NegInf)
		begins[segment] = make([]int, blocks+1)
		for hi, row := range meter.Rows(explained) {
			for lo, own := range row[:hi] {
				if best[lo]+own > next[hi] {
					next[hi], begins[segment][hi] = best[lo]+own, lo
				}
			}
		}
		best = next
	}
	segments, hi := make([]int, blocks), blocks
	for segment, own := range slices.Backward(begins) {
		vec.Fill(segments[own[hi]:hi], segment)
		hi = own[hi]
	}
	return segments
}
