// Command timing times package hmm alone for cmd/bench. It reads a categorical
// model and a sequence as JSON, and writes nanoseconds per step with the answers.
package main

import (
	"encoding/json"
	"log"
	"math"
	"os"
	"time"

	"github.com/sqlite-hmm/sqlite-hmm/hmm"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
)

type result struct {
	Nanoseconds float64 `json:"ns"`
	Answer      float64 `json:"answer"`
}

func check[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// fastest returns the best of the runs that fit in half a second, and of at least three.
func fastest(steps int, run func() float64) result {
	best := result{Nanoseconds: math.Inf(1)}
	for began, runs := time.Now(), 0; runs < 3 || time.Since(began) < 500*time.Millisecond; runs++ {
		start := time.Now()
		best.Answer = run()
		best.Nanoseconds = min(best.Nanoseconds, float64(time.Since(start))/float64(steps))
	}
	return best
}

func main() {
	var in struct {
		Start                []float64
		Transition, Emission [][]float64
		Obs                  []int32
	}
	check(0, json.NewDecoder(os.Stdin).Decode(&in))
	m := check(hmm.New(hmm.Params{Start: in.Start, Transition: in.Transition, Emissions: []hmm.Emission{hmm.Categorical{Prob: in.Emission}}}))
	seq, w := hmm.Symbols(in.Obs...), new(hmm.Workspace)
	peak := func(viterbi bool) result {
		r := fastest(1, func() float64 { return float64(kernel.Peak(viterbi, 100_000)) })
		return result{Nanoseconds: r.Nanoseconds / max(1, r.Answer) * float64(m.States()*m.States())}
	}
	check(0, json.NewEncoder(os.Stdout).Encode(map[string]result{
		"forward": fastest(seq.Len(), func() float64 { return check(w.LogLikelihood(m, seq)) }),
		"viterbi": fastest(seq.Len(), func() float64 { return check(w.Viterbi(m, seq)).LogProb }),
		"e-step": fastest(seq.Len(), func() float64 {
			counter := check(w.NewCounter(m))
			check(0, counter.Add(seq))
			return check(counter.Counts()).LogLikelihood
		}),
		"forward peak": peak(false),
		"viterbi peak": peak(true),
	}))
}
