package transit

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/solve"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// The kinds that depend on inputs have slopes, by [from][to][term].

// NoSlopes returns some that are all 0.
func NoSlopes(states, terms int) [][][]float64 {
	return vec.Generate(states, func(int) [][]float64 { return vec.Matrix(states, terms) })
}

func coefKey(name string, from, to, term int) param.Key {
	return param.Key{Name: name, State: from, Other: to, Component: term}
}

// checkSlopes takes those of some inputs, and then of so many waves.
func checkSlopes(coef [][][]float64, on []int, waves, states, inputs int) error {
	if len(on)+waves == 0 || slices.ContainsFunc(on, func(input int) bool { return input < 0 || input >= inputs }) {
		return fault.BadParam(param.TransitionCoef, -1, "is for no input, or for one that the model does not have")
	}
	if len(coef) != states {
		return fault.BadParam(param.TransitionCoef, -1, "has %d rows for %d states", len(coef), states)
	}
	for i, row := range coef {
		if !solve.ValidCoefs(row, states, len(on)+waves) {
			return fault.BadParam(param.TransitionCoef, i, "needs a finite number for each next state and input")
		}
	}
	return nil
}

func reorderedSlopes(m *work.Meter, coef [][][]float64, order []int) [][][]float64 {
	return vec.Map(vec.Pick(coef, order), func(row [][]float64) [][]float64 {
		return m.MapRows(vec.Pick(row, order), slices.Clone)
	})
}
