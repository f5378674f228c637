package tabular

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/ident"
)

// A Union is one or more files as one table, which has each column of any of them, in the order of their appearance.
type Union struct {
	Columns Fields
	Tables  []*Table
	Rows    int

	notes []note
}

// A note holds for some files.
type note struct {
	text  string
	files []string
}

// ReadAll is [Read] for several files. One that has no rows is passed over, unless they are all like that.
func ReadAll(ctx context.Context, files []File, o Options) (*Union, error) {
	u := new(Union)
	o.amongOthers = len(files) > 1
	isWorkbook := func(file File) bool { return o.formatOf(file) == "xlsx" }
	someWorkbook := slices.ContainsFunc(files, isWorkbook)
	for _, file := range files {
		own := o
		if someWorkbook && !isWorkbook(file) {
			own.Sheet = ""
		}
		t, err := Read(ctx, file, own)
		if err == nil && o.amongOthers && t.garblesUTF8() {
			err = fmt.Errorf("it seems to be UTF-8, which --encoding %s would garble; import it apart, with --append",
				o.Encoding)
		}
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
		o.sequencesBefore += t.sequences
	}
	if u.Tables == nil {
		return nil, errors.New("none of the files has rows of data")
	}
	if err := u.checkCase(o.Existing); err != nil {
		return nil, err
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

// garblesUTF8 reports whether the file begins as sound UTF-8 that the given encoding reads otherwise.
func (t *Table) garblesUTF8() bool {
	if t.options.Encoding == "" {
		return false
	}
	plain, err := (&Table{file: t.file}).sample()
	if err != nil || !utf8.Valid(plain) || isASCII(string(plain)) {
		return false
	}
	decoded, err := t.sample()
	return err == nil && !bytes.Equal(decoded, plain)
}

func (u *Union) has(name string) bool {
	_, found := u.Columns.Find(name)
	return found
}

// checkCase refuses a name such as T beside a table or a file that has both t and T, as the columns t and T_2.
// Matched in any case, it would go to the wrong one.
func (u *Union) checkCase(existing Fields) error {
	instead := map[string]string{}
	add := func(names []string) {
		for _, name := range names {
			if own, ok := strings.CutSuffix(name, "_2"); ok && !slices.Contains(names, own) {
				if i := ident.IndexFold(names, own); i >= 0 {
					instead[own] = names[i]
				}
			}
		}
	}
	add(existing.Names())
	for _, t := range u.Tables {
		add(t.Names())
	}
	for _, t := range u.Tables {
		for _, c := range t.Columns {
			if other, found := instead[c.Name]; found {
				return fmt.Errorf("%s: its column %q may belong in %q or in %q; give the columns names that differ in "+
					"more than case", t.file.Name, c.Name, other, c.Name+"_2")
			}
		}
	}
	return nil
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
