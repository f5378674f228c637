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

// OnlyEnds returns what to tell of a symbol that is always the last of its sequence, more often than chance would
// have it, or "" if there is none.
func OnlyEnds(layout *Layout, sequences []hmm.Sequence) (channel int, problem string) {
	for c := range layout.Channels {
		symbols := layout.Channels[c].Symbols
		if symbols == nil || c > 0 && layout.Ends != nil {
			continue
		}
		if symbol, times := onlyLast(sequences, c, symbols.Len()); times > 0 {
			remedy := "name it in the option ends"
			if c > 0 {
				remedy = "put it in the first channel on those rows, and " + remedy
			}
			return c, fmt.Sprintf("the symbol %s only ever ends a sequence, as it does %d times, but the model lets anything "+
				"follow it; if it is final, as a death is, %s", jsontext.Excerpt(symbols.List[symbol]), times, remedy)
		}
	}
	return 0, ""
}

// onlyLast returns the commonest such symbol of a channel, and how often it occurs.
func onlyLast(sequences []hmm.Sequence, channel, symbols int) (symbol, times int) {
	const byChance = 1e-3 // in so many fits
	last, earlier := make([]int, symbols), make([]bool, symbols)
	var lasts, all float64
	for _, seq := range sequences {
		if seq.Len() == 0 {
			continue
		}
		isLast := seq.Lifetime() == seq.Len()
		for _, s := range slices.Backward(seq[channel].Symbols) {
			if s == hmm.Missing || int(s) >= symbols {
				continue
			}
			if all++; isLast {
				last[s], lasts, isLast = last[s]+1, lasts+1, false
			} else {
				earlier[s] = true
			}
		}
	}
	for s, count := range last {
		if !earlier[s] && count > times && float64(symbols)*math.Pow(lasts/all, float64(count)) < byChance {
			symbol, times = s, count
		}
	}
	return symbol, times
}
