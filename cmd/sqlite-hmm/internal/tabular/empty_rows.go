package tabular

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
)

// emptyRows describes those that rows of data follow.
type emptyRows struct {
	first     int  // the line of the first between rows of data, or 0
	delimited bool // whether some have delimiters, as a row of missing values would
	leading   int  // the first line of those before all data, if they have delimiters
	stretches int  // counting the one after the header
	// interrupted says of each column whether it ever fails to go on by 1 after them.
	interrupted []bool
}

// withEmptyRows returns a visitor that skips the empty rows between others, keeps them, or splits sequences at them.
func (t *Table) withEmptyRows(width int, visit visitor) visitor {
	empty := &t.grid.emptyRows
	*empty = emptyRows{interrupted: make([]bool, width)}
	var pending []int
	var previous []cell
	sequence, position, delimited := 1, 0, false
	return func(line int, cells []cell) error {
		if count, _ := filled(cells); count == 0 {
			pending, delimited = append(pending, line), delimited || len(cells) > 1
			return nil
		}
		cells = padded(cells, width)
		if len(pending) > 0 {
			empty.stretches++
		}
		if len(pending) > 0 && position > 0 {
			empty.first, empty.delimited = cmp.Or(empty.first, pending[0]), empty.delimited || delimited
			for i, cell := range cells {
				before, err := strconv.Atoi(previous[i].text)
				empty.interrupted[i] = empty.interrupted[i] || err != nil || cell.text != strconv.Itoa(before+1)
			}
			sequence, position = sequence+1, 0
		} else if len(pending) > 0 && delimited {
			empty.leading = pending[0]
		}
		for i := 0; i < len(pending) && t.options.EmptyRows == "keep" && (previous != nil || delimited); i++ {
			if err := visit(pending[i], nil); err != nil {
				return err
			}
		}
		pending, delimited, previous = pending[:0], false, append(previous[:0], cells...)
		position++
		if t.options.EmptyRows == "split" {
			t.sequences = sequence
			cells = appendText(cells, strconv.Itoa(t.options.sequencesBefore+sequence), strconv.Itoa(position))
		}
		return visit(line, cells)
	}
}

// settleEmptyRows passes over empty rows only where no step or boundary can be lost by it.
func (t *Table) settleEmptyRows() error {
	empty := t.grid.emptyRows
	if empty.leading > 0 && t.options.EmptyRows == "" {
		t.note("passed over the empty rows from %s %d to the first values; --empty-rows keep makes them missing steps",
			t.noun, empty.leading)
	}
	doubleSpaced := empty.stretches == t.Rows && !empty.delimited
	if empty.first == 0 || t.options.EmptyRows != "" || doubleSpaced {
		return nil
	}
	// A date, or a counter that goes on after the empty rows, shows that no step is missing.
	ordered := false
	for i, c := range t.Columns[:t.grid.width] {
		counts := !empty.interrupted[i] && c.increments >= max(3, t.Rows/2)
		rises := i == 0 && c.evidence() == &c.numbers && !c.falls && !empty.delimited
		ordered = ordered || c.evidence() == &c.dates || t.grid.width > 1 && (counts || rises)
	}
	if ordered {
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
