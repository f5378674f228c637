package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
	"github.com/tidwall/gjson"
)

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// A description writes a model for people to read.
type description struct {
	*driver.Model
	db  *database
	out *bufio.Writer
}

func describe(to io.Writer, db *database, name string, model *driver.Model) error {
	d := description{model, db, bufio.NewWriter(to)}
	d.say("%s: %s, %s%s", name, count(len(d.States), "state"),
		strings.Join(slices.Compact(channelsOf(model).families), " and "),
		d.timing())
	if d.Fit != nil {
		d.report()
	}
	err := d.states(name)
	d.matrix()
	return cmp.Or(err, d.estimates(), d.out.Flush())
}

func (d description) say(format string, args ...any) {
	_, _ = fmt.Fprintln(d.out, printable(fmt.Sprintf(format, args...))) // the buffer keeps an error
}

func (d description) show(table *grid) {
	d.say("")
	table.end(d.out)
}

func (d description) timing() string {
	switch {
	case d.Step != nil:
		return ", in steps of " + strings.Trim(string(d.Step), `"`)
	case d.Rates != nil:
		return ", in continuous time with rates per " + timeUnit(d.Model)
	case d.TransitionCoef != nil:
		return ", with transitions that depend on inputs (shown for " + baseInputs(d.Model) + ")"
	case d.Duration != nil:
		return ", with durations"
	}
	return ""
}

func (d description) report() {
	fit, ending := d.Fit, "converged after"
	if !fit.Converged {
		ending = "had not converged at the cap of"
	}
	d.say("Fitted to %s in %s; %s %s.", count(fit.Observations, "observation"), count(fit.Sequences, "sequence"), ending,
		count(fit.Iterations, "iteration"))
	d.say("Log-likelihood %.2f, BIC %.2f, %s.", fit.LogLikelihood, fit.BIC, count(fit.Parameters, "parameter"))
	var scores []string
	for _, candidate := range fit.Candidates {
		scores = append(scores, fmt.Sprintf("%d: %.1f", candidate.States, candidate.BIC))
	}
	if scores != nil {
		d.say("The scores (BIC) for each number of states were %s.", strings.Join(scores, ", "))
	}
	if fit.AtRangeEnd {
		d.say("The best is at the end of the range tried, so one beyond it may do better.")
	}
	for _, warning := range fit.Warnings {
		d.say("Warning (%s): %s.", warning.Code, warning.Message)
		if warning.Code == "irregular_time" && !measuresTime(d.Model) {
			d.say("The flags for those are --step and --continuous.")
		}
	}
}

func fixed(prob float64) figure { return figure(fmt.Sprintf("%.3f", prob)) }

func (d description) states(name string) error {
	parameters, err := d.db.parameters(name)
	if err != nil {
		return err
	}
	header := []string{"state", "start", "share", "mean stay"}
	if d.Duration != nil {
		header = append(header, "size")
	}
	table, c := &grid{}, channelsOf(d.Model)
	table.begin(append(header, "emits"))
	err = d.db.each("SELECT share, mean_stay FROM hmm_summary(?)", []any{d.JSON}, func(row []any) error {
		state := d.States[len(table.rows)-1]
		cells := []any{string(state), fixed(d.Start[state]), nil, figure("for ever")}
		if share, ok := row[0].(float64); ok {
			cells[2] = fixed(share)
		}
		if stay, ok := row[1].(float64); ok && stay < 1e308 {
			cells[3] = figure(rounded(stay, 3))
		}
		if d.Duration != nil {
			cells = append(cells, figure(rounded(d.Duration[state].Size, 3)))
		}
		return table.row(append(cells, c.summarize(gjson.ParseBytes(d.Emission[state]),
			func(channel string) []parameter { return parameters[[2]string{string(state), channel}] })))
	})
	d.show(table)
	return err
}

func (d description) matrix() {
	const mostStates = 10
	if len(d.States) > mostStates {
		return
	}
	header := append([]string{"from \\ to"}, labels(d.States)...)
	if d.Stop != nil {
		header = append(header, "(end)")
	}
	table := &grid{}
	table.begin(header)
	m := matrixOf(d.Model)
	for i, numbers := range m.rows {
		row := []any{string(d.States[i])}
		for j, x := range numbers {
			switch {
			case i == j && m.noDiagonal:
				row = append(row, figure("-"))
			case d.Rates != nil:
				row = append(row, figure(rounded(x, 3)))
			default:
				row = append(row, fixed(x))
			}
		}
		_ = table.row(row) // a grid takes any row
	}
	d.show(table)
}

// described are the keys of a document that hold no numbers, or whose numbers the tables above show.
var described = strings.Fields(`format family states symbols channels inputs fit backoff rare_words step time_unit
	start transition stop rates duration emission unknown`)

// estimates lists the parameters that have standard errors, and those under any other key than the described ones.
func (d description) estimates() error {
	others := without(slices.Collect(maps.Keys(gjson.Parse(d.JSON).Map())), described)
	header := []string{"parameter", "estimate", "std. error", "95% low", "95% high"}
	if d.Fit == nil || d.Fit.StdErrors == nil {
		if len(others) == 0 {
			return nil
		}
		header = header[:2]
	}
	table := &grid{}
	table.begin(header)
	const query = `SELECT substr(path, 3), value, std_error, low, high FROM hmm_estimates(?) e
		WHERE std_error IS NOT NULL
		OR value <> 0 AND EXISTS (SELECT 1 FROM json_each(?) k WHERE e.path || '.' GLOB '$.' || k.value || '[.[]*')`
	err := d.db.each(query, []any{d.JSON, asJSON(others)}, func(row []any) error {
		for i, value := range row {
			if x, ok := value.(float64); ok {
				row[i] = figure(rounded(x, 4))
			}
		}
		return table.row(row[:len(header)])
	})
	d.show(table)
	return err
}
