package hmm_test

import (
	"fmt"
	"log"

	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

const dry, dryish, damp, soggy = 0, 1, 2, 3

// weather has the states sun, cloud and rain, and sees how wet a piece of seaweed is.
var weather = check(hmm.New(hmm.Params{
	Start:      []float64{1, 0, 0},
	Transition: [][]float64{{0.5, 0.375, 0.125}, {0.25, 0.125, 0.625}, {0.25, 0.375, 0.375}},
	Emissions: []hmm.Emission{hmm.Categorical{
		Prob: [][]float64{{0.6, 0.2, 0.15, 0.05}, {0.25, 0.25, 0.25, 0.25}, {0.05, 0.1, 0.35, 0.5}},
	}},
}))

func check[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func ExampleModel_Viterbi() {
	path := check(weather.Viterbi(hmm.Symbols(dry, damp, soggy)))
	fmt.Printf("%v %.4f\n", path.States, path.LogProb)
	// Output: [0 1 2] -4.0411
}

func ExampleModel_LogLikelihood() {
	fmt.Printf("%.4f\n", check(weather.LogLikelihood(hmm.Symbols(dry, damp, soggy))))
	// Output: -3.3268
}

func ExampleModel_Posterior() {
	fmt.Printf("%.3f\n", check(weather.Posterior(hmm.Symbols(dry, damp, soggy))))
	// Output: [[1.000 0.000 0.000] [0.227 0.558 0.215] [0.060 0.235 0.705]]
}

func ExampleModel_Track() {
	for _, step := range check(weather.Track(hmm.Symbols(dry, damp))) {
		fmt.Printf("predicted %d, filtered %d (%.3f), surprise %.3f\n", step.Predicted, step.Filtered, step.Prob,
			step.Surprise)
	}
	// Output:
	// predicted 0, filtered 0 (1.000), surprise 0.511
	// predicted 0, filtered 1 (0.441), surprise 1.549
}

func ExamplePath_Runs() {
	for run := range check(weather.Viterbi(hmm.Symbols(dry, dry, dry, dryish, soggy, soggy))).Runs() {
		fmt.Printf("%+v\n", run)
	}
	// Output:
	// {State:0 First:0 Last:2}
	// {State:1 First:3 Last:3}
	// {State:2 First:4 Last:5}
}

func ExampleModel_Trellis() {
	cells := check(weather.Trellis(hmm.Symbols(dry, damp, soggy)))
	fmt.Printf("%.3f\n", cells[2*weather.States()+2].LogDelta)
	fmt.Println(cells[2*weather.States()+2].Psi)
	// Output:
	// -4.041
	// 1
}

func ExampleModel_BestPaths() {
	for _, path := range check(weather.BestPaths(hmm.Symbols(dry, damp, soggy), 2)) {
		fmt.Printf("%v %.3f\n", path.States, path.LogProb)
	}
	// Output:
	// [0 1 2] -4.041
	// [0 2 2] -5.314
}

func ExampleModel_Filter() {
	var belief hmm.Belief
	for _, symbol := range []int32{dry, damp, soggy} {
		belief = check(weather.Filter(belief, hmm.Symbols(symbol)))
	}
	fmt.Printf("state %d, %.4f\n", hmm.Argmax(belief.LogProbs), belief.LogLikelihood)
	// Output: state 2, -3.3268
}

func ExampleModel_Forecast() {
	for _, forecast := range check(weather.Forecast(hmm.Belief{}, 3)) {
		fmt.Printf("%.5f\n", forecast.States)
	}
	// Output:
	// [1.00000 0.00000 0.00000]
	// [0.50000 0.37500 0.12500]
	// [0.37500 0.28125 0.34375]
}

func ExampleModel_Sample() {
	states, seq, err := weather.Sample(8, 1)
	fmt.Println(states, seq[0].Symbols, err)
	// Output: [0 1 2 2 1 2 2 2] [0 0 3 3 0 1 2 2] <nil>
}

func ExampleFit() {
	counts := hmm.Values(2, 1, 3, 2, 20, 23, 19, 18, 2, 2, 1, 3)
	model, report, err := hmm.Fit([]hmm.Sequence{counts}, hmm.DefaultOptions(2, hmm.Shape{Family: hmm.PoissonFamily}))
	fmt.Printf("%.1f %v\n", check(model, err).Params().Emissions[0], report.Converged)
	// Output: {[2.0 20.0]} true
}

func ExampleFitLabeled() {
	options := hmm.DefaultOptions(2, hmm.Shape{Family: hmm.CategoricalFamily, Symbols: 2})
	options.Smoothing = 0
	model, _, err := hmm.FitLabeled([]hmm.Sequence{hmm.Symbols(0, 1, 1, 1)}, [][]int32{{0, 0, 1, 1}}, options)
	fmt.Println(check(model, err).Params().Transition)
	// Output: [[0.5 0.5] [0 1]]
}

func ExampleCounter() {
	counter := weather.NewCounter()
	for _, seq := range []hmm.Sequence{hmm.Symbols(dry, damp, soggy), hmm.Symbols(dry, dry, dryish)} {
		if err := counter.Add(seq); err != nil {
			log.Fatal(err)
		}
	}
	counts := check(counter.Counts())
	better := check(weather.Update(counts, hmm.DefaultOptions(0)))
	fmt.Println(counts.Observations, better.Params().Start)
	// Output: 6 [1 0 0]
}
