package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
)

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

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
	c := &channels{}
	for _, name := range m.Channels {
		c.names = append(c.names, string(name))
	}
	families := c.perChannel(m.Family)
	if c.independent = families != nil; !c.independent {
		families = []json.RawMessage{m.Family}
	}
	for _, family := range families {
		c.families = append(c.families, strings.Trim(string(family), `"`))
	}
	return c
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

type numericEmission struct {
	Rate, Mean, Variance, Weights numbers
	Covariance                    [][]float64
	Components                    []numericEmission
}

func (c *channels) summarizeNumeric(e numericEmission, first int) string {
	var parts []string
	for j, component := range e.Components {
		parts = append(parts, fmt.Sprintf("%.0f%% (%s)", 100*e.Weights[j], c.summarizeNumeric(component, first)))
	}
	for i, rate := range e.Rate {
		parts = append(parts, c.name(first+i)+"rate "+rounded(rate, 4))
	}
	for i, mean := range e.Mean {
		if e.Covariance != nil {
			e.Variance = append(e.Variance, e.Covariance[i][i])
		}
		// Enough digits of the mean to see the deviation in it.
		deviation := math.Sqrt(e.Variance[i])
		digits := int(min(15, max(4, math.Log10(math.Abs(mean)/deviation)+2)))
		parts = append(parts, c.name(first+i)+rounded(mean, digits)+" ± "+rounded(deviation, 3))
	}
	return strings.Join(parts, ", ")
}

func summarizeSymbols(probs map[string]float64) string {
	const shown = 5
	symbols := slices.SortedFunc(maps.Keys(probs), func(a, b string) int { return cmp.Or(cmp.Compare(probs[b], probs[a]), cmp.Compare(a, b)) })
	var parts []string
	for i, symbol := range symbols {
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
		var symbols map[string]float64
		var numeric numericEmission
		var err error
		if c.families[i] == "categorical" {
			err = json.Unmarshal(item, &symbols)
			parts[i] = c.name(i) + summarizeSymbols(symbols)
		} else {
			err = json.Unmarshal(item, &numeric)
			parts[i] = c.summarizeNumeric(numeric, i)
		}
		if err != nil {
			return "", err
		}
	}
	return strings.Join(parts, "; "), nil
}

// describe writes a model for people to read.
func describe(to io.Writer, name string, m *driver.Model) error {
	const mostInMatrix = 10
	out, c := bufio.NewWriter(to), channelsOf(m)
	say := func(format string, args ...any) { _, _ = fmt.Fprintf(out, format+"\n", args...) }
	say("%s: %s, %s", printable(name), count(len(m.States), "state"), strings.Join(c.families, " and "))
	if m.Fit != nil {
		describeFit(say, m.Fit)
	}

	states, matrix := &grid{}, &grid{}
	states.begin([]string{"state", "start", "mean stay", "emits"})
	header := []string{"from \\ to"}
	for _, state := range m.States {
		header = append(header, string(state))
	}
	if m.Stop != nil {
		header = append(header, "(end)")
	}
	matrix.begin(header[:min(len(header), mostInMatrix+2)])
	for _, state := range m.States {
		emits, err := c.summarize(m.Emission[state])
		if err != nil {
			return err
		}
		stay, row := figure("for ever"), []any{string(state)}
		if leaving := 1 - m.Transition[state][state]; leaving > 0 {
			stay = figure(rounded(1/leaving, 3))
		}
		for _, next := range m.States[:min(len(m.States), mostInMatrix)] {
			row = append(row, figure(fmt.Sprintf("%.3f", m.Transition[state][next])))
		}
		if m.Stop != nil {
			row = append(row, figure(fmt.Sprintf("%.3f", m.Stop[state])))
		}
		_, _ = states.row([]any{string(state), figure(fmt.Sprintf("%.3f", m.Start[state])), stay, emits}), matrix.row(row)
	}
	say("")
	if states.end(out); len(m.States) <= mostInMatrix {
		say("")
		matrix.end(out)
	}
	return out.Flush()
}

func describeFit(say func(string, ...any), fit *driver.Fit) {
	ending := "converged after"
	if !fit.Converged {
		ending = "had not converged at the cap of"
	}
	say("Fitted to %s in %s; %s %s.", count(fit.Observations, "observation"), count(fit.Sequences, "sequence"), ending, count(fit.Iterations, "iteration"))
	say("Log-likelihood %.2f, BIC %.2f, %s.", fit.LogLikelihood, fit.BIC, count(fit.Parameters, "parameter"))
	var scores []string
	for _, candidate := range fit.Candidates {
		scores = append(scores, fmt.Sprintf("%d: %.1f", candidate.States, candidate.BIC))
	}
	if scores != nil {
		say("The number of states was chosen by BIC (%s).", strings.Join(scores, ", "))
	}
	if fit.AtRangeEnd {
		say("That is the end of the range tried, so one beyond it may do better.")
	}
	for _, warning := range fit.Warnings {
		say("Warning (%s): %s.", printable(warning.Code), printable(warning.Message))
	}
}
