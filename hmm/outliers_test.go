package hmm_test

import (
	"encoding/csv"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

func generate(n int, value func(t int) float64) []float64 {
	values := make([]float64, n)
	for t := range values {
		values[t] = value(t)
	}
	return values
}

func oneSeries(channels ...[]float64) []hmm.Sequence {
	var seq hmm.Sequence
	for _, values := range channels {
		seq = append(seq, hmm.Channel{Values: values})
	}
	return []hmm.Sequence{seq}
}

var normalShape = hmm.Shape{Family: hmm.GaussianFamily}

func mustFit(t *testing.T, data []hmm.Sequence, o hmm.Options) (*hmm.Model, hmm.Report) {
	t.Helper()
	m, report, err := hmm.Fit(data, o)
	if err != nil {
		t.Fatal(err)
	}
	return m, report
}

// droppedBy returns the positions of the outliers. The rule needs no model, so one update of one state shows them.
func droppedBy(t *testing.T, data []hmm.Sequence, change func(*hmm.Options)) (positions []int) {
	t.Helper()
	o := hmm.DefaultOptions(1, normalShape)
	o.MaxIter, o.Tol = 1, 0
	if change != nil {
		change(&o)
	}
	_, report := mustFit(t, data, o)
	for _, outlier := range report.Outliers {
		positions = append(positions, outlier.Position)
	}
	return positions
}

func TestWhichValuesAreOutliers(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	levels := func(n int, changes map[int]float64) []float64 {
		values := generate(n, func(t int) float64 { return float64(t/50%3*4) + rng.NormFloat64() })
		for t, x := range changes {
			values[t] = x
		}
		return values
	}
	const day = 1440
	kettle := func(days int, base func() float64) []float64 {
		return generate(days*day, func(t int) float64 {
			if t%day == 420 || t%day == 421 {
				return 2000 + 40*rng.NormFloat64()
			}
			return base()
		})
	}
	standby := func() float64 { return 60 + 3*rng.NormFloat64() }
	for _, c := range []struct {
		name   string
		values []float64
		want   []int
	}{
		{"one glitch", levels(4320, map[int]float64{7: -999}), []int{7}},
		{"in a short series", levels(50, map[int]float64{49: 65535}), []int{49}},
		{"at both ends", levels(500, map[int]float64{0: -999, 9: 65535}), []int{0, 9}},
		{"five spikes", levels(2000, map[int]float64{1: 150, 30: 400, 31: 900, 77: 260, 500: -300}),
			[]int{1, 30, 31, 77, 500}},
		{"one code four times", levels(2000, map[int]float64{1: -999, 5: -999, 9: -999, 20: -999}), []int{1, 5, 9, 20}},
		{"three in a row", levels(2000, map[int]float64{1: -300, 2: -999, 3: math.NaN(), 4: -600}), nil},
		{"enough for a state", generate(2000, func(t int) float64 { return rng.NormFloat64() - 999*float64(t%200/199) }),
			nil},
		{"a kettle for two days", kettle(2, standby), nil},
		{"a kettle for a month", kettle(30, standby), nil},
		{"a kettle alone", kettle(1, func() float64 { return 0 }), nil},
		{"a glitch beside a kettle", append(kettle(3, standby), 65535), []int{3 * day}},
		{"one step in 5,000", generate(20000, func(t int) float64 { return rng.NormFloat64() + 100*float64(t%5000/4999) }),
			nil},
		{"a desert's rain", append(make([]float64, 3000), 0.2, 0, 0.2, 0, 0.4, 0, 31), nil},
		{"a code three times in a row", levels(2000, map[int]float64{1: -999, 2: -999, 3: -999, 90: -999}),
			[]int{1, 2, 3, 90}},
		{"one number that lasts", append(levels(2000, nil), slices.Repeat([]float64{-999}, 12)...), nil},
		{"one number a tenth of the time", append(levels(900, nil), slices.Repeat([]float64{-999}, 100)...), nil},
		{"a crash", append(generate(2500, func(int) float64 { return rng.NormFloat64() }), -22.9), nil},
	} {
		if got := droppedBy(t, oneSeries(c.values), nil); !slices.Equal(got, c.want) {
			t.Errorf("%s: dropped the steps %v, want %v", c.name, got, c.want)
		}
	}
}

func TestValuesNextToABoundAreOutliers(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	values := generate(500, func(int) float64 { return 0.3 + 0.2*rng.Float64() })
	values[7], values[70] = 1e-12, 1-1e-12
	for family, want := range map[hmm.Family][]int{
		hmm.GaussianFamily: nil, hmm.LogNormalFamily: {7}, hmm.GammaFamily: {7}, hmm.BetaFamily: {7, 70},
	} {
		got := droppedBy(t, oneSeries(values), func(o *hmm.Options) { o.Shapes = []hmm.Shape{{Family: family}} })
		if !slices.Equal(got, want) {
			t.Errorf("%v: dropped the steps %v, want %v", family, got, want)
		}
	}
}

func TestSequencesOfMissingValuesCountForNothing(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 7))
	data := oneSeries(generate(200, func(t int) float64 { return float64(t/30%2*9) + rng.NormFloat64() }))
	want, wantReport := mustFit(t, data, hmm.DefaultOptions(2, normalShape))
	data = append(data, slices.Repeat(oneSeries(slices.Repeat([]float64{math.NaN()}, 5)), 10)...)
	got, report := mustFit(t, data, hmm.DefaultOptions(2, normalShape))
	if !reflect.DeepEqual(got.Params(), want.Params()) || !slices.Equal(report.Observed, wantReport.Observed) {
		t.Errorf("the fit is %v and %v, want %v and %v", got.Params(), report.Observed, want.Params(), wantReport.Observed)
	}
}

func TestHeavyTailsSeldomLoseAValue(t *testing.T) {
	const series = 400
	rng := rand.New(rand.NewPCG(2, 2))
	for name, draw := range map[string]func(int) float64{
		"Cauchy":    func(int) float64 { return rng.NormFloat64() / rng.NormFloat64() },
		"lognormal": func(int) float64 { return math.Exp(2.5 * rng.NormFloat64()) },
		"rain": func(int) float64 {
			return float64(rng.IntN(30)/29) * math.Ceil(20*math.Pow(rng.ExpFloat64(), 1.5)) / 5
		},
	} {
		lost := 0
		for range series {
			lost += min(1, len(droppedBy(t, oneSeries(generate(50+rng.IntN(1000), draw)), nil)))
		}
		t.Logf("%s: %d of %d series lose a value", name, lost, series)
		if lost >= series/50 {
			t.Errorf("%s: that is 2%% or more", name)
		}
	}
}

func TestAGlitchIsFoundInSeriesOfAnyLength(t *testing.T) {
	const series = 200
	rng := rand.New(rand.NewPCG(5, 5))
	for _, steps := range []int{50, 100, 300, 1000} {
		missed := 0
		for range series {
			values := generate(steps, func(t int) float64 { return 20 + float64(t/10%2*5) + rng.NormFloat64() })
			values[rng.IntN(steps)] = -999
			missed += 1 - len(droppedBy(t, oneSeries(values), nil))
		}
		if t.Logf("%d steps: missed in %d of %d", steps, missed, series); missed > series/steps {
			t.Errorf("%d steps: that is too often", steps)
		}
	}
}

func TestExplainedValuesAreKept(t *testing.T) {
	const at = 77
	rng := rand.New(rand.NewPCG(3, 3))
	values := generate(300, func(int) float64 { return 100 + rng.NormFloat64() })
	values[at] = 0
	holiday, noise := make([]float64, len(values)), generate(len(values), func(int) float64 { return rng.Float64() })
	holiday[at] = 1
	regress := func(o *hmm.Options) { o.Inputs, o.Shapes = 1, []hmm.Shape{{Family: hmm.GaussianFamily, On: []int{0}}} }
	from := func(mean float64) func(*hmm.Options) {
		return func(o *hmm.Options) {
			var err error
			o.Init, err = hmm.New(hmm.Params{Start: []float64{0.5, 0.5}, Transition: [][]float64{{0.9, 0.1}, {0.1, 0.9}},
				Emissions: []hmm.Emission{hmm.Normals(hmm.Normal{Mean: []float64{100}, Variance: []float64{1}},
					hmm.Normal{Mean: []float64{mean}, Variance: []float64{4}})}})
			if err != nil {
				t.Fatal(err)
			}
		}
	}
	for _, c := range []struct {
		name    string
		data    []hmm.Sequence
		change  func(*hmm.Options)
		dropped bool
	}{
		{"by default", oneSeries(values), nil, true},
		{"keep", oneSeries(values), func(o *hmm.Options) { o.KeepOutliers = true }, false},
		{"no smoothing", oneSeries(values), func(o *hmm.Options) { o.Smoothing = 0 }, false},
		{"a mass at zero", oneSeries(values),
			func(o *hmm.Options) { o.Shapes = []hmm.Shape{{Family: hmm.GammaFamily, Zero: true}} }, false},
		{"an unusual input", oneSeries(values, holiday), regress, false},
		{"an ordinary input", oneSeries(values, noise), regress, true},
		{"a state for it", oneSeries(values), from(3), false},
		{"no state for it", oneSeries(values), from(90), true},
	} {
		if got := droppedBy(t, c.data, c.change); (got != nil) != c.dropped {
			t.Errorf("%s: dropped the steps %v", c.name, got)
		}
	}
	for label, want := range map[int32]int{0: 0, hmm.Missing: 1} {
		labels := make([]int32, len(values))
		labels[at] = label
		_, report, err := hmm.FitLabeled(oneSeries(values), [][]int32{labels}, hmm.DefaultOptions(1, normalShape))
		if err != nil || len(report.Outliers) != want {
			t.Errorf("with the label %d: dropped %v, %v", label, report.Outliers, err)
		}
	}
}

func TestAnOutlierIsAMissingValue(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	values := generate(600, func(t int) float64 { return float64(t/50%2*5) + rng.NormFloat64() })
	values[123] = math.NaN()
	want, wantReport := mustFit(t, oneSeries(values), hmm.DefaultOptions(2, normalShape))
	values[123] = -999
	got, report := mustFit(t, oneSeries(values), hmm.DefaultOptions(2, normalShape))
	if !reflect.DeepEqual(got.Params(), want.Params()) || report.BIC != wantReport.BIC {
		t.Errorf("the fit is %v, but with a gap there it is %v", got.Params(), want.Params())
	}
	if values[123] != -999 {
		t.Error("the fit changed its caller's data")
	}
}

func TestRealColumnsHaveNoOutliers(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(os.Getenv("HMM_DATA"), "*.csv"))
	if os.Getenv("HMM_DATA") == "" || files == nil {
		t.Skip("HMM_DATA names no folder of real data")
	}
	columns := 0
	for _, name := range files {
		file, err := os.Open(name)
		if err != nil {
			t.Fatal(err)
		}
		rows, err := csv.NewReader(file).ReadAll()
		if err := errors.Join(err, file.Close()); err != nil {
			t.Fatal(err)
		}
		for c, column := range rows[0] {
			var values []float64
			for _, row := range rows[1:] {
				if x, err := strconv.ParseFloat(row[c], 64); err == nil {
					values = append(values, x)
				}
			}
			if len(values) < len(rows)/2 { // words, of which some spell numbers
				continue
			}
			columns++
			if got := droppedBy(t, oneSeries(values), nil); got != nil {
				t.Errorf("%s, %s: dropped the steps %v", filepath.Base(name), column, got)
			}
		}
	}
	t.Logf("%d columns", columns)
}

func TestAWideLogNormalKeepsItsLargestValues(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	logNormal := func(o *hmm.Options) { o.Shapes[0].Family = hmm.LogNormalFamily }
	for sd, want := range map[float64][]int{2.5: nil, 0.25: {2000}} {
		values := generate(2000, func(int) float64 { return math.Exp(sd * max(-2, min(2, rng.NormFloat64()))) })
		values = append(values, 12*slices.Max(values))
		if got := droppedBy(t, oneSeries(values), logNormal); !slices.Equal(got, want) {
			t.Errorf("with a log_sd of %v: dropped the steps %v, want %v", sd, got, want)
		}
	}
}

func TestAFewTinyValuesDoNotExcuseALogNormalGlitch(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 3))
	values := generate(2000, func(t int) float64 { return math.Exp(0.3*rng.NormFloat64() - 12*float64(t/1800)) })
	values = append(values, 100*slices.Max(values))
	got := droppedBy(t, oneSeries(values), func(o *hmm.Options) { o.Shapes[0].Family = hmm.LogNormalFamily })
	if !slices.Equal(got, []int{2000}) {
		t.Errorf("dropped the steps %v", got)
	}
}
