package hmm

import (
	"cmp"
	"slices"
)

// finish turns the winning climb into the model that is returned.
func (f *fitter) finish(winner *climb) (*Model, error) {
	w, p := f.crew.caller(), winner.params
	if f.Init != nil {
		return w.Adopt(p)
	}
	if f.Smoothing > 0 {
		p.Emissions = mapped(p.Emissions, w.pruned)
	}
	if f.labeled {
		return f.withSpelling(p)
	}
	order := identity(len(p.Start))
	ranks := mapped(order, winner.rank)
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(ranks[a], ranks[b]) })
	return w.Adopt(p.reordered(w, order))
}

// rank rises with the state's mean in the first channel or, if that is categorical, as its share of the data falls.
func (c *climb) rank(state int) (rank float64) {
	switch e := c.params.Emissions[0].(type) {
	case Poisson:
		return e.Rate[state]
	case Gaussian:
		for j, normal := range e.States[state].Components {
			rank += valueOr(e.States[state].Weights, j, 1) * normal.Mean[0]
		}
		return rank
	}
	return -c.visits[state]
}

// pruned drops the emissions that EM was driving to 0, so that the model is stored sparsely.
// Each symbol keeps the states that explain it.
func (w *Workspace) pruned(e Emission) Emission {
	c, ok := e.(Categorical)
	if !ok {
		return e
	}
	peaks := c.peaks(w)
	negligible := 1e-10 / float64(len(peaks))
	c.Prob = w.mapRows(c.Prob, func(row []float64) []float64 {
		kept := slices.Clone(row)
		for symbol, p := range row {
			if p < negligible*peaks[symbol] {
				kept[symbol] = 0
			}
		}
		return kept
	})
	return c
}
