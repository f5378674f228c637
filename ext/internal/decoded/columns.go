package decoded

import (
	"encoding/binary"
	"hash/fnv"
	"slices"
	"sort"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/steps"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// needs are the parts of a sequence that a column depends on, however soon its chain forgets.
type needs uint8

const (
	needsStart needs = 1 << iota
	needsEnd
	needsRun // back to where the run began
)

// seesLater are the results that depend on later steps.
const seesLater = hmm.PathResult | hmm.PosteriorResult

// An addedColumn follows the source's. It is a step column under each step's own model, unless it has a value.
type addedColumn struct {
	steps.Column
	needs   needs
	prepare func(*reader, *sourceSequence) error
	value   func(r *reader, q *sourceSequence, entry int) sqlite.Value
}

// The names that a plan or a declaration looks for.
const fromEndName, sinceName = "from_end", "since"

var addedColumns = listAddedColumns()

func listAddedColumns() (columns []addedColumn) {
	for _, c := range steps.Columns {
		if columns = append(columns, addedColumn{Column: c}); c.Name == "run" { // which goes on across models here
			columns[len(columns)-1] = addedColumn{c, needsStart, (*reader).findRuns, (*reader).runAt}
		}
	}
	return append(columns,
		addedColumn{steps.Column{Name: "pos", Declared: "INTEGER"}, needsStart, nil,
			func(_ *reader, q *sourceSequence, entry int) sqlite.Value { return q.counted(entry, entry) }},
		addedColumn{steps.Column{Name: fromEndName, Declared: "INTEGER"}, needsEnd, nil,
			func(_ *reader, q *sourceSequence, entry int) sqlite.Value {
				return q.counted(entry, q.rows.Steps()-1-entry)
			}},
		addedColumn{steps.Column{Name: sinceName, Results: hmm.PathResult}, needsRun, (*reader).findRuns, (*reader).sinceAt},
		addedColumn{steps.Column{Name: "problem", Declared: "TEXT"}, 0, (*reader).findProblems, (*reader).problemAt},
	)
}

func (t *table) addedNumber(name string) int {
	return len(t.src.columns) + slices.IndexFunc(addedColumns, func(c addedColumn) bool { return c.Name == name })
}

// counted returns a count for a step, and NULL for a row that is left out.
func (q *sourceSequence) counted(entry, count int) sqlite.Value {
	if entry >= q.rows.Steps() {
		return sqlite.NullValue
	}
	return sqlite.IntValue(int64(count))
}

func (r *reader) findProblems(q *sourceSequence) (err error) {
	if r.skips {
		_, err = r.parse(q)
	}
	return err
}

// fill sets the values of an added column, or of the rowid, for some entries of the current sequence.
func (c *cursor) fill(number int, entries []int32, values []sqlite.Value) error {
	r, q := c.r, c.current
	if number == bridge.RowID {
		for i, entry := range entries {
			values[i] = sqlite.IntValue(r.hashOf(q, int(entry)))
		}
		return nil
	}
	column := &addedColumns[number-len(r.src.columns)]
	if mask := uint64(1) << (number - len(r.src.columns)); q.computed&mask == 0 {
		if err := r.prepare(q, column); err != nil {
			return err
		}
		q.computed |= mask
	}
	if column.value != nil {
		for i, entry := range entries {
			values[i] = column.value(r, q, int(entry))
		}
		return nil
	}
	written := len(c.json.Bytes)
	for i, entry := range entries {
		if p := q.partAt(int(entry)); p != nil {
			values[i] = column.Value(&p.Decoding, int(entry)-p.first, &c.json)
		} else {
			values[i] = sqlite.NullValue
		}
	}
	return r.s.Meter.AddValues((len(c.json.Bytes) - written) / 20)
}

// prepare works out what an added column shows.
func (r *reader) prepare(q *sourceSequence, column *addedColumn) error {
	switch {
	case column.value == nil:
		return r.compute(q, column.Compute)
	case column.prepare != nil:
		return column.prepare(r, q)
	}
	return nil
}

// hashOf stands in for a rowid where the source has none. No two steps have the same by and time.
// Rows that are left out may, so those go by all their columns and by how many before them are just the same.
func (r *reader) hashOf(q *sourceSequence, entry int) int64 {
	row, name, lists := q.row(entry), r.name[:0], [...][]int{r.byColumns, r.timeColumns}
	if at := entry - q.rows.Steps(); at >= 0 {
		first := sort.Search(at, func(i int) bool { return r.compareRows(q, q.leftOut[i].Row, row) == 0 })
		name, lists[0] = binary.AppendUvarint(name, uint64(at-first)), r.src.all()
	}
	for _, columns := range lists {
		for _, column := range columns {
			name = appendValue(name, q.rows.At(row, r.places[column]))
		}
	}
	r.name = name
	hash := fnv.New64a()
	_, _ = hash.Write(name) // it cannot fail
	return int64(hash.Sum64() >> 1)
}

func (r *reader) findRuns(q *sourceSequence) error {
	if q.runs != nil {
		return nil
	}
	if err := r.compute(q, (*steps.Decoder).Decode); err != nil {
		return err
	}
	if err := r.hold(q, steps.RunBytes*q.hi); err != nil {
		return err
	}
	q.runs = make([]steps.Run, q.hi)
	steps.FindRuns(q.runs, q.lo, r.runGap, func(t int) (*steps.Decoding, int) {
		if p := q.partAt(t); p != nil {
			return &p.Decoding, t - p.first
		}
		return nil, 0
	})
	return nil
}

func (*reader) runAt(q *sourceSequence, entry int) sqlite.Value {
	if entry >= q.hi || q.runs[entry].Number < 0 {
		return sqlite.NullValue
	}
	return sqlite.IntValue(int64(q.runs[entry].Number))
}

func (r *reader) sinceAt(q *sourceSequence, entry int) sqlite.Value {
	switch {
	case entry >= q.hi || q.runs[entry].Number < 0:
		return sqlite.NullValue
	case len(r.times) > 1:
		return r.timeInParts(q, int(q.runs[entry].First))
	}
	return q.rows.At(q.rows.Row(int(q.runs[entry].First)), r.times[0])
}

// timeInParts returns a step's time as one value if it is one moment, and else as a JSON array.
// A rowid at the end only breaks ties, and is left out.
func (r *reader) timeInParts(q *sourceSequence, step int) sqlite.Value {
	row, places := q.rows.Row(step), r.times
	if last := len(places) - 1; places[last] == r.places[len(r.src.columns)] {
		places = places[:last]
	}
	if len(places) == 1 || len(places) == 2 && q.rows.HasJoinedTimes() {
		return q.rows.TimeOf(step)
	}
	var w jsontext.Writer
	w.Open('[')
	for _, place := range places {
		w.Typed(q.rows.At(row, place))
	}
	w.Close(']')
	return sqlite.TextValue(string(w.Bytes))
}
