package models

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Members returns those of a JSON array or object, in order.
func Members(value gjson.Result) (list []gjson.Result) {
	for _, member := range value.ForEach {
		list = append(list, member)
	}
	return list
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
