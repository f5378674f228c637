package models

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/output"
	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// heldOut says how the fit did in a cross-validation, if it had one.
func (d description) heldOut() {
	if d.Fit == nil || d.Fit.HeldOut == nil {
		return
	}
	h, parts := d.Fit.HeldOut, "folds of whole sequences"
	if h.By == "block" {
		parts = "blocks of time"
	}
	d.say("")
	d.say("Held out in %d %s, the log-likelihood is %s a step, against %s on the fitted rows.", h.Folds, parts,
		perStep(h.LogLikelihood), perStep(d.Fit.LogLikelihood/float64(d.Fit.Observations)))
	if h.Dropped > 0 {
		d.say("That leaves out %s, as outliers or as impossible for a fold's model.", output.Count(h.Dropped, "value"))
	}
	if h.Labeled == 0 {
		return
	}
	d.say("The accuracy is %s on %s.", percent(h.Accuracy), output.Count(h.Labeled, "labelled row"))
	if h.Confident == 0 {
		d.say("No row had a prob above %v.", hmm.Confident)
	} else {
		d.say("Of the %s with a prob above %v, %s were right.", output.Count(h.Confident, "row"), hmm.Confident,
			percent(h.ConfidentAccuracy))
	}
	d.confusion(h.Confusion)
}

func perStep(logLikelihood float64) string {
	if logLikelihood <= -1e308 {
		return "-infinity"
	}
	return fmt.Sprintf("%.4f", logLikelihood)
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

// confusion shows the matrix, or for many states its commonest mistakes.
func (d description) confusion(counts map[driver.Label]map[driver.Label]int) {
	const mostStates, mostMistakes = 20, 10
	table := &output.Grid{}
	if len(d.States) <= mostStates {
		table.Begin(slices.Concat([]string{"label \\ decoded"}, d.States))
		for _, label := range d.States {
			row := []any{label}
			for _, state := range d.States {
				row = append(row, counts[driver.Label(label)][driver.Label(state)])
			}
			_ = table.Row(row) // a grid takes any row
		}
		d.show(table)
		return
	}
	type mistake struct {
		label, state driver.Label
		rows         int
	}
	var mistakes []mistake
	for label, row := range counts {
		for state, rows := range row {
			if state != label {
				mistakes = append(mistakes, mistake{label, state, rows})
			}
		}
	}
	slices.SortFunc(mistakes, func(a, b mistake) int {
		return cmp.Or(b.rows-a.rows, cmp.Compare(a.label, b.label), cmp.Compare(a.state, b.state))
	})
	table.Begin([]string{"label", "mistaken for", "rows"})
	for _, m := range mistakes[:min(len(mistakes), mostMistakes)] {
		_ = table.Row([]any{string(m.label), string(m.state), m.rows})
	}
	d.show(table)
}
