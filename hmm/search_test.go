package hmm

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"
)

// A fit cuts long sequences, puts pieces in lanes and counts copies once. A Counter does none of that.
func TestOneUpdateOfAFitIsThatOfACounter(t *testing.T) {
	kinds := [][]string{{"diag"}, {"categorical"}, {"categorical", "diag"}, {"poisson"}, {"full"}}
	for trial := range 70 {
		g := generator{Random: stats.NewRandom(uint64(trial), 0), zeros: 0.4 * float64(trial%7/6)}
		kind, n := kinds[trial%len(kinds)], 2+trial%8
		p := g.params(n, trial%11 == 0, kind)
		if trial%3 == 0 && p.Stop == nil { // so slow to forget that a short overlap fails
			for i, row := range p.Transition {
				floats.Scale(1e-4, row)
				row[i] += 1 - 1e-4
			}
			if e, ok := p.Emissions[0].(Categorical); ok {
				e.Prob[1] = e.Prob[0]
			}
		}
		m := must(New(p))
		sequences := []Sequence{g.sequence(g.IntN(12_000), kind)}
		for range 30 {
			sequences = append(sequences, slices.Repeat([]Sequence{g.sequence(g.IntN(40), kind)}, 1+g.IntN(3))...)
		}
		sequences = slices.DeleteFunc(sequences, func(s Sequence) bool { return math.IsInf(must(m.LogLikelihood(s)), 0) })
		o := Options{Init: m, MaxIter: 1, Smoothing: 0.1}
		if slices.Contains(kind, "diag") || kind[0] == "full" {
			o.MinVariance = 1e-3
		}
		fitted, report, err := Fit(sequences, o)
		if err != nil {
			t.Fatal(err)
		}
		want := must(m.Update(countAll(m, sequences), o))
		what := fmt.Sprint("trial ", trial, ": ")
		near(t, what+"the log-likelihood", report.LogLikelihood, countAll(want, sequences).LogLikelihood, 1e-10)
		for i, row := range fitted.Params().Transition {
			near(t, what+"a start", fitted.Params().Start[i], want.Params().Start[i], 1e-8)
			near(t, what+"a transition", row[n-1], want.Params().Transition[i][n-1], 1e-8)
		}
	}
}

func regimes(means ...float64) *Model {
	n := len(means)
	p := Params{Start: vec.Uniform(n),
		Transition: vec.Generate(n, func(int) []float64 { return vec.Filled(n, 0.05/float64(n)) })}
	for i := range n {
		p.Transition[i][i] += 0.95
	}
	p.Emissions = []Emission{Normals(vec.Map(means,
		func(mean float64) Normal { return Normal{Mean: []float64{mean}, Variance: []float64{1}} })...)}
	return must(New(p))
}

func TestExtrapolationReachesTheSameOptimumSooner(t *testing.T) {
	_, seq, _ := regimes(0, 0.7, 1.5).Sample(3000, 1)
	o := DefaultOptions(0)
	o.Init, o.Smoothing = regimes(-1, 0.5, 3), 0
	_, quick, _ := Fit([]Sequence{seq}, o)
	o.Tol, o.MaxIter = 0, 3000
	_, plain, _ := Fit([]Sequence{seq}, o)
	near(t, "the log-likelihood", quick.LogLikelihood, plain.LogLikelihood, 1e-6)
	if level := plain.History[2*len(quick.History)]; level > quick.LogLikelihood || !slices.IsSorted(quick.History) {
		t.Errorf("%d updates reach %v, and twice as many plain ones %v", len(quick.History), quick.LogLikelihood, level)
	}
}

func TestLargeDataKeepTheirRareState(t *testing.T) {
	_, seq, _ := regimes(0, 4).Sample(100_000, 0)
	copy(seq[0].Values[61_234:], []float64{10.2, 11.9, 11.1, 9.8, 12.3, 10.6, 11.4, 10.9, 11.7, 10.1})
	o := DefaultOptions(1, Shape{Family: GaussianFamily})
	o.UpToStates, o.Patience, o.Threads = 8, 2, 1
	m, report, err := Fit([]Sequence{seq}, o)
	if err != nil || report.States != 3 {
		t.Fatalf("there are %d states, and the error is %v", report.States, err)
	}
	near(t, "the rare mean", valuesOf(m.Params().Emissions[0], 2)[0], 11, 0.02)
	o.Threads = 3
	if _, again, _ := Fit([]Sequence{seq}, o); !reflect.DeepEqual(report, again) {
		t.Error("threads change the report")
	}
}

func TestAssignIsOptimal(t *testing.T) {
	rng := stats.NewRandom(1, 1)
	for range 200 {
		columns := 1 + rng.IntN(5)
		costs := vec.Generate(1+rng.IntN(columns),
			func(int) []float64 { return vec.Generate(columns, func(int) float64 { return rng.Normal() }) })
		totalOf := func(partners []int) (total float64) {
			for i, row := range costs {
				total += row[partners[i]]
			}
			return total
		}
		got := totalOf(stats.Assign(new(work.Meter), costs))
		near(t, "the cost", got, slices.Min(vec.Map(combin.Permutations(columns, len(costs)), totalOf)), 1e-12)
	}
}

// What one piece misses before the border is here the mirror image of what the other misses after it.
func TestPiecesThatAreWrongAlikeAreNotTrusted(t *testing.T) {
	m := must(New(Params{Start: vec.Uniform(2), Transition: [][]float64{{0.999, 0.001}, {0.001, 0.999}},
		Emissions: []Emission{Categorical{Prob: [][]float64{{0.9, 0.1}, {0.1, 0.9}}}}}))
	symbols := make([]int32, 1001)
	vec.Fill(symbols[401:600], Missing)
	for _, copies := range []int{1, 4} { // alone, and in lanes
		data, want := make([]Sequence, copies), 0.0
		for i := range data {
			data[i] = Symbols(slices.Clone(symbols)...)
			data[i][0].Symbols[i] = 1
			want += must(m.LogLikelihood(data[i]))
		}
		_, report, err := Fit(data, Options{Init: m})
		near(t, "the report's log-likelihood", must(report, err).LogLikelihood, want, 1e-10)
	}
}

func TestManyStatesNeedNoRoomForARivalOfEach(t *testing.T) {
	o := DefaultOptions(300, Shape{Family: CategoricalFamily, Symbols: 2})
	o.MaxIter, o.Restarts, o.Threads, o.MemoryLimit = 0, 2, 1, 100<<20
	if _, _, err := Fit([]Sequence{{{Symbols: []int32{0, 1, 1, 0}}}}, o); err != nil {
		t.Error(err)
	}
}
