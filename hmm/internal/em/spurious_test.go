package em

import (
	"math"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/initial"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Without its spurious gain, that step is worth no more than a typical step of another state. Its repeats are evidence.
func TestAMeanGainsNothingFromTheStepThatItFits(t *testing.T) {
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
	if got := spuriousGains(&w.Meter, m, counts).Collapse; math.Abs(got-(spike.LogProb(0)-typical)) > 0.01 {
		t.Errorf("the gain is %v, want %v", got, spike.LogProb(0)-typical)
	}
}

func TestOnlyAHandfulOfStepsAreChargedForASmallVariance(t *testing.T) {
	const floor, coefficients, fitted = 1e-6, 3, 4
	sound := func(variance float64) emit.Spread { return emit.Spread{Count: 1e9, Residual: variance} }
	for name, c := range map[string]struct {
		own, other emit.Spread
		want       float64
	}{
		"five steps near a line":         {emit.Spread{Count: 5, Residual: 1e-4}, sound(1), fitted * math.Log(100)},
		"five steps far from one":        {emit.Spread{Count: 5, Residual: 4}, sound(1), 0},
		"many steps near one":            {emit.Spread{Count: 50, Residual: 1e-4}, sound(1), 0},
		"two steps of a shared variance": {emit.Spread{Count: 2, Residual: 1}, sound(1), 0},
		"all at the floor of the grid":   {emit.Spread{Count: 5, Residual: floor}, sound(floor), 0},
	} {
		c.own.Coefficients = coefficients
		got := collapseGain([]emit.Spread{c.own, c.other}, floor)
		if math.Abs(got-c.want) > 1e-6 {
			t.Errorf("%s gain %v, want %v", name, got, c.want)
		}
	}
}
