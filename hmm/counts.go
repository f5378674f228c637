package hmm

import (
	"errors"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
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
	Data    []Moments   // Gaussian: one summary of all the data, for the variance floor

	table []float64 // the kernel rows under Symbols
}

// NewCounts returns the counts of no data.
func (m *Model) NewCounts() *Counts {
	return &Counts{
		Start: make([]float64, m.n), Stop: make([]float64, m.n), Transition: matrix(m.n, m.n),
		Emissions: mapped(m.emitters, placed.newCounts),
	}
}

var errForeignCounts = errors.New("the counts are damaged or come from a different model")

// Add merges counts that the same model gave on other data. On an error c is unchanged.
func (c *Counts) Add(other *Counts) error {
	if !c.accepts(other) {
		return errForeignCounts
	}
	c.add(other)
	return nil
}

func (c *Counts) add(other *Counts) {
	c.LogLikelihood += other.LogLikelihood
	c.Sequences += other.Sequences
	c.Observations += other.Observations
	floats.Add(c.Start, other.Start)
	floats.Add(c.Stop, other.Stop)
	for i, row := range other.Transition {
		floats.Add(c.Transition[i], row)
	}
	for e, counts := range other.Emissions {
		for symbol, row := range counts.Symbols {
			floats.Add(c.Emissions[e].Symbols[symbol], row)
		}
		for i := range counts.Moments {
			c.Emissions[e].Moments[i].add(&counts.Moments[i])
		}
		for i := range counts.Data {
			c.Emissions[e].Data[i].add(&counts.Data[i])
		}
	}
}

// accepts reports whether other has the shape of c, and holds only numbers that counts can be.
func (c *Counts) accepts(other *Counts) bool {
	finite := func(a, b []float64) bool {
		return len(a) == len(b) && !slices.ContainsFunc(b, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
	}
	counts := func(a, b []float64) bool { return finite(a, b) && slices.Min(b) >= 0 }
	moments := func(a, b Moments) bool {
		return b.Weight >= 0 && counts(a.Count, b.Count) && finite(a.Mean, b.Mean) && finite(a.Scatter, b.Scatter)
	}
	return other.Sequences >= 0 && other.Observations >= 0 &&
		counts(c.Start, other.Start) && counts(c.Stop, other.Stop) && slices.EqualFunc(c.Transition, other.Transition, counts) &&
		slices.EqualFunc(c.Emissions, other.Emissions, func(a, b EmissionCounts) bool {
			return slices.EqualFunc(a.Symbols, b.Symbols, counts) &&
				slices.EqualFunc(a.Moments, b.Moments, moments) && slices.EqualFunc(a.Data, b.Data, moments)
		})
}

// A Counter accumulates the E-step over any number of sequences in constant memory.
type Counter struct {
	m        *Model
	counts   *Counts
	flow     []float64 // transition counts that are yet to be multiplied by their probabilities
	edgeFlow []float64 // transition counts in the order of the edges
}

// NewCounter returns a counter that has seen no data.
func (m *Model) NewCounter() *Counter { return &Counter{m: m, counts: m.NewCounts()} }

// Add counts one sequence. An impossible or invalid one is an error that changes
// nothing, but after an interrupt the counter holds part of the sequence.
func (c *Counter) Add(w *Workspace, seq Sequence) error {
	src, err := c.m.checkForFitting(seq)
	if err != nil {
		return err
	}
	observations, err := w.observations(seq)
	if err == nil {
		err = c.add(w, &src)
	}
	if err == nil {
		c.counts.Sequences, c.counts.Observations = c.counts.Sequences+1, c.counts.Observations+observations
	}
	return err
}

// largestFitted keeps sums of squares finite.
const largestFitted = 1e140

func (m *Model) checkForFitting(seq Sequence) (source, error) {
	src, err := m.check(seq)
	for i := 0; i < len(seq) && err == nil; i++ {
		if t := slices.IndexFunc(seq[i].Values, func(x float64) bool { return math.Abs(x) > largestFitted }); t >= 0 {
			err = &ValueError{t, seq[i].Values[t], "is too large to fit; rescale the channel, or use a missing value"}
		}
	}
	return src, err
}

func (w *Workspace) observations(seq Sequence) (count int64, err error) {
	for t, length := 0, seq.Len(); t < length && err == nil; {
		for end := min(t+4096, length); t < end; t++ {
			if seq.observed(t) {
				count++
			}
		}
		err = w.spend(20 * min(4096, length))
	}
	return count, err
}

func (c *Counter) add(w *Workspace, src *source) error {
	if src.labels != nil && !slices.Contains(src.labels, Missing) {
		return c.addLabeled(w, src)
	}
	logLikelihood, err := w.smooth(c.m, src, func(lo int, gamma []float64) error {
		if err := c.countTransitions(w, min(len(gamma)/c.m.kernels.Stride, src.Len()-1-lo)); err != nil {
			return err
		}
		return c.countStates(w, src, lo, gamma)
	})
	if err == nil {
		c.counts.LogLikelihood += logLikelihood
	}
	return err
}

// countStates adds what depends on single steps: those from lo on, with the posterior rows gamma.
func (c *Counter) countStates(w *Workspace, src *source, lo int, gamma []float64) error {
	m, stride := c.m, c.m.kernels.Stride
	steps := len(gamma) / stride
	if lo == 0 {
		floats.Add(c.counts.Start, gamma[:m.n])
	}
	if lo+steps == src.Len() {
		floats.Add(c.counts.Stop, gamma[(steps-1)*stride:][:m.n])
	}
	for at := 0; at < steps; at += m.slice {
		end := min(at+m.slice, steps)
		for i, e := range m.emitters {
			e.tally(w, &c.counts.Emissions[i], gamma[at*stride:end*stride], e.of(src.Sequence), lo+at)
		}
		if err := w.spend((end - at) * m.work); err != nil {
			return err
		}
	}
	return nil
}

// countTransitions adds the transitions out of the first steps of the block that w is visiting.
func (c *Counter) countTransitions(w *Workspace, steps int) error {
	m, alpha, beta := c.m, &w.forward, &w.backward
	batch, byEdge := max(8, 8*pollEvery/m.work), alpha.exact || m.sparse
	if byEdge {
		if batch = 1; c.edgeFlow == nil {
			c.edgeFlow = make([]float64, m.edgeCount)
		}
	} else if c.flow == nil {
		c.flow = kernel.Floats(alpha.width * alpha.width)
	}
	for t := 0; t < steps; t += batch {
		end := min(t+batch, steps)
		switch {
		case alpha.exact:
			m.forward.edges().addFlow(c.edgeFlow, wides(alpha.afterRow(t)), wides(beta.afterRow(t+1)))
		case byEdge:
			m.forward.edges().addScaledFlow(c.edgeFlow, alpha.afterRow(t), beta.afterRow(t+1))
		default:
			m.kernels.Outer(c.flow, alpha.after[t*alpha.width:end*alpha.width], beta.after[(t+1)*alpha.width:])
		}
		if err := w.spend((end - t) * m.work); err != nil {
			return err
		}
	}
	return nil
}

// Counts returns the counts so far. Later calls of Add change them.
func (c *Counter) Counts() *Counts {
	if c.flow != nil {
		for i, row := range c.m.transition {
			for j, p := range row {
				if p > 0 { // elsewhere the flow may be infinite
					c.counts.Transition[i][j] += p * c.flow[i*c.m.kernels.Stride+j]
				}
			}
		}
	}
	if c.edgeFlow != nil {
		edges := c.m.forward.edges()
		for edge, flow := range c.edgeFlow {
			c.counts.Transition[edges.from[edge]][edges.to[edge]] += flow
		}
	}
	c.flow, c.edgeFlow = nil, nil
	return c.counts
}
