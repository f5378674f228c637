package hmm

import (
	"cmp"
	"slices"
)

// finish turns the winning climb into the model that is returned, and puts its visits in that model's order.
func (f *fitter) finish(winner *climb) (*Model, error) {
	w, p := f.crew.caller(), winner.params
	if f.Init != nil {
		return w.Adopt(p)
	}
	if f.Smoothing > 0 {
		p = f.withBackoff(p)
		p.Emissions = mapped(p.Emissions, w.pruned)
	}
	if f.labeled {
		return f.withSpelling(p)
	}
	order := identity(len(p.Start))
	ranks := mapped(order, winner.rank)
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(ranks[a], ranks[b]) })
	winner.visits = picked(winner.visits, order)
	return w.Adopt(p.reordered(w, order))
}

// withBackoff keeps every combination of symbols possible, where there are several categorical channels.
func (f *fitter) withBackoff(p Params) Params {
	emissions, found := slices.Clone(p.Emissions), 0
	for i, e := range emissions {
		if c, ok := e.(Categorical); ok && c.Unknown != nil && c.Spelling == nil {
			c.Backoff = true
			emissions[i] = c
			found++
		}
	}
	if found > 1 {
		p.Emissions = emissions
	}
	return p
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
	c.Prob, c.Unknown = w.mapRows(c.Prob, slices.Clone), slices.Clone(c.Unknown)
	for i, row := range w.rows(c.Prob) {
		dropped := 0.0
		for symbol, p := range row {
			// Under backoff, a row below the unknown share would make a symbol rarer than one never seen.
			if p < negligible*peaks[symbol] || c.Backoff && p < c.Unknown[i] && p < peaks[symbol] {
				row[symbol], dropped = 0, dropped+p
			}
		}
		if c.Backoff {
			divide(row, 1-dropped)
			c.Unknown[i] /= 1 - dropped
		}
	}
	return c
}
