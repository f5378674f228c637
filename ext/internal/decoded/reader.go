package decoded

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/advice"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/steps"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/store"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// A reader reads and decodes the sequences of a decoded table for one statement.
type reader struct {
	*table
	since   uint64
	cursors int // that share it

	used    uint64
	columns []string // what it selects
	places  []int    // as in a [bridge.Batch]
	times   []int    // the places of the time's parts
	scans   map[string]*bridge.Scan

	model  *store.Entry // the latest
	values []int        // the places of its channels

	sequenceCache
	begun   bool   // whether a cursor has had an answer
	name    []byte // of the latest question
	scratch *bridge.Buffer
}

// A sourceSequence is the rows of one sequence, and what has been worked out from them.
type sourceSequence struct {
	buffer *bridge.Buffer
	key    []sqlite.Value // the values of by in one of its rows; a plain scan does not read them
	rows   sequence.Rows
	steps.Decoding

	sorted, parsed, kept, inRowids bool
	times                          steps.Index
}

func (t *table) newReader(used, since uint64) (*reader, error) {
	r := &reader{
		table: t, since: since, used: used, scans: map[string]*bridge.Scan{},
		places: slices.Repeat([]int{-1}, len(t.src.columns)+1),
	}
	needed := slices.Concat(t.timeColumns, t.valueColumns)
	if t.modelAt >= 0 {
		needed = append(needed, t.modelAt)
	}
	if t.src.rowid == "" {
		needed = append(needed, t.byColumns...)
	} else {
		needed = append(needed, len(t.src.columns))
	}
	for column := range t.src.columns {
		// Which columns are channels is not known before each sequence's model is.
		if used>>min(column, 63)&1 != 0 || t.value == nil && t.modelAt >= 0 {
			needed = append(needed, column)
		}
	}
	r.place(needed)
	r.times = r.place(t.timeColumns)
	if t.modelAt >= 0 {
		r.place([]int{absent}) // a row cannot widen once the scan has begun
		return r, nil
	}
	if err := r.useModel(t.model); err != nil {
		return nil, err
	}
	return r, nil
}

// place returns where some columns are in a row, and selects those that are not there yet.
func (r *reader) place(columns []int) (places []int) {
	for _, column := range columns {
		if column == absent {
			if !slices.Contains(r.columns, "NULL") {
				r.columns = append(r.columns, "NULL")
			}
			places = append(places, slices.Index(r.columns, "NULL"))
			continue
		}
		stored := column
		if column == r.src.rowidColumn {
			stored = len(r.src.columns)
		}
		if r.places[stored] < 0 {
			r.places[stored], r.columns = len(r.columns), append(r.columns, r.src.sql(stored))
		}
		r.places[column] = r.places[stored]
		places = append(places, r.places[column])
	}
	return places
}

func (r *reader) useModel(arg sqlite.Value) error {
	model, err := r.findModel(arg, r.since)
	if err != nil || model == r.model {
		return err
	}
	columns, err := r.valuesFor(model)
	if err == nil {
		r.model, r.values = model, r.place(columns)
	}
	return err
}

func (r *reader) close() {
	for _, scan := range r.scans {
		scan.Close()
	}
	r.clear()
	for _, buffer := range []*bridge.Buffer{r.spare, r.scratch} {
		if buffer != nil {
			buffer.Free()
		}
	}
}

func (r *reader) sort(q *sourceSequence) error {
	if q.sorted {
		return nil
	}
	err := hmm.CheckMemory(float64(q.Bytes+sequence.RowBytes*q.rows.Len()), r.s.Space.MemoryLimit)
	if err == nil {
		err = q.rows.Sort(r.times, r.s.Meter)
	}
	advice.Replace(err, advice.RepeatedTime, "a sequence has one row for each time, so name what tells the sequences "+
		"apart with by=column, or break ties with a second column, as time=(column, rowid) does")
	q.sorted = err == nil
	return r.inRow(q, err)
}

// compute works out a step column, unless the sequence's model is NULL.
func (r *reader) compute(q *sourceSequence, compute func(*steps.Decoder, *steps.Decoding) error) (err error) {
	before := q.Bytes
	if !q.parsed {
		err = r.parse(q)
		q.parsed = err == nil
	}
	if err == nil && q.Model != nil {
		err = compute(r.s.Decoder, &q.Decoding)
	}
	if q.kept {
		r.bytes += q.Bytes - before
	}
	return r.inRow(q, err)
}

func (r *reader) parse(q *sourceSequence) error {
	if r.modelAt >= 0 {
		place := r.places[r.modelAt]
		arg := q.rows.At(0, place)
		for row := range q.rows.Len() {
			if other := q.rows.At(row, place); !other.Equal(arg) {
				return &sequence.RowError{Row: row, Column: place, Err: fmt.Errorf(
					"the model changes within a sequence, from %s to %s; add that column to by",
					sequence.Shown(arg), sequence.Shown(other))}
			}
		}
		if arg.Type == sqlite.Null {
			return nil
		}
		if err := r.useModel(arg); err != nil {
			return &sequence.RowError{Row: 0, Column: place, Err: err}
		}
	}
	q.rows.Values, q.rows.Nested = r.values, r.model.Layout.MayNest()
	if _, err := r.s.Reader.ReadRows(&r.model.Layout, &q.rows); err != nil {
		return err
	}
	q.Model, q.Seq = r.model, r.s.Reader.Keep()
	return r.s.Hold(&q.Decoding, 8*len(q.Seq)*q.Seq.Len())
}

// inRow adds the column and the row to an error that one value caused.
func (r *reader) inRow(q *sourceSequence, err error) error {
	if err == nil {
		return nil
	}
	if bad, ok := errors.AsType[*hmm.ValueError](err); ok {
		first := 0
		if math.IsNaN(bad.Value) { // only an input is refused for being missing
			first = len(q.Model.Layout.Channels)
		}
		channel := first + slices.IndexFunc(q.Seq[first:], func(c hmm.Channel) bool {
			return len(c.Values) > 0 && cmp.Compare(c.Values[bad.Position], bad.Value) == 0
		})
		place := q.rows.Values[min(max(channel, 0), len(q.rows.Values)-1)]
		err = &sequence.RowError{Row: q.rows.Row(bad.Position), Column: place, Err: err}
	}
	at, ok := errors.AsType[*sequence.RowError](err)
	if !ok {
		return err
	}
	name := func(column int) string { return strings.TrimPrefix(r.src.sql(column), "s.") }
	keys := []int{len(r.src.columns)}
	if r.src.rowid == "" {
		keys = slices.Concat(r.byColumns, r.timeColumns)
	}
	var row []string
	for _, column := range keys {
		row = append(row, name(column)+" "+sequence.Shown(q.rows.At(at.Row, r.places[column])))
	}
	return fmt.Errorf("in column %s of the row with %s, %w", name(slices.Index(r.places, at.Column)),
		strings.Join(row, " and "), err)
}
