package tabular

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
)

// emptyRows describes those that lie between rows of data.
type emptyRows struct {
	first     int  // its line, or 0
	delimited bool // whether some have delimiters, as a row of missing values would
	stretches int  // counting the one after the header
	// interrupted says of each column whether it ever fails to go on by 1 after them.
	interrupted []bool
}

// withEmptyRows returns a visitor that skips the empty rows between others, keeps them, or splits sequences at them.
func (t *Table) withEmptyRows(width int, visit visitor) visitor {
	t.emptyRows = emptyRows{interrupted: make([]bool, width)}
	var pending []int
	var previous []string
	sequence, position, delimited := 1, 0, false
	return func(line int, cells []string) error {
		if count, _ := filled(cells); count == 0 {
			pending, delimited = append(pending, line), delimited || len(cells) > 1
			return nil
		}
		if len(pending) > 0 {
			t.emptyRows.stretches++
		}
		if len(pending) > 0 && position > 0 {
			t.emptyRows.first = cmp.Or(t.emptyRows.first, pending[0])
			t.emptyRows.delimited = t.emptyRows.delimited || delimited
			for i, cell := range cells {
				before, err := strconv.Atoi(previous[i])
				t.emptyRows.interrupted[i] = t.emptyRows.interrupted[i] || err != nil || cell != strconv.Itoa(before+1)
			}
			sequence, position = sequence+1, 0
			for i := 0; i < len(pending) && t.options.EmptyRows == "keep"; i++ {
				if err := visit(pending[i], make([]string, width)); err != nil {
					return err
				}
			}
		}
		pending, delimited, previous = pending[:0], false, cells
		position++
		if t.options.EmptyRows == "split" {
			cells = append(cells, strconv.Itoa(sequence), strconv.Itoa(position))
		}
		return visit(line, cells)
	}
}

// settleEmptyRows passes over empty rows only where no step or boundary can be lost by it.
func (t *Table) settleEmptyRows() error {
	empty := t.emptyRows
	doubleSpaced := empty.stretches == t.Rows && !empty.delimited
	if empty.first == 0 || t.options.EmptyRows != "" || doubleSpaced {
		return nil
	}
	dated := slices.ContainsFunc(t.Columns, func(c *Column) bool { return c.kind() == &dateKind })
	numbered := len(t.Columns) > 1 && t.Columns[0].kind() == &numberKind && !t.Columns[0].falls
	counted := false
	for i, c := range t.Columns {
		counted = counted || len(t.Columns) > 1 && !empty.interrupted[i] && c.increments >= max(3, t.Rows/2)
	}
	if dated || counted || numbered && !empty.delimited {
		t.Notes = append(t.Notes, fmt.Sprintf("passed over empty rows, the first in line %d", empty.first))
		return nil
	}
	header := ""
	if t.guessedHeader && t.allText() {
		header = fmt.Sprintf("; also name the columns with --columns, or confirm the header with --header-line %d",
			t.options.HeaderLine)
	}
	return fmt.Errorf("line %d is empty, so it may be a missing step, the end of a sequence or nothing; "+
		"say which with --empty-rows keep, --empty-rows split or --empty-rows skip%s", empty.first, header)
}

// allText reports whether the file's own columns hold neither numbers nor dates.
func (t *Table) allText() bool {
	own := t.Columns
	if t.options.EmptyRows == "split" {
		own = own[:len(own)-2]
	}
	return !slices.ContainsFunc(own, func(c *Column) bool { return c.kind() != nil })
}
