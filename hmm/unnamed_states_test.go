package hmm

import (
	"math"
	"testing"
)

func TestAStateThatNoLabelNamesLearnsFromAllItsSteps(t *testing.T) {
	truth := must(New(sticky(3, 0.9, normals([]float64{0, 3, 6}, []float64{1, 1, 1}))))
	for seed := range uint64(8) {
		labels, seq, _ := truth.Sample(400, seed)
		for step := range labels {
			if labels[step] == 2 || step%3 != 0 {
				labels[step] = Missing
			}
		}
		o := DefaultOptions(3, truth.Shapes()...)
		_, report, err := FitLabeled([]Sequence{seq}, [][]int32{labels}, o)
		if err != nil {
			t.Fatal(err)
		}
		o.Init, o.Tol, o.MaxIter = truth, 0, 200 // which weighs all steps alike
		_, plain, err := FitLabeled([]Sequence{seq}, [][]int32{labels}, o)
		if err != nil || math.Abs(report.LogLikelihood-plain.LogLikelihood) > 0.01 {
			t.Errorf("seed %d: the fit scores %v, and EM from the truth %v (%v)", seed, report.LogLikelihood,
				plain.LogLikelihood, err)
		}
	}
}
