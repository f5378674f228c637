package search

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/initial"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/transit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"gonum.org/v1/gonum/floats"
)

// grown returns starting points with so many states, which are the best splits of a model with one fewer.
// That is the latest winner, or else is itself grown in haste.
func (f *Searcher) grown(states int) (_ []*em.Run, err error) {
	r, err := f.root(states)
	var splits []split
	for err == nil {
		if splits, err = f.splits(r.Params, splits, false); err != nil || len(splits) == 0 {
			break
		}
		room := states - 1 - r.Params.Start.States()
		if room == 0 {
			return f.eachSplit(r.Params, splits)
		}
		// States whose splits gain about as much as the best would soon have their turn.
		count := max(1, min(room, vec.Count(splits, func(s split) bool { return s.gain >= splits[0].gain/2 })))
		if r, err = f.withSplits(r.Params, splits[:count]); err == nil {
			err = f.race([]*em.Run{r}, trial, vec.NegInf)
		}
		splits = splits[count:]
	}
	return nil, err
}

// root returns the model to grow from.
func (f *Searcher) root(states int) (*em.Run, error) {
	if r := f.latestPlain; r != nil && r.Params.Start.States() < states {
		return f.loosened(r), nil
	}
	template, err := f.Template(1)
	if err != nil {
		return nil, err
	}
	runs, err := f.randomStarts(template, 0, 1)
	if err != nil {
		return nil, err
	}
	return runs[0], f.race(runs, trial, vec.NegInf)
}

// eachSplit returns a starting point for each of the best few splits. Where states are few, the proposals that lost
// get another chance.
func (f *Searcher) eachSplit(p model.Params, splits []split) (runs []*em.Run, err error) {
	for i := 0; len(splits) > 0 && i < len(splits[0].losers); i++ {
		splits = append(slices.Clip(splits), split{state: splits[0].state, halves: splits[0].losers[i]})
	}
	runs = make([]*em.Run, min(len(splits), finalists))
	for i := 0; i < len(runs) && err == nil; i++ {
		runs[i], err = f.withSplits(p, splits[i:i+1])
	}
	return runs, err
}

// withSplits returns a plain model in which some states have become two. The second of each goes last.
func (f *Searcher) withSplits(p model.Params, splits []split) (*em.Run, error) {
	// The center of the halves may have followed a steep line.
	if moved, sound := p.Recentered(f.meter(), splits[0].halves.Params.Centers()); sound {
		p = moved
	}
	n := p.Start.States()
	order := append(vec.Identity(n), vec.Map(splits, func(s split) int { return s.state })...)
	return f.withStates(p, order, func(start []float64, rows [][]float64, emissions []emit.Params) {
		for i, s := range splits {
			pair := [2]int{s.state, n + i}
			shares, within := vec.Divided(s.halves.Visits, vec.Sum(s.halves.Visits)), matrixOf(s.halves.Params)
			for half, state := range pair {
				for _, row := range append(rows, start) {
					row[state] *= shares[half]
				}
			}
			for half, state := range pair {
				stay := rows[state][pair[0]] + rows[state][pair[1]]
				rows[state][pair[0]], rows[state][pair[1]] = stay*within[half][0], stay*within[half][1]
			}
			if halves, sound := s.halves.Params.Recentered(f.meter(), p.Centers()); sound {
				for e, from := range emit.Loosened(f.meter(), halves.Emissions) {
					copyStates(emissions[e], from, pair)
				}
			}
		}
	})
}

// copyStates gives two states of an emission the numbers of another that has only two. Smoothing may have given just
// one of those a share for unknown symbols, which comes last, so shares are made to sum to 1 again.
func copyStates(to, from emit.Params, pair [2]int) {
	var numbers [2][]float64
	from.EachSlot(func(slot param.Slot) { numbers[slot.State] = append(numbers[slot.State], *slot.Value) })
	var totals [2]float64
	to.EachSlot(func(slot param.Slot) {
		half := slices.Index(pair[:], slot.State)
		if half >= 0 && len(numbers[half]) > 0 {
			slot.Set(numbers[half][0])
			numbers[half] = numbers[half][1:]
		}
		if half >= 0 && slot.Range == param.Share {
			totals[half] += *slot.Value
		}
	})
	to.EachSlot(func(slot param.Slot) {
		if half := slices.Index(pair[:], slot.State); half >= 0 && slot.Range == param.Share {
			slot.Set(*slot.Value / totals[half])
		}
	})
}

// withStates returns a plain model whose state i is state order[i] of another, after any edit.
func (f *Searcher) withStates(
	p model.Params, order []int, edit func(start []float64, rows [][]float64, emissions []emit.Params),
) (*em.Run, error) {
	p = p.Reordered(f.meter(), order)
	start, rows := p.Start.(initial.Fixed), matrixOf(p)
	if edit != nil {
		edit(start, rows, p.Emissions)
	}
	for _, row := range append(rows, start) {
		floats.AddConst(looseness/float64(len(row)), row)
		vec.Divide(row, vec.Sum(row))
	}
	p.Transitions, p.Clusters = transit.Matrix{Prob: rows}, nil
	m, err := model.Compile(f.meter(), f.placed(f.meter(), p))
	if err == nil {
		m, err = f.withStructure(f.meter(), m, nil)
	}
	if err != nil {
		return nil, err
	}
	return &em.Run{Params: m.Given}, nil
}

// looseness is added to a row of probabilities, since EM is slow to raise one from nothing.
const looseness = 1e-3

func matrixOf(plain model.Params) [][]float64 { return plain.Transitions.(transit.Matrix).Prob }
