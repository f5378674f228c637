package hmm

import (
	"math"
	"slices"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"pgregory.net/rapid"
)

// checkAgreement compares each algorithm with every other that must give the same, on a possible sequence.
func checkAgreement(t rapid.TB, m *Model, seq Sequence) {
	n, length := m.States(), seq.Len()
	total, path, ranked := must(m.LogLikelihood(seq)), must(m.Viterbi(seq)), must(m.BestPaths(seq, 2))
	cells, posterior, estimates := must(m.Trellis(seq)), must(m.Posterior(seq)), must(m.Track(seq))
	belief, counts := must(m.Filter(Belief{}, seq)), countAll(m, []Sequence{seq})

	if path.LogProb > total+1e-9*math.Abs(total)+1e-12 {
		t.Fatalf("one path has %v, but all together %v", path.LogProb, total)
	}
	near(t, "score of the first of the best paths", ranked[0].LogProb, path.LogProb, 1e-10)
	tied := len(ranked) > 1 && ranked[0].LogProb-ranked[1].LogProb < 1e-7 && math.Abs(total) < 1e9
	if !tied && !slices.Equal(ranked[0].States, path.States) {
		t.Fatalf("the first of the best paths is %v, but Viterbi gives %v", ranked[0].States, path.States)
	}
	last := int(path.States[length-1])
	logStop := math.Log(vec.AtOr(m.SharedParams().Stop, last, 1))
	near(t, "the path's last delta", cells[(length-1)*n+last].LogDelta+logStop, path.LogProb, 1e-10)
	near(t, "log-likelihood of the counts", counts.LogLikelihood, total, 1e-10)
	if m.SharedParams().Stop == nil {
		near(t, "log-likelihood of the filter", belief.LogLikelihood, total, 1e-10)
	}
	surprise, visits := 0.0, make([]float64, n)
	for step, probs := range posterior {
		surprise += estimates[step].Surprise
		for i, p := range probs {
			near(t, "gamma", cells[step*n+i].Gamma, p, 1e-7)
			visits[i] += p
		}
	}
	near(t, "total surprise", -surprise, belief.LogLikelihood, 1e-9)
	near(t, "last filtered probability", estimates[length-1].Prob, math.Exp(slices.Max(belief.LogProbs)), 1e-7)
	for i := range visits {
		near(t, "counted visits", vec.Sum(counts.Transition[i])+counts.Stop[i], visits[i], 1e-6)
	}
}

// The oracle's own logs lose their digits beside a far outlier, so here the algorithms check each other.
func TestAlgorithmsAgreeOnOutliers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, kinds := generator{Random: stats.NewRandom(rapid.Uint64().Draw(t, "seed"), 0)},
			slices.DeleteFunc(append(drawKinds(t), "diag"),
				func(kind string) bool { return kind == "beta" || kind == "vonmises" })
		m := must(New(g.params(rapid.IntRange(2, 9).Draw(t, "states"), false, kinds)))
		seq := g.sequence(rapid.IntRange(2, 600).Draw(t, "length"), kinds)
		if values := seq[g.IntN(len(seq))].Values; values != nil {
			values[g.IntN(len(values))] = math.Pow(10, float64(rapid.IntRange(2, 12).Draw(t, "digits")))
		}
		checkAgreement(t, m, seq)
	})
}

// Sticky states that overlap make the decoder guess wrongly at the end of a window, and go over blocks again.
func TestAlgorithmsAgreeAcrossWindows(t *testing.T) {
	for _, kind := range []string{"categorical", "diag", "full", "mixture", "full mixture", "poisson"} {
		g := generator{Random: stats.NewRandom(2, 2)}
		p := g.params(2, false, []string{kind})
		for kind == "mixture" && p.Emissions[0].Shape().Components < 2 {
			p = g.params(2, false, []string{kind})
		}
		p.Transition = [][]float64{{1, 0}, {0, 1}}
		// One state leads for more than a window, and the other wins.
		var halves []Sequence
		for state, length := range []int{17_000, 200_000} {
			p.Start = []float64{float64(1 - state), float64(state)}
			_, half, _ := must(New(p)).Sample(length, 1)
			halves = append(halves, half)
		}
		seq := vec.Generate(len(halves[0]), func(c int) Channel {
			return Channel{
				Symbols: slices.Concat(halves[0][c].Symbols, halves[1][c].Symbols),
				Values:  slices.Concat(halves[0][c].Values, halves[1][c].Values),
			}
		})
		p.Start = []float64{0.5, 0.5}
		checkAgreement(t, must(New(p)), seq)
	}
}
