package chart

import (
	"fmt"
	"testing"
)

func TestShares(t *testing.T) {
	// Of four sequences, one dies at 1, one is last seen at 1, one dies at 2, and one is last seen at 3.
	moves := []Move{{0, Outside, 0}, {1, 0, 1}, {1, 1, Outside}, {0, Outside, 0}, {1, 0, Outside},
		{0, Outside, 0}, {2, 0, 1}, {2, 1, Outside}, {0, Outside, 0}, {3, 0, Outside}}
	for censored, want := range map[bool]string{
		true:  "[[1 0] [0.75 0.25] [0.75 0.25] [0.375 0.625]]", // as Kaplan and Meier have it
		false: "[[1 0] [0.75 0.25] [1 0] [1 0]]",
	} {
		if got := fmt.Sprint(Shares(moves, 2, []float64{0, 1, 1.5, 3}, censored)); got != want {
			t.Errorf("censored %v: got %s, want %s", censored, got, want)
		}
	}
}
