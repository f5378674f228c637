package emit

import (
	"math"
	"slices"
)

// Spread returns a sequence in whole steps with its rows at some places, and missing steps between them.
// A channel without steps, as those of a future are, stays so.
func (src *Source) Spread(places []int) *Source {
	spread := *src
	spread.Labels, spread.Sequence = spreadOut(src.Labels, places, Missing), slices.Clone(src.Sequence)
	for c, channel := range src.Sequence {
		own := &spread.Sequence[c]
		own.Symbols, own.labels = spreadOut(channel.Symbols, places, Missing), spreadOut(channel.labels, places, Missing)
		own.Values = spreadOut(channel.Values, places, math.NaN())
	}
	for t := range spread.Gaps() {
		spread.Gaps()[t] = 1
	}
	return &spread
}

func spreadOut[T any](values []T, places []int, missing T) []T {
	if len(values) == 0 {
		return nil
	}
	spread := slices.Repeat([]T{missing}, places[len(places)-1]+1)
	for row, place := range places {
		spread[place] = values[row]
	}
	return spread
}
