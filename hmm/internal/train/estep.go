package train

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// A Counter accumulates the E-step over any number of sequences in constant memory.
type Counter struct {
	w           *infer.Workspace
	m           *model.Model
	counts      *tally.Counts
	transitions chain.Counter

	unlabeledWeight float64     // in the emissions, of a step without a label
	assigned        work.Buffer // γ of steps whose states are given
}

// Begin readies a counter that works in w.
func (c *Counter) Begin(w *infer.Workspace, m *model.Model) {
	*c = Counter{w: w, m: m, counts: m.NewCounts(&w.Meter), transitions: m.NewCounter(), unlabeledWeight: 1}
}

// Add counts one sequence, and summarises it for the variance floors. An error changes nothing.
func (c *Counter) Add(seq emit.Sequence) error {
	var src emit.Source
	err := checkForFitting(&src, c.m, seq)
	if err == nil {
		err = c.add(&src)
	}
	if err != nil {
		return err
	}
	for i, e := range c.m.Emissions.Emitters {
		if seq.Len() > 0 {
			c.counts.Emissions[i].Summarize(&c.w.Meter, e.Of(seq))
		}
	}
	c.counts.Sequences++
	c.counts.Observations += c.m.Emissions.Observations(&c.w.Meter, seq)
	return nil
}

// Counts returns the counts so far. Later calls of Add change them.
func (c *Counter) Counts() *tally.Counts {
	c.transitions.Flush(&c.w.Meter, c.counts)
	return c.counts
}

func checkForFitting(src *emit.Source, m *model.Model, seq emit.Sequence) error {
	if err := m.Emissions.Check(src, seq); err != nil {
		return err
	}
	if m.Law != nil && seq.Len() > 0 {
		if err := m.Law.Check(m.AppendDrivers(nil, seq), 1); err != nil {
			return err
		}
	}
	for _, channel := range seq {
		t := slices.IndexFunc(channel.Values, func(x float64) bool { return math.Abs(x) > stats.LargestFitted })
		if t >= 0 {
			const problem = "is too large to fit; rescale the channel, or use a missing value"
			return &fault.Value{Position: t, Value: channel.Values[t], Problem: problem}
		}
	}
	return nil
}

func (c *Counter) add(src *emit.Source) error {
	if src.Labels != nil && c.m.IsPlain() && !slices.Contains(src.Labels, emit.Missing) {
		return c.addLabeled(src)
	}
	logLikelihood, err := c.w.Smooth(&c.m.Model, src, func(lo int, block *chain.Smoothed) {
		c.transitions.Add(&c.w.Meter, lo, min(len(block.Gamma)/c.m.Kernels.Stride, src.Len()-1-lo), block)
		c.countStates(src, lo, block.Gamma)
	})
	if err == nil {
		c.counts.LogLikelihood += logLikelihood
	}
	return err
}

// countStates adds what depends on single steps: those from lo on, with the rows of gamma.
func (c *Counter) countStates(src *emit.Source, lo int, gamma []float64) {
	m, stride := c.m, c.m.Kernels.Stride
	steps := len(gamma) / stride
	if lo == 0 {
		floats.Add(c.counts.Start, gamma[:m.States])
	}
	if lo+steps == src.Len() {
		floats.Add(c.counts.Stop, gamma[(steps-1)*stride:][:m.States])
	}
	for t := 0; t < steps && c.unlabeledWeight < 1; t++ {
		if src.Labels[lo+t] == emit.Missing {
			floats.Scale(c.unlabeledWeight, gamma[t*stride:][:m.States])
		}
	}
	for at := 0; at < steps; at += m.SliceSteps {
		end := min(at+m.SliceSteps, steps)
		for i, e := range m.Emissions.Emitters {
			e.Count(&c.w.Workspace, &c.counts.Emissions[i], gamma[at*stride:end*stride], e.Of(src.Sequence), lo+at)
		}
		c.w.Add((end - at) * m.StepCost)
	}
}

// addLabeled counts a sequence whose every state is known.
func (c *Counter) addLabeled(src *emit.Source) error {
	m, labels := c.m, src.Labels
	var b emit.Block
	for lo := 0; lo < len(labels); lo += m.SliceSteps {
		m.Emissions.Score(&c.w.Workspace, &b, src, lo, min(lo+m.SliceSteps, len(labels)), emit.AsLogs)
		for t, offset := range b.Offsets {
			state := labels[lo+t]
			entering := m.Rescaled.Start[state]
			if lo+t > 0 {
				entering = m.Rescaled.Transition[labels[lo+t-1]][state]
			}
			c.counts.LogLikelihood += math.Log(entering) + offset + b.LogRow(t, m.Kernels.Stride)[state]
			if c.counts.LogLikelihood == vec.NegInf {
				return &fault.Impossible{Position: lo + t}
			}
		}
	}
	if len(labels) > 0 {
		c.counts.LogLikelihood += m.LogStop[labels[len(labels)-1]]
		if c.counts.LogLikelihood == vec.NegInf {
			return &fault.Impossible{Position: len(labels)}
		}
	}
	c.addAssigned(src, labels, 0)
	return nil
}

// addAssigned counts each step for its label, and with uniformWeight for all states alike.
func (c *Counter) addAssigned(src *emit.Source, labels []int32, uniformWeight float64) {
	m, stride := c.m, c.m.Kernels.Stride
	for lo := 0; lo < len(labels); lo += m.SliceSteps {
		part := labels[lo:min(lo+m.SliceSteps, len(labels))]
		gamma := c.assigned.Resize(len(part) * stride)
		clear(gamma)
		for t, label := range part {
			if uniformWeight > 0 {
				vec.Fill(gamma[t*stride:][:m.States], uniformWeight/float64(m.States))
			}
			if label == emit.Missing {
				continue
			}
			gamma[t*stride+int(label)]++
			if lo+t > 0 && labels[lo+t-1] != emit.Missing {
				c.counts.Transition[labels[lo+t-1]][label]++
			}
		}
		c.countStates(src, lo, gamma)
	}
}
