package hmm

import (
	"errors"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/train"
)

// score adds what a model makes of the fold that it has not seen.
func (v *validation) score(total *Validation, m *foldModel, f *fold) error {
	scorer, longest, err := v.withLongestLags(m.Model)
	if err != nil {
		return err
	}
	var cells grid
	if v.asked.ChooseFamily != nil {
		cells = gridOf(scorer, v.sequences)
	}
	sequences := train.Without(v.sequences, f.outliers)
	total.Dropped += f.dropped
	for _, s := range f.spans {
		seq, err := m.allowed(sequences[s.sequence], func(t int) {
			if s.contains(t) {
				total.Dropped++
			}
		})
		if err == nil {
			err = v.addLikelihood(total, scorer, cells, withoutUnlagged([]Sequence{seq}, longest)[0], s)
		}
		if err == nil && v.labels != nil {
			err = v.addDecoding(total, m, seq, s)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// withLongestLags returns the model as one that scores only the steps which every candidate can, and its shapes.
func (v *validation) withLongestLags(m *Model) (*Model, []Shape, error) {
	shapes := m.Shapes()
	if v.asked.LagsFrom == nil {
		return m, shapes, nil
	}
	asked, channel := byChannel(v.asked.Shapes), 0
	for i := range shapes {
		shapes[i].Lags, channel = asked[channel].Lags, channel+max(1, shapes[i].Channels)
	}
	m, err := withLags(m, shapes)
	return m, shapes, err
}

// allowed returns a sequence as the model reads it, with a gap for each value that it would refuse: one outside the
// family that it chose, or a new symbol if it was fitted without smoothing.
func (m *foldModel) allowed(seq Sequence, dropped func(t int)) (Sequence, error) {
	seq = m.read(seq)
	for c, shape := range byChannel(m.Shapes()) {
		seq[c].Symbols, seq[c].Values = slices.Clone(seq[c].Symbols), slices.Clone(seq[c].Values)
		for t, symbol := range seq[c].Symbols {
			if shape.Family == CategoricalFamily && int(symbol) >= shape.Symbols && !shape.Unknown {
				seq[c].Symbols[t] = Missing
				dropped(t)
			}
		}
	}
	return seq, m.DropInvalid(seq, func(_ int, bad *ValueError) { dropped(bad.Position) })
}

// addLikelihood adds that of a span given the steps before it, as the difference between two prefixes.
func (v *validation) addLikelihood(total *Validation, m *Model, cells grid, seq Sequence, s span) error {
	var logs [2]float64
	var observations [2]int64
	for i, steps := range []int{s.lo, s.hi} {
		if steps == 0 {
			continue
		}
		part := prefix(seq, steps)
		belief, err := v.space.Filter(m, Belief{}, part)
		if err != nil {
			return err
		}
		if logs[i] = belief.LogLikelihood; steps == seq.Len() {
			logs[i] = m.Ended(belief)
		}
		excess, err := cells.excess(&v.space, m, part)
		if err != nil {
			return err
		}
		logs[i], observations[i] = logs[i]-excess, m.compiled.Emissions.Observations(&v.space.begin().Meter, part)
	}
	if math.IsInf(logs[1], -1) {
		logs[0] = 0
	}
	total.LogLikelihood += logs[1] - logs[0]
	total.Observations += observations[1] - observations[0]
	return nil
}

// addDecoding compares the labels of a span with the states and the probabilities that its whole sequence gives.
func (v *validation) addDecoding(total *Validation, m *foldModel, seq Sequence, s span) error {
	// A step in an end shows its state, so that getting it right proves nothing.
	labels, lifetime := v.labels[s.sequence], v.sequences[s.sequence].Lifetime()
	counts := func(t int) bool { return s.contains(t) && t < lifetime && labels[t] != Missing }
	before := total.All.Steps
	for t := s.lo; t < s.hi; t++ {
		if counts(t) {
			total.All.Steps++
		}
	}
	if total.All.Steps == before {
		return nil
	}
	path, err := v.space.Viterbi(m.Model, seq)
	if _, impossible := errors.AsType[*ImpossibleError](err); impossible || err == nil && len(path.States) == 0 {
		return nil
	} else if err != nil {
		return err
	}
	states := slices.Clone(path.States)
	return v.space.Posterior(m.Model, seq, func(t int, probs []float64) {
		if !counts(t) {
			return
		}
		state, right := renumbered(states[t], m.states.originals), 0
		if state == labels[t] {
			right = 1
		}
		total.Confusion[[2]int{int(labels[t]), int(state)}]++
		total.All.Right += right
		if probs[states[t]] > Confident {
			total.Confident = Tally{total.Confident.Steps + 1, total.Confident.Right + right}
		}
	})
}
