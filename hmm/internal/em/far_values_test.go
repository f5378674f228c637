package em

import (
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/initial"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/transit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// No state is ever left. The first explains both values best, though each alone is far likelier in another.
func TestPosteriorsSurviveLogsBeyondWholeNumbers(t *testing.T) {
	w := new(infer.Workspace)
	for far := 1e3; far < 1e40; far *= 7 {
		m := normals(t, w, initial.Fixed{0.5, 0.5, 0}, [][]float64{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, 0, -far, 2*far)
		counts, err := fitterOf(t, w, m, []float64{-far, 2 * far}).Counts(work.Serial(w), &w.Meter, m)
		if want := []float64{1, 0, 0}; err != nil || !floats.EqualApprox(counts.Start, want, 1e-12) ||
			!(floats.Sum(counts.Transition[0]) < 1+1e-12) {
			t.Errorf("at %v: %+v, %v", far, counts, err)
		}
	}
}

func fitterOf(t *testing.T, w *infer.Workspace, m *model.Model, sequences ...[]float64) *Fitter {
	data, err := NewData(&w.Meter, m, vec.Map(sequences, func(values []float64) emit.Sequence {
		return emit.Sequence{{Values: values}}
	}), nil, 0, new(param.Options))
	if err != nil {
		t.Fatal(err)
	}
	return &Fitter{Data: data, UnlabeledWeight: 1}
}

func normals(t *testing.T, w *infer.Workspace, start initial.Fixed, rows [][]float64, means ...float64) *model.Model {
	states := vec.Map(means, func(mean float64) emit.Mixture {
		return emit.Mixture{Components: []emit.Normal{{Mean: []float64{mean}, Variance: []float64{1}}}}
	})
	m, err := model.Compile(&w.Meter, model.Params{Start: start, Transitions: transit.Matrix{Prob: rows},
		Emissions: []emit.Params{emit.Gaussian{States: states}}})
	if err != nil {
		t.Fatal(err)
	}
	return m
}
