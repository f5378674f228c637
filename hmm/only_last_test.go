package hmm

import (
	"slices"
	"testing"
)

func TestFitWarnsOfASymbolThatOnlyComesLast(t *testing.T) {
	data := slices.Repeat([]Sequence{Symbols(0, 0, 0, 1, 1, 2), Symbols(0, 0, 1, 1)}, 10)
	o := DefaultOptions(3, Shape{Family: CategoricalFamily, Symbols: 3, Channels: 1})
	o.Observed = true
	warns := func() (*OnlyLast, bool) {
		_, report, err := Fit(data, o)
		return report.OnlyLast,
			slices.ContainsFunc(must(report, err).Warnings, func(w Warning) bool { return w.Code == WarnOnlyEnds })
	}
	if found, warned := warns(); !warned || *found != (OnlyLast{Symbol: 2, Times: 10}) {
		t.Errorf("found %v, and warned is %v", found, warned)
	}
	o.Moves = Next
	if _, warned := warns(); warned {
		t.Error("a state with no moves out of it is warned of")
	}
}
