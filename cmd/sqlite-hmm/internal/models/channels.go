package models

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
	"github.com/tidwall/gjson"
)

// Channels is a model taken apart by channel.
type Channels struct {
	names, Families []string
	independent     bool // whether each channel has a family of its own
}

// Members returns those of a JSON array or object, in order.
func Members(value gjson.Result) (list []gjson.Result) {
	for _, member := range value.ForEach {
		list = append(list, member)
	}
	return list
}

func ChannelsOf(m *driver.Model) *Channels {
	family := gjson.ParseBytes(m.Family)
	c := &Channels{names: Labels(m.Channels), independent: family.Type == gjson.JSON}
	for _, name := range Members(family) {
		c.Families = append(c.Families, name.Str)
	}
	return c
}

func (c *Channels) FamilyName(i int) string { return c.Families[min(i, len(c.Families)-1)] }

// Family returns that of a channel.
func (c *Channels) Family(i int) hmm.Description {
	return hmm.Families()[slices.Index(FamilyNames(), c.FamilyName(i))].Describe()
}

// A Chance is a state or a symbol with its probability.
type Chance struct {
	Name string
	Prob float64
}

// Ranked returns the members of a JSON object of probabilities, the likeliest first and equals by name.
func Ranked(probs gjson.Result) (list []Chance) {
	for name, prob := range probs.ForEach {
		if prob.Type == gjson.Number {
			list = append(list, Chance{name.Str, prob.Num})
		}
	}
	slices.SortFunc(list, func(a, b Chance) int {
		return cmp.Or(cmp.Compare(b.Prob, a.Prob), strings.Compare(a.Name, b.Name))
	})
	return list
}
