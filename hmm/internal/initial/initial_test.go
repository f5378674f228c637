package initial

import (
	"math"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// With an input of 0 or 1, the best logit gives each group its own shares.
func TestLogitLearnsTheSharesOfEachGroup(t *testing.T) {
	meter, shares := new(work.Meter), [][]float64{{0.5, 0.3, 0.2}, {0.1, 0.3, 0.6}}
	first := func(x int) emit.Sequence { return emit.Sequence{{Values: []float64{float64(x)}}} }
	p := Logit{Inputs: []int{0}}.Like([]float64{0.2, 0.4, 0.4})
	for round := 100; round >= 0; round-- {
		probs, err := p.Check(1)
		if err != nil {
			t.Fatal(err)
		}
		entry, counts := p.Entry(probs, param.Inputs{Count: 1}), new(tally.Counts)
		entry.Prepare(meter, counts)
		for x, want := range shares {
			entry.Count(counts, first(x), want)
			if got, _ := entry.Probs(first(x)); round == 0 && !floats.EqualApprox(got, want, 1e-6) {
				t.Errorf("at %d the start is %v, want %v", x, got, want)
			}
		}
		p = p.Update(meter, probs, counts, &param.Options{StepSize: 1})
	}
}

func TestEveryNumberIsChecked(t *testing.T) {
	for _, kind := range []Part{Fixed{}, Logit{Inputs: []int{0}}} {
		for i := range param.Slots(kind.Like([]float64{0.3, 0.7})) {
			p := kind.Like([]float64{0.3, 0.7})
			slot := param.Slots(p)[i]
			slot.Set(math.NaN())
			if _, err := p.Check(1); err == nil {
				t.Errorf("%+v of a %T may be NaN", slot.Key, p)
			}
		}
	}
}
