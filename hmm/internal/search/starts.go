package search

import (
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/transit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// Template returns a model with the structure that the options ask for.
func (f *Searcher) Template(states int) (m *model.Model, err error) {
	if m = f.Init; m == nil {
		if m, err = model.Compile(f.meter(), f.Like.Flat(states, f.Gap)); err != nil {
			return nil, err
		}
	}
	for _, shape := range m.Given.Shapes() {
		if f.Components > 0 && shape.Components > 1 && shape.Components != f.Components {
			return nil, fmt.Errorf("components is %d, but the starting model has %d; leave it out", f.Components,
				shape.Components)
		}
	}
	structured, err := f.withStructure(f.meter(), m, stats.NewRandom(f.Seed, 0))
	if err != nil || !f.Stationary || f.Init == nil || f.MaxIter == 0 {
		return structured, err
	}
	// The first update counts under the start that was given, as a caller's own would, unless that rules out the data.
	p := structured.Given
	p.Start = m.Given.Start
	if m, err = model.Compile(f.meter(), p); err != nil || vec.Nonzeros(m.StartProbs) == m.States {
		return m, err
	}
	if logLikelihood, err := f.LogLikelihood(f.Pool.Each, m); err != nil || logLikelihood == vec.NegInf || f.Labeled {
		return structured, err
	}
	return m, nil
}

// withStructure gives a model the stationary start, stops, covariance matrices and mixture components that it lacks.
func (f *Searcher) withStructure(meter *work.Meter, m *model.Model, rng *stats.Random) (_ *model.Model, err error) {
	p, changed := m.Given, f.Stationary
	if f.Stationary {
		if p, err = p.WithStationaryStart(meter); err != nil {
			return nil, err
		}
	}
	if f.Stop && m.Step.Stop == nil {
		p.Transitions = transit.WithStops(meter, m.Step, float64(len(f.Samples))/float64(f.Steps+len(f.Samples)))
		changed = true
	}
	if !f.Freezes(param.FreezeEmission) && (f.Components > 1 || f.Covariance.IsMatrix()) {
		p.Emissions, changed = emit.WithStructure(meter, p.Emissions, f.Components, f.Covariance, rng), true
	}
	if !changed {
		return m, nil
	}
	return model.Compile(meter, p)
}

// startingPoint returns start number i: a guess at every step's state, counted as if it were known.
func (f *Searcher) startingPoint(w *infer.Workspace, template *model.Model, i int) (*model.Model, error) {
	if f.Init != nil && i == 0 {
		return template, nil
	}
	rng := stats.NewRandom(f.Seed, uint64(i)+1)
	label, uniformWeight := f.initialLabeler(&w.Meter, template.States, i, rng)
	return f.startFrom(w, template, func(k int) []int32 { return label(&f.Samples[k].Source) }, uniformWeight, rng)
}

// startFrom returns the model that explains some labels for each sequence.
func (f *Searcher) startFrom(
	w *infer.Workspace, template *model.Model, label func(sequence int) []int32, uniformWeight float64, rng *stats.Random,
) (*model.Model, error) {
	meter, n, o, base := &w.Meter, template.States, f.Options, template
	if f.Init == nil {
		// Mixtures and covariances would be counted against meaningless means, so they come afterwards.
		var err error
		if base, err = model.Compile(meter, f.Like.Flat(n, f.Gap)); err != nil {
			return nil, err
		}
		if o.Covariance != param.Spherical {
			o.Covariance = param.Diagonal
		}
	}
	counter := f.NewCounter(w, base)
	for k := range f.Samples {
		counter.AddAssigned(&f.Samples[k].Source, label(k), uniformWeight)
	}
	counts := counter.Counts()
	for _, e := range counts.Emissions {
		for symbol := 0; symbol < len(e.Symbols) && uniformWeight == vanishingWeight; symbol++ {
			floats.AddConst(uniformSymbolWeight*vec.Sum(e.Symbols[symbol])/float64(n), e.Symbols[symbol])
			meter.AddNumbers(n)
		}
	}
	for _, row := range meter.Rows(append([][]float64{counts.Start, counts.Stop}, counts.Transition...)) {
		floats.AddConst((1+uniformWeight*vec.Sum(row))/float64(n), row)
	}
	m, err := base.Guess(meter, counts, f.Gap, &o)
	if err != nil {
		return nil, err
	}
	return f.withStructure(meter, m, rng)
}

const (
	// vanishingWeight only gives a state without steps the parameters of all the data. Any real
	// uniform weight lets one far value widen every state, until those near each other are alike.
	vanishingWeight = 1e-150
	// uniformSymbolWeight then keeps every symbol possible in every state.
	uniformSymbolWeight = 0.01
)

// A labeler assigns each step of a sequence a state, or Missing.
type labeler func(src *emit.Source) []int32

// initialLabeler varies its method with the start, because no one method suits all data:
// regimes show in long windows, but vowels and consonants in single steps.
// uniformWeight is what each step gives to all states, so that none is ruled out.
func (f *Searcher) initialLabeler(
	meter *work.Meter, states, start int, rng *stats.Random,
) (_ labeler, uniformWeight float64) {
	if f.Labeled {
		return func(src *emit.Source) []int32 { return src.Labels }, 0.01 * float64(1+f.KnownLabels()) / float64(f.Steps)
	}
	if f.regresses() && start%3 > 0 {
		return f.regressionLabeler(meter, states, start, rng), 0.01
	}
	symbolic := !slices.ContainsFunc(f.Like.Emissions, func(e emit.Params) bool { return e.Shape().Symbols == 0 })
	uniformWeight = [...]float64{vanishingWeight, 0.03, 0.3}[start%3]
	if symbolic {
		uniformWeight = [...]float64{0.3, 0.1, 1}[start%3]
	}
	window := 1
	if start%2 == 1 {
		longest := max(4, min(float64(f.Steps)/float64(4*states), 4096))
		window = int(2 * math.Pow(longest/2, rng.Open()))
	} else if symbolic {
		return f.partitionSymbols(meter, states, rng), uniformWeight
	}
	byRank := uniformWeight == vanishingWeight && start%12 < 9 && start > 0
	return f.clusterWindows(meter, states, window, byRank, rng), uniformWeight
}

func (f *Searcher) regresses() bool {
	return slices.ContainsFunc(f.Like.Emissions, func(e emit.Params) bool { return e.Shape().Covariates() > 0 })
}

// regressionLabeler serves states that differ in their slopes or their noise, and so need not differ in their values.
// It gives stretches of a random length to random states, or clusters the changes from step to step.
func (f *Searcher) regressionLabeler(meter *work.Meter, states, start int, rng *stats.Random) labeler {
	window := int(math.Pow(max(2, min(64, float64(f.Steps)/float64(3*states))), rng.Open()))
	if start%3 == 1 {
		return func(src *emit.Source) []int32 {
			labels := work.Zeros[int32](meter, src.Len())
			for stretch := range slices.Chunk(labels, window) {
				vec.Fill(stretch, int32(rng.IntN(states)))
			}
			return labels
		}
	}
	changes := func(src *emit.Source) *emit.Source {
		meter.AddNumbers(src.Len() * len(src.Sequence))
		return &emit.Source{Sequence: vec.Map(src.Sequence, func(c emit.Channel) emit.Channel {
			values := c.Values
			c.Values = vec.Generate(len(values), func(t int) float64 { return values[t] - values[max(0, t-1)] })
			return c
		})}
	}
	changed := &Searcher{Plan: f.Plan}
	changed.Data = &em.Data{Steps: f.Steps, Samples: vec.Map(f.Samples, func(s em.Sample) em.Sample {
		return em.Sample{Source: *changes(&s.Source)}
	})}
	label := changed.clusterWindows(meter, states, max(1, window/4), start%2 == 0, rng)
	return func(src *emit.Source) []int32 { return label(changes(src)) }
}

// partitionSymbols shares out the symbols of one channel among the states, at random.
func (f *Searcher) partitionSymbols(meter *work.Meter, states int, rng *stats.Random) labeler {
	channel := rng.IntN(len(f.Like.Emissions))
	symbols := f.Like.Emissions[channel].Shape().Symbols
	owners, order := make([][]int32, symbols), rng.Perm(symbols)
	// With few symbols some get several owners, so that every state has one.
	for i, state := range rng.Perm(max(symbols, states)) {
		if state >= states {
			state = rng.IntN(states)
		}
		symbol := order[i%symbols]
		owners[symbol] = append(owners[symbol], int32(state))
	}
	return func(src *emit.Source) []int32 {
		labels := work.Zeros[int32](meter, src.Len())
		for t := range labels {
			labels[t] = emit.Missing
			if symbol := int(src.Sequence[channel].Symbols[t]); symbol != emit.Missing && symbol < symbols {
				labels[t] = owners[symbol][rng.IntN(len(owners[symbol]))]
			}
			meter.Add(50)
		}
		return labels
	}
}
