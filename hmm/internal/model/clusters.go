package model

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/initial"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Clusters has the cluster of each state, from 0, or is nil. A sequence stays among the states of one.
type Clusters []int

// NoCluster is that of a state that all clusters may lead to. It is never left.
const NoCluster = -1

// Count returns the number of clusters.
func (c Clusters) Count() int {
	if c == nil {
		return 0
	}
	return slices.Max(c) + 1
}

// Members returns the states of a cluster.
func (c Clusters) Members(cluster int) (states []int) {
	for state, own := range c {
		if own == cluster {
			states = append(states, state)
		}
	}
	return states
}

// Sum adds up a number of each state by cluster.
func (c Clusters) Sum(values []float64) []float64 {
	sums := make([]float64, c.Count())
	for state, cluster := range c {
		if cluster != NoCluster {
			sums[cluster] += values[state]
		}
	}
	return sums
}

func (c Clusters) check(meter *work.Meter, rows [][]float64) error {
	const name = "clusters"
	if c == nil {
		return nil
	}
	if len(c) != len(rows) {
		return fault.WrongLength(name, -1, len(c), len(rows))
	}
	used := slices.Compact(slices.Sorted(slices.Values(append([]int{NoCluster}, c...))))
	if used[0] != NoCluster || len(used) == 1 || len(used) != c.Count()+1 {
		return fault.BadParam(name, -1, "must be numbered from 0, and each must have a state")
	}
	for i, row := range meter.Rows(rows) {
		for j, p := range row {
			switch {
			case p == 0 || i == j:
			case c[i] == NoCluster:
				return fault.BadParam(name, i, "has none, which only a state that is never left may; list it in one")
			case c[j] != NoCluster && c[j] != c[i]:
				return fault.BadParam(param.Transition, i, "leads to another cluster, but a sequence stays in one; "+
					"leave out that move, or the clusters")
			}
		}
	}
	return nil
}

// WithClusters returns the parameters with other clusters, among which any inputs of the start then choose.
func (p Params) WithClusters(c Clusters) Params {
	p.Clusters, p.Start = c, initial.InClusters(p.Start, c)
	return p
}
