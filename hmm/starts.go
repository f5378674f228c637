package hmm

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// flatModel returns a model in which everything is possible and all states are alike.
func (w *Workspace) flatModel(n int, shapes []Shape) (*Model, error) {
	uniform := func(size int) []float64 { return filled(size, 1/float64(size)) }
	return w.Adopt(Params{
		Start: uniform(n), Transition: slices.Repeat([][]float64{uniform(n)}, n),
		Emissions: mapped(shapes, func(s Shape) Emission {
			switch d := max(1, s.Channels); s.Family {
			case GaussianFamily:
				return Normals(slices.Repeat([]Normal{{Mean: make([]float64, d), Variance: filled(d, 1)}}, n)...)
			case PoissonFamily:
				return Poisson{filled(n, 1)}
			}
			return Categorical{Prob: slices.Repeat([][]float64{uniform(s.Symbols)}, n)}
		}),
	})
}

// template returns a model with the structure that the options ask for.
func (f *fitter) template(states int) (m *Model, err error) {
	w := f.crew.caller()
	if m = f.Init; m == nil {
		if m, err = w.flatModel(states, f.Shapes); err != nil {
			return nil, err
		}
	}
	for _, shape := range m.Shapes() {
		if f.Components > 0 && shape.Components > 1 && shape.Components != f.Components {
			return nil, fmt.Errorf("components is %d, but the starting model has %d; leave it out", f.Components, shape.Components)
		}
	}
	return f.conform(w, m, newRandom(f.Seed, 0))
}

// conform gives a model the stops, covariance matrices and mixture components that it lacks.
func (f *fitter) conform(w *Workspace, m *Model, rng *random) (*Model, error) {
	p, changed := m.given, false
	if f.Stop && p.Stop == nil && f.Freeze&FreezeTransition == 0 {
		stop := float64(len(f.data)) / float64(f.steps+len(f.data))
		p.Stop, changed = filled(m.n, stop), true
		p.Transition = w.mapRows(m.transition, func(row []float64) []float64 { return divided(row, 1/(1-stop)) })
	}
	p.Emissions = slices.Clone(p.Emissions)
	for e, emission := range p.Emissions {
		if g, ok := emission.(Gaussian); ok && f.Freeze&FreezeEmission == 0 && (f.Components > 1 || f.Covariance.isMatrix()) {
			p.Emissions[e], changed = Gaussian{mapped(g.States, func(m Mixture) Mixture { return f.conformMixture(w, m, rng) })}, true
		}
	}
	if !changed {
		return m, nil
	}
	return w.Adopt(p)
}

func (f *fitter) conformMixture(w *Workspace, m Mixture, rng *random) Mixture {
	if len(m.Components) == 1 && f.Components > 1 {
		m = split(w, m.Components[0], f.Components, rng)
	}
	return Mixture{m.Weights, mapped(m.Components, func(n Normal) Normal {
		if !f.Covariance.isMatrix() || len(n.Mean) == 1 {
			return n
		}
		w.handle(len(n.Mean) * len(n.Mean))
		return Normal{Mean: n.Mean, Covariance: n.covarianceMatrix()}
	})}
}

// split turns a normal into narrower ones at random places, with the same mean and variances overall.
func split(w *Workspace, normal Normal, components int, rng *random) Mixture {
	const between = 0.6 // the share of the variance that goes into the distances
	mixture := Mixture{Weights: filled(components, 1/float64(components))}
	for range components {
		part := w.cloneNormal(normal)
		for _, row := range append(part.Covariance, part.Variance) {
			floats.Scale(1-between, row)
		}
		mixture.Components = append(mixture.Components, part)
	}
	for c := range normal.Mean {
		places := mapped(mixture.Weights, func(float64) float64 { return rng.normal() })
		mean, deviation := stat.PopMeanStdDev(places, nil)
		for j, part := range mixture.Components {
			part.Mean[c] += (places[j] - mean) / deviation * math.Sqrt(between*normal.covariance(c, c))
		}
	}
	return mixture
}

// startingPoint returns start number i: a guess at every step's state, counted as if it were known.
func (f *fitter) startingPoint(w *Workspace, template *Model, i int) (*Model, error) {
	if f.Init != nil && i == 0 {
		return template, nil
	}
	rng, o, base := newRandom(f.Seed, uint64(i)+1), f.Options, template
	if f.Init == nil {
		// Mixtures and covariances would be counted against meaningless means, so they come afterwards.
		var err error
		if base, err = w.flatModel(template.n, f.Shapes); err != nil {
			return nil, err
		}
		if o.Covariance != Spherical {
			o.Covariance = Diagonal
		}
	}
	guess, blur := f.guesser(w, template.n, i, rng)
	counter := f.newCounter(w, base)
	for k := range f.data {
		src := &f.data[k].source
		counter.addAssigned(src, guess(src), blur)
	}
	counts, err := counter.Counts()
	if err != nil {
		return nil, err
	}
	for _, e := range counts.Emissions {
		for symbol := 0; symbol < len(e.Symbols) && blur == noBlur; symbol++ {
			floats.AddConst(symbolBlur*sum(e.Symbols[symbol])/float64(template.n), e.Symbols[symbol])
			w.handle(template.n)
		}
	}
	for _, row := range w.rows(append([][]float64{counts.Start, counts.Stop}, counts.Transition...)) {
		floats.AddConst((1+blur*sum(row))/float64(template.n), row)
	}
	m, err := base.update(w, counts, &o)
	if err != nil {
		return nil, err
	}
	return f.conform(w, m, rng)
}

const (
	// noBlur only gives a state without steps the parameters of all the data. Any real blur lets
	// one far value widen every state, until those near each other are alike.
	noBlur = 1e-150
	// symbolBlur then keeps every symbol possible in every state.
	symbolBlur = 0.01
)

// A guess assigns each step of a sequence a state, or Missing.
type guess func(src *source) []int32

// guesser varies its method with the start, because no one method suits all data:
// regimes show in long windows, but vowels and consonants in single steps.
// blur is the weight that each step gives to all states, so that none is ruled out.
func (f *fitter) guesser(w *Workspace, states, start int, rng *random) (g guess, blur float64) {
	if f.labeled {
		return func(src *source) []int32 { return src.labels }, 0.01 * float64(1+f.knownLabels()) / float64(f.steps)
	}
	symbolic := !slices.ContainsFunc(f.Shapes, func(s Shape) bool { return s.Family != CategoricalFamily })
	blur = [...]float64{noBlur, 0.03, 0.3}[start%3]
	if symbolic {
		blur = [...]float64{0.3, 0.1, 1}[start%3]
	}
	window := 1
	if start%2 == 1 {
		longest := max(4, min(float64(f.steps)/float64(4*states), 4096))
		window = int(2 * math.Pow(longest/2, rng.open()))
	} else if symbolic {
		return f.partitionSymbols(w, states, rng), blur
	}
	return f.clusterWindows(w, states, window, blur == noBlur && start%12 < 9 && start > 0, rng), blur
}

// partitionSymbols deals out the symbols of one channel among the states.
func (f *fitter) partitionSymbols(w *Workspace, states int, rng *random) guess {
	channel := rng.IntN(len(f.Shapes))
	symbols := f.Shapes[channel].Symbols
	// With few symbols some are dealt twice, so that every state has one.
	cards := max(symbols, states)
	owners := make([][]int32, symbols)
	deck := rng.Perm(symbols)
	for card, state := range rng.Perm(cards) {
		if state >= states {
			state = rng.IntN(states)
		}
		owners[deck[card%symbols]] = append(owners[deck[card%symbols]], int32(state))
	}
	return func(src *source) []int32 {
		labels := zerosOf[int32](w, src.Len())
		for t := range labels {
			labels[t] = Missing
			if symbol := int(src.Sequence[channel].Symbols[t]); symbol != Missing && symbol < symbols {
				labels[t] = owners[symbol][rng.IntN(len(owners[symbol]))]
			}
			w.spend(50)
		}
		return labels
	}
}
