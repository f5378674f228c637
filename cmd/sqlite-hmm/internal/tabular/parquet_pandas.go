package tabular

import (
	"cmp"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/tidwall/gjson"
)

// A rangeIndex is evenly spaced labels of rows, which pandas writes only into a file's metadata.
type rangeIndex struct{ start, step int64 }

// readPandasMetadata adds a column for a range that says more than each row's position, and returns it or nil.
func (t *Table) readPandasMetadata(file *parquet.File) *rangeIndex {
	text, _ := file.Lookup("pandas")
	metadata := gjson.Parse(text)
	for _, column := range metadata.Get("columns").Array() {
		name, typ := column.Get("field_name").Str, column.Get("numpy_type").Str
		switch {
		case t.column(name) < 0:
		case strings.HasPrefix(typ, "timedelta"):
			t.note("column %q holds durations (%s), which stay counts of that unit", name, typ)
		case strings.HasPrefix(typ, "period"):
			t.note("column %q holds periods (%s), which stay counts of them from 1970", name, typ)
		}
	}
	index := metadata.Get(`index_columns.#(kind=="range")`)
	name, r := index.Get("name").String(), rangeIndex{index.Get("start").Int(), index.Get("step").Int()}
	if r.step == 0 || name == "" && r == (rangeIndex{0, 1}) {
		return nil
	}
	// Another program may have kept the metadata and changed the rows.
	if beyond := r.label(file.NumRows()) - index.Get("stop").Int(); beyond/r.step != 0 || beyond*r.step < 0 {
		t.note("left out the index that pandas describes, since it does not fit the %d rows", file.NumRows())
		return nil
	}
	t.addColumn(unusedName(cmp.Or(name, "index"), t.Names()))
	return &r
}

func (r *rangeIndex) label(position int64) int64 { return r.start + position*r.step }
