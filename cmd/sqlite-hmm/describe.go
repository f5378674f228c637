package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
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
	err := d.states()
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

func timeUnit(model *driver.Model) string { return cmp.Or(model.TimeUnit, "unit of time") }

func (d description) timing() string {
	switch {
	case d.Step != nil:
		return ", in steps of " + strings.Trim(string(d.Step), `"`)
	case d.Rates != nil:
		return ", in continuous time with rates per " + timeUnit(d.Model)
	case d.TransitionCoef != nil:
		return ", with transitions that depend on inputs (shown for inputs of 0)"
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

func (d description) states() error {
	header := []string{"state", "start", "share", "mean stay"}
	if d.Duration != nil {
		header = append(header, "size")
	}
	table, c := &grid{}, channelsOf(d.Model)
	table.begin(append(header, "emits"))
	err := d.db.each("SELECT share, mean_stay FROM hmm_summary(?)", []any{d.JSON}, func(row []any) error {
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
		emits, err := c.summarize(d.Emission[state])
		return cmp.Or(err, table.row(append(cells, emits)))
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
	for _, state := range d.States {
		row := []any{string(state)}
		for _, next := range d.States {
			switch {
			case state == next && (d.Rates != nil || d.Duration != nil):
				row = append(row, figure("-"))
			case d.Rates != nil:
				row = append(row, figure(rounded(d.Rates[state][next], 3)))
			default:
				row = append(row, fixed(d.Transition[state][next]))
			}
		}
		if d.Stop != nil {
			row = append(row, fixed(d.Stop[state]))
		}
		_ = table.row(row) // a grid takes any row
	}
	d.show(table)
}

// estimates lists the parameters that have standard errors, and the coefficients that the matrix leaves out.
func (d description) estimates() error {
	header := []string{"parameter", "estimate", "std. error", "95% low", "95% high"}
	if d.Fit == nil || d.Fit.StdErrors == nil {
		if d.TransitionCoef == nil {
			return nil
		}
		header = header[:2]
	}
	table := &grid{}
	table.begin(header)
	err := d.db.each(`SELECT substr(path, 3), value, std_error, low, high FROM hmm_estimates(?)
		WHERE std_error IS NOT NULL OR parameter = 'transition_coef' AND value <> 0`, []any{d.JSON}, func(row []any) error {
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
