package ext_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

type listedMove struct {
	t               int
	previous, state any
	score           float64
}

// enumerateMoves returns the best score of each path's states, and the number of steps that any path reaches.
func enumerateMoves(moves []listedMove, steps int) (scores map[string]float64, reached int) {
	scores = map[string]float64{}
	var extend func(path []any, last any, score float64)
	extend = func(path []any, last any, score float64) {
		if reached = max(reached, len(path)); len(path) == steps {
			scores[string(must(json.Marshal(path)))] = score
		}
		for _, m := range moves {
			if m.t == len(path) && m.previous == last {
				extend(append(slices.Clip(path), m.state), m.state, score+m.score)
			}
		}
	}
	extend(nil, nil, 0)
	return scores, reached
}

// randomMoves has whole scores, so that paths often tie. Every step has a row.
func randomMoves(rng *rand.Rand, steps int) (moves []listedMove) {
	states := []any{1, "1", 2.5, "a road with a long name", "a road with a long tail"}
	density := 0.15 + 0.6*rng.Float64()
	for t := range steps {
		moves = append(moves, listedMove{t, "nowhere", 1, 0})
		for _, previous := range append(states, nil) {
			for _, state := range states {
				if rng.Float64() < density {
					moves = append(moves, listedMove{t, previous, state, float64(rng.IntN(4) - 2)})
				}
			}
		}
	}
	return moves
}

func TestBestPathAgreesWithEnumerationInAnyOrderOfRows(t *testing.T) {
	db, broken := open(t, ":memory:"), 0
	bestPath := func(moves []listedMove) (result string) {
		var rows []string
		for _, m := range moves {
			rows = append(rows, string(must(json.Marshal([]any{m.t, m.previous, m.state, m.score}))))
		}
		must(0, db.Get(&result, `SELECT hmm_best_path(value ->> 0, value ->> 1, value ->> 2, value ->> 3) FROM json_each(?)`,
			fmt.Sprintf("[%s]", strings.Join(rows, ","))))
		return result
	}
	const seeds = 300
	for seed := range uint64(seeds) {
		rng := rand.New(rand.NewPCG(seed, 0))
		steps := 1 + rng.IntN(5)
		moves := randomMoves(rng, steps)
		text := bestPath(moves)
		rng.Shuffle(len(moves), func(i, j int) { moves[i], moves[j] = moves[j], moves[i] })
		if shuffled := bestPath(moves); shuffled != text {
			t.Fatalf("seed %d gives %s, and in another order %s", seed, text, shuffled)
		}
		var got struct {
			Path     json.RawMessage
			Score    float64
			BrokenAt *int `json:"broken_at"`
		}
		must(0, json.Unmarshal([]byte(text), &got))
		scores, reached := enumerateMoves(moves, steps)
		if reached < steps {
			if broken++; got.BrokenAt == nil || *got.BrokenAt != reached || string(got.Path) != "null" {
				t.Fatalf("seed %d gives %s, but no path reaches step %d", seed, text, reached)
			}
			continue
		}
		best := math.Inf(-1)
		for _, score := range scores {
			best = max(best, score)
		}
		if own, found := scores[string(got.Path)]; !found || own != best || got.Score != best {
			t.Fatalf("seed %d gives %s, but the best score is %v", seed, text, best)
		}
	}
	if broken < seeds/20 || broken > seeds/2 {
		t.Errorf("%d of %d lattices have no path, so one of the two outcomes is hardly tested", broken, seeds)
	}
}
