package hmm_test

import (
	"fmt"
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// No family has the Laplace distribution, but a program can work out the log-likelihoods itself.
func ExampleScores() {
	readings, centers := []float64{0.2, -0.4, 3.1, 0.1, 4.8, 5.3, 4.9}, []float64{0, 5}
	seq := make(hmm.Sequence, len(centers))
	for state, center := range centers {
		for _, x := range readings {
			seq[state].Values = append(seq[state].Values, -math.Abs(x-center)-math.Ln2)
		}
	}
	m := check(hmm.New(hmm.Params{
		Start:      []float64{0.5, 0.5},
		Transition: [][]float64{{0.9, 0.1}, {0.1, 0.9}},
		Emissions:  []hmm.Emission{hmm.Scores{States: 2}},
	}))
	fmt.Println(check(m.Viterbi(seq)).States)

	// A fit learns the start and the transitions.
	options := hmm.DefaultOptions(2, hmm.Shape{Family: hmm.ScoresFamily, Channels: 2})
	fitted, _, err := hmm.Fit([]hmm.Sequence{seq}, options)
	fmt.Printf("%.1f\n", check(fitted, err).Params().Transition[1])
	// Output:
	// [0 0 0 0 1 1 1]
	// [0.0 1.0]
}

// The chain overrules a classifier that wavers for one step.
func ExampleClassifier() {
	m := check(hmm.New(hmm.Params{
		Start:      []float64{0.5, 0.5},
		Transition: [][]float64{{0.9, 0.1}, {0.1, 0.9}},
		Emissions:  []hmm.Emission{hmm.Classifier{Prior: []float64{0.6, 0.4}}},
	}))
	sitting, walking := []float64{0.9, 0.3, 0.9, 0.1, 0}, []float64{0.1, 0.7, 0.1, 0.9, 1}
	fmt.Println(check(m.Viterbi(hmm.Sequence{{Values: sitting}, {Values: walking}})).States)
	// Output: [0 0 0 1 1]
}
