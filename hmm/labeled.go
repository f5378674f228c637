package hmm

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// FitLabeled learns a model from sequences whose states are known, by counting.
// Where a label is [Missing], EM fills it in. States keep the numbers of their labels.
func FitLabeled(sequences []Sequence, labels [][]int32, o Options) (_ *Model, _ Report, err error) {
	defer catchInterruption(&err)
	if o.Smoothing == Auto {
		o.Smoothing = defaultLabeledSmoothing
	}
	if o.UpToStates = 0; o.Init != nil {
		o.States = o.Init.n
	}
	if len(labels) != len(sequences) || len(labels) == 0 {
		return nil, Report{}, errors.New("there must be labels for each of one or more sequences")
	}
	for i, seq := range sequences {
		if len(labels[i]) != seq.Len() {
			return nil, Report{}, &SequenceError{i, fmt.Errorf("its steps number %d but its labels %d; give one label, or null, per step", seq.Len(), len(labels[i]))}
		}
		if t := slices.IndexFunc(labels[i], func(label int32) bool { return label < Missing || int(label) >= o.States }); t >= 0 {
			return nil, Report{}, &SequenceError{i, &ValueError{t, float64(labels[i][t]), "is not the label of a state"}}
		}
	}
	f, err := newFitter(sequences, labels, o)
	if err != nil {
		return nil, Report{}, err
	}
	m, report, _, err := f.fit(f.States)
	return m, report, err
}

// withSpelling adds the model of rare words, which EM runs without, by one more update of the emissions.
func (f *fitter) withSpelling(p Params) (*Model, error) {
	w := f.crew.caller()
	m, err := w.Adopt(p)
	if err != nil || m.table == nil || f.Shapes[0].Words == nil || f.Smoothing == 0 {
		return m, err
	}
	counts, err := f.expect(f.crew.each, w, m)
	if err != nil {
		return nil, err
	}
	spelled := *m.table
	spelled.Spelling = &Spelling{Words: f.Shapes[0].Words}
	emission, err := spelled.update(w, &counts.Emissions[0], &f.Options)
	if err != nil {
		return nil, err
	}
	p.Emissions = []Emission{emission}
	return w.Adopt(p)
}

// addLabeled counts a sequence whose every state is known.
func (c *Counter) addLabeled(src *source) error {
	m, labels := c.m, src.labels
	var b block
	for lo := 0; lo < len(labels); lo += m.slice {
		c.w.score(&b, m, src, lo, min(lo+m.slice, len(labels)), asLogs)
		for t, offset := range b.offsets {
			state := labels[lo+t]
			entering := m.start[state]
			if lo+t > 0 {
				entering = m.transition[labels[lo+t-1]][state]
			}
			c.counts.LogLikelihood += math.Log(entering) + offset + b.logRow(t, m.kernels.Stride)[state]
			if c.counts.LogLikelihood == negInf {
				return &ImpossibleError{lo + t}
			}
		}
	}
	if len(labels) > 0 {
		if c.counts.LogLikelihood += m.logStop[labels[len(labels)-1]]; c.counts.LogLikelihood == negInf {
			return &ImpossibleError{len(labels)}
		}
	}
	c.addAssigned(src, labels, 0)
	return nil
}

// addAssigned counts each step for its label, and with the weight blur for all states alike.
func (c *Counter) addAssigned(src *source, labels []int32, blur float64) {
	m, stride := c.m, c.m.kernels.Stride
	for lo := 0; lo < len(labels); lo += m.slice {
		part := labels[lo:min(lo+m.slice, len(labels))]
		gamma := sized(&c.w.scratch[3], len(part)*stride)
		clear(gamma)
		for t, label := range part {
			if blur > 0 {
				fill(gamma[t*stride:][:m.n], blur/float64(m.n))
			}
			if label == Missing {
				continue
			}
			if gamma[t*stride+int(label)]++; lo+t > 0 && labels[lo+t-1] != Missing {
				c.counts.Transition[labels[lo+t-1]][label]++
			}
		}
		c.countStates(src, lo, gamma)
	}
}
