package models

import (
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/output"
	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
)

// A Cluster is a kind of sequence, with its states.
type Cluster struct {
	Name   string
	States []string
}

// Clusters returns them in order, or nil.
func (m *Model) Clusters() (clusters []Cluster) {
	for name, states := range m.Key("clusters").ForEach {
		cluster := Cluster{Name: name.Str}
		for _, state := range Members(states) {
			cluster.States = append(cluster.States, state.String())
		}
		clusters = append(clusters, cluster)
	}
	return clusters
}

// ClusterOf returns the number of the cluster that has a state, or -1.
func ClusterOf(clusters []Cluster, state string) int {
	return slices.IndexFunc(clusters, func(c Cluster) bool { return slices.Contains(c.States, state) })
}

func (d description) clusters() {
	all := d.Clusters()
	if all == nil {
		return
	}
	table := &output.Grid{}
	table.Begin([]string{"cluster", "start", "states"})
	for _, cluster := range all {
		share := 0.0
		for _, state := range cluster.States {
			share += d.Start[driver.Label(state)]
		}
		_ = table.Row([]any{cluster.Name, fixed(share), strings.Join(cluster.States, ", ")}) // a grid takes any row
	}
	d.show(table)
}

// clusterOddsRatio compares each cluster with the first. Its states have one slope, so the first stands for all.
func (d description) clusterOddsRatio(s slope) ([]any, float64) {
	all := d.Clusters()
	own := ClusterOf(all, s.to)
	if own <= 0 || s.to != all[own].States[0] {
		return nil, 0
	}
	return []any{all[own].Name, all[0].Name}, d.Key("start_coef").Map()[all[0].States[0]].Map()[s.input].Num
}
