package infer

import (
	"fmt"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

const (
	leastAges = 64
	// A state's last cell may stand for all greater ages while it has no more than this share of the state.
	negligibleTail = 1e-9
	cellBytes      = 150 // for each edge
	mostKeptAges   = 16
)

// bindAges gives each state the cells that the sequence has use for. It finds them by forward passes,
// doubling those of a state whose last cell fills.
func (w *Workspace) bindAges(m *Model, previous *Belief, src *emit.Source) (*Model, error) {
	likely, counts, most := m.Stays.LikelyAges(&w.Meter), make([]int, m.States), make([]int, m.States)
	for i, d := range m.Stays.Durations {
		most[i] = agesLimit(likely[i])
		for counts[i] = 1; counts[i] < min(previous.agesOf(i)+src.Len(), most[i]) &&
			counts[i] < max(leastAges, previous.agesOf(i)+1, min(int(4*d.Mean), likely[i])); {
			counts[i] = min(2*counts[i], most[i])
		}
	}
	for {
		bound, err := w.withAges(m, counts)
		// Only a state that could pass its last cell needs a look, unless that is as far as ages go.
		watched := slices.DeleteFunc(vec.Identity(m.States), func(i int) bool {
			return counts[i] >= previous.agesOf(i)+src.Len() || counts[i] == most[i] && likely[i] <= chain.MostAges
		})
		if err != nil || len(watched) == 0 {
			return bound, err
		}
		full, err := w.findFullTail(bound, previous, src, watched)
		if err != nil || full < 0 {
			return bound, err
		}
		if counts[full] == most[full] {
			return nil, errLongStay
		}
		counts[full] = min(2*counts[full], most[full])
	}
}

var errLongStay = fmt.Errorf("a stay may well last over %d steps, which is the limit for durations; "+
	"use coarser rows, or a model without durations", chain.MostAges)

// agesLimit returns the most cells of a state.
func agesLimit(likely int) int {
	if likely == 1 {
		return 1
	}
	return min(max(likely, chain.MostRareAges), chain.MostAges)
}

// withAges returns a model over so many cells for each state.
func (w *Workspace) withAges(m *Model, counts []int) (*Model, error) {
	b := &w.binding
	if b.stays != m.Stays || len(b.ages) == mostKeptAges {
		b.stays, b.ages = m.Stays, nil
	}
	at := slices.IndexFunc(b.ages, func(ages *chain.Ages) bool { return ages.Has(counts) })
	if at < 0 {
		edges := 0
		for i, count := range counts {
			edges += count * (1 + vec.Nonzeros(m.Stays.Transition[i]))
		}
		if err := w.Reserve(float64(b.held()) + cellBytes*float64(edges)); err != nil {
			return nil, err
		}
		at, b.ages = len(b.ages), append(b.ages, chain.NewAges(&w.Meter, m.Markov, counts))
	}
	return w.running(m, &b.ages[at].Markov), nil
}

// findFullTail returns the first of some states whose last cell comes to matter, or -1.
func (w *Workspace) findFullTail(m *Model, previous *Belief, src *emit.Source, watched []int) (full int, err error) {
	entry := w.predict(m, previous)
	err = w.withFallback(m, func(extended bool) error {
		alpha := w.beginForward(m, &entry, extended, m.SliceSteps, true)
		var b emit.Block
		full = -1
		for lo := 0; lo < src.Len() && full < 0; lo += m.SliceSteps {
			steps := min(m.SliceSteps, src.Len()-lo)
			w.score(&b, m, src, lo, lo+steps, alpha.reads())
			if err := alpha.run(&w.Meter, &b, 0, steps); err != nil {
				return err
			}
			for t := 0; t < steps && full < 0; t++ {
				if at := slices.IndexFunc(watched, func(i int) bool { return alpha.tailMatters(t, i) }); at >= 0 {
					full = watched[at]
				}
			}
			copy(alpha.beforeRow(0), alpha.beforeRow(steps))
		}
		return nil
	})
	return full, err
}
