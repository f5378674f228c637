package models

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/database"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/ident"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/output"
	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
	"github.com/tidwall/gjson"
)

// A description writes a model for people to read.
type description struct {
	*Model
	db  *database.DB
	out *bufio.Writer
}

// Describe writes a summary of a stored model.
func (m *Model) Describe(to io.Writer, db *database.DB) error {
	if strings.HasPrefix(strings.TrimSpace(m.Name), "{") {
		return errors.New("a document has no rows to describe; save it with INSERT INTO hmm_save, and give its name")
	}
	d := description{m, db, bufio.NewWriter(to)}
	d.say("%s: %s, %s%s", m.Name, output.Count(len(d.States), "state"),
		strings.Join(slices.Compact(slices.Clone(m.families)), " and "), d.timing())
	if d.Fit != nil {
		d.report()
	}
	d.clusters()
	err := d.states()
	d.matrix()
	err = cmp.Or(err, d.ratios(), d.estimates())
	d.heldOut()
	return cmp.Or(err, d.out.Flush())
}

func (d description) say(format string, args ...any) {
	_, _ = fmt.Fprintln(d.out, output.Printable(fmt.Sprintf(format, args...))) // the buffer keeps an error
}

func (d description) show(table *output.Grid) {
	d.say("")
	table.End(d.out)
}

func (d description) timing() (text string) {
	switch {
	case d.Step != nil:
		text = ", in steps of " + strings.Trim(string(d.Step), `"`)
	case d.Rates != nil:
		text = ", in continuous time with rates per " + d.Unit()
	}
	if d.Cycle != nil {
		spans := strings.NewReplacer(`"`, "", "[", "", "]", "", ",", " and ").Replace(string(d.Cycle))
		text += ", with a cycle of " + spans + " (shown for a sine and a cosine of 0)"
	}
	switch {
	case d.TransitionCoef != nil:
		text += ", with transitions that depend on inputs (shown for " + d.BaseInputs() + ")"
	case d.FirstStay != "":
		text += ", with durations and an ongoing first stay"
	case d.Duration != nil:
		text += ", with durations"
	}
	return text
}

func (d description) report() {
	fit, ending := d.Fit, "converged after"
	stalls := func(w driver.Warning) bool { return w.Code == "stalled" || w.Code == "at_bound" }
	if slices.ContainsFunc(fit.Warnings, stalls) {
		ending = "stalled after"
	} else if !fit.Converged {
		ending = "had not converged at the cap of"
	}
	d.say("Fitted to %s in %s; %s %s.", output.Count(fit.Observations, "observation"),
		output.Count(fit.Sequences, "sequence"), ending, output.Count(fit.Iterations, "iteration"))
	d.say("Log-likelihood %.2f, BIC %.2f, %s.", fit.LogLikelihood, fit.BIC, output.Count(fit.Parameters, "parameter"))
	d.candidates()
	if fit.AtRangeEnd {
		d.say("The best is at the end of the range tried, so one beyond it may do better.")
	}
	for _, warning := range fit.Warnings {
		d.say("Warning (%s): %s.", warning.Code, warning.Message)
		if warning.Code == "irregular_time" && !d.MeasuresTime() {
			d.say("The flags for those are --step and --continuous.")
		}
		if warning.Code == "outliers" {
			d.outliers()
		}
	}
}

// candidates names each by whatever the fit chose among.
func (d description) candidates() {
	var scores []string
	all, kind, criterion := d.Fit.Candidates, "number of states", "BIC"
	lags := slices.ContainsFunc(all, func(c driver.Fit) bool { return c.Lags > 0 })
	for _, candidate := range all {
		name := fmt.Sprint(candidate.States)
		if candidate.Family != nil {
			kind = "candidate"
			name = strings.NewReplacer(`"`, "", "[", "", "]", "", ",", "/").Replace(string(candidate.Family)) + " with "
			if lags {
				name += output.Count(candidate.Lags, "lag") + " and "
			}
			name += output.Count(candidate.States, "state")
		}
		score := fmt.Sprintf("%.1f", candidate.BIC)
		if candidate.HeldOut != nil {
			criterion, score = "held-out log-likelihood a step", perStep(candidate.HeldOut.LogLikelihood)
		}
		scores = append(scores, name+": "+score)
	}
	if scores != nil {
		d.say("The scores (%s) for each %s were %s.", criterion, kind, strings.Join(scores, ", "))
	}
}

func (d description) outliers() {
	const mostShown = 5
	shown := d.Fit.Outliers[:min(len(d.Fit.Outliers), mostShown)]
	for _, o := range shown {
		where := fmt.Sprint("at position ", o.Position)
		if o.T != nil {
			where = "at " + string(o.T)
		}
		if o.Channel != "" {
			where = "in " + string(o.Channel) + " " + where
		}
		if o.Sequence != nil && d.Fit.Sequences > 1 {
			where += " of sequence " + string(o.Sequence)
		}
		d.say("  %v %s", o.Value, where)
	}
	if more := d.Fit.Dropped - len(shown); more > 0 {
		d.say("  and %d more", more)
	}
}

func fixed(prob float64) output.Figure { return output.Figure(fmt.Sprintf("%.3f", prob)) }

func (d description) states() error {
	parameters, err := parametersOf(d.db, d.Name)
	if err != nil {
		return err
	}
	header := []string{"state", "start", "share", "mean stay"}
	if gjson.Get(d.JSON, "fit.observed_stay").Exists() { // which the ends of the sequences cut short
		header[3] = "observed stay"
	}
	if d.Duration != nil {
		header = append(header, "size")
	}
	table := &output.Grid{}
	table.Begin(append(header, "emits"))
	// What the data showed is more to be trusted than a long run that they may never have reached.
	const query = `SELECT ifnull(observed_share, share), iif(observed_share IS NULL, mean_stay, ifnull(observed_stay, 0.0))
		FROM hmm_summary(?)`
	err = d.db.Each(query, []any{d.JSON}, func(row []any) error {
		state := driver.Label(d.States[table.Len()])
		cells := []any{string(state), fixed(d.Start[state]), nil, output.Figure("for ever")}
		if share, ok := row[0].(float64); ok {
			cells[2] = fixed(share)
		}
		if stay, ok := row[1].(float64); ok && stay == 0 {
			cells[3] = output.Figure("-")
		} else if ok && stay < output.Infinity {
			cells[3] = output.Figure(output.Rounded(stay, 3))
		}
		if slices.Contains(d.Ends, string(state)) {
			cells[3] = output.Figure("for ever")
			return table.Row(append(append(cells, nil)[:len(header)], "nothing: it is an end"))
		}
		if d.Duration != nil {
			cells = append(cells, output.Figure(output.Rounded(d.Duration[state].Size, 3)))
		}
		return table.Row(append(cells, d.summarize(gjson.ParseBytes(d.Emission[state]),
			func(channel string) []parameter { return parameters[[2]string{string(state), channel}] })))
	})
	d.show(table)
	if d.Key("start_coef").Exists() {
		d.say("The start depends on inputs, and is shown for %s.", d.BaseInputs())
	}
	return err
}

func (d description) matrix() {
	const mostStates = 10
	if len(d.States) > mostStates {
		return
	}
	header := append([]string{"from \\ to"}, d.States...)
	if d.Stop != nil {
		header = append(header, "(end)")
	}
	table := &output.Grid{}
	table.Begin(header)
	rows, noDiagonal := d.Matrix()
	for i, numbers := range rows {
		row := []any{d.States[i]}
		for j, x := range numbers {
			switch {
			case i == j && noDiagonal:
				row = append(row, output.Figure("-"))
			case d.Rates != nil:
				row = append(row, output.Figure(output.Rounded(x, 3)))
			default:
				row = append(row, fixed(x))
			}
		}
		_ = table.Row(row) // a grid takes any row
	}
	d.show(table)
}

// described are the keys of a document that hold no numbers, or whose numbers the tables above show.
var described = strings.Fields(`format family states ends symbols channels inputs fit backoff rare_words step time_unit
	start transition stop rates duration first_stay emission unknown cycle transition_coef start_coef clusters`)

// estimates lists the parameters that have standard errors, and those under any other key than the described ones.
func (d description) estimates() error {
	others := ident.Without(slices.Collect(maps.Keys(gjson.Parse(d.JSON).Map())), described)
	header := []string{"parameter", "estimate", "std. error", "95% low", "95% high"}
	if d.Fit == nil || d.Fit.StdErrors == nil {
		if len(others) == 0 {
			return nil
		}
		header = header[:2]
	}
	table := &output.Grid{}
	table.Begin(header)
	const query = `SELECT substr(path, 3) || ifnull(' (' || channel || ' on ' || lagged || ')', ''),
		value, std_error, low, high FROM hmm_estimates(?) e
		WHERE std_error IS NOT NULL
		OR value <> 0 AND EXISTS (SELECT 1 FROM json_each(?) k WHERE e.path || '.' GLOB '$.' || k.value || '[.[]*')`
	err := d.db.Each(query, []any{d.JSON, output.JSON(others)}, func(row []any) error {
		for i, value := range row {
			if x, ok := value.(float64); ok {
				row[i] = output.Figure(output.Rounded(x, 4))
			}
		}
		return table.Row(row[:len(header)])
	})
	if table.Len() > 0 {
		d.show(table)
	}
	return err
}
