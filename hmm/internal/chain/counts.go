package chain

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// Counts are what the E-step learns of a chain, as package hmm documents them.
type Counts struct {
	Transition    [][]float64
	Logits        []stats.Moments
	Ended, Lasted [][]float64

	// Visits has, in real time, the steps in each state that another step follows. A fit reads it, but no update.
	Visits []float64
}

// NewCounts returns the counts of no data.
func (c *Markov) NewCounts(m *work.Meter) Counts {
	n := c.States
	if c.Stays != nil {
		return newStayCounts(m, n)
	}
	counts := Counts{Transition: m.Matrix(n, n)}
	switch law := c.Law.(type) {
	case *Clock:
		counts.Visits = make([]float64, n)
	case *Logit:
		counts.Logits = stats.NewMoments(m, n*n, len(law.On)+1, true)
	}
	return counts
}

func newStayCounts(m *work.Meter, n int) Counts {
	return Counts{Transition: m.Matrix(n, n), Ended: make([][]float64, n), Lasted: make([][]float64, n)}
}

// makeRoom sees that a state has counts for so many ages.
func (c *Counts) makeRoom(state, ages int) {
	if more := ages - len(c.Ended[state]); more > 0 {
		c.Ended[state] = slices.Concat(c.Ended[state], make([]float64, more))
		c.Lasted[state] = slices.Concat(c.Lasted[state], make([]float64, more))
	}
}

// MatchAges gives some counts of one model equally many ages.
func MatchAges(all ...*Counts) {
	for _, c := range all {
		for _, other := range all {
			for i, ended := range other.Ended {
				c.makeRoom(i, len(ended))
			}
		}
	}
}

// Add merges counts of the same model.
func (c *Counts) Add(m *work.Meter, other *Counts) {
	for i, row := range m.Rows(other.Transition) {
		floats.Add(c.Transition[i], row)
	}
	for i := range other.Logits {
		c.Logits[i].Add(&other.Logits[i])
	}
	for i, ended := range m.Rows(other.Ended) {
		c.makeRoom(i, len(ended))
		floats.Add(c.Ended[i][:len(ended)], ended)
		floats.Add(c.Lasted[i][:len(ended)], other.Lasted[i])
	}
	if c.Visits != nil && other.Visits != nil {
		floats.Add(c.Visits, other.Visits)
	}
}
