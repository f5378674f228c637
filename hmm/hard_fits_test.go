package hmm

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// sticky returns parameters under which each state goes on with some probability.
func sticky(states int, stay float64, e Emission) Params {
	rows := vec.Generate(states, func(i int) []float64 {
		row := vec.Filled(states, (1-stay)/float64(states-1))
		row[i] = stay
		return row
	})
	return Params{Start: vec.Uniform(states), Transition: rows, Emissions: []Emission{e}}
}

func normals(means, deviations []float64) Emission {
	return Normals(vec.Generate(len(means), func(i int) Normal {
		return Normal{Mean: means[i : i+1], Variance: []float64{deviations[i] * deviations[i]}}
	})...)
}

func rowsOf(p Params, steps int, seed uint64) Sequence {
	_, seq, err := must(New(p)).Sample(steps, seed)
	return must(seq, err)
}

func drawnFrom(p Params, steps int) func(seed uint64) (Params, Sequence) {
	return func(seed uint64) (Params, Sequence) { return p, rowsOf(p, steps, seed) }
}

// inBursts has three readings a second apart at each daily visit.
func inBursts(stepped bool, day float64) func(seed uint64) (Params, Sequence) {
	return func(seed uint64) (Params, Sequence) {
		const steps = 900
		p := sticky(2, 1-0.15/day, normals([]float64{0, 1.5}, []float64{1, 1}))
		if p.Stepped = stepped; !stepped {
			p.Transition, p.Rates = nil, [][]float64{{0, 0.1 / day}, {0.2 / day, 0}}
		}
		gaps := vec.Generate(steps, func(t int) float64 {
			return []float64{day * float64(1+t%2), day / 86400, day / 86400}[t%3]
		})
		_, seq, err := new(Workspace).SampleWith(must(New(p)), steps, Values(gaps...), seed)
		return p, must(seq, err)
	}
}

var thousandfold = []float64{1, 10, 1000}

// hardFits give a true model with rows for it, on which random starts alone mostly fail.
var hardFits = map[string]func(seed uint64) (Params, Sequence){
	"scales":            drawnFrom(sticky(3, 0.95, normals(thousandfold, []float64{0.1, 1, 100})), 3000),
	"scales of a gamma": drawnFrom(sticky(3, 0.95, Gamma{thousandfold, []float64{0.1, 1, 100}}), 3000),
	"scales of counts":  drawnFrom(sticky(3, 0.95, Poisson{thousandfold}), 3000),
	"narrow levels within a wide one": drawnFrom(
		sticky(3, 0.95, normals([]float64{0, 0.05, 0}, []float64{0.01, 0.01, 300})), 3000),
	"counts that differ only in their zeros": drawnFrom(
		sticky(2, 0.93, Extended{Base: Poisson{[]float64{10, 10}}, Zero: []float64{0.9, 0.3}}), 400),
	"one telling channel": drawnFrom(sticky(2, 0.5, Normals(
		Normal{Mean: make([]float64, 40), Variance: vec.Filled(40, 1)},
		Normal{Mean: append(make([]float64, 39), 6), Variance: vec.Filled(40, 1)})), 2000),
	"one quiet stretch": func(seed uint64) (Params, Sequence) {
		seq := rowsOf(sticky(2, 0.95, normals([]float64{0, 6}, []float64{1, 1})), 100_000, seed)
		quiet := rowsOf(sticky(2, 0.5, normals([]float64{0, 0}, []float64{0.2, 0.2})), 600, seed)
		copy(seq[0].Values[41_000:], quiet[0].Values)
		return sticky(3, 0.95, normals([]float64{0, 6, 0}, []float64{1, 1, 0.2})), seq
	},
	"one faint shift": func(seed uint64) (Params, Sequence) {
		rng := rand.New(rand.NewPCG(seed, 0))
		values := vec.Generate(200_000, func(t int) float64 { return rng.NormFloat64() + 0.1*float64(t/120_000) })
		return sticky(2, 0.99999, normals([]float64{0, 0.1}, []float64{1, 1})), Values(values...)
	},
	"bursts":          inBursts(false, 1),
	"bursts in steps": inBursts(true, 86400),
	"states that differ only in their stays": func(seed uint64) (Params, Sequence) {
		p := sticky(3, 0, normals([]float64{0, 4, 4}, []float64{1, 1, 1}))
		p.Durations = []Duration{{Mean: 8, Size: 200}, {Mean: 4, Size: 200}, {Mean: 30, Size: 200}}
		return p, rowsOf(p, 6000, seed)
	},
}

func seedsToTry() uint64 {
	if os.Getenv("HMM_STRESS") != "" {
		return 10
	}
	return 1
}

func TestDefaultFitsReachTheOptimumNearTheTruth(t *testing.T) {
	const miss = 10 // in BIC
	for name, draw := range hardFits {
		t.Run(name, func(t *testing.T) {
			for seed := range seedsToTry() {
				p, seq := draw(seed)
				truth, states := must(New(p)), len(p.Start)
				given := DefaultOptions(states, truth.Shapes()...)
				if given.Durations = p.Durations != nil; p.Timed() {
					given.Time = map[bool]Time{false: Continuous, true: Stepped}[p.Stepped]
				}
				auto, known := given, DefaultOptions(0)
				auto.States, auto.UpToStates, auto.Patience, known.Init = 1, 12, 2, truth
				_, want, err := Fit([]Sequence{seq}, known)
				for _, o := range must([]Options{given, auto}, err) {
					if _, got, err := Fit([]Sequence{seq}, o); err != nil || got.BIC > want.BIC+miss {
						t.Errorf("seed %d from %d states: %d states are %.0f behind in BIC, with the error %v",
							seed, o.States, got.States, got.BIC-want.BIC, err)
					}
				}
			}
		})
	}
}

func TestAStartThatComesBackFromNothingHasNotConverged(t *testing.T) {
	p := sticky(2, 0.9, normals([]float64{0, 15}, []float64{1, 1}))
	p.Start = []float64{0, 1}
	data := []Sequence{rowsOf(p, 2000, 1)}
	p.Start = []float64{1, 1e-250}
	o := DefaultOptions(2, Shape{Family: GaussianFamily})
	o.Init, o.Smoothing, o.Freeze = must(New(p)), 0, FreezeTransition|FreezeEmission
	m, report, err := Fit(data, o)
	if err != nil {
		t.Fatal(err)
	}
	if start := m.Params().Start; !report.Converged || start[1] < 0.99 {
		t.Errorf("converged is %v, with the start %v", report.Converged, start)
	}
}

// behindTheTruth returns how much less likely a search makes some data than EM from the truth does.
func behindTheTruth(truth Params, data []Sequence, o Options) float64 {
	known := DefaultOptions(0)
	known.Init = must(New(truth))
	_, want := mustFit(data, known)
	_, got := mustFit(data, o)
	return want.LogLikelihood - got.LogLikelihood
}

// The moves are a ring with one shortcut, so several orders of the states lose little.
func TestStatesLeaveWrongPlaces(t *testing.T) {
	const channels = 14
	p := Params{Start: vec.Uniform(4), Transition: [][]float64{
		{0.99, 0.01, 0, 0}, {0, 0.97, 0.03, 0}, {0, 0, 0.995, 0.005}, {0.02, 0.01, 0, 0.97}}}
	p.Emissions = []Emission{Normals(vec.Map([]float64{4, 5.5, 1.3, 2.7}, func(level float64) Normal {
		return Normal{Mean: append(make([]float64, channels-1), level), Variance: vec.Filled(channels, 1)}
	})...)}
	o := DefaultOptions(4, p.Emissions[0].Shape())
	o.Moves = func(from, to int) bool { return p.Transition[from][to] > 0 }
	for seed := range seedsToTry() {
		data := vec.Generate(30, func(i int) Sequence { return rowsOf(p, 300, 100*seed+uint64(i)) })
		if behind := behindTheTruth(p, data, o); behind > 5 {
			t.Errorf("seed %d: the search is %.0f behind", seed, behind)
		}
	}
}

func TestLagsHideNoLevels(t *testing.T) {
	p := sticky(2, 1, Extended{Base: normals([]float64{0, 7}, []float64{1, 1}), AR: [][]float64{{0.2}, {0.2}}})
	for _, seed := range []uint64{9, 21} {
		o := DefaultOptions(1, p.Emissions[0].Shape())
		o.Clusters = []int{1, 1}
		data := vec.Generate(40, func(i int) Sequence { return rowsOf(p, 4, 100*seed+uint64(i)) })
		if behind := behindTheTruth(p, data, o); behind > 5 {
			t.Errorf("seed %d: the search is %.0f behind", seed, behind)
		}
	}
}

// A random walk explains short sequences at any level about as well as the truth, but for the start's input.
func TestARandomWalkHidesNoClustersThatAnInputChooses(t *testing.T) {
	p := Params{Start: vec.Uniform(3), Inputs: 1, StartOn: []int{0}, StartCoef: [][]float64{{0}, {2.5}, {2.5}},
		Transition: [][]float64{{1, 0, 0}, {0, 0.93, 0.07}, {0, 0.07, 0.93}},
		Emissions: []Emission{Extended{Base: normals([]float64{0, 7, 16}, vec.Filled(3, 1)),
			AR: [][]float64{{0.3}, {0.15}, {0.4}}}}}
	o := DefaultOptions(1, p.Emissions[0].Shape())
	o.Clusters, o.Inputs, o.StartOn = []int{1, 2}, 1, []int{0}
	seeds, missed := 12*seedsToTry(), uint64(0)
	for seed := range seeds {
		rng := rand.New(rand.NewPCG(seed, 0))
		data := vec.Generate(60, func(int) Sequence {
			x := Channel{Values: vec.Filled(4, rng.NormFloat64())}
			_, seq, err := new(Workspace).SampleWith(must(New(p)), 4, Sequence{x}, rng.Uint64())
			return must(seq, err)
		})
		if behindTheTruth(p, data, o) > 5 {
			missed++
		}
	}
	if missed > seeds/20 {
		t.Errorf("the search misses in %d of %d data sets", missed, seeds)
	}
}

// linesInGroups draws steps in which each state has its input at a level of its own, and lies on a line of its own.
func linesInGroups(slopes []float64, seed uint64) (p Params, seq Sequence, path []int32) {
	const steps, apart = 600, 30
	states := len(slopes)
	means := vec.Generate(states, func(i int) float64 { return float64(i) * (1 - slopes[i]*apart) })
	p = sticky(states, 0.95, Extended{Base: normals(means, vec.Filled(states, 0.4)), On: []int{0},
		Coef: vec.Map(slopes, func(b float64) []float64 { return []float64{b} })})
	p.Inputs = 1
	rng := rand.New(rand.NewPCG(seed, 0))
	path, _, err := must(New(sticky(states, 0.95, Poisson{vec.Filled(states, 1)}))).Sample(steps, seed)
	seq = Sequence{{}, {}}
	for _, state := range must(path, err) {
		x := apart*float64(state) + rng.NormFloat64()
		seq[0].Values = append(seq[0].Values, means[state]+slopes[state]*x+0.4*rng.NormFloat64())
		seq[1].Values = append(seq[1].Values, x)
	}
	return p, seq, path
}

func TestGroupsOfAnInputHideNoSlopes(t *testing.T) {
	for states := 2; states <= 4; states++ {
		for seed := range uint64(4) {
			p, seq, _ := linesInGroups([]float64{-0.3, 0.6, -0.7, 0.4}[:states], seed)
			o := DefaultOptions(states, p.Emissions[0].Shape())
			o.Inputs = 1
			if behind := behindTheTruth(p, []Sequence{seq}, o); behind > 5 {
				t.Errorf("%d states, seed %d: the search is %.0f behind", states, seed, behind)
			}
		}
	}
}

func TestGroupsOfAnInputHideNoSlopesFromAFewLabels(t *testing.T) {
	slopes := []float64{-0.3, 0.6, -0.7}
	for seed := range uint64(4) {
		p, seq, path := linesInGroups(slopes, seed)
		labels := slices.Repeat([]int32{Missing}, len(path))
		for step := 0; step < len(path); step += 25 {
			labels[step] = path[step]
		}
		o := DefaultOptions(len(slopes), p.Emissions[0].Shape())
		o.Inputs = 1
		m, _, err := FitLabeled([]Sequence{seq}, [][]int32{labels}, o)
		for state, coef := range must(m, err).Params().Emissions[0].(Extended).Coef {
			near(t, fmt.Sprint("with seed ", seed, ", a slope"), coef[0], slopes[state], 0.15)
		}
	}
}

// Its values are ordinary in each channel, and odd only together.
func TestOneShortStayIsFound(t *testing.T) {
	together := func(level, correlation float64) Normal {
		return Normal{Mean: []float64{level, 0}, Covariance: [][]float64{{1, correlation}, {correlation, 1}}}
	}
	common, rare := []Normal{together(0, 0.9), together(6, 0.9), together(12, 0.9)}, together(0, -0.9)
	o := DefaultOptions(4, Normals(rare).Shape())
	o.Covariance = Full
	for seed := uint64(2); seed < 2+seedsToTry(); seed++ {
		seq := rowsOf(sticky(3, 0.99, Normals(common...)), 30_000, seed)
		stay := rowsOf(sticky(2, 0.5, Normals(rare, rare)), 20, seed)
		for c := range seq {
			copy(seq[c].Values[5000:], stay[c].Values)
		}
		if behind := behindTheTruth(sticky(4, 0.98, Normals(append(common, rare)...)), []Sequence{seq}, o); behind > 5 {
			t.Errorf("seed %d: the search is %.0f behind", seed, behind)
		}
	}
}

func TestLevelsMayRecurAlongAChain(t *testing.T) {
	levels := []float64{0, 4, 0, 8, 4, 0, 4, 8}
	p := sticky(len(levels), 1, normals(levels, vec.Filled(len(levels), 1)))
	p.Start = append([]float64{1}, make([]float64, len(levels)-1)...)
	for i, row := range p.Transition[:len(levels)-1] {
		row[i], row[i+1] = 0.99, 0.01
	}
	o := DefaultOptions(len(levels), Shape{Family: GaussianFamily})
	o.Moves = Next
	for seed := range 3 * seedsToTry() {
		// A state would collapse onto a stay of one step, and the likelihood near the truth would then mean nothing.
		const shortest, longest = 10, 250
		var values []float64
		rng := rand.New(rand.NewPCG(seed, 0))
		for _, level := range levels {
			for range shortest + rng.IntN(longest-shortest) {
				values = append(values, level+rng.NormFloat64())
			}
		}
		if behind := behindTheTruth(p, []Sequence{{{Values: values}}}, o); behind > 5 {
			t.Errorf("seed %d: the search is %.0f behind", seed, behind)
		}
	}
}
