package hmm

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

var ever = math.Inf(1)

// survivalCurve has the chance of not yet being in the target, from the likelihood of steps that never are.
func survivalCurve(p Params, from int, target []int, steps int) []float64 {
	p.Start = make([]float64, len(p.Start))
	p.Start[from], p.Stepped = 1, false
	p.Emissions = []Emission{Categorical{Prob: vec.Generate(len(p.Start), func(i int) []float64 {
		return map[bool][]float64{false: {1, 0}, true: {0, 1}}[slices.Contains(target, i)]
	})}}
	seq := Symbols(make([]int32, steps+1)...)
	if p.Rates != nil {
		seq = append(seq, Channel{Values: vec.Filled(steps+1, 1)})
	}
	logs := 0.0
	return vec.Map(must(must(New(p)).Track(seq)), func(e Estimate) float64 {
		logs -= e.Surprise
		return math.Exp(logs)
	})
}

func TestReachAgreesWithTheForwardAlgorithm(t *testing.T) {
	for i, kind := range slices.Repeat([]string{"plain", "step", "rates", "durations", "ongoing"}, 3) {
		const n, horizon = 4, 2000
		rng := stats.NewRandom(uint64(i), 0)
		p, target := dynamicModel(rng, kind, n, 1, false), []int{3, 1}[:1+i%2]
		for _, state := range target {
			if p.Rates != nil { // which the steps could otherwise pass through unseen
				clear(p.Rates[state])
			}
		}
		m, w := must(New(p)), new(Workspace)
		survival := survivalCurve(p, 0, target, horizon)
		for _, within := range []int{0, 1, 2, 7, 40, 150, horizon} {
			near(t, kind+": a chance", must(w.Reach(m, target, float64(within)))[0].Prob, 1-survival[within], 1e-8)
		}
		passages := must(w.Reach(m, target, ever))
		if near(t, kind+": ever", passages[0].Prob, 1, 1e-12); p.Rates == nil {
			near(t, kind+": the mean time", passages[0].MeanTime, vec.Sum(survival), 1e-7)
		}
		if passages[3] != (Passage{Prob: 1}) {
			t.Errorf("%s: the target itself has %v", kind, passages[3])
		}
	}
}

// With another end in competition, the mean time is that of the samples which get there.
func TestReachAgreesWithSamples(t *testing.T) {
	for i, kind := range []string{"plain", "rates", "ongoing"} {
		const samples, within = 4000, 6
		rng := stats.NewRandom(uint64(i), 0)
		p := withEnds(dynamicModel(rng, kind, 4, 1, false), 2, 3)
		p.Start = []float64{1, 0, 0, 0}
		m, w := must(New(p)), new(Workspace)
		var times []float64
		for range samples {
			if seq := sampleOf(rng, m, 100); seq.EndAt(seq.Len()-1) == 1 && p.Rates != nil {
				times = append(times, vec.Sum(seq.Gaps()[1:]))
			} else if seq.EndAt(seq.Len()-1) == 1 {
				times = append(times, float64(seq.Len()-1))
			}
		}
		soon := vec.Count(times, func(time float64) bool { return time <= within })
		all, limited := must(w.Reach(m, []int{3}, ever)), must(w.Reach(m, []int{3}, within))
		near(t, kind+": ever", all[0].Prob, float64(len(times))/samples, 0.03)
		near(t, kind+": soon", limited[0].Prob, float64(soon)/samples, 0.03)
		near(t, kind+": the mean time", limited[0].MeanTime, vec.Sum(times)/float64(len(times)), 0.08)
		if all[2].Prob != 0 || limited[2].Prob != 0 || !math.IsNaN(all[2].MeanTime) {
			t.Errorf("%s: the other end has %v and %v", kind, all[2], limited[2])
		}
	}
}

func TestReachKeepsItsDigitsWhereMovesAreRare(t *testing.T) {
	const fast, slow = 1e12, 1e-9
	emissions := []Emission{Poisson{[]float64{1, 1, 1}}}
	rare := [][]float64{{0, 1, 0}, {1 - slow, 0, slow}, {1, 0, 0}}
	for mean, p := range map[float64]Params{
		2 / slow:  {Dynamics: Dynamics{Rates: [][]float64{{0, fast, 0}, {fast, 0, slow}, {0, 0, 0}}}},
		4 / slow:  {Transition: [][]float64{{0.5, 0.5, 0}, {0.5, 0.5 - slow/2, slow / 2}, {0, 0, 1}}},
		10 / slow: {Transition: rare, Dynamics: Dynamics{Durations: slices.Repeat([]Duration{{Mean: 5, Size: 2}}, 3)}},
	} {
		p.Start, p.Emissions = vec.Uniform(3), emissions
		for _, within := range []float64{mean / 100, mean, 1e300} {
			got := must(new(Workspace).Reach(must(New(p)), []int{2}, within))[0]
			near(t, "the mean time", got.MeanTime/mean, 1, 1e-8)
			near(t, "the chance", got.Prob/-math.Expm1(-within/mean), 1, 1e-6)
		}
	}
}

func TestReachCountsAStopAsNeverArriving(t *testing.T) {
	m := must(New(Params{Start: []float64{1, 0}, Transition: [][]float64{{0.5, 0.125}, {0, 0.5}},
		Stop: []float64{0.375, 0.5}, Emissions: []Emission{Poisson{[]float64{1, 1}}}}))
	if got := must(new(Workspace).Reach(m, []int{1}, ever))[0]; got != (Passage{Prob: 0.25, MeanTime: 2}) {
		t.Errorf("the passage is %v", got)
	}
}

func TestReachRefusesMovesThatVary(t *testing.T) {
	for _, kind := range []string{"inputs", "hazards", "cycles"} {
		m := must(New(dynamicModel(stats.NewRandom(1, 0), kind, 2, 1, false)))
		if _, err := new(Workspace).Reach(m, []int{1}, ever); !errors.Is(err, ErrVaryingMoves) {
			t.Errorf("%s: the error is %v", kind, err)
		}
	}
}

func TestReachWithDurationsFollowsAPeriodicRisk(t *testing.T) {
	p := Params{Start: []float64{1, 0, 0}, Emissions: []Emission{Poisson{[]float64{1, 1, 1}}},
		Transition: [][]float64{{0, 0.9, 0.1}, {0.99, 0, 0.01}, {1, 0, 0}},
		Dynamics:   Dynamics{Durations: slices.Repeat([]Duration{{Mean: 1, Size: 1}}, 3)}}
	for _, passage := range must(new(Workspace).Reach(must(New(p)), []int{2}, 20))[:2] {
		near(t, "ten rounds", passage.Prob, 1-math.Pow(0.9*0.99, 10), 1e-9)
	}
}
