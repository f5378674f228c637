package hmm

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A Counter accumulates the E-step over any number of sequences in constant memory.
type Counter struct {
	w        *Workspace
	m        *Model
	counts   *Counts
	flow     []float64 // transition counts that are yet to be multiplied by their probabilities
	edgeFlow []float64 // transition counts at the slots of the backward edges

	unlabeledWeight float64 // in the emissions, of a step without a label
}

// NewCounter returns a counter that has seen no data.
func (m *Model) NewCounter() *Counter { return new(Workspace).newCounter(m) }

// NewCounter returns a counter that works in w. After an interrupt it is of no further use.
func (w *Workspace) NewCounter(m *Model) (_ *Counter, err error) {
	defer catchInterruption(&err)
	return w.newCounter(m), nil
}

func (w *Workspace) newCounter(m *Model) *Counter {
	return &Counter{w: w, m: m, counts: m.newCounts(w), unlabeledWeight: 1}
}

// Add counts one sequence. An impossible or invalid one is an error that changes nothing.
func (c *Counter) Add(seq Sequence) (err error) {
	defer catchInterruption(&err)
	src, err := c.m.checkForFitting(seq)
	if err == nil {
		err = c.add(&src)
	}
	if err == nil {
		for i, e := range c.m.emitters {
			if seq.Len() > 0 {
				c.counts.Emissions[i].summarize(c.w, e.of(seq))
			}
		}
		c.counts.Sequences, c.counts.Observations = c.counts.Sequences+1, c.counts.Observations+c.w.observations(seq)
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

func (w *Workspace) observations(seq Sequence) (count int64) {
	for t := range seq.Len() {
		if w.handle(2); seq.observed(t) {
			count++
		}
	}
	return count
}

func (c *Counter) add(src *source) error {
	if src.labels != nil && !slices.Contains(src.labels, Missing) {
		return c.addLabeled(src)
	}
	logLikelihood, err := c.w.smooth(c.m, src, func(lo int, gamma []float64) {
		c.countTransitions(gamma, min(len(gamma)/c.m.kernels.Stride, src.Len()-1-lo))
		c.countStates(src, lo, gamma)
	})
	if err == nil {
		c.counts.LogLikelihood += logLikelihood
	}
	return err
}

// countStates adds what depends on single steps: those from lo on, with the posterior rows gamma.
func (c *Counter) countStates(src *source, lo int, gamma []float64) {
	w, m, stride := c.w, c.m, c.m.kernels.Stride
	steps := len(gamma) / stride
	if lo == 0 {
		floats.Add(c.counts.Start, gamma[:m.n])
	}
	if lo+steps == src.Len() {
		floats.Add(c.counts.Stop, gamma[(steps-1)*stride:][:m.n])
	}
	for t := 0; t < steps && c.unlabeledWeight < 1; t++ {
		if src.labels[lo+t] == Missing {
			floats.Scale(c.unlabeledWeight, gamma[t*stride:][:m.n])
		}
	}
	for at := 0; at < steps; at += m.slice {
		end := min(at+m.slice, steps)
		for i, e := range m.emitters {
			e.tally(w, &c.counts.Emissions[i], gamma[at*stride:end*stride], e.of(src.Sequence), lo+at)
		}
		w.spend((end - at) * m.work)
	}
}

// countTransitions adds the transitions out of the first steps of the block that the workspace is visiting.
func (c *Counter) countTransitions(gamma []float64, steps int) {
	w, m, alpha, beta := c.w, c.m, &c.w.forward, &c.w.backward
	batch, byEdge := max(8, 8*pollEvery/m.work), alpha.exact || m.sparse
	if byEdge {
		if batch = 1; c.edgeFlow == nil {
			c.edgeFlow = w.zeros(m.backward.edges(w).flowSize())
		}
	} else if c.flow == nil {
		c.flow = w.zeros(alpha.width * alpha.width)
	}
	for t := 0; t < steps; t += batch {
		end := min(t+batch, steps)
		switch {
		case alpha.exact:
			m.backward.edges(w).addFlow(c.edgeFlow, gamma[t*m.kernels.Stride:], wides(alpha.afterRow(t)), wides(beta.afterRow(t+1)), &beta.scratch)
		case byEdge:
			m.backward.edges(w).addScaledFlow(c.edgeFlow, alpha.afterRow(t), beta.afterRow(t+1))
		default:
			m.kernels.Outer(c.flow, alpha.after[t*alpha.width:end*alpha.width], beta.after[(t+1)*alpha.width:])
		}
		w.spend((end - t) * m.work)
	}
}

// Counts returns the counts so far. Later calls of Add change them.
func (c *Counter) Counts() (_ *Counts, err error) {
	defer catchInterruption(&err)
	if c.flow != nil {
		for i, row := range c.w.rows(c.m.transition) {
			for j, p := range row {
				if p > 0 { // elsewhere the flow may be infinite
					c.counts.Transition[i][j] += p * c.flow[i*c.m.kernels.Stride+j]
				}
			}
		}
	}
	if c.edgeFlow != nil {
		edges := c.m.backward.edges(c.w)
		for edge, target := range edges.from {
			c.counts.Transition[edges.to[edge]][target] += c.edgeFlow[edges.slot(edge)]
			c.w.handle(2)
		}
	}
	c.flow, c.edgeFlow = nil, nil
	return c.counts, nil
}
