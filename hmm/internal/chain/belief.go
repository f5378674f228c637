package chain

import (
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
	"gonum.org/v1/gonum/floats"
)

// A Belief is all that the steps so far say about the current state.
// The zero value is the belief before the first step.
type Belief struct {
	// LogProbs holds log P(state | steps so far). They are logs because a share
	// too small for a float64 may yet recover. All are -Inf if the steps are impossible.
	LogProbs []float64
	// LogLikelihood is that of the steps so far as the beginning of a sequence: it leaves out Stop.
	LogLikelihood float64
	Steps         int
	// Latest holds each channel's last values, as far back as its autoregression looks. It is nil without one.
	Latest [][]float64
	// Inputs holds those of the last step, if the rates depend on them until the next.
	Inputs []float64
	// Ages holds, with durations, the probability that each state's stay is 1, 2, 3... steps old, given that state.
	// An ongoing first stay counts as being Steps + Absent old.
	Ages [][]float64
	// Absent counts, with durations, the steps that were followed within gaps.
	Absent int
}

// CheckBelief returns an error for a belief that is not about a model's states.
func (c *Markov) CheckBelief(b *Belief) error {
	if b.Steps == 0 {
		return nil
	}
	invalid := slices.ContainsFunc(b.LogProbs, func(x float64) bool { return !(x <= stats.ExactSum) })
	if len(b.LogProbs) != c.States || invalid {
		return fmt.Errorf("a belief needs a log probability for each of the %d states", c.States)
	}
	if c.stays != nil && (len(b.Ages) != c.States || slices.ContainsFunc(b.Ages, func(ages []float64) bool {
		return !(math.Abs(vec.Sum(ages)-1) < 1e-6) || slices.Min(ages) < 0
	})) {
		return fmt.Errorf("a belief needs a distribution of ages for each of the %d states", c.States)
	}
	return nil
}

// LastInputs returns what a belief must keep of the inputs and the gaps of some steps.
func (c *Markov) LastInputs(inputs emit.Sequence) []float64 {
	if c.Earlier == 0 {
		return nil
	}
	return vec.Map(inputs[:len(inputs)-1], func(input emit.Channel) float64 { return input.Values[len(input.Values)-1] })
}

// agesOf returns how many ages of a state a belief tells apart. It may be nil.
func (b *Belief) agesOf(state int) int {
	if b == nil || b.Steps == 0 {
		return 0
	}
	return len(b.Ages[state])
}

// Shares returns the probability of each state or cell under a belief.
func (c *Markov) Shares(b *Belief) []wide.Number {
	if c.Cells == nil {
		return vec.Map(b.LogProbs, wide.Exp)
	}
	shares, first := slices.Repeat([]wide.Number{wide.Zero}, c.States), c.Cells.First
	for i, ages := range b.Ages {
		state := wide.Exp(b.LogProbs[i])
		for age, p := range ages {
			cell := &shares[min(c.Cells.Fresh[i]+age, first[i+1]-1)]
			if age == b.Steps+b.Absent-1 && first[i]+age < c.Cells.Fresh[i] {
				cell = &shares[first[i]+age]
			}
			*cell = cell.Plus(state.Times(wide.New(p))).Normal()
		}
	}
	return shares
}

// negligibleAge is the share of its state below which a belief leaves out the oldest ages.
const negligibleAge = 1e-40

// Remember has a belief keep the probability of each cell within its state.
func (c *Cells) Remember(b *Belief, cells []wide.Number) {
	first := c.First
	b.Ages = vec.Generate(len(first)-1, func(i int) []float64 {
		total := wide.Sum(cells[first[i]:first[i+1]])
		if total.Mantissa == 0 {
			return []float64{1}
		}
		ages := vec.Map(cells[first[i]:first[i+1]], func(x wide.Number) float64 { return min(1, x.Over(total)) })
		ongoing, ages := ages[:c.Fresh[i]-first[i]], ages[c.Fresh[i]-first[i]:]
		floats.Add(ages[:len(ongoing)], ongoing)
		for ages[len(ages)-1] < negligibleAge {
			ages = ages[:len(ages)-1]
		}
		return ages
	})
}
