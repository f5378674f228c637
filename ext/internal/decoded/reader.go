package decoded

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/store"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// A reader reads and decodes the sequences of a decoded table for one statement.
type reader struct {
	*table
	since   uint64
	cursors int // that share it

	used    uint64
	results hmm.Results // that the used columns show
	needs   needs
	columns []string // what it selects
	time    string   // the first column of time, as SQL
	places  []int    // as in a [bridge.Batch]
	times   []int    // the places of the time's parts
	scans   map[scanText]*bridge.Scan

	model  *store.Entry // the latest
	values []int        // the places of its channels

	sequenceCache
	begun     bool   // whether a cursor has had an answer
	name      []byte // of the latest question
	scratch   *bridge.Buffer
	probeArgs []sqlite.Value

	precedence []int     // the columns that choose among rows with one time
	rewritten  bool      // whether the statement changes the source between its scans
	order      *ordering // nil until it is needed; a change of schema leaves it to the scans under way
	moreMargin int       // that a walk begins with, from what the earlier ones have needed
	spending
}

func (t *table) newReader(used, since uint64) (*reader, error) {
	r := &reader{
		table: t, since: since, used: used, time: t.timeSQL(), scans: map[scanText]*bridge.Scan{},
		places: slices.Repeat([]int{-1}, len(t.src.columns)+1),
	}
	needed := slices.Concat(t.timeColumns, t.valueColumns)
	if t.modelAt >= 0 {
		needed = append(needed, t.modelAt)
	}
	if t.labelAt >= 0 {
		needed = append(needed, t.labelAt)
	}
	if t.src.rowid == "" {
		needed = append(needed, t.byColumns...)
	} else {
		needed = append(needed, len(t.src.columns))
	}
	for column := range t.src.columns {
		// Which are channels or inputs is not known before each row's model is. And only all tell equal times apart.
		if isUsed(used, column) || t.modelAt >= 0 || t.skips && t.src.rowid == "" {
			needed = append(needed, column)
		}
	}
	for i := range addedColumns {
		if c := &addedColumns[i]; isUsed(used, len(t.src.columns)+i) {
			r.results, r.needs = r.results|c.Results, r.needs|c.needs
		}
	}
	r.place(needed)
	r.times = r.place(t.timeColumns)
	if t.modelAt >= 0 {
		r.place([]int{absent}) // a row cannot widen once the scan has begun
	} else if err := r.useModel(t.model); err != nil {
		return nil, err
	}
	return r, nil
}

// isUsed looks a column up in a mask of SQLite's, whose last bit stands for all the later ones.
func isUsed(used uint64, column int) bool { return used>>min(column, 63)&1 != 0 }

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
	if r.modelPrefix != "" {
		arg = sqlite.TextValue(r.modelPrefix + arg.String())
	}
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
