package tabular

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Union is one or more files as one table, which has each column of any of them, in the order of their appearance.
type Union struct {
	Columns []Field
	Tables  []*Table
	Rows    int

	notes []note
}

// A Field is a column of a [Union].
type Field struct{ Name, Type string }

// A note holds for some files.
type note struct {
	text  string
	files []string
}

// ReadAll is [Read] for several files. One that has no rows is passed over, unless they are all like that.
func ReadAll(ctx context.Context, files []File, o Options) (*Union, error) {
	u := new(Union)
	o.amongOthers = len(files) > 1
	for _, file := range files {
		t, err := Read(ctx, file, o)
		if (errors.Is(err, errNoRows) || errors.Is(err, errEmpty)) && o.amongOthers {
			u.note(file.Name, "it has no rows of data")
			continue
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", file.Name, err)
		}
		for _, text := range t.Notes {
			u.note(file.Name, text)
		}
		for _, c := range t.Columns {
			if !u.has(c.Name) {
				u.Columns = append(u.Columns, Field{Name: c.Name})
			}
		}
		u.Tables, u.Rows = append(u.Tables, t), u.Rows+t.Rows
	}
	if u.Tables == nil {
		return nil, errors.New("none of the files has rows of data")
	}
	for _, name := range slices.Concat(o.Text, o.Number) {
		if !u.has(name) {
			return nil, fmt.Errorf("none of the files has a column %q for --text or --number", name)
		}
	}
	for i := range u.Columns {
		if err := u.settle(&u.Columns[i]); err != nil {
			return nil, err
		}
	}
	return u, nil
}

func (u *Union) has(name string) bool {
	return slices.ContainsFunc(u.Columns, func(f Field) bool { return strings.EqualFold(f.Name, name) })
}

func (u *Union) note(file, text string) {
	i := slices.IndexFunc(u.notes, func(n note) bool { return n.text == text })
	if i < 0 {
		i, u.notes = len(u.notes), append(u.notes, note{text: text})
	}
	u.notes[i].files = append(u.notes[i].files, file)
}

// Notes says what was assumed or passed over, each thing once, and if asked in which files.
func (u *Union) Notes(withFiles bool) (notes []string) {
	for _, n := range u.notes {
		switch {
		case !withFiles:
			notes = append(notes, n.text)
		case len(n.files) == 1:
			notes = append(notes, n.files[0]+": "+n.text)
		default:
			notes = append(notes, fmt.Sprintf("%s and %d more: %s", n.files[0], len(n.files)-1, n.text))
		}
	}
	return notes
}

// FileName returns that of the table's file.
func (t *Table) FileName() string { return t.file.Name }

// contents says what a column holds, in words that are the same for columns that can be one. It is empty for nothing.
func (c *Column) contents() string {
	switch e := c.evidence(); {
	case c.verbatim:
		return "text"
	case c.cells == 0:
		return ""
	case e == nil:
		return "text"
	case e == &c.dates:
		return "dates"
	case e == &c.measures:
		return "numbers in " + c.unit
	}
	return "numbers"
}

// settle gives a field the type that its columns would have in one file, and refuses those that hold different things.
func (u *Union) settle(f *Field) error {
	var columns []*Column
	var first *Table // that has values in it
	var contents string
	for _, t := range u.Tables {
		i := t.column(f.Name)
		if i < 0 {
			u.note(t.file.Name, fmt.Sprintf("it has no column %q", f.Name))
			continue
		}
		c := t.Columns[i]
		columns = append(columns, c)
		switch own := c.contents(); {
		case own == "":
		case first == nil:
			first, contents, f.Type = t, own, c.Type
		case own != contents:
			return fmt.Errorf("column %q holds %s in %s, but %s in %s; mend a file, make a marker missing with --na, "+
				"or keep the column as text with --text %[1]q", f.Name, contents, first.file.Name, own, t.file.Name)
		default:
			f.Type = widest(f.Type, c.Type)
		}
	}
	f.Type = cmp.Or(f.Type, columns[0].Type)
	for _, c := range columns {
		if c.cells == 0 && !c.verbatim && contents != "text" { // markers such as - are gaps among numbers and dates
			c.hasGaps = c.hasGaps || contents != ""
		} else if f.Type == "TEXT" && c.Type != "TEXT" { // another file shows that its digits are codes, as 007 is
			c.convert = nil
		}
	}
	return nil
}

func widest(a, b string) string {
	types := []string{"INTEGER", "REAL", "TEXT"}
	return types[max(slices.Index(types, a), slices.Index(types, b))]
}
