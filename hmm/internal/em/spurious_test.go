package em

import (
	"math"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/initial"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Without its spurious gain, a step that a state fits exactly is worth no more than a typical step of another.
func TestACollapsedStateGainsNothingFromItsSteps(t *testing.T) {
	w := new(infer.Workspace)
	sound := vec.Generate(200, func(i int) float64 { return math.Sin(float64(i)) })
	m := normals(t, w, initial.Fixed{0.5, 0.5}, [][]float64{{0.5, 0.5}, {0.5, 0.5}}, 0, 30)
	counts, err := fitterOf(t, w, m, sound, []float64{30, 30, 30}).Counts(work.Serial(w), &w.Meter, m)
	if err == nil {
		m, err = m.Update(&w.Meter, counts, &param.Options{StepSize: 1})
	}
	if err != nil {
		t.Fatal(err)
	}
	spike := distuv.Normal{Sigma: math.Sqrt(counts.Emissions[0].Floors[0].Variance)}
	typical := -distuv.Normal{Sigma: stat.PopStdDev(sound, nil)}.Entropy()
	if got, _ := spuriousGains(&w.Meter, m, counts); math.Abs(got-3*(spike.LogProb(0)-typical)) > 0.01 {
		t.Errorf("the gain is %v, want %v", got, 3*(spike.LogProb(0)-typical))
	}
}
