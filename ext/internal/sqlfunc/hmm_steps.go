package sqlfunc

import (
	"math"
	"math/bits"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/steps"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// The columns of hmm_steps that come before the steps.Columns.
const (
	stepPos = iota
	stepT
	stepObserved
	firstStepColumn
)

func (s *session) stepsTable() bridge.TableFunction {
	const visible = 6
	columns := []string{"pos INTEGER", "t NUMERIC", "observed NUMERIC"}
	for _, column := range steps.Columns {
		columns = append(columns, column.Name+" "+column.Declared)
	}
	return bridge.TableFunction{
		Name: "hmm_steps", Arguments: []string{"model", "obs", "keys"}, Required: 2, Lookups: []int{stepPos, stepT},
		Columns: columns, Hidden: len(steps.Columns) - visible, Select: s.steps,
	}
}

type stepRows struct {
	*tableCall
	used     uint
	position int // -1 at the end
	lookup   int
	json     jsontext.Writer
}

func (s *session) steps(q *bridge.Query) (bridge.Result, error) {
	d, err := s.tableCall("hmm_steps", q)
	if d == nil || d.Seq.Len() == 0 {
		return nil, err
	}
	if q.Used&(1<<stepT) != 0 {
		err = s.readKeys(d)
	}
	if q.Used&(1<<stepObserved) != 0 && err == nil {
		err = s.readObserved(d)
	}
	for used := q.Used >> firstStepColumn; used != 0 && err == nil; used &= used - 1 {
		err = steps.Columns[bits.TrailingZeros(used)].Compute(&s.decoder, &d.Decoding)
	}
	if err != nil {
		return nil, err
	}
	rows := &stepRows{tableCall: d, used: q.Used, lookup: q.Lookup}
	if q.Lookup == stepT && d.keys == nil {
		rows.lookup = stepPos
	}
	if q.Lookup >= 0 {
		rows.position, err = s.firstWith(d, q.Key, rows.lookup == stepT)
	}
	return rows, err
}

// readObserved goes back to the text where the sequence alone cannot show a step.
func (s *session) readObserved(d *tableCall) (err error) {
	if d.observed == nil && (d.unknown || len(d.Model.Layout.Step().Channels) > 1) {
		d.observed, err = s.elements(d, d.obs.Text)
	}
	return err
}

func (r *stepRows) Next(row []sqlite.Value) (id int, ok bool, err error) {
	t := r.position
	if t < 0 || t == r.Seq.Len() {
		return 0, false, nil
	}
	switch r.lookup {
	case stepPos:
		r.position = -1
	case stepT:
		r.position = r.index.After(t)
	default:
		r.position++
	}
	row[stepPos], row[stepT] = sqlite.IntValue(int64(t)), r.key(t)
	if r.used&(1<<stepObserved) != 0 {
		row[stepObserved] = r.observedAt(t)
	}
	r.json.Bytes = r.json.Bytes[:0]
	for used := r.used >> firstStepColumn; used != 0; used &= used - 1 {
		column := bits.TrailingZeros(used)
		row[firstStepColumn+column] = steps.Columns[column].Value(&r.Decoding, t, &r.json)
	}
	return t, true, nil
}

func (d *tableCall) observedAt(t int) sqlite.Value {
	switch channel := &d.Model.Layout.Channels[0]; {
	case d.observed != nil:
		if v := d.observed[t]; v.Type != sqlite.Text || len(v.Bytes()) > 0 {
			return v
		}
	case channel.Family == hmm.CategoricalFamily:
		return channel.Symbols.Value(int(d.Seq[0].Symbols[t]))
	case !channel.Family.Describe().Whole:
		return sqlite.RealValue(d.Seq[0].Values[t])
	case !math.IsNaN(d.Seq[0].Values[t]):
		return sqlite.IntValue(int64(d.Seq[0].Values[t]))
	}
	return sqlite.NullValue
}
