package search

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Cheap data get the most random starts and rounds of shaking. Costlier data get fewer, in about the same time.
const (
	firstStarts, mostStarts, mostRounds = 6, 24, 64
	mostClimbs                          = 8
	cheapUpdate                         = 5e6 // operations
	stepOverhead                        = 400 // those of a step in any model
	clusterEffort                       = 8   // times the work, since the ways to deal out sequences add to the optima
	fewParameters                       = 10  // below which the optima soon become few, and the effort falls with them
)

// Parameters counts a model's free parameters. It can be interrupted, since thousands of states have millions.
func (f *Searcher) Parameters(list param.List) int { return f.Count(metered{list, f.meter()}) }

type metered struct {
	list  param.List
	meter *work.Meter
}

func (m metered) EachSlot(visit func(param.Slot)) {
	m.list.EachSlot(func(slot param.Slot) {
		m.meter.AddNumbers(4)
		visit(slot)
	})
}

// effort returns a number from 1 to most.
func (f *Searcher) effort(template *model.Model, most int) int {
	update := float64(f.Steps) * float64(template.StepCost+stepOverhead)
	if f.isClustered(template) {
		update /= clusterEffort
	}
	size := min(1, float64(f.Parameters(template.Given))/fewParameters)
	return max(1, int(float64(most)*min(size, cheapUpdate/update)))
}

// restarts returns the number of random starts, and how far that may rise where the likelihood is rugged.
func (f *Searcher) restarts(template *model.Model) (least, most int) {
	isMixture := slices.ContainsFunc(template.Given.Shapes(), func(s emit.Shape) bool { return s.Components > 1 })
	switch {
	case f.Restarts > 0:
		return f.Restarts, f.Restarts
	case f.Init != nil, (f.Labeled || template.States == 1 || f.Observed && !f.isClustered(template)) && !isMixture:
		return 1, 1
	}
	return f.effort(template, firstStarts), max(2, f.effort(template, mostStarts))
}

// Needs bounds the runs that a search for so many states holds at once, and the bytes of its copies of the data.
func (f *Searcher) Needs(states int) (runs int, bytes float64) {
	blind := f.hasSurplus(states) || f.mayNeedRival()
	if (f.Init != nil || f.Labeled && f.Components <= 1 && !blind) && f.Restarts <= 1 {
		return 0, 0
	}
	runs = max(2*finalists+firstStarts, min(largestBatch, f.Restarts))
	if (f.grows() || blind) && states <= mostRivals { // it may try a rival for each state
		runs = max(runs, states)
	}
	runs += 2 * finalists // the leaders, also of an earlier search
	if f.Labeled && !blind {
		return runs, 0
	}
	searches := 1 // that hold copies at once
	if f.Clusters != nil {
		runs, searches = runs+largestBatch+2*(mostClimbs+states), f.Threads
	}
	// The steps of a state, their spans, and the labels of the proposals.
	const spansAndLabels = 5
	columns := f.Emissions.Channels + f.Emissions.Inputs + spansAndLabels
	if f.regressors() != nil {
		runs, columns = runs+mostGroupings, columns+groupingColumns
	}
	inBlocks := 0
	for _, shape := range f.Like.Shapes() { // their features
		own := 1 + len(shape.On) + min(shape.Lags, mostLags)
		columns += shape.Channels * (own + min(shape.Lags, 1))
		inBlocks += shape.Channels * max(1+own, min(shape.Symbols, symbolBuckets))
	}
	blocks := min(mostCells, float64(f.Steps)*float64(inBlocks))
	return runs, 8 * (float64(f.Steps)*float64(searches*columns) + blocks*float64(f.Threads))
}
