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
	against := " against " + perStep(d.Fit.LogLikelihood/float64(d.Fit.Observations)) + " on the fitted rows"
	if slices.ContainsFunc(d.Fit.Candidates, func(c driver.Fit) bool { return c.Family != nil }) {
		against = " on the scale that compared the candidates"
	}
	d.say("Held out in %d %s, the log-likelihood is %s a step,%s.", h.Folds, parts, perStep(h.LogLikelihood), against)
	if h.Dropped > 0 {
		d.say("That leaves out %s, as outliers or as impossible for a fold's model.", output.Count(h.Dropped, "value"))
	}
	if h.Dropped > d.Fit.Dropped {
		d.say("The whole fit leaves out fewer, so the figure flatters it on the rows that are hardest to predict.")
	}
	if h.FromInit {
		d.say("Each fold began from --init, so these figures hold only if that model was fitted to other rows.")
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
	if !slices.ContainsFunc(h.Confusion, func(row []int) bool { return len(row) != len(d.States) }) &&
		len(h.Confusion) == len(d.States) { // a document that was saved by hand may have any report
		d.confusion(h.Confusion)
	}
}

func perStep(logLikelihood float64) string {
	if logLikelihood <= -output.Infinity {
		return "-infinity"
	}
	return fmt.Sprintf("%.4f", logLikelihood)
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

// confusion shows the matrix, or for many states its commonest mistakes.
func (d description) confusion(counts [][]int) {
	const mostStates, mostMistakes = 20, 10
	table := &output.Grid{}
	if len(d.States) <= mostStates {
		table.Begin(slices.Concat([]string{"label \\ decoded"}, d.States))
		for label, cells := range counts {
			row := []any{d.States[label]}
			for _, rows := range cells {
				row = append(row, rows)
			}
			_ = table.Row(row) // a grid takes any row
		}
		d.show(table)
		return
	}
	type mistake struct{ label, state, rows int }
	var mistakes []mistake
	for label, row := range counts {
		for state, rows := range row {
			if state != label && rows > 0 {
				mistakes = append(mistakes, mistake{label, state, rows})
			}
		}
	}
	slices.SortFunc(mistakes, func(a, b mistake) int {
		return cmp.Or(b.rows-a.rows, cmp.Compare(a.label, b.label), cmp.Compare(a.state, b.state))
	})
	table.Begin([]string{"label", "mistaken for", "rows"})
	for _, m := range mistakes[:min(len(mistakes), mostMistakes)] {
		_ = table.Row([]any{d.States[m.label], d.States[m.state], m.rows})
	}
	d.show(table)
}
