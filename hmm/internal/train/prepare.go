package train

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/transit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// prepare settles the kinds of the model's parts, checks the data against them, drops outliers, and centres the inputs.
func (f *fitter) prepare(sequences []emit.Sequence, labels [][]int32) (err error) {
	if f.Init != nil && !f.Init.Given.Transitions.Traits().Plain {
		f.Like.Transitions = f.Init.Given.Transitions
	}
	gap := 0.0
	if f.Like.Transitions.Traits().Timed {
		gap = typicalGap(sequences)
	}
	p := f.Like.Flat(2, gap) // the fewest states that every kind allows
	if f.Init != nil {
		if p, err = f.extended(gap); err != nil {
			return err
		}
	}
	m, err := model.Compile(f.meter(), p)
	if err == nil {
		err = m.Resolve(&f.Options)
	}
	if err == nil {
		f.Data, err = em.NewData(f.meter(), m, sequences, labels, gap, &f.Options)
	}
	if f.began = p; err == nil {
		f.outliers = f.findOutliers()
	}
	if f.outliers != nil {
		f.Data, err = em.NewData(f.meter(), m, Without(sequences, f.outliers), labels, gap, &f.Options)
	}
	if err == nil && p.Inputs > 0 {
		m, err = m.Centered(f.meter(), typicalInputs(sequences, m), &f.Mask)
	}
	if err != nil {
		return err
	}
	if f.Like = m.Given; f.Init != nil {
		f.Init = m
	}
	return nil
}

// extended returns the starting model with the kinds of start and of transitions that are asked for, where its own
// are plain, and with any inputs that those need.
func (f *fitter) extended(gap float64) (model.Params, error) {
	m, p, traits := f.Init, f.Init.Given, f.Like.Transitions.Traits()
	if m.IsPlain() && !traits.Plain {
		if m.Step.Stop != nil {
			return p, transit.ErrStop
		}
		if traits.Stepped { // its transitions are those of one step already
			gap = 1
		}
		p.Transitions, p.Inputs = f.Like.Transitions.Like(m.Step.Prob, gap), max(p.Inputs, f.Like.Inputs)
	}
	if p.Start.On() == nil && f.Like.Start.On() != nil {
		p.Start, p.Inputs = f.Like.Start.Like(m.StartProbs), max(p.Inputs, f.Like.Inputs)
	}
	if p.Center != nil {
		p.Center = slices.Concat(p.Center, make([]float64, p.Inputs-len(p.Center)))
	}
	return p, nil
}

// typicalGap returns the median of some of the gaps that are not 0.
func typicalGap(sequences []emit.Sequence) float64 {
	last := func(seq emit.Sequence) int { return len(seq) - 1 }
	gap := typicalValue(sequences, last, 1, func(gap float64) bool { return gap > 0 && gap <= chain.MostGap })
	if math.IsNaN(gap) {
		return 1
	}
	return gap
}

// typicalValue returns the median of some of the values in one channel that keep accepts, from a step on,
// or NaN if there are none.
func typicalValue(sequences []emit.Sequence, channel func(emit.Sequence) int, first int, keep func(float64) bool) float64 {
	const enough = 1000 // from each sequence
	var sample []float64
	for _, seq := range sequences {
		if seq.Len() == 0 {
			continue
		}
		values := seq[channel(seq)].Values
		for t := first; t < len(values); t += 1 + len(values)/enough {
			if keep(values[t]) {
				sample = append(sample, values[t])
			}
		}
	}
	if sample == nil {
		return math.NaN()
	}
	slices.Sort(sample)
	return sample[len(sample)/2]
}

// typicalInputs returns NaN for an input that is constant, which no intercept can be told from.
func typicalInputs(sequences []emit.Sequence, m *model.Model) []float64 {
	return vec.Generate(m.Given.Inputs, func(input int) float64 {
		c := m.Emissions.Channels + input
		median := typicalValue(sequences, func(emit.Sequence) int { return c }, 0,
			func(x float64) bool { return !math.IsNaN(x) })
		if !slices.ContainsFunc(sequences, func(seq emit.Sequence) bool {
			return seq.Len() > 0 && slices.ContainsFunc(seq[c].Values, func(x float64) bool { return x < median || x > median })
		}) {
			return math.NaN()
		}
		return median
	})
}
