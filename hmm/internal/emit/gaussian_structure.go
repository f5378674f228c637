package emit

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

func (g Gaussian) withStructure(m *work.Meter, components int, kind param.CovarianceKind, rng *stats.Random) Gaussian {
	return Gaussian{vec.Map(g.States, func(mixture Mixture) Mixture {
		if len(mixture.Components) == 1 && components > 1 {
			mixture = mixture.Components[0].split(m, components, rng)
		}
		return Mixture{mixture.Weights, vec.Map(mixture.Components, func(n Normal) Normal {
			if !kind.IsMatrix() || len(n.Mean) == 1 {
				return n
			}
			m.AddNumbers(len(n.Mean) * len(n.Mean))
			return Normal{Mean: n.Mean, Covariance: n.covarianceMatrix()}
		})}
	})}
}

// split turns a normal into narrower ones at random places, with the same mean and variances overall.
func (n Normal) split(m *work.Meter, components int, rng *stats.Random) Mixture {
	const between = 0.6 // the share of the variance that goes into the distances
	mixture := Mixture{Weights: vec.Uniform(components)}
	for range components {
		part := n.clone(m)
		for _, row := range append(part.Covariance, part.Variance) {
			floats.Scale(1-between, row)
		}
		mixture.Components = append(mixture.Components, part)
	}
	for c := range n.Mean {
		places := vec.Generate(components, func(int) float64 { return rng.Normal() })
		mean, deviation := stat.PopMeanStdDev(places, nil)
		for j, part := range mixture.Components {
			part.Mean[c] += (places[j] - mean) / deviation * math.Sqrt(between*n.covariance(c, c))
		}
	}
	return mixture
}
