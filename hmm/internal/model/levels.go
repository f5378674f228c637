package model

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
)

// A level is the log of a mean or of some odds, as a function of the center that it is written at.
type level struct {
	param.Level
	line   int
	anchor param.Key
	on     []int
	origin []float64 // the center at which Log holds
}

type levels []level

func levelsOf(lines []param.Line, origins [][]float64) (all levels) {
	for i, line := range lines {
		if line.Levels == nil {
			continue
		}
		for _, l := range line.Levels() {
			all = append(all, level{l, i, line.Anchors[l.Outcome].Key, line.On, origins[i]})
		}
	}
	return all
}

func (p Params) levels() levels {
	lines := p.Lines()
	return levelsOf(lines, slices.Repeat([][]float64{p.Centers()}, len(lines)))
}

// IsSteep reports whether a mean or some odds at the center are anywhere near the most that a model can hold.
// Every update asks, so it does not list the lines.
func (m *Model) IsSteep() (steep bool) {
	least := math.Exp(-param.MostReadableLog)
	isTiny := func(x float64) bool { return x > 0 && x < least }
	hasTiny := func(probs []float64) bool { return slices.ContainsFunc(probs, isTiny) }
	for _, e := range m.Given.Emissions {
		if len(e.Shape().On) > 0 {
			e.EachSlot(func(slot param.Slot) {
				isMean := slot.Role == param.MeanRole && slot.Range == param.Positive
				steep = steep || isMean && (isTiny(*slot.Value) || isTiny(1 / *slot.Value)) ||
					slot.Range == param.Share && isTiny(*slot.Value)
			})
		}
	}
	return steep || m.Given.Start.On() != nil && hasTiny(m.StartProbs) ||
		m.Given.Transitions.Traits().On != nil && slices.ContainsFunc(m.Step.Prob, hasTiny)
}

func (l *level) signed(center []float64) float64 {
	log := l.Log
	for j, input := range l.on {
		log += l.Slopes[j] * (center[input] - l.origin[input])
	}
	return log
}

// at returns the size of the log at a center.
func (l *level) at(center []float64) float64 { return math.Abs(l.signed(center)) }

// slack keeps a log that a move of the center has brought within its bound clear of it.
const slack = 1

// excess is above 0 at a center that cannot hold the level. Its origin always can.
func (l *level) excess(center []float64) float64 {
	return l.at(center) - max(l.Most, math.Abs(l.Log))
}

func (all levels) largest(center []float64) (largest float64) {
	for i := range all {
		largest = max(largest, all[i].at(center))
	}
	return largest
}

// center returns one that holds all the levels, or nil. It would rather have the present one, or else an origin,
// since that lies among the data.
func (all levels) center(present []float64, origins [][]float64) []float64 {
	best, least := present, all.largest(present)
	if least <= param.MostReadableLog {
		return present
	}
	for _, origin := range origins {
		if largest := all.largest(origin); largest < min(least, param.MostReadableLog) {
			best, least = origin, largest
		}
	}
	return all.nearestCenter(best, origins)
}

// nearestCenter looks from a point for a center that holds all the levels, within the box around that point and some
// others, and returns nil if it finds none. Each level allows a slab, and it projects onto those in turn.
func (all levels) nearestCenter(from []float64, others [][]float64) []float64 {
	const mostRounds = 100 // one is enough for a single input
	center, low, high := slices.Clone(from), slices.Clone(from), slices.Clone(from)
	for _, point := range others {
		for input, x := range point {
			low[input], high[input] = min(low[input], x), max(high[input], x)
		}
	}
	for range mostRounds {
		i := slices.IndexFunc(all, func(l level) bool { return !(l.excess(center) <= 0) })
		if i < 0 {
			return center
		}
		// Distances are in widths of the box, so that the units of the inputs do not matter.
		l, squares := &all[i], 0.0
		for j, input := range l.on {
			reach := l.Slopes[j] * (high[input] - low[input])
			squares += reach * reach
		}
		by := math.Copysign(l.excess(center)+2*slack, l.signed(center)) / squares
		for j, input := range l.on {
			width := high[input] - low[input]
			center[input] = min(max(center[input]-by*l.Slopes[j]*width*width, low[input]), high[input])
		}
	}
	return nil
}
