package document

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// ClustersKey is a key of a document and of hmm_prob, and an option. In hmm_dynamics, each state has a ClusterKey.
const (
	ClustersKey = "clusters"
	ClusterKey  = "cluster"
)

// clusterMark parts the name of a cluster from that of a state within it.
const clusterMark = ":"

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

// setClusters reads a count, a list of names, or the number of states of each name.
func (o *Options) setClusters(v value) (err error) {
	const what = "option clusters"
	switch {
	case v == nil:
		return nil
	case v.Kind() == jsontext.Object:
		o.ClusterNames, err = (&parser{budget: Budget{Limit: mostOptionBytes}}).impliedNames(ClustersKey, []value{v})
	case v.Kind() == jsontext.Array:
		if o.ClusterNames, err = nameList(v, what); err == nil && !slices.ContainsFunc(o.ClusterNames.List, isWord) {
			err = fmt.Errorf(`%s is %s; give the numbers of their states by name, as in {"a": 3, "b": 4}`, what, v)
		}
	default:
		count, err := wholeNumber(v, what, 1, hmm.MaxStates)
		if err != nil {
			return fmt.Errorf(`%w, a list of names, or an object such as {"a": 3, "b": 4}`, err)
		}
		o.ClusterNames = sequence.Numbered(count)
	}
	if err != nil {
		return err
	}
	if o.Clusters = make([]int, o.ClusterNames.Len()); v.Kind() != jsontext.Object {
		return nil
	}
	return axis{noun: ClusterKey, Names: o.ClusterNames}.each(v, what, func(cluster int, size value) (err error) {
		o.Clusters[cluster], err = wholeNumber(size, "a number of states in "+what, 1, hmm.MaxStates)
		return err
	})
}

func isWord(name string) bool {
	_, numeric := jsontext.ParseDecimal([]byte(name))
	return !numeric
}

// sizeClusters follows the other options. Clusters that have their own numbers of states must agree with those.
func (o *Options) sizeClusters() error {
	if len(o.Clusters) == 0 || o.Clusters[0] == 0 {
		return nil
	}
	if slices.ContainsFunc(o.Clusters, func(size int) bool { return !o.AllowsStates(size) }) {
		return errors.New("option clusters has other numbers of states than states, moves or the observed values give; " +
			"give clusters a count or a list of names, or leave out states")
	}
	o.States = slices.Max(o.Clusters)
	return nil
}

// NameInClusters returns the names of a fitted model's states, given those within a cluster, which may be nil.
// Where neither they nor the clusters have names, the states are numbered throughout.
func (o *Options) NameInClusters(fitted *hmm.Model, within *sequence.Names) (*sequence.Names, error) {
	of, names, places := fitted.SharedParams().Clusters, sequence.NewNames(), map[int]int{}
	for state, cluster := range of {
		name := strconv.Itoa(places[cluster])
		switch places[cluster]++; {
		case cluster == hmm.NoCluster:
			name = within.List[within.Len()-len(of)+state]
		case within != nil:
			name = o.ClusterNames.List[cluster] + clusterMark + within.List[places[cluster]-1]
		case o.ClusterNames.Numbered():
			name = strconv.Itoa(state)
		default:
			name = o.ClusterNames.List[cluster] + clusterMark + name
		}
		if _, added := names.Add(name); !added {
			return nil, fmt.Errorf("two states would be named %s; give the clusters other names", jsontext.Excerpt(name))
		}
	}
	return names, nil
}

// statesWithin returns the names that the states of a model's first cluster have within it.
func (m *Model) statesWithin() *sequence.Names {
	names := sequence.NewNames()
	for state, name := range m.States.List {
		if m.Params.Clusters[state] <= 0 {
			names.Add(strings.TrimPrefix(name, m.Clusters.List[0]+clusterMark))
		}
	}
	return names
}

// checkStructure looks up the names of the moves in a starting model. It returns the states that the option states
// is about, which with the option clusters are those of one.
func (o *Options) checkStructure(m *Model) (*sequence.Names, error) {
	if m.Clusters == nil {
		return m.States, o.findMoves(m.States)
	}
	within := m.statesWithin()
	if o.Clusters == nil {
		return m.States, o.findMoves(within)
	}
	if !o.ClusterNames.Numbered() && !slices.Equal(o.ClusterNames.List, m.Clusters.List) {
		return nil, formMismatch(ClustersKey)
	}
	return within, o.findMoves(within)
}
