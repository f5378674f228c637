package search

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/em"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"gonum.org/v1/gonum/floats"
)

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
	return f.counted(w, template, labels, uniformWeight, f.Labeled || f.Observed || f.Init != nil, rng)
}

// counted is [Searcher.startFrom]. Unless the labels are places in the layout, the states take theirs afterwards.
func (f *Searcher) counted(
	w *infer.Workspace, template *model.Model, labels []int32, uniformWeight float64, hasPlaces bool, rng *stats.Random,
) (*em.Run, error) {
	meter, n, o, base := &w.Meter, template.States, f.Options, template
	if f.Init == nil {
		// Mixtures and covariances would be counted against meaningless means, so they come afterwards.
		var err error
		flat := f.Like.Flat(n, f.Gap)
		if hasPlaces {
			flat = f.flat(meter, n)
		}
		if base, err = model.Compile(meter, flat); err != nil {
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
	if err == nil && !hasPlaces && f.layout.States() == n {
		m, err = model.Compile(meter, f.placed(meter, m.Given))
	}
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
