package sequence

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// A step whose first channel holds the name of an end is in that end, and its other channels are not read.

// findNumber returns the name that spells a number, or -1.
func (n *Names) findNumber(x float64) int {
	if n.numbers == nil {
		for _, name := range n.List {
			number, ok := jsontext.ParseDecimal([]byte(name))
			if !ok {
				number = math.NaN()
			}
			n.numbers = append(n.numbers, number)
		}
	}
	return slices.Index(n.numbers, x)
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

// isEnd reports whether a value names the end of the current step, or follows one that does.
func (s *LayoutDetector) isEnd(channel *detected, value jsontext.Value) bool {
	if s.Ends != nil && channel.place == 0 {
		_, s.ended = s.Ends.Find(value.Name(&s.scratch))
	}
	return s.ended
}
