package hmm

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// switching returns the two levels of a machine, and then the input by which it decides to switch.
func switching(steps int, input func(rng *stats.Random) float64, logOdds func(state, x float64) float64) Sequence {
	rng, state := stats.NewRandom(1, 2), 0.0
	inputs := vec.Generate(steps, func(int) float64 { return input(rng) })
	return Sequence{{Values: vec.Map(inputs, func(x float64) float64 {
		if rng.Open() < 1/(1+math.Exp(-logOdds(state, x))) {
			state = 1 - state
		}
		return 10*state + rng.Normal()
	})}, {Values: inputs}}
}

// slopeOfSwitching returns that of the move to the upper level.
func slopeOfSwitching(seq Sequence, smoothing float64) (slope float64, warned bool, m *Model) {
	o := DefaultOptions(2, Shape{Family: GaussianFamily})
	o.Inputs, o.TransitionOn, o.Smoothing = 1, []int{0}, smoothing
	m, report := mustFit([]Sequence{seq}, o)
	warned = slices.ContainsFunc(report.Warnings, func(w Warning) bool { return w.Code == WarnSeparated && w.State == 0 })
	return m.Params().TransitionCoef[0][1][0], warned, m
}

func TestASlopeThatDecidesAMoveIsHeldBack(t *testing.T) {
	seq := switching(60, (*stats.Random).Normal, func(state, x float64) float64 { return 1e9 * ((1-2*state)*x - 1) })
	free, _, _ := slopeOfSwitching(seq, 0.001)
	held, warned, m := slopeOfSwitching(seq, Auto)
	if free < 60 || held < 4 || held > 30 || !warned {
		t.Errorf("the slope is %v in place of %v, and warned is %v", held, free, warned)
	}
	early := Sequence{{Values: []float64{0, 10}}, {Values: []float64{0, 0.5}}}
	if got := must(m.LogLikelihood(early)); got < -20 {
		t.Errorf("a switch at a somewhat lower input scores %v", got)
	}
}

func TestSlopesThatTheDataBearOutAreLeftAlone(t *testing.T) {
	for name, c := range map[string]struct {
		input     func(rng *stats.Random) float64
		logOdds   func(x float64) float64
		tolerance float64
	}{
		"ordinary": {(*stats.Random).Normal, func(x float64) float64 { return 2*x - 2 }, 1e-4},
		"steep":    {(*stats.Random).Normal, func(x float64) float64 { return 15 * (x - 0.5) }, 0.02},
		"a sign": {func(rng *stats.Random) float64 { return float64(rng.IntN(2)) },
			func(x float64) float64 { return 2*x - 3 }, 1e-4},
		"with glitches": {func(rng *stats.Random) float64 { return rng.Normal() - 9999*math.Floor(1.01*rng.Open()) },
			func(x float64) float64 { return x - 2 }, 1e-4},
		"in distant groups": {func(rng *stats.Random) float64 { return rng.Normal() - 100*float64(rng.IntN(3)) },
			func(x float64) float64 { return x - 1 }, 1e-4},
	} {
		seq := switching(4000, c.input, func(state, x float64) float64 { return (1-state)*c.logOdds(x) - state })
		want, _, _ := slopeOfSwitching(seq, 0.001)
		if got, warned, _ := slopeOfSwitching(seq, Auto); warned || math.Abs(got/want-1) > c.tolerance {
			t.Errorf("%s: the slope is %v in place of %v, and warned is %v", name, got, want, warned)
		}
	}
}

func TestAMoveThatIsNeverSeenStaysPossible(t *testing.T) {
	rng := stats.NewRandom(1, 0)
	data := visits(rng, illness(0, 0, 0), 200, rng.Normal)
	for _, seq := range data { // nobody recovers
		for step := 1; step < seq.Len(); step++ {
			seq[0].Symbols[step] = max(seq[0].Symbols[step], seq[0].Symbols[step-1])
		}
	}
	m, report := mustFit(data, hazardOptions())
	if p := m.Params(); p.Rates[1][0] < 1e-8 || p.Rates[1][0] > 1e-4 || report.Warnings != nil {
		t.Errorf("the rate is %v, with the warnings %v", p.Rates[1][0], report.Warnings)
	}
}

func TestAStayThatBeginsAtNothingComesBack(t *testing.T) {
	seq := switching(500, (*stats.Random).Normal, func(_, x float64) float64 { return x - 2 })
	_, _, m := slopeOfSwitching(seq, Auto)
	p, o := m.Params(), DefaultOptions(0)
	want := p.Transition[0][0]
	p.Transition[0] = []float64{1e-9, 1 - 1e-9}
	o.Init = must(New(p))
	m, _ = mustFit([]Sequence{seq}, o)
	near(t, "the chance of staying", m.Params().Transition[0][0], want, 1e-3)
}

// A sign at every 24th step always gives the second symbol, in either of two labelled states. At the optimum the
// surprise of those steps balances the pull of the prior, which counts once for a slope that is shared.
func TestARestrainedSlopeBalancesItsPrior(t *testing.T) {
	const steps, period, spread = 96_000, 24, 0.5
	seq, labels := Sequence{{Symbols: make([]int32, steps)}, {Values: make([]float64, steps)}}, make([]int32, steps)
	for step := range steps {
		if labels[step], seq[0].Symbols[step] = int32(2*step/steps), int32(step%2); step%period == 1 {
			seq[1].Values[step] = 1
		}
	}
	for states, shared := range map[float64][]int{1: nil, 2: {0}} {
		o := DefaultOptions(2, Shape{Symbols: 2, On: []int{0}})
		o.Inputs, o.SharedInputs, o.Tol = 1, shared, 1e-10
		m, _, err := FitLabeled([]Sequence{seq}, [][]int32{labels}, o)
		e := must(m, err).Params().Emissions[0].(Categorical)
		slope := e.Coef[0][1][0]
		surprise := states * steps / period / 2 / (1 + e.Prob[0][1]/e.Prob[0][0]*math.Exp(slope))
		near(t, "the gradient", surprise, 2*(1-3/(slope*spread))/slope, 1e-3)
	}
}

func TestSlopesOfAYearAndItsSquareAreLeftAlone(t *testing.T) {
	seq := switching(2000, func(rng *stats.Random) float64 { return 1980 + 40*rng.Open() },
		func(_, year float64) float64 { return -0.003 * (year - 2000) * (year - 2000) })
	seq = append(seq, Channel{Values: vec.Map(seq[1].Values, func(year float64) float64 { return year * year })})
	o := DefaultOptions(2, Shape{Family: GaussianFamily})
	o.Inputs, o.TransitionOn = 2, []int{0, 1}
	held, _ := mustFit([]Sequence{seq}, o)
	o.Smoothing = 0.001
	free, _ := mustFit([]Sequence{seq}, o)
	near(t, "the ratio", held.Params().TransitionCoef[0][1][1]/free.Params().TransitionCoef[0][1][1], 1, 1e-4)
}

func TestAMoveThatOneGroupNeverMakesIsWarnedOf(t *testing.T) {
	for _, steps := range []int{300, 30_000} {
		seq := switching(steps, func(rng *stats.Random) float64 { return float64(rng.IntN(2)) },
			func(state, x float64) float64 { return (1 - state) * (x - 1) * 1e9 })
		if slope, warned, _ := slopeOfSwitching(seq, Auto); !warned {
			t.Errorf("in %d steps the slope is %v, with no warning", steps, slope)
		}
	}
}

func TestAnInputThatWouldDecideItsSlopeAloneIsRefused(t *testing.T) {
	seq := switching(300, (*stats.Random).Normal, func(_, x float64) float64 { return x })
	o := DefaultOptions(2, Shape{Family: GaussianFamily})
	o.Inputs, o.TransitionOn = 1, []int{0}
	for _, code := range []float64{math.MaxInt32, -1e16, 1e18, math.MaxInt64, math.MaxFloat32} {
		seq[1].Values[77] = code
		_, _, err := Fit([]Sequence{seq}, o)
		if bad, ok := errors.AsType[*ValueError](err); !ok || bad.Position != 77 {
			t.Errorf("for %v the error is %v", code, err)
		}
	}
	for _, last := range []int{120, 299} { // however common it is
		vec.Fill(seq[1].Values[77:last], math.MaxInt32)
		_, _, err := Fit([]Sequence{seq}, o)
		if bad, ok := errors.AsType[*ValueError](err); !ok || bad.Position != 77 {
			t.Errorf("with codes up to step %d the error is %v", last, err)
		}
	}
	for _, second := range []float64{math.MinInt32, 1e12} {
		vec.Fill(seq[1].Values[180:299], second)
		_, _, err := Fit([]Sequence{seq}, o)
		if bad, ok := errors.AsType[*ValueError](err); !ok || bad.Position != 77 {
			t.Errorf("with the second code %v the error is %v", second, err)
		}
	}
}

func TestZeroIsNoCodeBesideALargeLevel(t *testing.T) {
	const level = 3.3e6
	power := func(rng *stats.Random) float64 { return []float64{0, 0, level, level + 0.01}[rng.IntN(4)] }
	seq := switching(3000, power, func(_, x float64) float64 { return x/level - 2 })
	if slope, _, _ := slopeOfSwitching(seq, Auto); math.Abs(slope*level-1) > 0.5 {
		t.Errorf("the slope is %v for the level", slope*level)
	}
}

func TestWhatAFitDoesNotReadLeavesItsRestraintAlone(t *testing.T) {
	rng := stats.NewRandom(2, 0)
	seq := switching(60, (*stats.Random).Normal, func(state, x float64) float64 { return 1e9 * ((1-2*state)*x - 1) })
	seq = append(seq, Channel{Values: vec.Generate(seq.Len(), func(int) float64 { return rng.Normal() })})
	o := DefaultOptions(2, Shape{Family: GaussianFamily})
	o.Inputs, o.TransitionOn = 2, []int{0, 1}
	want, _ := mustFit([]Sequence{seq}, o)
	seq[1].Values[0], seq[2].Values[0] = -999999, -999999
	wide := vec.Generate(200, func(int) float64 { return 100 * rng.Normal() })
	got, _ := mustFit([]Sequence{seq}, o)
	slope := func(m *Model) float64 { return m.Params().TransitionCoef[0][1][0] }
	near(t, "with codes at the first step", slope(got), slope(want), 1e-3)
	got, _ = mustFit([]Sequence{seq, {{Values: vec.Filled(len(wide), math.NaN())}, {Values: wide}, {Values: wide}}}, o)
	near(t, "with an empty sequence", slope(got), slope(want), 1e-3)
}

func TestZerosWithRoundingDoNotMakeOnesFar(t *testing.T) {
	for _, unit := range []float64{1, 100} {
		sign := func(rng *stats.Random) float64 {
			return unit * max(5.5e-17*float64(rng.IntN(2)), math.Floor(1.02*rng.Open()))
		}
		seq := switching(1000, sign, func(_, x float64) float64 { return x/unit - 1 })
		if slope, _, _ := slopeOfSwitching(seq, Auto); math.Abs(slope*unit-1) > 2 {
			t.Errorf("in units of %v the slope is %v", unit, slope)
		}
	}
}
