package hmm_test

import (
	"fmt"

	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// Someone looked out of the window on the second day, and saw rain.
func Example_knownLabels() {
	const rain = 2
	seq := hmm.Symbols(dry, damp, soggy).WithLabels([]int32{hmm.Missing, rain, hmm.Missing})
	fmt.Println(check(weather.Viterbi(seq)).States)
	// Output: [0 2 2]
}
