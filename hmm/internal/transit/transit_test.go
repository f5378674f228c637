package transit

import (
	"math"
	"slices"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

var stays = []float64{10, 5, 4}

// eachKind gives a test a part of each kind, in which the states last for stays.
func eachKind(t *testing.T, test func(t *testing.T, p Part, step Step)) {
	for name, kind := range map[string]Part{
		"matrix": Matrix{}, "stepped": Matrix{Stepped: true}, "rates": Rates{}, "logit": Logit{On: []int{0}},
		"durations": Durations{},
	} {
		t.Run(name, func(t *testing.T) {
			p := kind.Like([][]float64{{0.9, 0.07, 0.03}, {0.05, 0.8, 0.15}, {0.25, 0, 0.75}}, 1)
			test(t, p, checked(t, p))
		})
	}
}

func checked(t *testing.T, p Part) Step {
	step, err := p.Check(new(work.Meter), len(stays), 1)
	if err != nil {
		t.Fatal(err)
	}
	return step
}

func values(p Part) []float64 {
	return vec.Map(param.Slots(p), func(slot param.Slot) float64 { return *slot.Value })
}

func TestReorderedStatesKeepTheirStays(t *testing.T) {
	eachKind(t, func(t *testing.T, p Part, _ Step) {
		order, before := []int{2, 0, 1}, values(p)
		moved := p.Reordered(new(work.Meter), order)
		for i, old := range order {
			if got := moved.MeanStay(checked(t, moved), i); math.Abs(got-stays[old]) > 1e-12 {
				t.Errorf("state %d stays for %v, want %v", i, got, stays[old])
			}
		}
		moved.EachSlot(func(slot param.Slot) { slot.Set(-1) })
		if !slices.Equal(values(p), before) {
			t.Error("the copy shares numbers with the part")
		}
	})
}

func TestEveryNumberHasItsOwnKeyAndIsChecked(t *testing.T) {
	eachKind(t, func(t *testing.T, p Part, _ Step) {
		seen := map[param.Key]bool{}
		for _, slot := range param.Slots(p) {
			old := *slot.Value
			slot.Set(math.NaN())
			if _, err := p.Check(new(work.Meter), len(stays), 1); err == nil || seen[slot.Key] {
				t.Errorf("%+v is repeated, or may be NaN", slot.Key)
			}
			slot.Set(old)
			seen[slot.Key] = true
		}
	})
}

func TestGuessKeepsZerosAndWhatIsFrozen(t *testing.T) {
	counts := &tally.Counts{Transition: [][]float64{{8, 1, 1}, {1, 1, 1}, {1, 5, 4}}}
	eachKind(t, func(t *testing.T, p Part, step Step) {
		guess := Guess(new(work.Meter), p, step, counts, 1, new(param.Options))
		if own := checked(t, guess); own.Prob[2][1] != 0 || math.Abs(guess.MeanStay(own, 0)-5) > 1e-12 {
			t.Errorf("the guess is %v", guess)
		}
		frozen := &param.Options{Mask: param.Mask{Freeze: param.FreezeTransition | param.FreezeDuration}}
		if guess = Guess(new(work.Meter), p, step, counts, 1, frozen); !slices.Equal(values(guess), values(p)) {
			t.Errorf("frozen, it becomes %v", guess)
		}
	})
}
