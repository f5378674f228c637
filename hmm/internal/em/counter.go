package em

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

	unlabeledWeight, leastSymbolWeight float64 // as in a [Fitter]

	assigned work.Buffer   // γ of steps whose states are given
	topUp    work.Buffer   // γ that only channels of symbols count
	backlog  *emit.Backlog // nil unless the sequences are many

	floor    *transitionFloor // if m is one
	outer    work.Buffer      // the transitions of one piece under that
	setAside []*piece         // for the true model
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
		err = c.addPiece(&piece{Source: src, weight: 1, to: src.Len(), opens: true, closes: true}, new(borders))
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
	if c.backlog != nil {
		c.backlog.Flush(&c.w.Workspace, c.m.Emissions, c.counts.Emissions)
	}
	c.m.Emissions.Flush(&c.w.Workspace, c.counts.Emissions)
	return c.counts
}

func checkForFitting(src *emit.Source, m *model.Model, seq emit.Sequence) error {
	if err := m.Emissions.Check(src, seq); err != nil {
		return err
	}
	if seq.Len() > 0 {
		if err := m.CheckChain(src); err != nil {
			return err
		}
		src.InputsChecked = true
	}
	if m.Emissions.Scored && seq.Len() > 0 { // of which no moments are taken
		seq = m.Inputs(seq)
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

// addPiece counts a piece by the forward-backward algorithm, unless all its states are known.
func (c *Counter) addPiece(p *piece, at *borders) error {
	if p.Labels != nil && c.m.IsFixed() && !slices.Contains(p.Labels, emit.Missing) {
		return c.addLabeled(&p.Source)
	}
	if f := c.w.FillIn(&c.m.Model, nil, &p.Source); f != nil {
		return c.addFilled(*p, f, at)
	}
	m, stride := c.m.Opened(p.opens, p.closes), c.m.Kernels.Stride
	if p.weight < 0 {
		logLikelihood, err := c.w.LogLikelihood(m, &p.Source)
		c.counts.LogLikelihood += p.weight * logLikelihood
		return err
	}
	logLikelihood, err := c.w.Smooth(m, &p.Source, func(lo int, block *chain.Smoothed) {
		at.alpha.note(p, block.Filtered)
		at.gamma.note(p, func(row []float64, t int) { copy(row, block.Gamma[t*stride:]) })
		// Only a whole sequence can be long enough to take several blocks.
		from, to := p.from, min(len(block.Gamma)/stride, p.to)
		block.Alpha, block.Beta = block.Alpha[from*block.Width:], block.Beta[from*block.Width:]
		block.Gamma = block.Gamma[from*stride : to*stride]
		block.Weigh(p.weight, stride)
		c.transitions.Add(&c.w.Meter, lo+from, min(to, p.Len()-1-lo)-from, block)
		if m.FillsGaps() {
			c.countDepartures(p, lo, block.Gamma)
		}
		c.countStates(&p.Source, lo+from, block.Gamma)
	})
	if err == nil {
		c.counts.LogLikelihood += p.weight * logLikelihood
	}
	return err
}

// countStates adds what depends on single steps: those from lo on, with the rows of gamma.
func (c *Counter) countStates(src *emit.Source, lo int, gamma []float64) {
	m, stride := c.m, c.m.Kernels.Stride
	steps := len(gamma) / stride
	if lo == 0 {
		m.CountStart(c.counts, m.Inputs(src.Sequence), gamma[:m.States])
	}
	if lo+steps == src.Len() {
		floats.Add(c.counts.Stop, gamma[(steps-1)*stride:][:m.States])
	}
	for at := 0; at < steps; at += m.SliceSteps {
		end := min(at+m.SliceSteps, steps)
		rows := gamma[at*stride : end*stride]
		if c.unlabeledWeight < 1 {
			c.weighUnlabeled(src, lo+at, rows)
		}
		if c.backlog != nil && steps == src.Len() && steps == end-at {
			c.backlog.Count(&c.w.Workspace, m.Emissions, c.counts.Emissions, rows, src.Sequence)
		} else {
			m.Emissions.Count(&c.w.Workspace, c.counts.Emissions, rows, src.Sequence, lo+at)
		}
		c.w.Add((end - at) * m.StepCost)
	}
}

// weighUnlabeled scales down the rows of gamma that have no label, and counts their symbols for any weight that is
// owed to those beyond it.
func (c *Counter) weighUnlabeled(src *emit.Source, lo int, gamma []float64) {
	stride := c.m.Kernels.Stride
	labels := src.Labels[lo:][:len(gamma)/stride]
	scale := func(rows []float64, labeled, unlabeled float64) {
		for t, label := range labels {
			weight := labeled
			if label == emit.Missing {
				weight = unlabeled
			}
			floats.Scale(weight, rows[t*stride:][:c.m.States])
		}
	}
	if owed := c.leastSymbolWeight - c.unlabeledWeight; owed > 0 {
		topUp := c.topUp.Resize(len(gamma))
		copy(topUp, gamma)
		scale(topUp, 0, owed)
		c.m.Emissions.CountSymbols(&c.w.Workspace, c.counts.Emissions, topUp, src.Sequence, lo)
	}
	scale(gamma, 1, c.unlabeledWeight)
}

// addLabeled counts a sequence whose every state is known.
func (c *Counter) addLabeled(src *emit.Source) error {
	m, labels, total := c.m, src.Labels, c.counts.LogLikelihood
	var b emit.Block
	for lo := 0; lo < len(labels); lo += m.SliceSteps {
		m.Emissions.Score(&c.w.Workspace, &b, src, lo, min(lo+m.SliceSteps, len(labels)), emit.AsLogs)
		for t, offset := range b.Offsets {
			state := labels[lo+t]
			entering := m.StartProbs[state]
			if lo+t > 0 {
				entering = m.Step.Prob[labels[lo+t-1]][state]
			}
			total += math.Log(entering) + offset + b.LogRow(t, m.Kernels.Stride)[state]
			if total == vec.NegInf {
				return &fault.Impossible{Position: lo + t}
			}
		}
	}
	if len(labels) > 0 {
		total += m.LogStop[labels[len(labels)-1]]
		if total == vec.NegInf {
			return &fault.Impossible{Position: len(labels)}
		}
	}
	c.counts.LogLikelihood = total
	c.AddAssigned(src, labels, 0)
	return nil
}

// AddAssigned counts each step for its label, and with uniformWeight for all states alike.
func (c *Counter) AddAssigned(src *emit.Source, labels []int32, uniformWeight float64) {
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
