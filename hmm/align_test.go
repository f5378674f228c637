package hmm

import (
	"slices"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// levels returns a model that keeps its state nine times in ten, with noise of the given deviation about each level.
func levels(sd float64, means ...float64) *Model {
	n := len(means)
	return must(New(Params{
		Start: vec.Uniform(n),
		Transition: vec.Generate(n, func(i int) []float64 {
			row := vec.Filled(n, 0.1/float64(n))
			row[i] += 0.9
			return row
		}),
		Emissions: []Emission{Normals(vec.Map(means, func(mean float64) Normal {
			return Normal{Mean: []float64{mean}, Variance: []float64{sd * sd}}
		})...)},
	}))
}

func TestAlignLeavesANewStateWithoutAPartner(t *testing.T) {
	for _, unit := range []float64{1, 1e-6, 1e6} {
		_, seq, _ := levels(unit, 0, 5*unit, 25*unit).Sample(600, 1)
		m, data := levels(unit, 25*unit, 5*unit, -1000*unit, 0), []Sequence{seq}
		partners := must(new(Workspace).Align(m, levels(unit, 0, 5*unit), data, data))
		if want := []int{-1, 1, -1, 0}; !slices.Equal(partners, want) {
			t.Errorf("in units of %v the partners are %v, want %v", unit, partners, want)
		}
	}
}

func TestAlignRefusesOtherSequences(t *testing.T) {
	m, data := levels(1, 0, 5), []Sequence{Values(0, 5, 5)}
	for _, other := range [][]Sequence{nil, {Values(0, 5)}} {
		if _, err := new(Workspace).Align(m, m, data, other); err == nil {
			t.Errorf("%v is taken for %v", other, data)
		}
	}
}
