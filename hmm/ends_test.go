package hmm

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"
	"pgregory.net/rapid"
)

var mortalKinds = append([]string{"plain"}, dynamicKinds...)

// withEnds makes some states of a model ends. Every other state leads to each.
func withEnds(p Params, ends ...int) Params {
	p.Ends = ends
	for _, end := range ends {
		p.Start[end] = 0
		if p.Rates != nil {
			clear(p.Rates[end])
		} else {
			clear(p.Transition[end])
			p.Transition[end][end] = 1
		}
		if p.Durations != nil {
			p.Durations[end] = Duration{Mean: 1, Size: 1}
		}
	}
	vec.Divide(p.Start, vec.Sum(p.Start))
	return p
}

// ending returns steps of a model without ends, of which those from one on are in an end.
func ending(rng *stats.Random, p Params, steps, lifetime, end int) Sequence {
	values := vec.Generate(steps, func(t int) float64 {
		if t >= lifetime || rng.IntN(4) == 0 {
			return math.NaN()
		}
		return 3 * rng.Normal()
	})
	seq := append(Values(values...), driversOf(rng, p, steps)...)
	if lifetime < steps {
		seq[0].Ends = slices.Concat(slices.Repeat([]int32{Missing}, lifetime),
			slices.Repeat([]int32{int32(end)}, steps-lifetime))
	}
	return seq
}

// entryProb is the way from a state into an end at a step in real time: how fast the chance of being there grows.
func entryProb(p Params, seq Sequence, t, from, end int) float64 {
	across := matrixInto(p, seq, t)
	if p.Rates != nil {
		return vec.Sum(vec.Generate(len(p.Start), func(k int) float64 {
			rate := p.Rates[k][end]
			for i, input := range p.TransitionOn {
				rate *= math.Exp(p.TransitionCoef[k][end][i] * seq[1+input].Values[t-1])
			}
			return across.At(from, k) * rate
		}))
	}
	sooner := vec.Map(seq, func(c Channel) Channel { return Channel{Values: slices.Clone(c.Values)} })
	if Sequence(sooner).Gaps()[t]--; p.Cycles != nil {
		sooner[len(seq)-2].Values[t]--
	}
	return across.At(from, end) - matrixInto(p, sooner, t).At(from, end)
}

func mortalPathLogProb(o oracle, seq Sequence, path []int32) float64 {
	entry := seq.Lifetime()
	for t, state := range path {
		if slices.Index(o.Ends, int(state)) != seq.EndAt(t) {
			return vec.NegInf
		}
	}
	if entry == len(path) || !o.Timed() {
		return dynamicPathLogProb(o, seq, path[:min(entry+1, len(path))])
	}
	return dynamicPathLogProb(o, seq, path[:entry]) +
		math.Log(entryProb(o.Params, seq, entry, int(path[entry-1]), int(path[entry])))
}

func TestEndsAgreeWithEnumeration(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rng := stats.NewRandom(rapid.Uint64().Draw(t, "seed"), 0)
		n, steps := rapid.IntRange(3, 4).Draw(t, "states"), rapid.IntRange(1, 4).Draw(t, "steps")
		p := dynamicModel(rng, rapid.SampledFrom(mortalKinds).Draw(t, "kind"), n,
			rapid.SampledFrom([]float64{1, 40}).Draw(t, "spacing"), false)
		p = withEnds(p, rng.Perm(n)[:1+rng.IntN(2)]...)
		for _, row := range p.Rates { // so that a density may exceed 1
			floats.Scale(rapid.SampledFrom([]float64{1, 20}).Draw(t, "haste"), row)
		}
		m, seq := must(New(p)), ending(rng, p, steps, 1+rng.IntN(steps), rng.IntN(len(p.Ends)))
		for t := 0; t < steps && p.Rates != nil; t++ {
			seq.Gaps()[t] /= 20
		}
		o := newOracle(p, seq)
		paths := vec.Map(combin.Cartesian(slices.Repeat([]int{n}, steps)), func(path []int) []int32 {
			return vec.Map(path, func(i int) int32 { return int32(i) })
		})
		scores := vec.Map(paths, func(path []int32) float64 { return mortalPathLogProb(o, seq, path) })
		total, ranked := floats.LogSumExp(scores), slices.Sorted(slices.Values(scores))
		near(t, "the likelihood", must(m.LogLikelihood(seq)), total, 1e-9)
		for rank, path := range append(must(m.BestPaths(seq, 3)), must(m.Viterbi(seq))) {
			near(t, "a path's score", path.LogProb, mortalPathLogProb(o, seq, path.States), 1e-9)
			if want := ranked[len(ranked)-1-rank]; path.LogProb < want-1e-9*math.Abs(want) {
				t.Fatalf("path %d scores %v, want %v", rank, path.LogProb, want)
			}
		}
		near(t, "the best score", must(m.Viterbi(seq)).LogProb, slices.Max(scores), 1e-9)
		cells := must(m.Trellis(seq))
		for step, probs := range must(m.Posterior(seq)) {
			want := make([]float64, n)
			for k, path := range paths {
				want[path[step]] += math.Exp(scores[k] - total)
			}
			for i := range want {
				near(t, "a posterior", probs[i], want[i], 1e-9)
				near(t, "αβ / P", math.Exp(cells[step*n+i].LogAlpha+cells[step*n+i].LogBeta-total), want[i], 1e-9)
			}
		}
	})
}

// eachMortalModel also visits durations in whole steps, which have no oracle but the same rows with none absent.
func eachMortalModel(n int, spacing float64, visit func(kind string, rng *stats.Random, p Params)) {
	for i, kind := range append(slices.Clone(mortalKinds), "durations in steps") {
		rng := stats.NewRandom(uint64(i), uint64(n))
		p := dynamicModel(rng, strings.TrimSuffix(kind, " in steps"), n, spacing, false)
		p.Stepped = p.Stepped || strings.HasSuffix(kind, " in steps")
		visit(kind, rng, withEnds(p, n-1, 0))
	}
}

func slice(seq Sequence, lo, hi int) Sequence {
	steps := part(seq, lo, hi)
	if seq[0].Ends != nil {
		steps[0].Ends = seq[0].Ends[lo:hi]
	}
	return steps
}

func TestEachStepIsForetoldWithoutAssumingSurvival(t *testing.T) {
	for _, n := range []int{4, 11} {
		eachMortalModel(n, 2, func(kind string, rng *stats.Random, p Params) {
			const steps, lifetime = 12, 9
			m, seq, w := must(New(p)), ending(rng, p, steps, lifetime, 1), new(Workspace)
			if p.Stepped { // so that the end, and a repeat of it, follow absent steps
				seq = withGaps(p, seq[:1+p.Inputs], vec.Filled(steps, 3))
			}
			estimates, predicted := must(m.Track(seq)), make([][]float64, steps)
			must(0, w.Follow(m, seq, func(t int, probs, _ []float64) { predicted[t] = slices.Clone(probs) }))
			var b Belief
			for step := range steps {
				next := slice(seq, step, step+1)
				must(0, w.ForecastWith(m, b, 1, next[1:], func(f Forecast) error {
					if !floats.EqualApprox(f.States, predicted[step], 1e-9) || int(estimates[step].Predicted) != Argmax(f.States) {
						t.Errorf("%s: step %d is predicted as %v and %d, but forecast as %v", kind, step, predicted[step],
							estimates[step].Predicted, f.States)
					}
					near(t, kind+": the survival", f.Survival, 1-f.States[0]-f.States[n-1], 1e-9)
					return nil
				}))
				before := b.LogLikelihood
				b = must(m.Filter(b, next))
				near(t, kind+": a surprise", estimates[step].Surprise, before-b.LogLikelihood, 1e-9)
			}
			near(t, kind+": the filter in parts", b.LogLikelihood, must(m.LogLikelihood(seq)), 1e-9)
			near(t, kind+": without the repeats", b.LogLikelihood, must(m.LogLikelihood(slice(seq, 0, lifetime+1))), 1e-9)
			if _, err := m.Filter(b, slice(seq, 0, 1)); !errors.As(err, new(*ValueError)) {
				t.Errorf("%s: a step after the belief's end gives the error %v", kind, err)
			}
		})
	}
}

func TestAnEndAfterAGapEqualsOneAfterMissingRows(t *testing.T) {
	eachMortalModel(4, 2, func(kind string, rng *stats.Random, p Params) {
		if !p.Stepped || p.Inputs > 0 {
			return
		}
		nan, m := math.NaN(), must(New(p))
		rows := withGaps(p, Sequence{{Values: []float64{1, 4, nan}, Ends: []int32{-1, -1, 1}}}, []float64{1, 2, 4})
		filled := withGaps(p, Sequence{{Values: []float64{1, nan, 4, nan, nan, nan, nan},
			Ends: []int32{-1, -1, -1, -1, -1, -1, 1}}}, vec.Filled(7, 1))
		near(t, kind+": the likelihood", must(m.LogLikelihood(rows)), must(m.LogLikelihood(filled)), 1e-10)
		near(t, kind+": an update", updated(m, rows).Transition[1][0], updated(m, filled).Transition[1][0], 1e-9)
	})
}

func TestScoreWithEndsIsTheGradient(t *testing.T) {
	for _, spacing := range []float64{2, 40} { // of which the second needs extended range
		eachMortalModel(4, spacing, func(kind string, rng *stats.Random, p Params) {
			m, meter := must(New(p)), new(work.Meter)
			data := []Sequence{ending(rng, p, 30, 27, 0), ending(rng, p, 2, 1, 1), ending(rng, p, 4, 4, 0)}
			counter := m.NewCounter()
			for _, seq := range data {
				must(0, counter.Add(seq))
			}
			score, slots := m.compiled.Score(meter, must(counter.Counts()), false), param.Slots(m.compiled.Given)
			// All the numbers move at once, and each share about its distribution's mean.
			by, slope := vec.Map(slots, func(s param.Slot) float64 { return *s.Value * rng.Normal() }), 0.0
			sums := map[param.Key]float64{}
			for i, slot := range slots {
				if slot.Fixed {
					by[i] = 0
				}
				sums[slot.Group] += by[i]
			}
			for i, slot := range slots {
				if slot.Range == param.Share {
					by[i] -= *slot.Value * sums[slot.Group]
				}
				slope += score[slot.Key] * by[i]
			}
			at := func(step float64) float64 {
				parts := m.compiled.Given.Clone(meter)
				for i, slot := range param.Slots(parts) {
					slot.Set(*slot.Value + step*by[i])
				}
				return vec.Sum(vec.Map(data, func(seq Sequence) float64 {
					return must(must(New(paramsOf(parts))).LogLikelihood(seq))
				}))
			}
			near(t, kind+": the slope", slope, (at(1e-6)-at(-1e-6))/2e-6, 1e-5)
		})
	}
}

// A sample that put a death at the end of its gap would make every rate of dying too low.
func TestSamplesWithEndsRefit(t *testing.T) {
	eachMortalModel(4, 5, func(kind string, rng *stats.Random, p Params) {
		m := must(New(p))
		data := vec.Generate(400, func(int) Sequence { return sampleOf(rng, m, 12) })
		o := DefaultOptions(4, m.Shapes()...)
		o.Ends, o.Inputs, o.TransitionOn, o.Cycles, o.Durations = 2, p.Inputs, p.TransitionOn, p.Cycles, p.Durations != nil
		if o.Restarts, o.Tol = 2, 1e-3; p.Timed() {
			o.Time = map[bool]Time{true: Stepped, false: Continuous}[p.Stepped]
		}
		fitted, report := mustFit(data, o)
		gain := report.LogLikelihood -
			vec.Sum(vec.Map(data, func(seq Sequence) float64 { return must(m.LogLikelihood(seq)) }))
		if gain < 0 || gain > 8+float64(report.Parameters) || !slices.Equal(fitted.Params().Ends, []int{2, 3}) {
			t.Errorf("%s: with %d parameters the fit gains %v on the truth, and has the ends %v", kind, report.Parameters, gain,
				fitted.Params().Ends)
		}
	})
}

func TestPValuesAreCalibratedAmongTheLiving(t *testing.T) {
	rng := stats.NewRandom(1, 0)
	p := withEnds(dynamicModel(rng, "plain", 3, 2, false), 0)
	p.Transition[1], p.Transition[2] = []float64{0.4, 0.5, 0.1}, []float64{0.3, 0.1, 0.6}
	m, small, all := must(New(p)), 0.0, 0.0
	for range 1500 {
		seq := sampleOf(rng, m, 20)
		for step, pValue := range must(new(Workspace).PValues(m, seq)) {
			if math.IsNaN(pValue) != (seq.EndAt(step) != Missing) {
				t.Fatalf("step %d of %v has the p-value %v", step, seq, pValue)
			}
			if pValue <= 0.5 {
				small++
			}
		}
		all += float64(seq.Lifetime())
	}
	near(t, "the share up to a half", small/all, 0.5, 0.03)
}
