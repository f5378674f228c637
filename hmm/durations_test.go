package hmm

import (
	"math"
	"slices"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"
	"pgregory.net/rapid"
)

// awkwardStays returns a model with durations of every shape, and a sequence from another, with holes and glitches.
func awkwardStays(t *rapid.T, states, steps int) (Params, Sequence) {
	rng := stats.NewRandom(rapid.Uint64().Draw(t, "seed"), 0)
	p := dynamicModel(rng, rapid.SampledFrom([]string{"durations", "ongoing"}).Draw(t, "kind"), states,
		rapid.SampledFrom([]float64{0.3, 3, 12, 60}).Draw(t, "spacing"), rapid.Bool().Draw(t, "zeros"))
	drawStays := func() {
		for i := range p.Durations {
			p.Durations[i] = Duration{Mean: []float64{1, 1.01, 3, 20, 150}[rng.IntN(5)],
				Size: []float64{0.05, 1, 4, 3000}[rng.IntN(4)]}
		}
	}
	drawStays()
	seq := sampleOf(rng, must(New(p)), steps)
	if rapid.Bool().Draw(t, "other stays") {
		drawStays()
	}
	hole := rng.IntN(steps)
	vec.Fill(seq[0].Values[hole:min(steps, hole+rng.IntN(1+steps/4))], math.NaN())
	seq[0].Values[rng.IntN(steps)] = rapid.SampledFrom([]float64{0, -99, 1e4}).Draw(t, "glitch")
	return p, seq
}

// The trellis follows every age in extended range, and drops none.
func TestDroppedStaysNeverMatter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(2, 3).Draw(t, "states")
		p, seq := awkwardStays(t, n, rapid.IntRange(1, 400).Draw(t, "steps"))
		level := rapid.SampledFrom(kernel.Levels).Draw(t, "level")
		m := must(modelOf(model.CompileFor(new(work.Meter), must(p.internal()), level)))
		cells := must(m.Trellis(seq))
		last := cells[len(cells)-n:]
		near(t, "the likelihood", must(m.LogLikelihood(seq)),
			floats.LogSumExp(vec.Map(last, func(c Cell) float64 { return c.LogAlpha })), 1e-9)
		near(t, "the best score", must(m.Viterbi(seq)).LogProb,
			slices.Max(vec.Map(last, func(c Cell) float64 { return c.LogDelta })), 1e-9)
		for step, probs := range must(m.Posterior(seq)) {
			for i, prob := range probs {
				near(t, "a posterior", prob, cells[step*n+i].Gamma, 1e-7)
			}
		}
	})
}

// An old stay has a tiny share while a younger one explains the rows, and wins when the younger cannot yet end.
func TestLaterStepsReviveAnUnlikelyStay(t *testing.T) {
	p := dynamicModel(stats.NewRandom(1, 0), "durations", 2, 20, false)
	p.Durations = []Duration{{Mean: 300, Size: 1e5}, {Mean: 1.5, Size: 1}}
	values := slices.Concat(make([]float64, 295), []float64{20}, make([]float64, 4), []float64{20, 20, 20})
	m, path := must(New(p)), slices.Concat(make([]int32, 300), []int32{1, 1, 1})
	near(t, "the glitch's state", must(m.Posterior(Values(values...)))[295][0], 1, 1e-9)
	near(t, "the likelihood", must(m.LogLikelihood(Values(values...))),
		dynamicPathLogProb(newOracle(p, Values(values...)), nil, path), 1e-6)
}

func TestCountsOfStaysAgreeWithEnumeration(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rng := stats.NewRandom(rapid.Uint64().Draw(t, "seed"), 0)
		n, steps := rapid.IntRange(2, 3).Draw(t, "states"), rapid.IntRange(1, 5).Draw(t, "steps")
		p := dynamicModel(rng, rapid.SampledFrom([]string{"durations", "ongoing"}).Draw(t, "kind"), n, 1, false)
		m := must(New(p))
		seq := sampleOf(rng, m, steps)
		if rapid.Bool().Draw(t, "by cells") { // which take over where one step rules a state out by so much
			p.Emissions = append(p.Emissions, Normals(vec.Generate(n, func(i int) Normal {
				return Normal{Mean: []float64{1e10 * float64(i/(n-1))}, Variance: []float64{1}}
			})...))
			m, seq = must(New(p)), append(seq, Channel{Values: append(vec.Filled(steps-1, math.NaN()), 0)})
		}
		o, total := newOracle(p, seq), must(m.LogLikelihood(seq))
		ended, lasted := vec.Matrix(2*n, steps), vec.Matrix(2*n, steps)
		for _, states := range combin.Cartesian(slices.Repeat([]int{n}, steps)) {
			path := vec.Map(states, func(i int) int32 { return int32(i) })
			weight := math.Exp(dynamicPathLogProb(o, seq, path) - total)
			for run := range (Path{States: path}).Runs() {
				row := int(run.State)
				if p.Ongoing && run.First == 0 {
					row += n
				}
				floats.AddConst(weight, lasted[row][:run.Last-run.First])
				if run.Last < steps-1 {
					ended[row][run.Last-run.First] += weight
				}
			}
		}
		counter := m.NewCounter()
		must(0, counter.Add(seq))
		counts := must(counter.Counts())
		for row := range counts.Ended {
			counts.MakeRoom(row, steps)
			for age := range steps {
				near(t, "the stays that ended", counts.Ended[row][age], ended[row][age], 1e-9)
				near(t, "the stays that lasted", counts.Lasted[row][age], lasted[row][age], 1e-9)
			}
		}
	})
}

func TestFitsChooseTheFirstStay(t *testing.T) {
	rng := stats.NewRandom(1, 0)
	p := dynamicModel(rng, "durations", 2, 4, false)
	p.Durations = []Duration{{Mean: 20, Size: 50}, {Mean: 20, Size: 50}}
	fresh := must(New(p))
	p.Ongoing = true
	ongoing, long := must(New(p)), sampleOf(rng, fresh, 10_000)
	for name, draw := range map[string]func(i int) Sequence{
		"fresh samples":   func(int) Sequence { return sampleOf(rng, fresh, 60) },
		"ongoing samples": func(int) Sequence { return sampleOf(rng, ongoing, 60) },
		"windows":         func(i int) Sequence { return part(long, 97*i+100, 97*i+160) },
	} {
		rng = stats.NewRandom(2, 0)
		o := DefaultOptions(2, fresh.Shapes()...)
		o.Durations, o.StdErrors = true, true
		sequences := vec.Generate(100, draw)
		m, report, err := Fit(sequences, o)
		fitted := must(m, err).Params()
		if fitted.Ongoing != (name != "fresh samples") {
			t.Errorf("%s: ongoing is %v", name, fitted.Ongoing)
		}
		for i, d := range fitted.Durations {
			spread := report.StdErrors[Parameter{Name: DurationSizeParameter, State: i}] / d.Size
			if math.Abs(d.Mean-20) > 1.5 || !(math.Abs(math.Log(d.Size/50)) < 3*spread) {
				t.Errorf("%s: state %d has %+v, whose log size is known to %v", name, i, d, spread)
			}
		}
		o.Init, o.FirstStay = m, map[bool]FirstStay{true: FreshFirstStay, false: OngoingFirstStay}[fitted.Ongoing]
		if other, worse, err := Fit(sequences, o); must(other, err).Params().Ongoing == fitted.Ongoing ||
			worse.LogLikelihood > report.LogLikelihood-10 {
			t.Errorf("%s: the other first stay scores %v against %v", name, worse.LogLikelihood, report.LogLikelihood)
		}
	}
}
