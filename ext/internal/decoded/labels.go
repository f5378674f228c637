package decoded

import (
	"errors"
	"fmt"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/store"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// readLabels gives a part's sequence the known states of its rows.
func (r *reader) readLabels(p *part, rows *sequence.Rows) error {
	labels, place := make([]int32, rows.Steps()), r.places[r.labelAt]
	for t := range labels {
		label, err := labelOf(p.Model, rows.At(rows.Row(t), place))
		if err != nil && r.modelAt >= 0 && !r.skips {
			err = r.checkOwnLabel(rows, rows.Row(t), err)
		}
		if labels[t] = label; err == nil {
			continue
		}
		problem := sequence.RowError{Row: rows.Row(t), Column: place, Err: err}
		if !r.skips {
			return &problem
		}
		p.addProblem(problem)
	}
	p.Seq, p.Bytes = p.Seq.WithLabels(labels), p.Bytes+4*len(labels)
	return r.s.Meter.AddValues(len(labels))
}

// checkOwnLabel judges a label that one model lacks by the row's own, since models may name their states differently.
func (r *reader) checkOwnLabel(rows *sequence.Rows, row int, lacking error) error {
	name := rows.At(row, r.places[r.modelAt])
	if name.Type == sqlite.Null {
		return lacking
	}
	if err := r.useModel(name); err != nil {
		return err
	}
	_, err := labelOf(r.model, rows.At(row, r.places[r.labelAt]))
	return err
}

// labelOf returns the state that a value names. NULL and empty text name none.
func labelOf(model *store.Entry, v sqlite.Value) (int32, error) {
	name := v.Bytes()
	switch {
	case v.Type == sqlite.Null || v.IsText() && len(name) == 0:
		return hmm.Missing, nil
	case v.Type == sqlite.Blob:
		return hmm.Missing, errors.New("the label is a BLOB; cast it to the text of a state's name")
	case v.IsNumber():
		number, _ := sequence.AppendValue(nil, v) // which fails only for bytes
		name = jsontext.Value(number).Name(new([]byte))
	}
	if state, known := model.States.Find(name); known {
		return int32(state), nil
	}
	return hmm.Missing, fmt.Errorf("label %s is not a state of %s (its states: %s); use NULL where the state is unknown",
		sequence.Shown(v), model.Layout.Owner, model.States)
}
