package tabular

import (
	"fmt"
	"slices"
	"strings"
)

// A grid is what is known of delimited text or a sheet: cells under a header, with whatever people put around them.
type grid struct {
	width         int
	guessedHeader bool
	opening       []string // the first lines, to show where the header is in doubt
	subheader     []int    // the lines between the header and the first number or date
	shortest      record   // the row that leaves out the most fields
	extent        int      // the last column that any row fills
	emptyRows     emptyRows
}

func filled(cells []cell) (count, extent int) {
	for i, cell := range cells {
		if cell.isFilled() {
			count, extent = count+1, i+1
		}
	}
	return count, extent
}

func padded(cells []cell, width int) []cell {
	return append(cells, make([]cell, width-len(cells))...)
}

func countData(cells []cell) (count int) {
	for _, cell := range cells {
		if cell.looksLikeData() {
			count++
		}
	}
	return count
}

// wants reports whether a line is neither above the header nor to be skipped.
func (t *Table) wants(line int) bool { return line >= t.options.HeaderLine && !t.skips(line) }

func (t *Table) visitCells(line int, cells []cell, visit visitor) error {
	for i := range cells {
		cells[i].text = strings.TrimSpace(cells[i].text)
	}
	if !t.wants(line) {
		return nil
	}
	return visit(line, cells)
}

// openGrid names the columns from the first records that are not empty, whose commonest length is given.
// It narrows the table's scan to the rows of data.
func (t *Table) openGrid(records []record, length int) (err error) {
	headerLine := 0
	if t.options.Columns != nil {
		t.addColumns(t.options.Columns, len(t.options.Columns))
	} else {
		err = t.findHeader(records, length)
		headerLine = t.options.HeaderLine
	}
	g, scanAll := &t.grid, t.scan
	g.width = len(t.Columns)
	if err == nil && t.options.EmptyRows == "split" {
		t.addColumns([]string{"sequence", "position"}, 2)
	}
	t.scan = func(visit visitor) error {
		visit = t.withEmptyRows(g.width, visit)
		return scanAll(func(line int, cells []cell) error {
			count, extent := filled(cells)
			switch {
			case line <= headerLine:
				return nil
			case extent > g.width:
				return t.wrongLength(record{line, cells}, "")
			case count > 0 && len(cells) < g.width && (g.shortest.line == 0 || len(cells) < len(g.shortest.cells)):
				g.shortest = record{line, slices.Clone(cells)}
			}
			g.extent = max(g.extent, extent)
			return visit(line, cells[:min(len(cells), g.width)])
		})
	}
	return err
}

func (t *Table) wrongLength(r record, otherRemedy string) error {
	separated := ""
	if t.delimiter != 0 {
		separated = fmt.Sprintf(" separated by %q", t.delimiter)
	}
	return fmt.Errorf("%s %d has %d fields%s, but the header has %d; mend it, %sor leave it out with --skip %[2]d",
		t.noun, r.line, len(r.cells), separated, t.grid.width, otherRemedy)
}

// settleGrid refuses what only the whole file shows to be doubtful.
func (t *Table) settleGrid() error {
	if g := &t.grid; g.shortest.line > 0 && len(g.shortest.cells) < g.extent && !t.options.Ragged {
		return t.wrongLength(g.shortest, "give --ragged if it is the last fields that are absent, ")
	}
	if err := t.settleEmptyRows(); err != nil || !t.grid.guessedHeader {
		return err
	}
	const leastShare = 0.02 // a corpus may well have the word "word" now and then
	for _, c := range t.Columns {
		repeated := c.evidence() == nil && float64(c.ownName) >= leastShare*float64(t.Rows)
		// Files of tagged sentences have no header.
		if repeated || t.options.EmptyRows == "split" && t.allText() {
			return t.doubtHeader("%s %d may be the header or the first row, %q; name the columns with --columns, "+
				"or confirm it with --header-line %[2]d", t.noun, t.options.HeaderLine, c.Name)
		}
	}
	return nil
}
