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

// clusterMark parts the name of a cluster from that of a state within it.
const clusterMark = ":"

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
