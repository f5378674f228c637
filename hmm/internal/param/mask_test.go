package param

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// A toy has a start over three states, and a variance for each.
type toy struct{ start, variance []float64 }

func (p toy) EachSlot(visit func(Slot)) {
	for i := range p.start {
		visit(ShareSlot(Key{Name: Start, State: i}, Key{Name: Start}, FreezeStart, &p.start[i]))
	}
	for i := range p.variance {
		visit(Slot{Key: Key{Name: Variance, State: i}, Value: &p.variance[i], Range: Positive, Role: VarianceRole})
	}
}

func holding(name string, state int) map[Key]bool {
	return map[Key]bool{{Name: name, State: state}: true}
}

func TestCountIsTheDegreesOfFreedom(t *testing.T) {
	full, withZero := []float64{0.2, 0.3, 0.5}, []float64{0, 0.5, 0.5}
	for name, c := range map[string]struct {
		start []float64
		mask  Mask
		want  int
	}{
		"all free":               {full, Mask{}, 2 + 3},
		"a structural zero":      {withZero, Mask{}, 1 + 3},
		"a frozen part":          {full, Mask{Freeze: FreezeEmission}, 2},
		"a held share":           {full, Mask{Held: holding(Start, 1)}, 1 + 3},
		"a stationary start":     {full, Mask{Stationary: true}, 3},
		"a shared variance":      {full, Mask{SharedVariance: true}, 2 + 1},
		"shared with a held one": {full, Mask{SharedVariance: true, Held: holding(Variance, 2)}, 2},
	} {
		if got := c.mask.Count(toy{c.start, []float64{1, 2, 3}}); got != c.want {
			t.Errorf("with %s there are %d parameters, want %d", name, got, c.want)
		}
	}
}

func TestRestoreSharesWhatAHeldProbabilityLeaves(t *testing.T) {
	mask, old := Mask{Held: holding(Start, 0)}, toy{start: []float64{0.2, 0.3, 0.5}}
	for _, c := range []struct{ estimated, want []float64 }{
		{[]float64{0.6, 0.3, 0.1}, []float64{0.2, 0.6, 0.2}},
		{[]float64{1, 0, 0}, old.start},
	} {
		next := toy{start: slices.Clone(c.estimated)}
		if mask.Restore(next, old); !floats.EqualApprox(next.start, c.want, 1e-15) {
			t.Errorf("%v becomes %v, want %v", c.estimated, next.start, c.want)
		}
	}
}

func TestHeldSharesThatSumToOneLeaveNoRoom(t *testing.T) {
	mask := Mask{Held: map[Key]bool{{Name: Start, State: 0}: true, {Name: Start, State: 1}: true}}
	next := toy{start: []float64{0.3, 0.3, 0.4}}
	mask.Restore(next, toy{start: []float64{0.5, 0.5 - 0x1p-53, 0}})
	if next.start[2] != 0 {
		t.Errorf("the free share is %v", next.start[2])
	}
}
