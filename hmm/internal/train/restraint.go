package train

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// restraint returns nil unless the fit is left to its defaults, and has odds or rates with slopes.
func (f *fitter) restraint(sequences []emit.Sequence, m *model.Model) param.Restraint {
	hasOdds := func(line param.Line) bool { return line.EachOddsSlope != nil }
	if !f.asked.DefaultSmoothing || f.Tol == 0 || !slices.ContainsFunc(m.Given.Lines(), hasOdds) {
		return nil
	}
	return vec.Generate(m.Given.Inputs, func(input int) float64 {
		return spreadOf(sortedSample(sequences, inputReading(m, input)))
	})
}

// spreadOf returns the median distance of sorted values from their median, of those that have any, which no glitch
// widens. It is at most half their range, as for an input of 0 and 1. Values may also lie in distant groups, of which a
// state has just one. So it is at most twice the width of the densest eighth, as it is for normal values.
func spreadOf(sorted []float64) float64 {
	var distances []float64
	densest, eighth := math.Inf(1), (len(sorted)+7)/8
	for i, x := range sorted {
		if distance := math.Abs(x - sorted[len(sorted)/2]); distance > 0 {
			distances = append(distances, distance)
		}
		if i >= eighth && x > sorted[i-eighth] {
			densest = min(densest, x-sorted[i-eighth])
		}
	}
	if distances == nil {
		return 0
	}
	slices.Sort(distances)
	return min(distances[len(distances)/2], (sorted[len(sorted)-1]-sorted[0])/2, 2*densest)
}

// heldBack returns the steep slopes whose size is the restraint's doing, since one update without it adds much to them.
func (f *fitter) heldBack(m *model.Model) (keys []param.Key, err error) {
	const leastGrowth = 1.12 // a slope that grows less lies about four standard errors from 0, or is hardly steep
	steep := map[param.Key]float64{}
	m.Given.EachOddsSlope(func(key param.Key, slope float64) {
		if f.Restraint.Steepness(key, slope) > 1 {
			steep[key] = slope
		}
	})
	if len(steep) == 0 {
		return nil, nil
	}
	counts, err := f.Counts(f.Pool.Each, f.meter(), m)
	if err != nil {
		return nil, err
	}
	free := f.Options
	free.Restraint = nil
	next, err := m.Update(f.meter(), counts, &free)
	if err != nil {
		return nil, err
	}
	next.Given.EachOddsSlope(func(key param.Key, slope float64) {
		if before, ok := steep[key]; ok && slope/before > leastGrowth {
			keys = append(keys, key)
		}
	})
	return keys, nil
}
