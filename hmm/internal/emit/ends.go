package emit

import (
	"errors"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// An end is a state that is never left and always seen. A step is in the end that its sequence names, and otherwise
// in none. So no emitter ever gives an end a weight, and its parameters only hold its place.

// unseen takes the place of an end's number at a step that has no row, and so may be in any state.
const unseen = Missing - 1

// EndAt returns the number of the end that step t is in, or [Missing].
func (s Sequence) EndAt(t int) int {
	if s[0].Ends == nil {
		return Missing
	}
	return int(s[0].Ends[t])
}

// Lifetime returns the steps before the first that is in an end, which are all if none is.
func (s Sequence) Lifetime() int {
	if len(s) > 0 {
		if t := slices.IndexFunc(s[0].Ends, func(end int32) bool { return end >= 0 }); t >= 0 {
			return t
		}
	}
	return s.Len()
}

// WithoutEnds returns the same steps, with any that are in an end as merely missing.
func (s Sequence) WithoutEnds() Sequence {
	if len(s) > 0 && s[0].Ends != nil {
		s = slices.Clone(s)
		s[0].Ends = nil
	}
	return s
}

// AfterEnd returns the error for a step that follows an end, and is not in it.
func AfterEnd(t int) error {
	return &fault.Value{Position: t, Value: math.NaN(), Problem: "comes after an end, which is never left; " +
		"leave out the rows that follow an end, or begin a new sequence with them"}
}

// checkEnds takes a sequence whose channels are in order.
func (s *Set) checkEnds(seq Sequence) error {
	ends, entry := seq[0].Ends, seq.Lifetime()
	if len(ends) != seq.Len() {
		return errors.New("the first channel's Ends must have one number for each step, or be nil")
	}
	for t := entry; t < len(ends); t++ {
		switch {
		case ends[t] != ends[entry]:
			return AfterEnd(t)
		case int(ends[t]) >= len(s.Ends):
			return &fault.Value{Position: t, Value: float64(ends[t]), Problem: "is not the number of one of the model's ends"}
		case seq[:s.Channels].Observed(t):
			return &fault.Value{Position: t, Value: math.NaN(), Problem: "is in an end, which emits nothing; make it missing"}
		}
	}
	return nil
}

// keepEnds leaves each step from lo on its own end, or else the states that are no ends.
func (s *Set) keepEnds(logs []float64, seq Sequence, lo int) {
	stride := s.Kernels.Stride
	for t := range len(logs) / stride {
		row := logs[t*stride:][:stride]
		switch end := seq.EndAt(lo + t); end {
		case unseen:
		case Missing:
			for _, state := range s.Ends {
				row[state] = vec.NegInf
			}
		default:
			vec.Fill(row, vec.NegInf)
			row[s.Ends[end]] = 0
		}
	}
}

// Living returns the probabilities of the states given that none is an end, and the chance of that.
// They are nil if it is 0, or if states is. It may use the memory of dst.
func (s *Set) Living(dst, states []float64) (_ []float64, survival float64) {
	if s.Ends == nil || states == nil {
		return states, 1
	}
	dst = append(dst[:0], states...)
	for _, state := range s.Ends {
		dst[state] = 0
	}
	if survival = vec.Sum(dst); survival == 0 {
		return nil, 0
	}
	vec.Divide(dst, survival)
	return dst, min(1, survival)
}

// LivingOutlook is [Set.Living] for a future step.
func (s *Set) LivingOutlook(o *Outlook) (_ *Outlook, survival float64) {
	if s.Ends == nil {
		return o, 1
	}
	living := *o
	if living.States, survival = s.Living(nil, o.States); survival == 0 {
		return nil, 0
	}
	living.Cells = vec.Generate(len(o.Cells), func(cell int) float64 {
		state := cell
		if o.Owners != nil {
			state = int(o.Owners[cell])
		}
		if living.States[state] == 0 {
			return 0
		}
		return o.Cells[cell] / survival
	})
	return &living, survival
}

// appendEnds is that part of [Source.Append]. It comes before the channels have grown.
func (src *Source) appendEnds(other *Source, lo, hi int) {
	first := &src.Sequence[0]
	if first.Ends == nil && other.Sequence[0].Ends != nil {
		first.Ends = append([]int32{}, slices.Repeat([]int32{Missing}, src.Len())...)
	}
	for t := lo; t < hi && first.Ends != nil; t++ {
		first.Ends = append(first.Ends, int32(other.EndAt(t)))
	}
}

// SpreadEnds completes [Source.Spread] for a model with ends. An end is entered at its row, unless the sequence goes
// on from a belief that is in it already. The steps between other rows are unseen, so that no forecast assumes
// survival.
func (src *Source) SpreadEnds(rows Sequence, places []int, inEnd bool) {
	ends, from := make([]int32, src.Len()), 0
	for row, place := range places {
		end, between := int32(rows.EndAt(row)), int32(unseen)
		if inEnd {
			between = end
		} else if end != Missing {
			between, inEnd = Missing, true
		}
		vec.Fill(ends[from:place], between)
		ends[place], from = end, place+1
	}
	src.Sequence[0].Ends = ends
}
