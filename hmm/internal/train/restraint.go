package train

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"gonum.org/v1/gonum/mat"
)

// oddsInputs lists the inputs of each regression of odds or rates, once for all states. That of a cycle may have none.
func oddsInputs(m *model.Model) (lists [][]int) {
	for _, line := range m.Given.Lines() {
		if line.EachOddsSlope != nil {
			lists = append(lists, line.On)
		}
	}
	return slices.CompactFunc(lists, slices.Equal)
}

// restrain checks the inputs of any odds or rates and, if the smoothing is left to the fit, sets their restraint.
// Plain EM gets neither.
func (f *fitter) restrain(m *model.Model) error {
	lists := oddsInputs(m)
	if lists == nil || f.Tol == 0 {
		return nil
	}
	sequences := f.sequencesOfSamples()
	spreads := vec.Filled(m.Given.Inputs, math.Inf(1))
	for _, inputs := range lists {
		readings := vec.Map(inputs, func(input int) reading { return inputReading(m, input) })
		for i, own := range f.ownShares(readings) {
			median := typicalValue(sequences, readings[i])
			f.meter().AddNumbers(f.Steps)
			others := sortedSample(sequences, func(seq emit.Sequence, t int) (float64, bool) {
				x, counts := readings[i](seq, t)
				return x, counts && x != median
			})
			if err := f.checkInput(readings[i], median, others); err != nil {
				return err
			}
			spreads[inputs[i]] = min(spreads[inputs[i]], own*spreadOf(median, thinned(others)))
		}
	}
	if f.asked.DefaultSmoothing {
		f.Restraint = &param.Restraint{Spreads: spreads, SharedInputs: f.SharedInputs}
	}
	return nil
}

// enoughValues tell the spread of an input, and its correlation with others.
const enoughValues = 10_000

// thinned keeps the order of some values, and both ends.
func thinned(values []float64) []float64 {
	if len(values) <= enoughValues {
		return values
	}
	return vec.Generate(enoughValues, func(i int) float64 { return values[i*(len(values)-1)/(enoughValues-1)] })
}

// ownShares returns the share of each input's deviation that the others do not explain. Inputs that go together, as a
// year and its square do, have large slopes that all but cancel.
func (f *fitter) ownShares(readings []reading) []float64 {
	const ridge = 1e-12 // keeps apart the inputs that determine each other
	n := len(readings)
	if n < 2 {
		return vec.Filled(n, 1)
	}
	moments, point := &stats.NewMoments(f.meter(), 1, n, true)[0], make([]float64, n)
	for _, s := range f.Samples {
		for t := 0; t < s.Len(); t++ {
			complete := true
			for i, read := range readings {
				x, counts := read(s.Sequence, t)
				point[i], complete = x, complete && counts
			}
			if f.meter().AddNumbers(n * n); complete {
				moments.AddPoint(1, point)
				t += f.Steps / enoughValues
			}
		}
	}
	correlation := mat.NewSymDense(n, nil)
	for i := range n {
		correlation.SetSym(i, i, 1+ridge)
		for j := range i {
			if scale := math.Sqrt(moments.Scatter[i*n+i]) * math.Sqrt(moments.Scatter[j*n+j]); scale > 0 {
				correlation.SetSym(i, j, moments.Scatter[i*n+j]/scale)
			}
		}
	}
	var factor mat.Cholesky
	var inverse mat.SymDense
	if !factor.Factorize(correlation) || factor.InverseTo(&inverse) != nil {
		return make([]float64, n)
	}
	return vec.Generate(n, func(i int) float64 { return 1 / math.Sqrt(inverse.At(i, i)) })
}

// spreadOf returns the median distance of the other values from the median, which no glitch widens. It is at most half
// their range, as for an input of 0 and 1. Values may also lie in distant groups, of which a state has just one. So it
// is at most twice the width of the densest eighth of the distinct ones, as it is for normal values.
func spreadOf(median float64, others []float64) float64 {
	if len(others) == 0 {
		return 0
	}
	distances := vec.Map(others, func(x float64) float64 { return math.Abs(x - median) })
	slices.Sort(distances)
	distinct := slices.Compact(slices.Sorted(slices.Values(append(others, median))))
	spread, eighth := min(distances[len(distances)/2], (distinct[len(distinct)-1]-distinct[0])/2), (len(distinct)+7)/8
	for i, x := range distinct[eighth:] {
		spread = min(spread, 2*(x-distinct[i]))
	}
	return spread
}

// heldBack returns the steep slopes whose size is the restraint's doing, since updates without it add much to them.
func (f *fitter) heldBack(m *model.Model) (keys []param.Key, err error) {
	const updates, leastGrowth = 10, 1.25
	steep := map[param.Key]float64{}
	m.Given.EachOddsSlope(func(key param.Key, slope float64) {
		if f.Restraint.Steepness(key, slope) > 1 {
			steep[key] = slope
		}
	})
	if len(steep) == 0 {
		return nil, nil
	}
	free, next := f.Fitter, new(em.Run)
	free.Restraint = nil
	if err := free.Iterate(f.Pool.Each, f.meter(), next, m, em.Limits{Updates: updates}); err != nil {
		return nil, err
	}
	next.Params.EachOddsSlope(func(key param.Key, slope float64) {
		if before, ok := steep[key]; ok && slope/before > leastGrowth {
			keys = append(keys, key)
		}
	})
	return keys, nil
}
