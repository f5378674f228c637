package train

import (
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/initial"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/search"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/transit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Among millions of unlabelled steps, each weighs so little that its symbol could pass for absent.
func TestSymbolOfAnUnlabelledStepStaysPossible(t *testing.T) {
	p := model.Params{Start: initial.Fixed{1, 0}, Transitions: transit.Matrix{Prob: [][]float64{{0.5, 0.5}, {0, 1}}},
		Inputs: 1, Emissions: []emit.Params{emit.Categorical{Prob: [][]float64{{0.9, 0.1}, {0.1, 0.9}},
			On: []int{0}, Coef: [][][]float64{{{0}, {1}}, {{0}, {1}}}}}}
	m, err := model.Compile(new(work.Meter), p)
	if err != nil {
		t.Fatal(err)
	}
	sequences := []emit.Sequence{
		{{Symbols: []int32{0, 1}}, {Values: []float64{-1, 1}}},
		{{Symbols: []int32{1}}, {Values: []float64{0}}},
	}
	f, err := newFitter(sequences, [][]int32{{0, 1}, {emit.Missing}},
		Options{Plan: search.Plan{Like: p, Init: m, MaxIter: 1, Tol: 1}, States: 2})
	if err != nil {
		t.Fatal(err)
	}
	f.UnlabeledWeight = 1e-7
	if m, err = f.withoutAbsentSymbols(f.Init); err != nil {
		t.Fatal(err)
	}
	probs := m.Given.Emissions[0].(emit.Categorical).Prob
	if probs[0][1] == 0 || probs[1][0] != 0 {
		t.Errorf("the probabilities are %v, but only the second state lacks a symbol", probs)
	}
}
