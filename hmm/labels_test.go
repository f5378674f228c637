package hmm

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"
	"pgregory.net/rapid"
)

// An enumeration has the log probability of every path through some steps.
type enumeration struct {
	paths  [][]int32
	scores []float64
}

// enumerateLabeled rules out the paths that contradict a label. There may be fewer labels than steps.
func enumerateLabeled(states, steps int, labels []int32, score func(path []int32) float64) (e enumeration) {
	for _, numbers := range combin.Cartesian(slices.Repeat([]int{states}, steps)) {
		path := vec.Map(numbers, func(i int) int32 { return int32(i) })
		e.paths, e.scores = append(e.paths, path), append(e.scores, score(path))
		for t, label := range labels {
			if label != Missing && label != path[t] {
				e.scores[len(e.scores)-1] = vec.NegInf
			}
		}
	}
	return e
}

func (e enumeration) total() float64 { return floats.LogSumExp(e.scores) }

func (e enumeration) check(t *rapid.T, what string, step int, probs []float64) {
	want, total := make([]float64, len(probs)), e.total()
	for k, path := range e.paths {
		want[path[step]] += math.Exp(e.scores[k] - total)
	}
	for i := range want {
		near(t, what, probs[i], want[i], 1e-8)
	}
}

func drawLabels(t *rapid.T, states, steps int) []int32 {
	label := rapid.OneOf(rapid.Just[int32](Missing), rapid.Int32Range(0, int32(states-1)))
	return rapid.SliceOfN(label, steps, steps).Draw(t, "labels")
}

// checkWholeSequence compares what the algorithms say of all steps together.
func checkWholeSequence(t *rapid.T, m *Model, seq Sequence, all enumeration) {
	best := must(m.Viterbi(seq))
	near(t, "the likelihood", must(m.LogLikelihood(seq)), all.total(), 1e-9)
	near(t, "the best score", best.LogProb, slices.Max(all.scores), 1e-9)
	if all.total() == vec.NegInf {
		if _, err := m.Posterior(seq); !errors.As(err, new(*ImpossibleError)) || best.States != nil {
			t.Fatalf("an impossible sequence has the path %v and the error %v", best.States, err)
		}
		return
	}
	ranked := slices.Sorted(slices.Values(all.scores))
	for rank, path := range append([]Path{best}, must(m.BestPaths(seq, 2))...) {
		at := slices.IndexFunc(all.paths, func(states []int32) bool { return slices.Equal(states, path.States) })
		near(t, "a ranked path", all.scores[at], ranked[len(ranked)-max(1, rank)], 1e-9)
	}
	cells := must(m.Trellis(seq))
	for step, probs := range must(m.Posterior(seq)) {
		all.check(t, "a posterior", step, probs)
		all.check(t, "γ", step, vec.Map(cells[step*len(probs):][:len(probs)], func(c Cell) float64 { return c.Gamma }))
	}
}

// checkEachStep compares what is known before and after each step. score takes the beginning of a path.
func checkEachStep(t *rapid.T, m *Model, seq Sequence, o oracle, score func(path []int32) float64) {
	labels, estimates, earlier := seq.Labels(), must(m.Track(seq)), 0.0
	predicted, filtered := make([][]float64, seq.Len()), make([][]float64, seq.Len())
	err := new(Workspace).Follow(m, seq, func(step int, before, after []float64) {
		predicted[step], filtered[step] = slices.Clone(before), slices.Clone(after)
	})
	for step := 0; step < must(seq.Len(), err) && earlier > vec.NegInf; step++ {
		seen := enumerateLabeled(m.States(), step+1, labels[:step], score)
		near(t, "a surprise", estimates[step].Surprise, earlier-seen.total(), 1e-7)

		own := o.emission[step]
		o.emission[step] = make([]float64, len(own))
		if unseen := enumerateLabeled(m.States(), step+1, labels[:step], score); unseen.total() > vec.NegInf {
			unseen.check(t, "a prediction", step, predicted[step])
		}
		o.emission[step] = own

		known := enumerateLabeled(m.States(), step+1, labels[:step+1], score)
		if earlier = known.total(); earlier > vec.NegInf {
			known.check(t, "a filtered probability", step, filtered[step])
		}
	}
}

func TestKnownLabelsAgreeWithEnumeration(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawScenario(t, rapid.IntRange(1, 3), rapid.IntRange(1, 4))
		labels := drawLabels(t, s.States(), s.seq.Len())
		seq := s.seq.WithLabels(labels)
		checkWholeSequence(t, s.Model, seq, enumerateLabeled(s.States(), seq.Len(), labels, s.pathLogProb))
		s.Stop = nil // which the steps so far do not count
		checkEachStep(t, s.Model, seq, s.oracle, s.pathLogProb)
	})
}

func TestKnownLabelsAgreeWithEnumerationInEveryKindOfChain(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rng := stats.NewRandom(rapid.Uint64().Draw(t, "seed"), 0)
		n, steps := rapid.IntRange(2, 3).Draw(t, "states"), rapid.IntRange(1, 4).Draw(t, "steps")
		p := dynamicModel(rng, rapid.SampledFrom(dynamicKinds).Draw(t, "kind"), n,
			rapid.SampledFrom([]float64{1, 40}).Draw(t, "spacing"), rapid.Bool().Draw(t, "zeros"))
		m, labels := must(New(p)), drawLabels(t, n, steps)
		seq := sampleOf(rng, m, steps).WithLabels(labels)
		o := newOracle(p, seq)
		score := func(path []int32) float64 { return dynamicPathLogProb(o, seq, path) }
		all := enumerateLabeled(n, steps, labels, score)
		checkWholeSequence(t, m, seq, all)
		checkEachStep(t, m, seq, o, score)

		var belief Belief
		for step := 0; step < steps && all.total() > vec.NegInf; step++ {
			belief = must(m.Filter(belief, part(seq, step, step+1).WithLabels(labels[step:step+1])))
			near(t, "the likelihood so far", belief.LogLikelihood,
				enumerateLabeled(n, step+1, labels[:step+1], score).total(), 1e-8)
		}
	})
}

func TestAStepIsJudgedWithoutItsOwnLabel(t *testing.T) {
	rng := stats.NewRandom(1, 0)
	m := must(New(dynamicModel(rng, "plain", 3, 1, false)))
	seq, w := sampleOf(rng, m, 5000), new(Workspace)
	judge := func(seq Sequence, step int) []float64 {
		return []float64{must(m.Track(seq))[step].Surprise, must(w.PValuesOf(m, seq, step, step+1))[step],
			must(w.Expected(m, seq))[0].Values[step], must(w.Residuals(m, seq))[0].Values[step]}
	}
	const step = 4500
	labels := slices.Repeat([]int32{Missing}, seq.Len())
	labels[step] = 2
	labeled := seq.WithLabels(labels)
	if got, want := judge(labeled, step), judge(seq, step); !floats.EqualApprox(got, want, 1e-12) {
		t.Errorf("with its label the step gets %v, and without %v", got, want)
	}
	unlabeled := judge(seq, step+1)
	for i, got := range judge(labeled, step+1) {
		if math.Abs(got-unlabeled[i]) < 1e-6 {
			t.Errorf("result %d of the next step is %v whatever the label", i, got)
		}
	}
}

func TestBadLabelsAreRefused(t *testing.T) {
	m, seq := must(New(dynamicModel(stats.NewRandom(1, 0), "plain", 2, 1, false))), Values(0, 1)
	for _, labels := range [][]int32{{0}, {0, 2}, {-2, 0}} {
		if _, err := m.Viterbi(seq.WithLabels(labels)); err == nil {
			t.Errorf("the labels %v were taken", labels)
		}
	}
	o := DefaultOptions(2, Shape{Family: GaussianFamily})
	if _, _, err := Fit([]Sequence{seq.WithLabels([]int32{0, 1})}, o); err == nil {
		t.Error("a fit without labels took a sequence that has some")
	}
}

// The unlabelled steps lead away from the labels, and get no say. Yet they alone show the first state's second symbol.
func TestUnlabelledStepsStayPossibleWhenTheyWeighNothing(t *testing.T) {
	rng := stats.NewRandom(1, 0)
	var data []Sequence
	var labels [][]int32
	for i := range 30 {
		values := vec.Generate(12, func(t int) float64 { return float64(t/6) + 0.4*rng.Normal() })
		own, symbols := vec.Generate(12, func(t int) int32 { return int32(t / 6) }), make([]int32, 12)
		if symbols[11] = 1; i%3 > 0 {
			symbols[0], own = 1, slices.Repeat([]int32{Missing}, 12)
			values = vec.Generate(12, func(t int) float64 { return 30*float64(t/6)*rng.Normal() + 3*rng.Normal() })
		}
		data, labels = append(data, Sequence{{Symbols: symbols}, {Values: values}}), append(labels, own)
	}
	o := DefaultOptions(2, Shape{Symbols: 2}, Shape{Family: GaussianFamily})
	o.StartFirst = true
	if _, _, err := FitLabeled(data, labels, o); err != nil {
		t.Error(err)
	}
}
