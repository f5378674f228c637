package hmm

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"gonum.org/v1/gonum/floats"
)

// NoCluster stands in [Params.Clusters] for a state that all clusters may lead to, and that is never left.
const NoCluster = model.NoCluster

// Clusters returns their number, which is 0 for a model without any.
func (m *Model) Clusters() int { return m.compiled.Given.Clusters.Count() }

// ClusterProbs returns the probability of each cluster, given a whole sequence. It is nil if the model has no
// clusters, or the sequence begins in a state that is in none. An impossible sequence gives an [*ImpossibleError].
func (m *Model) ClusterProbs(seq Sequence) ([]float64, error) {
	return new(Workspace).ClusterProbs(m, seq)
}

// ClusterProbs is [Model.ClusterProbs]. It costs as much as [Workspace.Posterior].
func (w *Workspace) ClusterProbs(m *Model, seq Sequence) ([]float64, error) {
	if m.Clusters() == 0 {
		return nil, nil
	}
	probs := m.ClusterProbsAt(m.compiled.StartProbs)
	err := w.Posterior(m, seq, func(t int, states []float64) {
		if t == 0 {
			probs = m.ClusterProbsAt(states)
		}
	})
	if err != nil {
		return nil, err
	}
	return probs, nil
}

// ClusterProbsAt is [Model.ClusterProbs] for a caller who has the posterior of the sequence's first step.
func (m *Model) ClusterProbsAt(posterior []float64) []float64 {
	probs := m.compiled.Given.Clusters.Sum(posterior)
	if total := vec.Sum(probs); total > 0 {
		return vec.Divided(probs, total)
	}
	return nil
}

// ClusterProbsAfter is [Model.ClusterProbs] for a belief's steps as a whole sequence. It is also nil if they are
// impossible, or may have led to a state that is in no cluster.
func (m *Model) ClusterProbsAfter(b Belief) []float64 {
	if m.Clusters() == 0 || b.Steps == 0 {
		return nil
	}
	logs := floats.AddTo(make([]float64, m.States()), b.LogProbs, m.compiled.LogStop[:m.States()])
	vec.SubtractMax(logs)
	for state, cluster := range m.given.Clusters {
		if cluster == NoCluster && logs[state] != vec.NegInf {
			return nil
		}
	}
	return m.ClusterProbsAt(vec.Map(logs, math.Exp))
}

// alignClusters pairs the clusters of two models so that partners share the most sequences. It returns whether two
// states may then be partners.
func (w *Workspace) alignClusters(m, reference *Model, data, same []Sequence) (func(own, other int) bool, error) {
	if m.Clusters() == 0 || reference.Clusters() == 0 {
		return func(int, int) bool { return true }, nil
	}
	costs := vec.Matrix(m.Clusters(), reference.Clusters())
	for k := range data {
		own, err := w.ClusterProbs(m, data[k])
		if err != nil {
			return nil, &SequenceError{Sequence: k, Err: err}
		}
		other, err := w.ClusterProbs(reference, same[k])
		if err != nil && !fault.IsImpossible(err) {
			return nil, &SequenceError{Sequence: k, Err: err}
		}
		for cluster := 0; cluster < len(own) && other != nil; cluster++ {
			floats.AddScaled(costs[cluster], -own[cluster], other)
		}
	}
	partners := stats.Assign(&w.begin().Meter, costs)
	return func(own, other int) bool {
		a, b := m.given.Clusters[own], reference.given.Clusters[other]
		return a == NoCluster && b == NoCluster || a != NoCluster && b != NoCluster && partners[a] == b
	}, nil
}
