package hmm

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// Missing is the symbol, or label, of a step at which nothing was observed.
// In a numeric channel NaN plays this part.
const Missing = -1

// A Channel is one series of observations: Symbols for a categorical emission,
// Values for the others.
type Channel struct {
	// Symbols index an alphabet of some size k. Any symbol from k up is unknown;
	// a model with a [Spelling] reads symbol k+i as the word Unseen[i].
	Symbols []int32
	Unseen  []string
	Values  []float64
}

// A Sequence has one Channel for each channel of the model, all of one length.
type Sequence []Channel

// Symbols returns a sequence of one categorical channel.
func Symbols(symbols ...int32) Sequence { return Sequence{{Symbols: symbols}} }

// Values returns a sequence of one numeric channel.
func Values(values ...float64) Sequence { return Sequence{{Values: values}} }

// Len returns the number of steps.
func (s Sequence) Len() int {
	if len(s) == 0 {
		return 0
	}
	return max(len(s[0].Symbols), len(s[0].Values))
}

// observed reports whether any channel has an observation at step t.
func (s Sequence) observed(t int) bool {
	for i := range s {
		if c := &s[i]; len(c.Symbols) > 0 && c.Symbols[t] != Missing || len(c.Values) > 0 && !math.IsNaN(c.Values[t]) {
			return true
		}
	}
	return false
}

// source is a sequence that a model has checked.
type source struct {
	Sequence
	labels []int32 // known states, or nil
	direct bool    // its symbols index the model's one emission table as they are
}

func (m *Model) check(seq Sequence) (source, error) {
	src := source{Sequence: seq, direct: m.table != nil}
	if seq.Len() == 0 && len(seq) <= 1 {
		return src, nil
	}
	if len(seq) != m.channels {
		return src, fmt.Errorf("the sequence has %d channels, but the model has %d", len(seq), m.channels)
	}
	for _, e := range m.emitters {
		plain, err := e.check(e.of(seq), seq.Len())
		if err != nil {
			return src, err
		}
		src.direct = src.direct && plain
	}
	return src, nil
}

var errChannelShape = errors.New("channels must be equally long, with Symbols where the model is categorical and Values elsewhere")

// checkValues refuses infinities, and the values that allow rejects.
func checkValues(channels []Channel, steps int, allow func(float64) bool, problem string) error {
	for _, c := range channels {
		if len(c.Values) != steps || len(c.Symbols) != 0 {
			return errChannelShape
		}
		for t, x := range c.Values {
			if math.IsInf(x, 0) {
				return &ValueError{t, x, "is infinite; use a missing value in its place"}
			}
			if allow != nil && !math.IsNaN(x) && !allow(x) {
				return &ValueError{t, x, problem}
			}
		}
	}
	return nil
}

// compareSources orders sequences by content, so that a fit ignores the order they came in.
func compareSources(a, b source) int {
	order := slices.CompareFunc(a.Sequence, b.Sequence, func(a, b Channel) int {
		return cmp.Or(slices.Compare(a.Symbols, b.Symbols), slices.Compare(a.Values, b.Values), slices.Compare(a.Unseen, b.Unseen))
	})
	return cmp.Or(order, slices.Compare(a.labels, b.labels))
}
