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
	p := f.Like.Flat(max(2, 1+len(f.Like.Ends)), gap) // the fewest states that every kind allows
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
		sequences = Without(sequences, f.outliers)
		f.Data, err = em.NewData(f.meter(), m, sequences, labels, gap, &f.Options)
	}
	if err == nil && f.Init == nil {
		err = f.checkLagged()
	}
	if err == nil && f.Tol != 0 { // plain EM counts them like any others
		f.dropSilent(m)
	}
	if err == nil && p.Inputs > 0 {
		f.Home = p.Centers()
		m, err = m.Centered(f.meter(), typicalInputs(sequences, m))
	}
	if err != nil {
		return err
	}
	if f.Like = m.Given; f.Init != nil {
		f.Init = m
	}
	return f.restrain(m)
}

// dropSilent leaves out the sequences that hold no evidence. With stops or ends, even a length is some.
func (f *fitter) dropSilent(m *model.Model) {
	silent := func(s em.Sample) bool {
		return s.Len() > 0 && !hasLabel(&s) && f.Emissions.Observations(f.meter(), s.Sequence) == 0
	}
	if !f.Stop && m.Step.Stop == nil && m.Given.Ends == nil && slices.ContainsFunc(f.Samples, silent) {
		f.Data = f.With(f.meter(), slices.DeleteFunc(slices.Clone(f.Samples), silent))
	}
}

func (f *fitter) sequencesOfSamples() []emit.Sequence {
	return vec.Map(f.Samples, func(s em.Sample) emit.Sequence { return s.Sequence })
}

func hasLabel(s *em.Sample) bool {
	return slices.ContainsFunc(s.Labels, func(label int32) bool { return label != emit.Missing })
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
	return p.Absorbed(f.meter()), nil
}

// typicalGap returns the median of some of the gaps that are not 0.
func typicalGap(sequences []emit.Sequence) float64 {
	gap := typicalValue(sequences, func(seq emit.Sequence, t int) (float64, bool) {
		gap := seq.Gaps()[t]
		return gap, t > 0 && gap > 0 && gap <= chain.MostGap
	})
	if math.IsNaN(gap) {
		return 1
	}
	return gap
}

// A reading returns a value at a step, and whether it counts.
type reading func(seq emit.Sequence, t int) (float64, bool)

// typicalValue returns the median of some of the values that count, or NaN if there are none.
func typicalValue(sequences []emit.Sequence, read reading) float64 {
	sample := sortedSample(sequences, read)
	if sample == nil {
		return math.NaN()
	}
	return sample[len(sample)/2]
}

func sortedSample(sequences []emit.Sequence, read reading) (sample []float64) {
	const enough = 1000 // from each sequence
	for _, seq := range sequences {
		for t, steps := 0, seq.Len(); t < steps; t++ {
			if x, counts := read(seq, t); counts {
				sample = append(sample, x)
				t += steps / enough
			}
		}
	}
	slices.Sort(sample)
	return sample
}

// typicalInputs returns the median of each input over the steps at which the model reads it.
// It gives NaN for one that is constant there, which no intercept can be told from.
func typicalInputs(sequences []emit.Sequence, m *model.Model) []float64 {
	return vec.Generate(m.Given.Inputs, func(input int) float64 {
		read := inputReading(m, input)
		median := typicalValue(sequences, read)
		for _, seq := range sequences {
			for t := range seq.Len() {
				if x, counts := read(seq, t); counts && x != median {
					return median
				}
			}
		}
		return math.NaN()
	})
}

// inputReading counts an input at first steps for the start, at those that drive the transitions, and for a
// regression at those with a value to explain.
func inputReading(m *model.Model, input int) reading {
	traits := m.Given.Transitions.Traits()
	first, moves := slices.Contains(m.Given.Start.On(), input), slices.Contains(traits.On, input)
	var explained []emit.Placed
	for i, shape := range m.Given.Shapes() {
		if slices.Contains(shape.On, input) {
			explained = append(explained, m.Emissions.Emitters[i])
		}
	}
	return func(seq emit.Sequence, t int) (float64, bool) {
		x := seq[m.Emissions.Channels+input].Values[t]
		drives := t > 0
		if traits.OnEarlier {
			drives = t < seq.Len()-1
		}
		return x, !math.IsNaN(x) && (t == 0 && first || drives && moves ||
			slices.ContainsFunc(explained, func(e emit.Placed) bool { return seq[e.First:e.End].Observed(t) }))
	}
}
