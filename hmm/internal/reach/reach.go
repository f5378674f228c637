// Package reach answers whether and when a chain first enters some states.
package reach

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// A Chain has moves that do not change with time.
type Chain struct {
	// Moves is [from][to]: rates if it is Continuous, and else probabilities. With Stays those say what follows one.
	Moves      [][]float64
	Stop       []float64 // may be nil
	Continuous bool
	Stays      []chain.Duration // may be nil
	Ongoing    bool             // whether the first stay is met at a random step
}

// A Passage is the way from one state to a target.
type Passage struct {
	Prob float64
	// MeanTime is in steps, or in the units of the rates, given that it ever happens. It is NaN if it cannot.
	MeanTime float64
}

// A course is a chain among the open states, which are those that lead to the target and are not in it.
// Each row of moves ends with two more columns: the target, and all from where it is out of reach.
type course struct {
	Chain
	open []int
}

func (c *course) target() int { return len(c.open) }

// Passages returns that of each state. Its probability is of entering the target within so many steps or units, which
// may be infinitely many. A state of the target is there already.
func (c Chain) Passages(m *work.Meter, target []int, within float64) ([]Passage, error) {
	n := float64(len(c.Moves))
	if err := m.Reserve(2 * 8 * n * n); err != nil {
		return nil, err
	}
	own := c.toward(m, target)
	probs, times := own.ever(m)
	var err error
	switch {
	case math.IsInf(within, 1):
	case c.Stays != nil:
		probs, err = own.withinStays(m, probs, math.Floor(within))
	case c.Continuous:
		probs, err = own.within(m, within)
	default:
		probs, err = own.within(m, math.Floor(within))
	}
	if err != nil {
		return nil, err
	}
	passages := slices.Repeat([]Passage{{0, math.NaN()}}, len(c.Moves))
	for _, state := range target {
		passages[state] = Passage{1, 0}
	}
	for i, state := range own.open {
		passages[state] = Passage{min(1, probs[i]), times[i]}
	}
	return passages, nil
}

func (c Chain) toward(m *work.Meter, target []int) *course {
	const unreached, reached, leads = 0, 1, 2
	kinds, found := make([]int, len(c.Moves)), slices.Clone(target)
	for _, state := range target {
		kinds[state] = reached
	}
	for next := 0; next < len(found); next++ {
		for i, row := range c.Moves {
			if kinds[i] == unreached && row[found[next]] > 0 {
				kinds[i], found = leads, append(found, i)
			}
		}
		m.AddNumbers(len(c.Moves))
	}
	own := &course{Chain: c, open: found[len(target):]}
	own.Stays = vec.Pick(c.Stays, own.open)
	own.Moves = m.Matrix(len(own.open), len(own.open)+2)
	for i, row := range m.Rows(own.Moves) {
		from, lost := c.Moves[own.open[i]], own.target()+1
		copy(row, vec.Pick(from, own.open))
		row[lost] = vec.AtOr(c.Stop, own.open[i], 0)
		for j, x := range from {
			switch kinds[j] {
			case reached:
				row[own.target()] += x
			case unreached:
				row[lost] += x
			}
		}
	}
	return own
}

// ever solves the equations of the first move, for the chance h and for g, the mean time times that chance:
//
//	Σⱼ W(i, j) (h(i) − h(j)) = 0,  Σⱼ W(i, j) (g(i) − g(j)) = h(i)
//
// where W is the moves for each unit of time.
func (c *course) ever(m *work.Meter) (probs, times []float64) {
	rates := m.MapRows(c.Moves, slices.Clone)
	for i, stay := range c.Stays {
		vec.Divide(rates[i], stay.Mean)
	}
	probs = vec.Map(rates, func(row []float64) float64 { return row[c.target()] })
	e := stats.Eliminate(m, rates)
	e.Solve(m, probs)
	times = slices.Clone(probs)
	e.Solve(m, times)
	floats.Div(times, probs)
	for i := 0; i < len(c.Stays) && c.Ongoing; i++ {
		times[i] += c.Stays[i].MeanOngoing() - c.Stays[i].Mean
	}
	return probs, times
}

// within takes a chain without stays so far, with the target as a state that is never left.
func (c *course) within(m *work.Meter, time float64) ([]float64, error) {
	n, squarings := float64(len(c.open)+2), math.Log2(2+time)
	if !c.Continuous && time <= n*squarings {
		return c.stepByStep(m, int(time)), nil
	}
	if err := m.Reserve(8 * n * n * (2*squarings + 8)); err != nil {
		return nil, err
	}
	sinks := vec.Matrix(2, int(n))
	if !c.Continuous {
		sinks[0][c.target()], sinks[1][c.target()+1] = 1, 1
	}
	across := chain.Across(m, slices.Concat(c.Moves, sinks), c.Continuous, time)
	return vec.Map(across[:len(c.open)], func(row []float64) float64 { return row[c.target()] }), nil
}

func (c *course) stepByStep(m *work.Meter, steps int) []float64 {
	chances := vec.Matrix(2, len(c.open)+2)
	probs, next := chances[0], chances[1]
	probs[c.target()], next[c.target()] = 1, 1
	for range steps {
		for i, row := range m.Rows(c.Moves) {
			next[i] = floats.Dot(row, probs)
		}
		probs, next = next, probs
	}
	return probs[:len(c.open)]
}
