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
}

// withEmptyRows returns a visitor that skips the empty rows between others, keeps them, or splits sequences at them.
func (t *Table) withEmptyRows(width int, visit visitor) visitor {
	empty := &t.grid.emptyRows
	*empty = emptyRows{}
	var pending []int
	sequence, position, delimited := 1, 0, false
	return func(line int, cells []string) error {
		if count, _ := filled(cells); count == 0 {
			pending, delimited = append(pending, line), delimited || len(cells) > 1
			return nil
		}
		if len(pending) > 0 {
			empty.stretches++
		}
		if len(pending) > 0 && position > 0 {
			empty.first, empty.delimited = cmp.Or(empty.first, pending[0]), empty.delimited || delimited
			sequence, position = sequence+1, 0
			for i := 0; i < len(pending) && t.options.EmptyRows == "keep"; i++ {
				if err := visit(pending[i], nil); err != nil {
					return err
				}
			}
		}
		pending, delimited = pending[:0], false
		position++
		if t.options.EmptyRows == "split" {
			cells = append(padded(cells, width), strconv.Itoa(sequence), strconv.Itoa(position))
		}
		return visit(line, cells)
	}
}

// settleEmptyRows passes over empty rows only where no step or boundary can be lost by it.
func (t *Table) settleEmptyRows() error {
	empty := t.grid.emptyRows
	doubleSpaced := empty.stretches == t.Rows && !empty.delimited
	if empty.first == 0 || t.options.EmptyRows != "" || doubleSpaced {
		return nil
	}
	dated := slices.ContainsFunc(t.Columns, func(c *Column) bool { return c.evidence() == &c.dates })
	first := t.Columns[0]
	if numbered := len(t.Columns) > 1 && first.evidence() == &first.numbers && !first.falls; dated ||
		numbered && !empty.delimited {
		t.note("passed over empty rows, the first in %s %d", t.noun, empty.first)
		return nil
	}
	if t.grid.guessedHeader && t.allText() {
		return fmt.Errorf("%s %d is empty; for sentences of tagged words with no header give --format conll. Otherwise "+
			"say whether it is a missing step, the end of a sequence or nothing with --empty-rows keep, split or skip, "+
			"and confirm the header with --header-line %d", t.noun, empty.first, t.options.HeaderLine)
	}
	return fmt.Errorf("%s %d is empty, so it may be a missing step, the end of a sequence or nothing; "+
		"say which with --empty-rows keep, --empty-rows split or --empty-rows skip", t.noun, empty.first)
}

// allText reports whether the file's own columns hold neither numbers nor dates.
func (t *Table) allText() bool {
	return !slices.ContainsFunc(t.Columns[:t.grid.width], func(c *Column) bool { return c.evidence() != nil })
}
