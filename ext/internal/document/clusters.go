package document

import (
	"fmt"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// ClustersKey is a key of a document and of hmm_prob, and an option. In hmm_dynamics, each state has a ClusterKey.
const (
	ClustersKey = "clusters"
	ClusterKey  = "cluster"
)

// GroupStates takes the name of each state's cluster, or "" for none. It numbers the clusters as they first appear,
// and returns nil if there are none.
func GroupStates(named []string) (of []int, clusters *sequence.Names) {
	clusters = sequence.NewNames()
	for _, name := range named {
		cluster := hmm.NoCluster
		if name != "" {
			cluster, _ = clusters.Add(name)
		}
		of = append(of, cluster)
	}
	if clusters.Len() == 0 {
		return nil, nil
	}
	return of, clusters
}

// ClusterOf returns the name of a state's cluster, or "" if it has none.
func (m *Model) ClusterOf(state int) string {
	if m.Clusters == nil || m.Params.Clusters[state] == hmm.NoCluster {
		return ""
	}
	return m.Clusters.List[m.Params.Clusters[state]]
}

func (p *parser) clusters(params *hmm.Params) (clusters *sequence.Names, err error) {
	v := p.top[ClustersKey]
	if v == nil {
		return nil, nil
	}
	if v.Kind() < jsontext.Array {
		return nil, fmt.Errorf(`clusters is %s; it must give the states of each, as in {"a": [0, 1], "b": [2]}`, v)
	}
	along := axis{noun: ClusterKey, meter: p.meter}
	if along.Names, err = p.names(nil, ClustersKey, v); err != nil {
		return nil, err
	}
	named := make([]string, p.states.Len())
	err = along.each(v, ClustersKey, func(cluster int, list value) error {
		what := "cluster " + jsontext.Excerpt(along.List[cluster])
		members, err := p.names(asList(list), what)
		if err != nil {
			return err
		} else if members.Len() == 0 {
			return fmt.Errorf("%s has no states; give it some, or leave it out", what)
		}
		for _, name := range members.List {
			state, known := p.states.Find([]byte(name))
			if !known {
				return fmt.Errorf("%s names the undeclared state %s (the states: %s)", what, jsontext.Excerpt(name), p.states.Names)
			} else if named[state] != "" {
				return fmt.Errorf("state %s is in two clusters; keep it in one", jsontext.Excerpt(name))
			}
			named[state] = along.List[cluster]
		}
		return nil
	})
	params.Clusters, clusters = GroupStates(named)
	return clusters, err
}

func (w *writer) clusters() {
	if w.Clusters == nil {
		return
	}
	w.Key(ClustersKey).Open('{')
	for cluster, name := range w.Clusters.List {
		w.Key(name).Open('[')
		for state, own := range w.Params.Clusters {
			if own == cluster {
				w.Raw(w.States.JSON(state))
			}
		}
		w.Close(']')
	}
	w.Close('}')
}
