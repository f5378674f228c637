package models

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/database"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/output"
	"github.com/tidwall/gjson"
)

// A parameter is a row of hmm_parameters. Those rows list any numeric family's numbers in one way, as
// hmm_estimates does, but without its cost for each pair of states and each symbol.
type parameter struct {
	State, Channel, Name, Other string
	Component                   int
	Value                       float64
}

// parametersOf returns a stored model's, by state and channel.
func parametersOf(db *database.DB, model string) (map[[2]string][]parameter, error) {
	var all []parameter
	err := db.Select(&all, `SELECT state, channel, parameter AS name, other_channel AS other, component, value
		FROM hmm_parameters WHERE model_id = coalesce((SELECT id FROM hmm_models WHERE name = ?1), ?1)
		AND parameter <> 'covariance' ORDER BY parameter <> 'coef', parameter <> 'ar', component, other`, model)
	grouped := map[[2]string][]parameter{}
	for _, p := range all {
		key := [2]string{p.State, p.Channel}
		grouped[key] = append(grouped[key], p)
	}
	return grouped, err
}

// summarize says what a state emits, given its emission in the document and its parameters in each channel.
func (m *Model) summarize(emission gjson.Result, in func(channel string) []parameter) string {
	if prior := emission.Get("prior"); m.Scored() && prior.Exists() {
		return "its probability over the prior " + output.Rounded(prior.Num, 3)
	} else if m.Scored() {
		return "its log-likelihood"
	}
	blocks, independent := []gjson.Result{emission}, m.Family[0] != '"'
	if independent {
		blocks = Members(emission)
	}
	parts := make([]string, len(blocks))
	for i, block := range blocks {
		if !m.Numeric(i) {
			parts[i] = m.label(i) + summarizeSymbols(Ranked(block)) + symbolSlopes(block.Get("coef"))
			continue
		}
		joint := [][]parameter{in(m.storedName(i))}
		for !independent && in(m.storedName(len(joint))) != nil {
			joint = append(joint, in(m.storedName(len(joint))))
		}
		parts[i] = m.summarizeNumeric(joint, i)
	}
	return strings.Join(parts, "; ")
}

// storedName returns a channel's name in the model tables.
func (m *Model) storedName(i int) string {
	switch {
	case m.Channels == nil:
		return strconv.Itoa(i)
	case i < len(m.Channels):
		return m.Channels[i]
	}
	return ""
}

func (m *Model) label(i int) string {
	if m.Channels == nil {
		return ""
	}
	return m.Channels[i] + " "
}

// summarizeNumeric describes the channels from first on, which share a family and any mixture.
func (m *Model) summarizeNumeric(joint [][]parameter, first int) string {
	names := m.FamilyOf(first).Describe().Parameters
	component := func(j int) string {
		parts := make([]string, len(joint))
		for i, channel := range joint {
			parts[i] = m.label(first+i) + summarizeChannel(names, channel, j)
		}
		return strings.Join(parts, ", ")
	}
	var components, further []string
	for _, p := range slices.Concat(joint...) {
		switch {
		case p.Name == "weight":
			components = append(components, fmt.Sprintf("%.0f%% (%s)", 100*p.Value, component(p.Component)))
		case p.Name == "coef", p.Name == "ar":
			further = append(further, summarizeSlope(p, len(joint) > 1))
		case !slices.Contains(names, p.Name):
			further = append(further, strings.TrimSpace(p.Name+" "+p.Other)+" "+output.Rounded(p.Value, 3))
		}
	}
	if components == nil {
		components = []string{component(0)}
	}
	return strings.Join(append(components, further...), ", ")
}

func summarizeSlope(p parameter, nameChannel bool) string {
	text, on := "slope "+output.Rounded(p.Value, 4), p.Other
	if nameChannel {
		text += " of " + p.Channel
	}
	if p.Name == "ar" {
		on = strings.TrimSuffix(fmt.Sprint("lag ", p.Component+1, " of ", p.Other), " of ")
	}
	return text + " on " + on
}

// symbolSlopes lists those that are not 0, and so leaves out the symbol that the others are compared with.
func symbolSlopes(coef gjson.Result) (text string) {
	for symbol, slopes := range coef.ForEach {
		for input, slope := range slopes.ForEach {
			if slope.Num != 0 {
				text += ", slope " + output.Rounded(slope.Num, 4) + " of " + symbol.Str + " on " + input.Str
			}
		}
	}
	return text
}

// summarizeChannel gives a mean and a spread as "mean ± deviation", and other parameters by name.
func summarizeChannel(names []string, channel []parameter, component int) string {
	values := map[string]float64{}
	for _, p := range channel {
		if p.Component == component {
			values[p.Name] = p.Value
		}
	}
	if deviation := cmp.Or(values["sd"], math.Sqrt(values["variance"])); deviation > 0 {
		// Enough digits of the mean to see the deviation in it.
		digits := int(min(15, max(4, math.Log10(math.Abs(values["mean"])/deviation)+2)))
		return output.Rounded(values["mean"], digits) + " ± " + output.Rounded(deviation, 3)
	}
	var parts []string
	for _, name := range names {
		value := output.Rounded(values[name], 4)
		if values[name] >= output.Infinity {
			value = "infinite"
		}
		parts = append(parts, name+" "+value)
	}
	return strings.Join(parts, " ")
}

func summarizeSymbols(symbols []Chance) string {
	const mostShown, leastShown = 5, 0.005
	var parts []string
	for i, symbol := range symbols {
		if i == mostShown || i > 0 && symbol.Prob < leastShown {
			return strings.Join(parts, ", ") + ", …"
		}
		parts = append(parts, fmt.Sprintf("%s %.0f%%", symbol.Name, 100*symbol.Prob))
	}
	return strings.Join(parts, ", ")
}
