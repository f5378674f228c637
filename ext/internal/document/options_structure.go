package document

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// structure is the options that say what is known of the chain, as far as they go by names.
type structure struct {
	moves  map[[2]string]bool // from and to; nil unless the option is an object
	moving *sequence.Names    // the states that it names: its keys, and then the others

	// ClusterNames is nil without that option.
	ClusterNames *sequence.Names
}

var structureOptions = []string{"observed", "moves", ClustersKey}

func (o *Options) setStructure(members map[string]value) (err error) {
	if v := members["observed"]; v != nil {
		if o.Observed, err = boolean(v, "option observed"); err != nil {
			return err
		}
	}
	if o.Observed && o.Patience > 0 { // "auto" has nothing to decide
		o.States, o.UpToStates, o.Patience = 0, 0, 0
	}
	if o.Observed && o.Family == nil {
		o.Family = jsontext.AppendString(nil, []byte(hmm.CategoricalFamily.String()))
	}
	if err := cmp.Or(o.setMoves(members["moves"]), o.setClusters(members[ClustersKey])); err != nil {
		return err
	}
	if o.Observed && o.Ordered && o.Clusters == nil {
		return errors.New("observed states keep the order of their values, or of the names in states; leave out order_by")
	}
	if o.Align != nil && (o.Observed || o.moves != nil) && o.Clusters == nil {
		return errors.New("observed values and named moves give the states their names; leave out align")
	}
	return nil
}

func (o *Options) setMoves(v value) error {
	const what = "option moves"
	switch {
	case v == nil:
		return nil
	case v.Kind() != jsontext.Object:
		index, err := oneOf(v, what, "forward", "next")
		if err != nil {
			return fmt.Errorf(`%w, or an object such as {"well": ["ill", "dead"], "ill": ["dead"]}`, err)
		}
		o.Moves = [...]func(from, to int) bool{hmm.Forward, hmm.Next}[index]
		return nil
	}
	o.moves, o.moving = map[[2]string]bool{}, sequence.NewNames()
	var targets []string
	for key, list := range v.Items() {
		if _, added := o.moving.Add(key.Text()); !added || key.Text() == "" {
			return fmt.Errorf("%s has the key %s, which is empty or repeated; name each state once", what, key)
		}
		if list.Kind() == jsontext.Null {
			continue
		}
		onward, err := nameList(list, "the list of "+key.String()+" in "+what)
		if err != nil {
			return err
		}
		for _, name := range onward.List {
			o.moves[[2]string{key.Text(), name}] = true
		}
		if targets = append(targets, onward.List...); max(o.moving.Len(), onward.Len()) > hmm.MaxStates {
			return fmt.Errorf("%s names more than %d states, which is the limit", what, hmm.MaxStates)
		}
	}
	for _, name := range targets {
		o.moving.Add(name)
	}
	if o.moving.Len() == 0 {
		return errors.New(what + " names no state; give the states that each one leads to")
	}
	return nil
}

// NameStates returns the names of a fit's states, or of those within each cluster, or nil if they are to be numbered.
// seen has the labels or the observed values, or is nil. Labels may leave some states to be found, and those get the
// first free numbers.
func (o *Options) NameStates(seen *sequence.Names) (*sequence.Names, error) {
	names, source := o.withEndsLast(o.StateNames), "states"
	if names == nil && o.moving != nil {
		if names, source = o.withEndsLast(o.moving), "moves"; !o.AllowsStates(names.Len()) {
			return nil, fmt.Errorf("option moves names %s (%s), but states asks for another number; "+
				"leave that out, or list all their names in it", sequence.Count(names.Len(), "state"), names)
		}
	}
	what := "label"
	if o.Observed {
		what = "observed value"
	}
	if names == nil && seen != nil {
		if seen.Len() > hmm.MaxStates {
			return nil, fmt.Errorf("there are %d different %ss, but a model has at most %d states; "+
				"check the order of the arguments", seen.Len(), what, hmm.MaxStates)
		}
		given := o.withEndsLast(seen)
		if names = given; !o.Observed {
			names = o.filledUp(given, o.States)
		}
		if !o.AllowsStates(names.Len()) {
			return nil, fmt.Errorf("the %ss give %d states (%s); leave out the option states", what, given.Len(), given)
		}
	}
	if names == nil {
		return nil, o.sizeClusters()
	}
	if name, found := stranger(seen, names); found {
		return nil, fmt.Errorf("the %s %s is not among the states of option %s (%s); add it there, or make it NULL",
			what, jsontext.Excerpt(name), source, names)
	}
	o.States = names.Len()
	return names, cmp.Or(o.sizeClusters(), o.findMoves(names))
}

// stranger returns one of some names that others lack.
func stranger(names, known *sequence.Names) (name string, found bool) {
	list := cmp.Or(names, sequence.NewNames()).List
	i := slices.IndexFunc(list, func(name string) bool {
		_, isKnown := known.Find([]byte(name))
		return !isKnown
	})
	if i < 0 {
		return "", false
	}
	return list[i], true
}

// findMoves looks up the names of that option.
func (o *Options) findMoves(states *sequence.Names) error {
	if name, found := stranger(o.moving, states); found {
		return fmt.Errorf("option moves has %s, which is not among the states (%s); check its spelling",
			jsontext.Excerpt(name), states)
	}
	if err := o.checkEndMoves(states); err != nil {
		return err
	}
	if o.moves != nil {
		o.Moves = func(from, to int) bool {
			return max(from, to) < states.Len() && o.moves[[2]string{states.List[from], states.List[to]}]
		}
	}
	return nil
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
