package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
	"github.com/tidwall/gjson"
)

// channels is a model taken apart by channel.
type channels struct {
	names, families []string
	independent     bool // whether each channel has a family of its own
}

// members returns those of a JSON array or object, in order.
func members(value gjson.Result) (list []gjson.Result) {
	for _, member := range value.ForEach {
		list = append(list, member)
	}
	return list
}

func channelsOf(m *driver.Model) *channels {
	family := gjson.ParseBytes(m.Family)
	c := &channels{names: labels(m.Channels), independent: family.Type == gjson.JSON}
	for _, name := range members(family) {
		c.families = append(c.families, name.Str)
	}
	return c
}

func (c *channels) familyName(i int) string { return c.families[min(i, len(c.families)-1)] }

// family returns that of a channel.
func (c *channels) family(i int) hmm.Description {
	return hmm.Families()[slices.Index(familyNames(), c.familyName(i))].Describe()
}

// A chance is a state or a symbol with its probability.
type chance struct {
	name string
	prob float64
}

// ranked returns the members of a JSON object of probabilities, the likeliest first and equals by name.
func ranked(probs gjson.Result) (list []chance) {
	for name, prob := range probs.ForEach {
		if prob.Type == gjson.Number {
			list = append(list, chance{name.Str, prob.Num})
		}
	}
	slices.SortFunc(list, func(a, b chance) int {
		return cmp.Or(cmp.Compare(b.prob, a.prob), strings.Compare(a.name, b.name))
	})
	return list
}
