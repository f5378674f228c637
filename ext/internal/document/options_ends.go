package document

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
)

// setEnds follows the option states.
func (o *Options) setEnds(v value) (err error) {
	if o.EndNames, err = nameList(v, "option "+EndsKey); o.EndNames.Len() == 0 {
		o.EndNames = nil
		return err
	}
	o.Ends = o.EndNames.Len()
	switch {
	case o.Patience > 0:
		o.ChooseStates()
	case o.UpToStates > o.Ends:
		o.States = max(o.States, o.Ends+1)
	}
	return err
}

// withEndsLast returns the names of some states, followed by those of the option ends, as a fit numbers them.
func (o *Options) withEndsLast(states *sequence.Names) *sequence.Names {
	if o.EndNames == nil || states == nil {
		return states
	}
	others := slices.DeleteFunc(slices.Clone(states.List), func(name string) bool {
		return slices.Contains(o.EndNames.List, name)
	})
	return sequence.NewNames(append(others, o.EndNames.List...)...)
}

// NumberedStates returns the names of so many states that have none but the ends.
func (o *Options) NumberedStates(count int) *sequence.Names {
	return o.filledUp(o.withEndsLast(sequence.NewNames()), count)
}

// filledUp returns some names with the first free numbers added, until there are so many.
func (o *Options) filledUp(given *sequence.Names, count int) *sequence.Names {
	names := sequence.NewNames(given.List...)
	for number := 0; names.Len() < count; number++ {
		names.Add(strconv.Itoa(number))
	}
	return o.withEndsLast(names)
}

// checkEnds returns an error if the option names other ends than a starting model has.
func (o *Options) checkEnds(m *Model) error {
	if o.EndNames != nil && !SameNames(o.EndNames, m.Layout.Ends) {
		return errors.New(`option ends does not match the starting model, whose form a fit keeps; ` +
			`list them in that model's "ends", or leave out one of the two`)
	}
	return nil
}

// SameNames reports whether two lists, which may be nil, hold the same names in any order.
func SameNames(a, b *sequence.Names) bool {
	return a.Len() == b.Len() && (a.Len() == 0 || slices.Equal(slices.Sorted(slices.Values(a.List)),
		slices.Sorted(slices.Values(b.List))))
}

// checkEndMoves returns an error if the option moves leads out of an end, or never into it.
func (o *Options) checkEndMoves(states *sequence.Names) error {
	for i := range o.EndNames.Len() {
		end := o.EndNames.List[i]
		if slices.ContainsFunc(states.List, func(to string) bool { return to != end && o.moves[[2]string{end, to}] }) {
			return fmt.Errorf("option moves leads out of %s, but an end is never left; leave out its moves",
				jsontext.Excerpt(end))
		}
		leadsIn := func(from string) bool { return from != end && o.moves[[2]string{from, end}] }
		if o.moves != nil && !slices.ContainsFunc(states.List, leadsIn) {
			return fmt.Errorf("option moves has no move into the end %s; add it to the list of each state that leads there",
				jsontext.Excerpt(end))
		}
	}
	return nil
}
