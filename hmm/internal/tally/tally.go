// Package tally holds what the E-step learns of a model. Each of the model's parts fills in its own fields.
package tally

import (
	"errors"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// Counts are the expected counts of the E-step: all that an update needs to know of the data.
type Counts struct {
	LogLikelihood float64
	Sequences     int64
	Observations  int64 // steps with at least one channel present

	Start, Stop []float64 // visits at the first and at the last step
	// Transition counts the moves. With rates, its diagonal is the time in each state.
	Transition [][]float64
	Emissions  []emit.Counts

	// StartLogits has, with inputs to the start, the weighted least squares of each state.
	StartLogits []stats.Moments
	// Logits has, with inputs to transitions, the weighted least squares of each at from × states + to.
	Logits []stats.Moments
	// Ended and Lasted count, with durations, each state's stays that ended or went on after 1, 2, 3... steps.
	// Ongoing first stays have further rows, in the same order.
	Ended, Lasted [][]float64

	// Where gaps make the moves more than the steps, departures has the steps in each state that another follows.
	departures []float64
	timed      bool // whether the diagonal is a time
}

// CountGaps readies the counts for moves within gaps, and says whether those are of continuous time.
func (c *Counts) CountGaps(continuous bool) {
	c.departures, c.timed = make([]float64, len(c.Transition)), continuous
}

// AddDepartures follows [Counts.CountGaps].
func (c *Counts) AddDepartures(steps []float64) { floats.Add(c.departures, steps) }

// Visits returns the expected number of steps in a state.
func (c *Counts) Visits(state int) float64 {
	if c.departures != nil {
		return c.departures[state] + c.Stop[state]
	}
	return vec.Sum(c.Transition[state]) + c.Stop[state]
}

// MakeRoom sees that a row has counts for so many ages.
func (c *Counts) MakeRoom(row, ages int) {
	if more := ages - len(c.Ended[row]); more > 0 {
		c.Ended[row] = slices.Concat(c.Ended[row], make([]float64, more))
		c.Lasted[row] = slices.Concat(c.Lasted[row], make([]float64, more))
	}
}

// Add merges counts that the same model gave on other data. On an error c is unchanged.
func (c *Counts) Add(other *Counts) error { return c.AddChecked(new(work.Meter), other) }

// AddChecked is [Counts.Add] with a meter.
func (c *Counts) AddChecked(m *work.Meter, other *Counts) error {
	if !c.accepts(m, other) {
		return errors.New("the counts are damaged or come from a different model")
	}
	c.Merge(m, other)
	return nil
}

// Merge is [Counts.Add] for counts that are known to be of the same model.
func (c *Counts) Merge(m *work.Meter, other *Counts) {
	c.LogLikelihood += other.LogLikelihood
	c.Sequences += other.Sequences
	c.Observations += other.Observations
	floats.Add(c.Start, other.Start)
	floats.Add(c.Stop, other.Stop)
	for i := range other.StartLogits {
		c.StartLogits[i].Add(&other.StartLogits[i])
	}
	c.MergeMoves(m, other)
	for i := range other.Emissions {
		c.Emissions[i].Add(m, &other.Emissions[i])
	}
}

// MergeMoves is [Counts.Merge] for what the transitions count.
func (c *Counts) MergeMoves(m *work.Meter, other *Counts) {
	for i, row := range m.Rows(other.Transition) {
		floats.Add(c.Transition[i], row)
	}
	for i := range other.Logits {
		c.Logits[i].Add(&other.Logits[i])
	}
	for i, ended := range m.Rows(other.Ended) {
		c.MakeRoom(i, len(ended))
		floats.Add(c.Ended[i][:len(ended)], ended)
		floats.Add(c.Lasted[i][:len(ended)], other.Lasted[i])
	}
	if c.departures != nil && other.departures != nil {
		c.AddDepartures(other.departures)
	}
}

// accepts reports whether other has the shape of c, and holds only numbers that counts can be.
func (c *Counts) accepts(m *work.Meter, other *Counts) bool {
	counts := func(a, b []float64) bool { return emit.AreCounts(m, a, b) }
	return other.Sequences >= 0 && other.Observations >= 0 &&
		counts(c.Start, other.Start) && counts(c.Stop, other.Stop) && emit.AreMoments(m, c.StartLogits, other.StartLogits) &&
		slices.EqualFunc(c.Transition, other.Transition, counts) && emit.AreMoments(m, c.Logits, other.Logits) &&
		len(other.Ended) == len(c.Ended) && slices.EqualFunc(other.Ended, other.Lasted, func(a, b []float64) bool {
		return counts(a, b) && counts(b, a)
	}) &&
		slices.EqualFunc(c.Emissions, other.Emissions, func(a, b emit.Counts) bool { return a.Accepts(m, &b) })
}
