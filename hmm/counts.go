package hmm

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Counts are the expected counts of the E-step: all that [Model.Update] needs to know of the data.
type Counts struct {
	LogLikelihood float64
	Sequences     int64
	Observations  int64 // steps with at least one channel present

	Start, Stop []float64 // visits at the first and at the last step
	Transition  [][]float64
	Emissions   []EmissionCounts
}

// EmissionCounts are the counts for one emission.
type EmissionCounts struct {
	Symbols [][]float64 // categorical: [symbol][state], with the unknown symbols as one last row
	Moments []Moments   // numeric: component j of state i is at j × states + i
	Data    []Moments   // Gaussian: one summary of all the data
	// Gaussian: one for each channel, for the variance floor. Counts without any get a floor from Data.
	Resolution []Resolution

	table  []float64 // the kernel rows under Symbols
	floors []floor   // in a fit, which finds them once, in place of Resolution
}

// NewCounts returns the counts of no data.
func (m *Model) NewCounts() *Counts { return m.newCounts(new(Workspace)) }

func (m *Model) newCounts(w *Workspace) *Counts {
	return &Counts{
		Start: make([]float64, m.n), Stop: make([]float64, m.n), Transition: w.matrix(m.n, m.n),
		Emissions: mapped(m.emitters, func(e placed) EmissionCounts { return e.newCounts(w) }),
	}
}

var errForeignCounts = errors.New("the counts are damaged or come from a different model")

// Add merges counts that the same model gave on other data. On an error c is unchanged.
func (c *Counts) Add(other *Counts) error { return new(Workspace).AddCounts(c, other) }

// AddCounts is [Counts.Add], but after an interrupt c is of no further use.
func (w *Workspace) AddCounts(c, other *Counts) (err error) {
	defer catchInterruption(&err)
	if !c.accepts(w, other) {
		return errForeignCounts
	}
	c.add(w, other)
	return nil
}

func (c *Counts) add(w *Workspace, other *Counts) {
	c.LogLikelihood += other.LogLikelihood
	c.Sequences += other.Sequences
	c.Observations += other.Observations
	floats.Add(c.Start, other.Start)
	floats.Add(c.Stop, other.Stop)
	for i, row := range w.rows(other.Transition) {
		floats.Add(c.Transition[i], row)
	}
	for e, counts := range other.Emissions {
		for symbol, row := range w.rows(counts.Symbols) {
			floats.Add(c.Emissions[e].Symbols[symbol], row)
		}
		for i := range counts.Moments {
			c.Emissions[e].Moments[i].add(&counts.Moments[i])
			w.handle(4 * len(counts.Moments[i].Scatter))
		}
		for i := range counts.Data {
			c.Emissions[e].Data[i].add(&counts.Data[i])
		}
		for i := range counts.Resolution {
			c.Emissions[e].Resolution[i].add(&counts.Resolution[i])
			w.handle(10 * len(counts.Resolution[i].Values))
		}
	}
}

// accepts reports whether other has the shape of c, and holds only numbers that counts can be.
func (c *Counts) accepts(w *Workspace, other *Counts) bool {
	finite := func(a, b []float64) bool {
		w.handle(len(b))
		return len(a) == len(b) && !slices.ContainsFunc(b, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
	}
	counts := func(a, b []float64) bool { return finite(a, b) && slices.Min(b) >= 0 }
	moments := func(a, b Moments) bool {
		return b.Weight >= 0 && counts(a.Count, b.Count) && finite(a.Mean, b.Mean) && finite(a.Scatter, b.Scatter)
	}
	return other.Sequences >= 0 && other.Observations >= 0 &&
		counts(c.Start, other.Start) && counts(c.Stop, other.Stop) && slices.EqualFunc(c.Transition, other.Transition, counts) &&
		slices.EqualFunc(c.Emissions, other.Emissions, func(a, b EmissionCounts) bool {
			resolved := slices.EqualFunc(a.Resolution, b.Resolution, func(_, r Resolution) bool { return r.valid() })
			return (resolved || b.Resolution == nil) && slices.EqualFunc(a.Symbols, b.Symbols, counts) &&
				slices.EqualFunc(a.Moments, b.Moments, moments) && slices.EqualFunc(a.Data, b.Data, moments)
		})
}
