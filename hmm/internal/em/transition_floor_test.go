package em

import (
	"math"
	"slices"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/initial"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/transit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// The second state is all but never left. The floor may stand in for that only while the data do not leave it either.
func TestTransitionFloorChangesNoCount(t *testing.T) {
	at := func(mean float64) emit.Mixture {
		return emit.Mixture{Components: []emit.Normal{{Mean: []float64{mean}, Variance: []float64{1}}}}
	}
	w := new(infer.Workspace)
	m, err := model.Compile(&w.Meter, model.Params{
		Start:       initial.Fixed{0.5, 0.5},
		Transitions: transit.Matrix{Prob: [][]float64{{0.9, 0.1}, {1e-250, 1}}},
		Emissions:   []emit.Params{emit.Gaussian{States: []emit.Mixture{at(0), at(40)}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	for returns, values := range map[bool][]float64{false: {0, 1, 39, 41, 40}, true: {0, 1, 39, 41, 0, -1}} {
		data, err := NewData(&w.Meter, m, []emit.Sequence{{{Values: values}}}, nil, 0, new(param.Options))
		if err != nil {
			t.Fatal(err)
		}
		f, s := Fitter{Data: data, UnlabeledWeight: 1}, shortcuts{}
		got, _ := f.eStep(work.Serial(w), &w.Meter, &s, m)
		want, _ := f.Counts(work.Serial(w), &w.Meter, m)
		if s.floorFailed != returns || math.Abs(got.LogLikelihood-want.LogLikelihood) > 1e-9 ||
			!floats.EqualApprox(slices.Concat(got.Transition...), slices.Concat(want.Transition...), 1e-12) {
			t.Errorf("for %v, %+v gives %+v, want %+v", values, s, got, want)
		}
	}
}
