package emit

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// A symbolGroup takes neighbouring categorical channels with small alphabets as one, whose symbols are their
// combinations. Each channel is a digit of a combination's number.
type symbolGroup struct {
	k            kernel.Set
	first        int // of the channels
	members      []*categorical
	combinations int
	logs         []float64 // laid out as a channel's are
}

const (
	// mostCombinations trades the lookups of each step against the rows that each slice of counts must be split from.
	mostCombinations = 256
	// leastGroupedSteps is where that splitting starts to pay.
	leastGroupedSteps = 64
)

// groupSymbols returns, for each emitter, the group that begins with it or nil.
func (s *Set) groupSymbols(m *work.Meter) []*symbolGroup {
	groups := make([]*symbolGroup, len(s.Emitters))
	for first := 0; first < len(groups); {
		g := &symbolGroup{k: s.Kernels, first: s.Emitters[first].First, combinations: 1}
		for _, e := range s.Emitters[first:] {
			own, ok := e.Emitter.(*categorical)
			if !ok || own.symbols == 0 || g.combinations*own.symbols > mostCombinations {
				break
			}
			g.members, g.combinations = append(g.members, own), g.combinations*own.symbols
		}
		if len(g.members) > 1 {
			g.layOut(m)
			groups[first] = g
		}
		first += max(1, len(g.members))
	}
	return groups
}

func (g *symbolGroup) layOut(m *work.Meter) {
	g.logs = m.Floats((g.combinations + 1) * g.k.Stride)
	digits, unit := make([]int32, g.combinations), g.combinations
	for _, e := range g.members {
		unit /= e.symbols
		for at := 0; at < len(digits); at += unit {
			vec.Fill(digits[at:at+unit], int32(at/unit%e.symbols))
		}
		g.k.Gather(g.logs[g.k.Stride:], digits, e.logs.Get(m))
	}
}

// groupAt returns the group that begins with an emitter, and the combinations of some steps.
// It returns nil if there is none, or if any of its symbols is missing or unknown.
func (s *Set) groupAt(w *Workspace, emitter int, seq Sequence, lo, steps int) (g *symbolGroup, numbers []int32) {
	if len(s.Emitters) == 1 || steps < leastGroupedSteps {
		return nil, nil
	}
	if g = s.groups.Get(&w.Meter)[emitter]; g == nil {
		return nil, nil
	}
	numbers = w.placesFor(steps)
	clear(numbers)
	for i, e := range g.members {
		if !kernel.AppendDigits(numbers, seq[g.first+i].Symbols[lo:], e.symbols) {
			return nil, nil
		}
	}
	return g, numbers
}

// count takes the counts of its members.
func (g *symbolGroup) count(w *Workspace, counts []Counts, gamma []float64, numbers []int32) {
	table := w.table.Resize(len(g.logs))
	clear(table)
	g.k.Scatter(table, numbers, gamma)
	// Each symbol of the first member has a block of rows. Laid over each other, those leave the other members.
	table = table[g.k.Stride:]
	for i, e := range g.members {
		size := len(table) / e.symbols
		for symbol := range e.symbols {
			block := table[symbol*size:][:size]
			floats.Add(counts[i].Symbols[symbol], w.laneSums(g.k, block))
			if symbol > 0 {
				kernel.AddScaled(table[:size], table, 1, block)
			}
		}
		table = table[:size]
	}
}
