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

// randomStarts returns so many starting points, from the one numbered first.
func (f *Searcher) randomStarts(template *model.Model, first, count int) ([]*em.Run, error) {
	var x *features
	if !f.Labeled && template.States > 1 && (f.Init == nil || first+count > 1) {
		x = f.features(f.meter())
	}
	runs := make([]*em.Run, count)
	return runs, f.each(count, func(w *infer.Workspace, i int) (err error) {
		runs[i], err = f.startingPoint(w, template, x, first+i)
		return err
	})
}

// startingPoint returns start number i: a guess at every step's state, counted as if it were known.
func (f *Searcher) startingPoint(w *infer.Workspace, template *model.Model, x *features, i int) (*em.Run, error) {
	rng := stats.NewRandom(f.Seed, uint64(i)+1)
	switch {
	case f.Init != nil && i == 0:
		return &em.Run{Params: template.Given}, nil
	case f.Labeled:
		// All steps together weigh a share of the labels, or enough to widen a state that has only a few.
		const share, leastPerState = 0.01, 2
		weight := share * float64(1+f.KnownLabels())
		if f.KnownLabels() < f.Steps {
			weight = max(weight, leastPerState*float64(template.States))
		}
		return f.startFrom(w, template, nil, weight/float64(f.Steps), rng)
	case x == nil:
		return f.startFrom(w, template, make([]int32, f.Steps), vanishingWeight, rng)
	}
	// A guess is trusted fully, or its states are drawn somewhat together.
	uniformWeights := [...]float64{vanishingWeight, 0.03, 0.3}
	if len(x.numbers) == 0 {
		uniformWeights = [...]float64{0.3, 0.1, 1}
	}
	return f.startFrom(w, template, x.guess(&w.Meter, template.States, i, rng), uniformWeights[i%3], rng)
}

// startFrom returns the model that explains a label for each step of the data, or else the data's own labels.
// uniformWeight is what each step gives to all states, so that none is ruled out.
func (f *Searcher) startFrom(
	w *infer.Workspace, template *model.Model, labels []int32, uniformWeight float64, rng *stats.Random,
) (*em.Run, error) {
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
		src := &f.Samples[k].Source
		own := src.Labels
		if labels != nil {
			own, labels = labels[:src.Len()], labels[src.Len():]
		}
		counter.AddAssigned(src, own, uniformWeight)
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
	if err == nil {
		m, err = f.withStructure(meter, m, rng)
	}
	if err != nil {
		return nil, err
	}
	return &em.Run{Params: m.Given}, nil
}

const (
	// vanishingWeight only gives a state without steps the parameters of all the data. Any real
	// uniform weight lets one far value widen every state, until those near each other are alike.
	vanishingWeight = 1e-150
	// uniformSymbolWeight then keeps every symbol possible in every state.
	uniformSymbolWeight = 0.01
)

// guess varies its method with the start, because no one method suits all data: regimes show in long blocks,
// but vowels and consonants in single steps.
func (x *features) guess(meter *work.Meter, states, start int, rng *stats.Random) []int32 {
	const longestBlock, sampledBlocks = 4096, 500
	size := 1
	if start%2 == 1 {
		size = int(2 * math.Pow(max(4, min(float64(x.steps)/float64(4*states), longestBlock))/2, rng.Open()))
	} else if len(x.numbers) == 0 {
		return partition(x.symbols[rng.IntN(len(x.symbols))], states, rng)
	}
	b := x.inBlocks(meter, size)
	if len(b.columns) == 0 {
		return make([]int32, x.steps)
	}
	if size == 1 && len(b.columns) == b.levels+len(x.numbers) { // one step says nothing of its spread
		b.columns = b.columns[:b.levels]
	}
	for _, column := range b.columns { // so that starts attend to different features
		floats.Scale(math.Exp(rng.Normal()/2), column)
	}
	point := func(dst []float64, block int) []float64 {
		for _, column := range b.columns {
			dst = append(dst, column[block])
		}
		meter.AddNumbers(states * len(dst))
		return dst
	}
	count := len(b.columns[0])
	centers := stats.KMeans(meter, vec.Generate(max(min(sampledBlocks, count), 2*states),
		func(int) []float64 { return point(nil, rng.IntN(count)) }), states, rng)
	buffer := point(nil, 0)
	return b.labels(func(block int) int32 { return int32(stats.Nearest(centers, point(buffer[:0], block))) })
}

// partition shares out the symbols of one channel among the states, at random.
func partition(symbols []int32, states int, rng *stats.Random) []int32 {
	count := max(1, int(slices.Max(symbols))+1)
	owners, order := make([][]int32, count), rng.Perm(count)
	// With few symbols some get several owners, so that every state has one.
	for i, state := range rng.Perm(max(count, states)) {
		if state >= states {
			state = rng.IntN(states)
		}
		owners[order[i%count]] = append(owners[order[i%count]], int32(state))
	}
	return vec.Map(symbols, func(symbol int32) int32 {
		if symbol == emit.Missing {
			return emit.Missing
		}
		return owners[symbol][rng.IntN(len(owners[symbol]))]
	})
}
