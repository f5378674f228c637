package train

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// oddsInputs lists those that some odds or rates read, and reports whether any have slopes, if only on a cycle.
func oddsInputs(m *model.Model) (inputs []int, found bool) {
	for _, line := range m.Given.Lines() {
		if line.EachOddsSlope != nil {
			inputs, found = append(inputs, line.On...), true
		}
	}
	slices.Sort(inputs)
	return slices.Compact(inputs), found
}

// restrain sets the restraint if the fit is left to its defaults, and has odds or rates with slopes.
func (f *fitter) restrain(sequences []emit.Sequence, m *model.Model) error {
	inputs, found := oddsInputs(m)
	if !found || f.Tol == 0 {
		return nil
	}
	spreads, own := make([]float64, m.Given.Inputs), f.ownShares(inputs)
	for i, input := range inputs {
		read := inputReading(m, input)
		median := typicalValue(sequences, read)
		others := sortedSample(sequences, func(seq emit.Sequence, t int) (float64, bool) {
			x, counts := read(seq, t)
			return x, counts && x != median
		})
		if err := checkInput(sequences, read, median, others); err != nil {
			return err
		}
		spreads[input] = own[i] * spreadOf(median, others)
	}
	if f.asked.DefaultSmoothing {
		f.Restraint = &param.Restraint{Spreads: spreads, SharedInputs: f.SharedInputs}
	}
	return nil
}

// checkInput refuses a value so far out that it would have all the curvature of a Newton step, and keep the slope at 0.
func checkInput(sequences []emit.Sequence, read reading, median float64, others []float64) error {
	const farthest = 1e7 // times the range of the middle four fifths
	if len(others) == 0 {
		return nil
	}
	span := max(median, others[len(others)-1-len(others)/10]) - min(median, others[len(others)/10])
	for k, seq := range sequences {
		for t := range seq.Len() {
			if x, counts := read(seq, t); counts && math.Abs(x-median) > farthest*span {
				return &fault.Sequence{Sequence: k, Err: &fault.Value{Position: t, Value: x, Problem: "is an input so far " +
					"from the others that it alone would decide its slope; replace it if it is a code, or take logs"}}
			}
		}
	}
	return nil
}

// ownShares returns the share of each input's deviation that the others do not explain. Inputs that go together, as a
// year and its square do, have large slopes that all but cancel.
func (f *fitter) ownShares(inputs []int) []float64 {
	const enough, ridge = 10_000, 1e-12 // steps; and what keeps inputs that determine each other apart
	n := len(inputs)
	if n < 2 {
		return []float64{1}
	}
	moments, point := &stats.NewMoments(f.meter(), 1, n, true)[0], make([]float64, n)
	for _, s := range f.Samples {
		for t := 0; t < s.Len(); t += 1 + f.Steps/enough {
			for i, input := range inputs {
				point[i] = s.Sequence[f.Emissions.Channels+input].Values[t]
			}
			if f.meter().AddNumbers(n * n); !floats.HasNaN(point) {
				moments.AddPoint(1, point)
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
