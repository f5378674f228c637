package chain

import (
	"fmt"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

const (
	leastAges    = 64
	cellBytes    = 150 // for each edge
	mostKeptAges = 16
)

// agesInUse gives each state the cells that the observations have use for, by doubling those of a state whose
// last cell fills.
func (b *Binding) agesInUse(m *work.Meter, plan *Markov, s Span, overflow Overflow) (*Markov, error) {
	likely, counts, most := plan.stays.likely.Get(m), make([]int, plan.States), make([]int, plan.States)
	for i, d := range plan.stays.durations {
		known := s.Previous.agesOf(i)
		most[i] = agesLimit(likely[i])
		for counts[i] = 1; counts[i] < min(known+s.Steps, most[i], max(leastAges, known+1, min(int(4*d.Mean), likely[i]))); {
			counts[i] = min(2*counts[i], most[i])
		}
	}
	for {
		bound, err := b.withAges(m, plan, counts)
		// Only a state that could pass its last cell needs a look, unless that is as far as ages go.
		watched := slices.DeleteFunc(vec.Identity(plan.States), func(i int) bool {
			return counts[i] >= s.Previous.agesOf(i)+s.Steps || counts[i] == most[i] && likely[i] <= MostAges
		})
		if err != nil || len(watched) == 0 {
			return bound, err
		}
		full, err := overflow(bound, watched)
		if err != nil || full < 0 {
			return bound, err
		}
		if counts[full] == most[full] {
			return nil, errLongStay
		}
		counts[full] = min(2*counts[full], most[full])
	}
}

// agesAhead serves steps that have no observations to make a long stay likely.
func (b *Binding) agesAhead(m *work.Meter, plan *Markov, s Span) (*Markov, error) {
	counts := make([]int, plan.States)
	for i, likely := range plan.stays.likely.Get(m) {
		needed := s.Previous.agesOf(i) + min(s.Steps, likely)
		if needed > MostAges && likely > MostAges {
			return nil, errLongStay
		}
		counts[i] = min(needed, agesLimit(likely))
	}
	return b.withAges(m, plan, counts)
}

var errLongStay = fmt.Errorf("a stay may well last over %d steps, which is the limit for durations; "+
	"use coarser rows, or a model without durations", MostAges)

// agesLimit returns the most cells of a state.
func agesLimit(likely int) int {
	if likely == 1 {
		return 1
	}
	return min(max(likely, MostRareAges), MostAges)
}

// withAges returns a chain with so many cells for each state.
func (b *Binding) withAges(m *work.Meter, plan *Markov, counts []int) (*Markov, error) {
	if b.stays != plan.stays || len(b.ages) == mostKeptAges {
		b.stays, b.ages = plan.stays, nil
	}
	at := slices.IndexFunc(b.ages, func(ages *ages) bool { return ages.has(counts) })
	if at < 0 {
		edges := 0
		for i, count := range counts {
			edges += plan.stays.cellsFor(count) * (1 + vec.Nonzeros(plan.rows[i]))
		}
		if err := m.Reserve(float64(b.Held()) + cellBytes*float64(edges)); err != nil {
			return nil, err
		}
		at, b.ages = len(b.ages), append(b.ages, newAges(m, plan, counts))
	}
	bound := &b.ages[at].Markov
	if !slices.Equal(bound.start, plan.start) {
		bound.setStart(plan.start)
	}
	return bound, nil
}
