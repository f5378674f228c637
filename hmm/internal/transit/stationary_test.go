package transit

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// drawTie gives states that seldom start or move, moves that are impossible, frozen or never seen, and any ratio of
// starts to moves.
func drawTie(rng *rand.Rand) (t *tie, old [][]float64, starts []float64) {
	n, moves, begun := 2+rng.IntN(5), math.Pow(10, 3*rng.Float64()), math.Pow(10, 6*rng.Float64())
	hasFrozen := rng.IntN(3) == 0
	t = &tie{meter: new(work.Meter), moves: vec.Matrix(n, n), smoothing: []float64{0, 1e-3, 1}[rng.IntN(3)],
		ticks: rng.IntN(3) == 0, frozen: func(i, j int) bool { return hasFrozen && i == 0 && j == 1 }}
	old = vec.Matrix(n, n)
	for i, row := range old {
		for j := range row {
			if i == j || j == (i+1)%n || rng.IntN(4) > 0 {
				row[j], t.moves[i][j] = 0.1+rng.Float64(), moves*math.Exp(-8*rng.Float64())
			}
		}
		t.moves[i][i] += moves
		vec.Divide(row, vec.Sum(row))
		starts = append(starts, begun*math.Exp(-4*rng.Float64()))
	}
	return t, old, starts
}

func TestAStationaryUpdateReachesItsOptimum(t *testing.T) {
	const negligible = 1e-5
	for seed := range uint64(500) {
		tie, old, starts := drawTie(rand.New(rand.NewPCG(seed, 0)))
		best, _, err := tie.maximize(old, old, starts)
		if err != nil {
			t.Fatal(seed, err)
		}
		value := tie.at(best).value
		other, _, _ := tie.maximize(best, best, starts)
		if gain := tie.at(other).value - value; gain > negligible {
			t.Errorf("seed %d: another update gains %v", seed, gain)
		}
		for entry := range len(old) * len(old) {
			i, j := entry/len(old), entry%len(old)
			for _, by := range []float64{-1e-2, -1e-4, 1e-4, 1e-2} {
				nudged := vec.Map(best, slices.Clone)
				nudged[i][j] += by * min(best[i][j], best[i][i])
				nudged[i][i] -= by * min(best[i][j], best[i][i])
				if gain := tie.at(nudged).value - value; gain > negligible && best[i][j] > 0 && !tie.frozen(i, j) {
					t.Errorf("seed %d: a nudge to the move from %d to %d gains %v", seed, i, j, gain)
				}
			}
		}
	}
}
