// Package tabular reads tables, tagged text and sequences of letters, as people save them, into typed rows.
// Where a file could mean two things it refuses, naming the line and the flag that settles it.
//
// A reader cuts a file into cells, each with the type that the file gives it, if any. Only text is interpreted, and
// that in one place, from a first pass over all of the cells. A second pass converts them.
package tabular

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Options settle what a file leaves open. The zero value settles nothing.
type Options struct {
	Format     string // one of [Formats]
	Sheet      string
	Orient     string // columns or index: what the keys of a table in one JSON object name
	Encoding   string
	Delimiter  string
	Decimal    string // "." or ","
	Dates      string // dmy, mdy or ymd
	FirstYear  int    // of the hundred that a two-digit year can mean
	Quotes     string // yes or no: whether a quote opens a field
	EmptyRows  string // skip, keep or split
	Ragged     bool   // whether a row may leave out its last fields
	HeaderLine int
	Columns    []string // for a file without a header
	Skip       []int    // lines
	Missing    []string // further spellings of a missing value
	Ends       []string // words that are kept in a column of any type
	Text       []string // columns to keep as they are
	Number     []string // columns that are numbers, however much they look like codes

	// Existing has the columns of a table that the rows are to join. A type is INTEGER, REAL, TEXT or empty.
	Existing Fields

	amongOthers     bool // so that a column which the options name may be in another file
	sequencesBefore int  // that earlier files have numbered
}

// A Table is a file that has been read once and found sound.
type Table struct {
	Columns []*Column
	Rows    int
	Notes   []string // what was assumed or passed over

	file    File
	options Options
	scan    func(visit visitor) error
	noun    string // what the file's records are called

	delimiter rune
	quoted    bool // whether fields may be in quotes
	grid      grid
	sequences int // that it has numbered
}

// A visitor takes one record, which it must not keep. It may have fewer cells than there are columns.
type visitor func(line int, cells []cell) error

// Read goes through a file to find its columns and their types.
func Read(ctx context.Context, file File, o Options) (*Table, error) {
	t := &Table{file: file, options: o, noun: "line"}
	if err := t.open(); err != nil {
		return nil, err
	}
	return t, t.survey(ctx)
}

var errEmpty, errNoRows = errors.New("it is empty"), errors.New("it has no rows of data")

func (t *Table) survey(ctx context.Context) error {
	var last record
	err := t.records(ctx, func(line int, cells []cell) error {
		t.Rows, last = t.Rows+1, record{line, append(last.cells[:0], cells...)}
		for i, cell := range cells {
			t.Columns[i].observe(line, cell, &t.options)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if t.Rows == 0 || len(t.Columns) == 0 {
		return errNoRows
	}
	return t.settle(last)
}

func (t *Table) records(ctx context.Context, visit visitor) error {
	return t.scan(func(line int, cells []cell) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := t.normalize(line, cells); err != nil {
			return err
		}
		return visit(line, cells)
	})
}

// Each reads the file again and visits its rows, whose values are int64, float64, string or nil.
func (t *Table) Each(ctx context.Context, visit func(row []any) error) error {
	row, width := make([]any, len(t.Columns)), len(t.Columns)
	return t.records(ctx, func(line int, cells []cell) error {
		clear(row)
		for i, cell := range cells {
			ok := i < width
			if ok {
				row[i], ok = t.Columns[i].value(cell, &t.options)
			}
			if !ok {
				return fmt.Errorf("%s %d changed while the file was being read; import it again", t.noun, line)
			}
		}
		return visit(row)
	})
}

func (t *Table) note(format string, args ...any) {
	t.Notes = append(t.Notes, fmt.Sprintf(format, args...))
}

func (t *Table) skips(line int) bool { return slices.Contains(t.options.Skip, line) }

func (t *Table) column(name string) int {
	return slices.IndexFunc(t.Columns, func(c *Column) bool { return strings.EqualFold(c.Name, name) })
}

func (t *Table) addColumn(name string) *Column {
	isIn := func(names []string) bool {
		return slices.ContainsFunc(names, func(given string) bool { return strings.EqualFold(given, name) })
	}
	existing, _ := t.options.Existing.Find(name)
	c := &Column{Name: name, verbatim: isIn(t.options.Text), forced: isIn(t.options.Number)}
	c.textual, c.numeric = existing.Type == "TEXT", c.forced || existing.Type == "INTEGER" || existing.Type == "REAL"
	c.numbers.kind, c.measures.kind, c.dates.kind = &numberKind, &measureKind, &dateKind
	t.Columns = append(t.Columns, c)
	return c
}

// numberedName is that of a column that the file gives none.
func numberedName(i int) string { return fmt.Sprint("column", i+1) }

// nameColumns adds so many columns, under the names in a header.
func (t *Table) nameColumns(header []cell, width int) error {
	err := t.normalize(t.options.HeaderLine, header)
	t.addColumns(texts(header), width)
	return err
}

// addColumns adds so many columns. It numbers those that have no name, or that of an earlier one.
func (t *Table) addColumns(names []string, width int) {
	for i := range width {
		name := numberedName(i)
		if i < len(names) && names[i] != "" {
			name = names[i]
		}
		if t.column(name) >= 0 {
			repeated := name
			name = unusedName(name, append(t.Names(), names...))
			t.note("the name %q is repeated, so column %d is %q", repeated, len(t.Columns)+1, name)
		}
		t.addColumn(name)
	}
}

// Names returns those of the columns.
func (t *Table) Names() (names []string) {
	for _, c := range t.Columns {
		names = append(names, c.Name)
	}
	return names
}

// unusedName returns a name, with a number after it if it is taken.
func unusedName(wanted string, taken []string) string {
	isTaken := make(map[string]bool, len(taken))
	for _, name := range taken {
		isTaken[strings.ToLower(name)] = true
	}
	name := wanted
	for n := 2; isTaken[strings.ToLower(name)]; n++ {
		name = fmt.Sprint(wanted, "_", n)
	}
	return name
}
