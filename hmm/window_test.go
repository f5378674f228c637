package hmm

import (
	"math"
	"slices"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// resultsOf gives each kind of result as some numbers for each step.
var resultsOf = map[Results]func(w *Workspace, m *Model, seq Sequence) [][]float64{
	PathResult: func(w *Workspace, m *Model, seq Sequence) [][]float64 {
		return vec.Map(must(w.Viterbi(m, seq)).States, func(state int32) []float64 { return []float64{float64(state)} })
	},
	PosteriorResult: func(w *Workspace, m *Model, seq Sequence) (rows [][]float64) {
		must(0, w.Posterior(m, seq, func(_ int, probs []float64) { rows = append(rows, slices.Clone(probs)) }))
		return rows
	},
	FilterResult: func(w *Workspace, m *Model, seq Sequence) [][]float64 {
		return vec.Map(must(w.Track(m, seq)), func(e Estimate) []float64 { return []float64{e.Prob, e.Surprise} })
	},
	FilteredResult: func(w *Workspace, m *Model, seq Sequence) [][]float64 {
		return vec.Map(must(w.Track(m, seq)), func(e Estimate) []float64 { return []float64{float64(e.Filtered)} })
	},
	PredictedResult: func(w *Workspace, m *Model, seq Sequence) [][]float64 {
		return vec.Map(must(w.Track(m, seq)), func(e Estimate) []float64 { return []float64{float64(e.Predicted)} })
	},
	ExpectedResult: func(w *Workspace, m *Model, seq Sequence) [][]float64 {
		return numbersOf(must(w.Expected(m, seq)))
	},
	ResidualResult: func(w *Workspace, m *Model, seq Sequence) [][]float64 {
		return numbersOf(must(w.Residuals(m, seq)))
	},
	IntervalResult: func(w *Workspace, m *Model, seq Sequence) [][]float64 {
		low, high, err := w.Intervals(m, seq, DefaultLevel)
		return numbersOf(slices.Concat(must(low, err), high))
	},
	PValueResult: func(w *Workspace, m *Model, seq Sequence) [][]float64 {
		return vec.Map(must(w.PValues(m, seq)), func(p float64) []float64 { return []float64{p} })
	},
}

func numbersOf(seq Sequence) [][]float64 {
	return vec.Generate(seq.Len(), func(t int) (row []float64) {
		for _, c := range seq {
			if len(c.Symbols) > 0 {
				row = append(row, float64(c.Symbols[t]))
			} else if len(c.Values) > 0 {
				row = append(row, c.Values[t])
			}
		}
		return row
	})
}

func sameResult(got, want float64) bool {
	return got == want || math.IsNaN(got) && math.IsNaN(want) || math.Abs(got-want) <= 1e-10*max(1, math.Abs(want))
}

func stepsOf(seq Sequence, lo, hi int) Sequence {
	return vec.Map(seq, func(c Channel) Channel {
		if c.Symbols != nil {
			return Channel{Symbols: c.Symbols[lo:hi]}
		}
		return Channel{Values: c.Values[lo:hi]}
	})
}

func symmetricModel(stay float64) *Model {
	return must(New(Params{Start: []float64{0.5, 0.5}, Transition: [][]float64{{stay, 1 - stay}, {1 - stay, stay}},
		Emissions: []Emission{Categorical{Prob: [][]float64{{0.8, 0.2}, {0.2, 0.8}}}}}))
}

func windowScenario(rng *stats.Random, length int) (m *Model, seq Sequence) {
	g := generator{rng, [...]float64{0, 0.3}[rng.IntN(2)], [...]float64{0, 0, 0.2}[rng.IntN(3)]}
	switch rng.IntN(3) {
	case 0:
		kinds := emissionKinds[rng.IntN(len(emissionKinds))]
		states := [...]int{1 + rng.IntN(9), 70}[rng.IntN(16)/15]
		return must(New(g.params(states, rng.IntN(4) == 0, kinds))), g.sequence(length, kinds)
	case 1:
		m = symmetricModel([...]float64{0.2, 0.6, 0.8, 0.99}[rng.IntN(4)])
	default:
		kind := dynamicKinds[rng.IntN(len(dynamicKinds))]
		m = must(New(dynamicModel(rng, kind, 2+rng.IntN(3), 0.5+4*rng.Open(), g.zeros > 0)))
	}
	seq = sampleOf(rng, m, length)
	for t, end := rng.IntN(length), rng.IntN(length); t < end; t++ {
		if first := seq[0]; first.Symbols != nil {
			first.Symbols[t] = Missing
		} else {
			first.Values[t] = math.NaN()
		}
	}
	return m, seq
}

func TestAWindowWithoutDoubtGivesWhatTheWholeDoes(t *testing.T) {
	const length, scenarios, windows = 400, 150, 12
	var w Workspace
	settled := 0
	for seed := range uint64(scenarios) {
		rng := stats.NewRandom(seed, 0)
		m, seq := windowScenario(rng, length)
		if !m.Forgets() {
			continue
		}
		for result := PathResult; result <= IntervalResult; result <<= 1 {
			whole := resultsOf[result](&w, m, seq)
			for i := 0; i < windows && len(whole) > 0; i++ {
				lo := rng.IntN(length)
				hi := min(length, lo+1+rng.IntN(20))
				first, end := max(0, lo-rng.IntN(1<<rng.IntN(9))), min(length, hi+rng.IntN(1<<rng.IntN(9)))
				part := stepsOf(seq, first, end)
				win := Window{First: first == 0, Last: end == length, Lo: lo - first, Hi: hi - first, Level: DefaultLevel}
				if must(w.Doubt(m, part, win, result)) != 0 {
					continue
				}
				settled++
				got, want := slices.Concat(resultsOf[result](&w, m, part)[win.Lo:win.Hi]...), slices.Concat(whole[lo:hi]...)
				if !slices.EqualFunc(got, want, sameResult) {
					t.Errorf("seed %d, result %b, steps %d to %d as %+v: got %v, want %v", seed, result, first, end, win, got, want)
				}
			}
		}
	}
	if settled < scenarios*windows {
		t.Errorf("only %d windows were settled", settled)
	}
}

// The whole sequence has the pasts and the futures that suit a window worst: stays far older than any within it, and
// sudden changes at its edges.
func TestWindowsOfStaysOfAnyAge(t *testing.T) {
	const scenarios, outer, inner, wanted = 40, 80, 500, 10
	var w Workspace
	settled := map[Results]int{}
	for seed := range uint64(scenarios) {
		rng := stats.NewRandom(seed, 1)
		n, spacing := 2+rng.IntN(2), [...]float64{1.5, 3, 3, 50}[rng.IntN(4)]
		p := dynamicModel(rng, [...]string{"durations", "ongoing"}[rng.IntN(2)], n, spacing, rng.IntN(3) == 0)
		p.Durations[0].Size = [...]float64{0.05, 1, 40, 1e6}[rng.IntN(4)]
		p.Durations[1].Mean = [...]float64{1, 3, 12, 25}[rng.IntN(4)]
		silence := 0
		if seed%2 == 0 { // regular stays keep their rhythm through a silence, long after the first has ended
			p.Durations, silence = slices.Repeat([]Duration{{Mean: 2 + 4*rng.Open(), Size: 1e6}}, n), inner/5
		}
		m := must(New(p))
		values := sampleOf(rng, m, inner)[0].Values
		vec.Fill(values[inner/2-silence:inner/2+silence], math.NaN())
		for _, result := range []Results{PathResult, PosteriorResult, FilterResult} {
			margin := 4
			window := func() (Sequence, Window) {
				return Values(values[inner/2-margin : inner/2+wanted+margin]...), Window{Lo: margin, Hi: margin + wanted}
			}
			part, win := window()
			for ; must(w.Doubt(m, part, win, result)) != 0 && margin < inner/3; part, win = window() {
				margin += 1 + margin/3
			}
			if margin >= inner/3 {
				continue
			}
			settled[result]++
			got := slices.Concat(resultsOf[result](&w, m, part)[win.Lo:win.Hi]...)
			for range 4 {
				stay := func() []float64 { return vec.Filled(1+rng.IntN(outer), spacing*float64(rng.IntN(n))) }
				past := slices.Concat(stay(), stay())
				whole := resultsOf[result](&w, m, Values(slices.Concat(past, part[0].Values, stay(), stay())...))
				if want := slices.Concat(whole[len(past):][win.Lo:win.Hi]...); !slices.EqualFunc(got, want, sameResult) {
					t.Errorf("seed %d, result %b, margin %d: got %v, want %v", seed, result, margin, got, want)
				}
			}
		}
	}
	for result, count := range settled {
		if count < scenarios/4 || len(settled) < 3 {
			t.Errorf("result %b was settled in %d scenarios, and %d results in any", result, count, len(settled))
		}
	}
}

// However long and however distinct the stays are, a few changes of state settle their ages.
func TestWindowsOfLongStays(t *testing.T) {
	const length = 4000
	for _, spacing := range []float64{5, 200, 1e5} {
		rng := stats.NewRandom(1, 0)
		p := dynamicModel(rng, "durations", 3, spacing, false)
		p.Durations = slices.Repeat([]Duration{{Mean: 300, Size: 3}}, 3)
		m, win := must(New(p)), Window{Lo: length / 2, Hi: length/2 + 1}
		if doubt := must(new(Workspace).Doubt(m, sampleOf(rng, m, length), win, PathResult|PosteriorResult)); doubt != 0 {
			t.Errorf("with levels %v apart the doubt is %b", spacing, doubt)
		}
	}
}

// Two stays of one state may share a silence in two ways that are equally likely.
func TestWindowsOfStaysThatTie(t *testing.T) {
	p := dynamicModel(stats.NewRandom(1, 0), "durations", 2, 20, false)
	p.Durations = []Duration{{Mean: 5, Size: 20}, {Mean: 5, Size: 20}}
	m, stay := must(New(p)), vec.Filled
	around := slices.Repeat(slices.Concat(stay(5, 0), stay(5, 20)), 4)
	for silence, want := range []Doubt{0, DoubtAlways, 0} {
		seq := Values(slices.Concat(around, stay(4, 0), stay(silence, math.NaN()), stay(4, 20), around)...)
		win := Window{Lo: len(around), Hi: seq.Len() - len(around)}
		if got := must(new(Workspace).Doubt(m, seq, win, PathResult)); got != want {
			t.Errorf("with a silence of %d the doubt is %b, want %b", silence, got, want)
		}
	}
}

// In a silence the forecast comes to weigh two opposite angles alike, and the least trace of the past decides its mean.
func TestWindowsOfAnglesThatCancel(t *testing.T) {
	m := must(New(Params{Start: []float64{0.5, 0.5}, Transition: [][]float64{{0.8, 0.2}, {0.2, 0.8}},
		Emissions: []Emission{VonMises{Mean: []float64{0, math.Pi}, Concentration: []float64{2, 2}}}}))
	const margin = 60
	seq := Values(slices.Concat([]float64{0}, slices.Repeat([]float64{math.NaN()}, margin+1), []float64{1})...)
	part, win := stepsOf(seq, 2, margin+3), Window{Last: true, Lo: margin, Hi: margin + 1}
	var w Workspace
	for _, result := range []Results{ExpectedResult, ResidualResult} {
		got, want := resultsOf[result](&w, m, part)[win.Lo][0], resultsOf[result](&w, m, seq)[margin+2][0]
		if doubt := must(w.Doubt(m, part, win, result)); doubt != DoubtAlways {
			t.Errorf("result %b is %v in the window and %v in the whole, but the doubt is %b", result, got, want, doubt)
		}
	}
}

// A state that is entered with just the share of a tail leaves the end of the interval anywhere on the way to it.
func TestWindowsOfIntervalsThatJump(t *testing.T) {
	p := dynamicModel(stats.NewRandom(1, 0), "plain", 2, 50, false)
	seq := Values(make([]float64, 20)...)
	for entering, want := range map[float64]Doubt{0.025: DoubtAlways, 0.026: 0} {
		p.Transition[0] = []float64{1 - entering, entering}
		win := Window{Last: true, Lo: 19, Hi: 20, Level: 0.95}
		if got := must(new(Workspace).Doubt(must(New(p)), seq, win, IntervalResult)); got != want {
			t.Errorf("with a chance of %v the doubt is %b, want %b", entering, got, want)
		}
	}
}

// After a few zeros every run is all but sure of the first state, yet they differ by far in the chance of the third.
func TestRunsMustAgreeInRatio(t *testing.T) {
	m := must(New(Params{Start: []float64{1, 0, 0}, Transition: [][]float64{{0.9, 0.1, 0}, {0, 0.9, 0.1}, {0.1, 0, 0.9}},
		Emissions: []Emission{Gaussian{States: vec.Map([]float64{0, 20, 6}, func(mean float64) Mixture {
			return Mixture{Components: []Normal{{Mean: []float64{mean}, Variance: []float64{1}}}}
		})}}}))
	for zeros, want := range map[int]Doubt{3: DoubtEarlier, 40: 0} {
		seq := Values(append(make([]float64, zeros), 9.5)...)
		win := Window{Last: true, Lo: zeros, Hi: zeros + 1}
		if got := must(new(Workspace).Doubt(m, seq, win, FilterResult)); got != want {
			t.Errorf("after %d zeros the doubt is %b, want %b", zeros, got, want)
		}
	}
}

func TestLabelsNeedEveryPathToBePossible(t *testing.T) {
	for name, c := range map[string]struct {
		start, moves []float64
		want         Doubt
	}{
		"every path":    {[]float64{0.5, 0.5}, []float64{0.5, 0.5}, 0},
		"no such start": {[]float64{1, 0}, []float64{0.5, 0.5}, DoubtAlways},
		"no such move":  {[]float64{0.5, 0.5}, []float64{1, 0}, DoubtAlways},
	} {
		p := dynamicModel(stats.NewRandom(1, 0), "plain", 2, 1, false)
		p.Start, p.Transition[1] = c.start, c.moves
		seq := Values(0, 0, 0).WithLabels([]int32{Missing, 0, Missing})
		win := Window{Last: true, Lo: 2, Hi: 3}
		if got := must(new(Workspace).Doubt(must(New(p)), seq, win, FilterResult)); got != c.want {
			t.Errorf("%s: the doubt is %b, want %b", name, got, c.want)
		}
	}
}

func TestWhichModelsForget(t *testing.T) {
	mixing, open := [][]float64{{0.9, 0.1}, {0.2, 0.8}}, [][]float64{{0.5, 0.5}, {0.1, 0.9}}
	inTurn := [][]float64{{0, 1}, {1, 0}}
	stays := func(mean, size float64) Dynamics {
		return Dynamics{Durations: slices.Repeat([]Duration{{Mean: mean, Size: size}}, 2)}
	}
	for name, c := range map[string]struct {
		p        Params
		emission [][]float64
		want     bool
	}{
		"mixing":                       {Params{Transition: mixing}, open, true},
		"absorbing":                    {Params{Transition: [][]float64{{0.9, 0.1}, {0, 1}}}, open, false},
		"periodic":                     {Params{Transition: [][]float64{{0, 1}, {1, 0}}}, open, false},
		"stays in turn":                {Params{Transition: inTurn, Dynamics: stays(5, 2)}, open, true},
		"single steps in turn":         {Params{Transition: inTurn, Dynamics: stays(1, 2)}, open, false},
		"stays that never end at once": {Params{Transition: inTurn, Dynamics: stays(900, 1e6)}, open, false},
		"equal rates":                  {Params{Dynamics: Dynamics{Rates: [][]float64{{0, 1}, {1, 0}}}}, open, true},
		"a start that fits all":        {Params{Transition: mixing}, [][]float64{{0.5, 0.5}, {0, 1}}, true},
		"a start that rules out":       {Params{Transition: mixing}, [][]float64{{0, 1}, {0.5, 0.5}}, false},
	} {
		c.p.Start, c.p.Emissions = []float64{1, 0}, []Emission{Categorical{Prob: c.emission}}
		if got := must(New(c.p)).Forgets(); got != c.want {
			t.Errorf("%s: Forgets is %v", name, got)
		}
	}
}

func TestAProofOverTheMemoryLimitIsADoubt(t *testing.T) {
	seq, w := Sequence{{Symbols: make([]int32, 5000)}}, new(Workspace)
	w.MemoryLimit = 100_000
	doubt, err := w.Doubt(symmetricModel(0.9), seq, Window{Lo: 100, Hi: 4900}, PathResult)
	if doubt != DoubtAlways || err != nil {
		t.Errorf("got the doubt %v and the error %v", doubt, err)
	}
}
