package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// channels is a model taken apart by channel.
type channels struct {
	names, families []string
	independent     bool // whether each state's emission runs over the channels
}

// perChannel returns the items of a list, or of an object keyed by channel.
func (c *channels) perChannel(text json.RawMessage) (items []json.RawMessage) {
	var byName map[string]json.RawMessage
	if json.Unmarshal(text, &items) != nil && json.Unmarshal(text, &byName) == nil {
		for _, name := range c.names {
			items = append(items, byName[name])
		}
	}
	return items
}

func channelsOf(m *driver.Model) *channels {
	c := &channels{names: labels(m.Channels)}
	families := c.perChannel(m.Family)
	c.independent = families != nil
	if !c.independent {
		families = []json.RawMessage{m.Family}
	}
	for _, family := range families {
		c.families = append(c.families, strings.Trim(string(family), `"`))
	}
	return c
}

func (c *channels) familyName(i int) string { return c.families[min(i, len(c.families)-1)] }

// family returns that of a channel.
func (c *channels) family(i int) hmm.Description {
	return hmm.Families()[slices.Index(familyNames(), c.familyName(i))].Describe()
}

func (c *channels) name(i int) string {
	if i < len(c.names) {
		return c.names[i] + " "
	}
	return ""
}

// numbers is a parameter that is one number, or one for each channel.
type numbers []float64

func (n *numbers) UnmarshalJSON(text []byte) error {
	if text[0] != '[' {
		text = slices.Concat([]byte("["), text, []byte("]"))
	}
	return json.Unmarshal(text, (*[]float64)(n))
}

// summarizeNumeric describes a state's emission in any numeric family, whose channels begin at first.
func (c *channels) summarizeNumeric(emission json.RawMessage, family hmm.Description, first int) (string, error) {
	var joint struct {
		Weights    numbers
		Components []json.RawMessage
		Covariance [][]float64
		Zero, AR   numbers
		Coef       map[string]float64
	}
	var members map[string]json.RawMessage
	err := cmp.Or(json.Unmarshal(emission, &joint), json.Unmarshal(emission, &members))
	var parts []string
	for j := 0; j < len(joint.Components) && err == nil; j++ {
		var part string
		part, err = c.summarizeNumeric(joint.Components[j], family, first)
		parts = append(parts, fmt.Sprintf("%.0f%% (%s)", 100*joint.Weights[j], part))
	}
	values := map[string]numbers{}
	for _, name := range family.Parameters {
		if members[name] != nil && err == nil {
			var byChannel numbers
			err = json.Unmarshal(members[name], &byChannel)
			values[name] = byChannel
		}
	}
	for i, row := range joint.Covariance {
		values["variance"] = append(values["variance"], row[i])
	}
	for i := range values[family.Parameters[0]] {
		parts = append(parts, c.name(first+i)+summarizeChannel(family.Parameters, values, i))
	}
	for _, name := range slices.Sorted(maps.Keys(joint.Coef)) {
		parts = append(parts, "slope "+rounded(joint.Coef[name], 4)+" on "+name)
	}
	for lag, slope := range joint.AR {
		parts = append(parts, fmt.Sprint("slope ", rounded(slope, 4), " on lag ", lag+1))
	}
	for _, p := range joint.Zero {
		parts = append(parts, "zero "+rounded(p, 3))
	}
	return strings.Join(parts, ", "), err
}

// summarizeChannel gives a mean and a spread as "mean ± deviation", and other parameters by name.
func summarizeChannel(names []string, values map[string]numbers, channel int) string {
	deviation := 0.0
	if values["variance"] != nil {
		deviation = math.Sqrt(values["variance"][channel])
	} else if values["sd"] != nil {
		deviation = values["sd"][channel]
	}
	if deviation > 0 {
		// Enough digits of the mean to see the deviation in it.
		mean := values["mean"][channel]
		digits := int(min(15, max(4, math.Log10(math.Abs(mean)/deviation)+2)))
		return rounded(mean, digits) + " ± " + rounded(deviation, 3)
	}
	var parts []string
	for _, name := range names {
		parts = append(parts, name+" "+rounded(values[name][channel], 4))
	}
	return strings.Join(parts, " ")
}

func byProbability(probs map[driver.Label]float64) []driver.Label {
	return slices.SortedFunc(maps.Keys(probs),
		func(a, b driver.Label) int { return cmp.Or(cmp.Compare(probs[b], probs[a]), cmp.Compare(a, b)) })
}

func summarizeSymbols(probs map[driver.Label]float64) string {
	const shown = 5
	var parts []string
	for i, symbol := range byProbability(probs) {
		if i == shown || i > 0 && probs[symbol] < 0.005 {
			return strings.Join(parts, ", ") + ", …"
		}
		parts = append(parts, fmt.Sprintf("%s %.0f%%", symbol, 100*probs[symbol]))
	}
	return strings.Join(parts, ", ")
}

func (c *channels) summarize(emission json.RawMessage) (string, error) {
	items := []json.RawMessage{emission}
	if c.independent {
		items = c.perChannel(emission)
	}
	parts := make([]string, len(items))
	for i, item := range items {
		var symbols map[driver.Label]float64
		var err error
		if family := c.family(i); family.Numeric() {
			parts[i], err = c.summarizeNumeric(item, family, i)
		} else {
			err = json.Unmarshal(item, &symbols)
			parts[i] = c.name(i) + summarizeSymbols(symbols)
		}
		if err != nil {
			return "", err
		}
	}
	return strings.Join(parts, "; "), nil
}
