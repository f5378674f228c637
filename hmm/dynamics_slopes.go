package hmm

import (
	"cmp"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/transit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// allSlopes returns for each move those of the inputs, and then those of the cycles.
func (p *Params) allSlopes() ([][][]float64, error) {
	if p.Cycles == nil {
		return p.TransitionCoef, nil
	}
	n, inputs := len(p.Transition), len(p.TransitionOn)
	if err := transit.CheckStates(n); err != nil {
		return nil, err
	}
	terms := inputs + 2*len(p.Cycles)
	all := transit.NoSlopes(n, terms)
	return all, cmp.Or(copySlopes(someSlopes(all, 0, inputs), p.TransitionCoef, param.TransitionCoef),
		copySlopes(someSlopes(all, inputs, terms), p.CycleCoef, param.CycleCoef))
}

// copySlopes takes nil for zeros.
func copySlopes(to, from [][][]float64, name string) error {
	sameShape := func(a, b [][]float64) bool {
		return slices.EqualFunc(a, b, func(a, b []float64) bool { return len(a) == len(b) })
	}
	if len(from) > 0 && !slices.EqualFunc(to, from, sameShape) {
		return fault.BadParam(name, -1, "needs a number for each pair of states and each of its terms")
	}
	for i, row := range from {
		for j, slopes := range row {
			copy(to[i][j], slopes)
		}
	}
	return nil
}

// someSlopes returns those from lo up to hi for each move, or nil if that is none.
func someSlopes(all [][][]float64, lo, hi int) [][][]float64 {
	if lo == hi {
		return nil
	}
	return vec.Map(all, func(row [][]float64) [][]float64 {
		return vec.Map(row, func(slopes []float64) []float64 { return slopes[lo:hi:hi] })
	})
}
