package emit

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// What a fit does to whole lists of emissions, before and after its updates.

// changed returns a list in which those of one type have been changed.
func changed[T Params](emissions []Params, change func(T) T) []Params {
	return vec.Map(emissions, func(e Params) Params {
		if own, ok := e.(T); ok {
			return change(own)
		}
		return e
	})
}

// changedTables passes over the categorical ones with inputs, whose probabilities hold only at the center.
func changedTables(emissions []Params, change func(Categorical) Categorical) []Params {
	return changed(emissions, func(c Categorical) Categorical {
		if len(c.On) > 0 {
			return c
		}
		return change(c)
	})
}

// WithStructure gives each state the mixture components and the covariance matrices that it lacks.
func WithStructure(
	m *work.Meter, emissions []Params, components int, kind param.CovarianceKind, rng *stats.Random,
) []Params {
	return changed(emissions, func(g Gaussian) Gaussian { return g.withStructure(m, components, kind, rng) })
}

// Loosened lets every state emit every symbol again, since EM is slow to raise what a sample had no use for.
func Loosened(m *work.Meter, emissions []Params) []Params {
	const share = 1e-3
	return changedTables(emissions, func(c Categorical) Categorical {
		c.Prob = m.MapRows(c.Prob, func(row []float64) []float64 {
			even := share * vec.Sum(row) / float64(len(row))
			return vec.Map(row, func(p float64) float64 { return (1-share)*p + even })
		})
		return c
	})
}

// WithBackoff keeps every combination of symbols possible, where there are several categorical channels, or where
// the chain is confined, and so may not reach the states that have a symbol.
func WithBackoff(emissions []Params, confined bool) []Params {
	found := 0
	with := changed(emissions, func(c Categorical) Categorical {
		if c.Unknown != nil && c.Spelling == nil {
			c.Backoff = true
			found++
		}
		return c
	})
	if found > 1 || confined {
		return with
	}
	return emissions
}

// Pruned drops the probabilities that EM was driving to 0, so that the model is stored sparsely.
func Pruned(m *work.Meter, emissions []Params) []Params {
	return changedTables(emissions, func(c Categorical) Categorical { return c.pruned(m) })
}
