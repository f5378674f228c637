package sequence

import (
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// A step whose first channel holds the name of an end is in that end, and its other channels are not read.

// findNumber returns the name that spells a number, or -1.
func (n *Names) findNumber(x float64) int { return slices.Index(n.asNumbers(), x) }

// asNumbers returns the number that each name spells, or NaN.
func (n *Names) asNumbers() []float64 {
	if n.numbers == nil {
		for _, name := range n.List {
			number, ok := jsontext.ParseDecimal([]byte(name))
			if !ok {
				number = math.NaN()
			}
			n.numbers = append(n.numbers, number)
		}
	}
	return n.numbers
}

// readEnd reports whether a value in a channel of the current step names its end, or is not read for that.
func (r *Reader) readEnd(c int, value jsontext.Value) bool {
	if c > 0 {
		return c < r.modelled && r.isInEnd(r.steps)
	}
	end, found := r.layout.Ends.Find(value.Name(&r.scratch))
	if found {
		r.setEnd(r.steps, end)
	}
	return found
}

func (r *Reader) setEnd(t, end int) {
	for len(r.ends) <= t {
		r.ends = append(r.ends, hmm.Missing)
	}
	r.ends[t] = int32(end)
}

// isInEnd also finds an end whose name is a number, which the quick paths have read as a value.
func (r *Reader) isInEnd(t int) bool {
	if values := r.seq[0].Values; len(values) > 0 {
		if end := r.layout.Ends.findNumber(values[t]); end >= 0 {
			r.setEnd(t, end)
		}
	}
	return t < len(r.ends) && r.ends[t] != hmm.Missing
}

// markEnds completes the latest sequence, once all its steps are read.
func (r *Reader) markEnds() {
	steps := r.steps
	for r.steps = 0; r.steps < steps && r.layout.Ends != nil; r.steps++ {
		for c := 0; c < r.modelled && r.isInEnd(r.steps); c++ {
			r.setMissing(c)
		}
	}
	if r.steps = steps; len(r.ends) > 0 {
		if len(r.ends) < steps {
			r.setEnd(steps-1, hmm.Missing)
		}
		r.seq[0].Ends = r.ends
	}
}

// member returns the value that a key has in the object at some place of a text, or nil. It leaves any fault of syntax
// to whoever reads the whole object.
func member(text []byte, start int, name string, scratch *[]byte) (value jsontext.Value) {
	_, _ = jsontext.Walk(text, start, func(key jsontext.Value, at int) (int, error) {
		end, err := jsontext.Skip(text, at)
		if err == nil && string(key.Name(scratch)) == name {
			value = text[at:end]
		}
		return end, err
	})
	return value
}

// numericEnds returns those that a value of the first channel could be taken for.
func (l *Layout) numericEnds() (numbers []float64) {
	if l.Ends == nil || l.Channels[0].Symbols != nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(l.Ends.asNumbers()), math.IsNaN)
}

const endIsValue = "so the two cannot be told apart; call the end by a word, or by a number that no value can be"

// CheckEndsApart returns an error if the first channel holds whole numbers, and an end is named by one amid them.
func (l *Layout) CheckEndsApart(sequences []hmm.Sequence) error {
	for _, end := range l.numericEnds() {
		below, above, whole := false, false, end == math.Trunc(end)
		for _, seq := range sequences {
			for t := range seq.Len() {
				x := seq[0].Values[t]
				below, above, whole = below || x < end, above || x > end, whole && (x == math.Trunc(x) || math.IsNaN(x))
			}
		}
		if below && above && whole {
			return fmt.Errorf("the end %v lies among the values of the first channel, "+endIsValue, end)
		}
	}
	return nil
}

// CheckSample returns an error if a value that was drawn would be read as an end.
func (l *Layout) CheckSample(seq hmm.Sequence) error {
	for _, end := range l.numericEnds() {
		if slices.Contains(seq[0].Values, end) {
			return fmt.Errorf("the value %v was drawn, which is also the name of an end, "+endIsValue, end)
		}
	}
	return nil
}
