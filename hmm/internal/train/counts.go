// Package train learns models by Baum-Welch: the E-step, the M-step, starting points and the search among them.
package train

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// Counts are the expected counts of the E-step, as package hmm documents them.
type Counts struct {
	LogLikelihood float64
	Sequences     int64
	Observations  int64

	Start, Stop []float64
	chain.Counts
	Emissions []emit.Counts
}

// NewCounts returns the counts of no data.
func NewCounts(meter *work.Meter, m *model.Model) Counts {
	n := m.States
	ends := make([]float64, 2*n)
	return Counts{
		Start: ends[:n:n], Stop: ends[n:], Counts: m.NewCounts(meter),
		Emissions: vec.Map(m.Emissions.Emitters, func(e emit.Placed) emit.Counts { return e.NewCounts(meter) }),
	}
}

// Add merges counts that c [Counts.Accepts].
func (c *Counts) Add(meter *work.Meter, other *Counts) {
	c.LogLikelihood += other.LogLikelihood
	c.Sequences += other.Sequences
	c.Observations += other.Observations
	floats.Add(c.Start, other.Start)
	floats.Add(c.Stop, other.Stop)
	c.Counts.Add(meter, &other.Counts)
	for i := range other.Emissions {
		c.Emissions[i].Add(meter, &other.Emissions[i])
	}
}

// Accepts reports whether other has the shape of c, and holds only numbers that counts can be.
func (c *Counts) Accepts(meter *work.Meter, other *Counts) bool {
	counts := func(a, b []float64) bool { return emit.AreCounts(meter, a, b) }
	return other.Sequences >= 0 && other.Observations >= 0 &&
		counts(c.Start, other.Start) && counts(c.Stop, other.Stop) &&
		slices.EqualFunc(c.Transition, other.Transition, counts) && emit.AreMoments(meter, c.Logits, other.Logits) &&
		len(other.Ended) == len(c.Ended) && slices.EqualFunc(other.Ended, other.Lasted, func(a, b []float64) bool {
		return counts(a, b) && counts(b, a)
	}) &&
		slices.EqualFunc(c.Emissions, other.Emissions, func(a, b emit.Counts) bool { return a.Accepts(meter, &b) })
}

// visits returns the expected number of steps in a state.
func (c *Counts) visits(state int) float64 {
	if c.Visits != nil {
		return c.Visits[state] + c.Stop[state]
	}
	return vec.Sum(c.Transition[state]) + c.Stop[state]
}
