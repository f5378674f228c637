package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// An input of a regression may lie at another level in each state, as the load of a machine does. A line through all
// the steps then explains the states away, and a few steps from a distant group hold a state's slope where it is.
// EM mends neither, so the groups of the input are starting points of their own.

// groupings returns labels that part the steps into so many groups of an input, for the few inputs that show them best.
func (f *Searcher) groupings(count int) [][]int32 {
	const most = 3
	type grouping struct {
		labels []int32
		gain   float64
	}
	var read []int
	for _, shape := range f.Like.Shapes() {
		read = append(read, shape.On...)
	}
	var best []grouping
	for _, input := range slices.Compact(slices.Sorted(slices.Values(read))) {
		channel := f.Emissions.Channels + input
		values := joined(f.Samples, f.Steps, func(s *em.Sample) []float64 { return s.Sequence[channel].Values })
		if labels, gain := groups(f.meter(), values, count); labels != nil {
			best = append(best, grouping{labels, gain})
			slices.SortStableFunc(best, func(a, b grouping) int { return cmp.Compare(b.gain, a.gain) })
			best = slices.Delete(best, min(len(best), most), len(best))
		}
	}
	return vec.Map(best, func(g grouping) []int32 { return g.labels })
}

// groups cuts the group that gains most by it, until there are so many. It returns nil if a cut is not evident.
func groups(meter *work.Meter, values []float64, count int) (labels []int32, gain float64) {
	labels = slices.Repeat([]int32{emit.Missing}, len(values))
	known := slices.DeleteFunc(vec.Identity(len(values)), func(t int) bool { return math.IsNaN(values[t]) })
	cuts := []cut{bestCut(meter, values, known)}
	for len(cuts) < count {
		i := vec.Argmax(vec.Map(cuts, func(c cut) float64 { return c.gain }))
		c := cuts[i]
		if c.gain <= evidentGain {
			return nil, 0
		}
		cuts[i], gain = bestCut(meter, values, c.sides[0]), gain+c.gain
		cuts = append(cuts, bestCut(meter, values, c.sides[1]))
	}
	for group, c := range cuts {
		for _, t := range slices.Concat(c.sides[:]...) {
			labels[t] = int32(group)
		}
	}
	return labels, gain
}

// A cut parts the steps of a group by their values.
type cut struct {
	sides [2][]int
	gain  float64
}

// bestCut gains nothing where there are only two values, since neither side would then have a slope.
func bestCut(meter *work.Meter, values []float64, steps []int) (c cut) {
	const leastVariance = 1e-4 // so that even narrow groups gain by being cut cleanly
	own := vec.Pick(values, steps)
	standardize(own)
	threshold, gain := bestThreshold(own, leastVariance)
	for i, t := range steps {
		side := 0
		if own[i] > threshold {
			side = 1
		}
		if c.sides[side] = append(c.sides[side], t); values[t] != values[c.sides[side][0]] {
			c.gain = gain
		}
	}
	meter.AddNumbers(10 * len(steps))
	return c
}

// grouped returns starting points that give each state a group of one input. Two states get those from a split.
func (f *Searcher) grouped(template *model.Model) (runs []*em.Run, err error) {
	if template.States < 3 {
		return nil, nil
	}
	for i, labels := range f.groupings(template.States) {
		r, err := f.startFrom(f.workspace(), template, labels, vanishingWeight, stats.NewRandom(f.Seed, uint64(i)))
		if err != nil {
			return nil, err
		}
		runs = append(runs, r)
	}
	return runs, nil
}
