package tabular

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A grid is what is known of delimited text or a sheet: cells under a header, with whatever people put around them.
type grid struct {
	width         int
	guessedHeader bool
	subheader     []int  // the lines between the header and the first number or date
	shortest      record // the row that leaves out the most fields
	extent        int    // the last column that any row fills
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
		err = t.addColumns(t.options.Columns, len(t.options.Columns))
	} else {
		err = t.findHeader(records, length)
		headerLine = t.options.HeaderLine
	}
	g, scanAll := &t.grid, t.scan
	g.width = len(t.Columns)
	if err == nil && t.options.EmptyRows == "split" {
		err = t.addColumns([]string{"sequence", "position"}, 2)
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

// mainTable returns where the records of the main table begin, if a smaller one and an empty row come before it.
func mainTable(records []record) int {
	for i := 1; 2*i < len(records); i++ {
		_, above := filled(records[0].cells)
		count, extent := filled(records[i].cells)
		isHeader := count == extent && countData(records[i].cells) == 0 && countData(records[i+1].cells) > 0
		if records[i].line > records[i-1].line+1 && extent > 1 && extent < above && isHeader {
			return i
		}
	}
	return 0
}

// findHeader takes the first record that spans the table and is mostly filled in.
func (t *Table) findHeader(records []record, length int) error {
	first, width := 0, 0
	if t.options.HeaderLine == 0 {
		first = mainTable(records)
	}
	for _, r := range records[first:] {
		if _, extent := filled(r.cells); len(r.cells) == length {
			width = max(width, extent)
		}
	}
	for i := first; i < len(records); i++ {
		r, given := records[i], records[i].line == t.options.HeaderLine
		count, extent := filled(r.cells)
		unnamedIndex := !r.cells[0].isFilled() && count == width-1
		if !given && (len(r.cells) < width || 2*count <= width && !unnamedIndex) {
			continue
		}
		if err := t.checkHeader(records, i, width); err != nil && !given {
			return err
		}
		if i > 0 {
			t.note("took %s %d as the header, and passed over those above it", t.noun, r.line)
		}
		t.grid.guessedHeader, t.options.HeaderLine = !given, r.line
		return cmp.Or(t.nameColumns(r.cells, max(width, extent)), t.findSubheader(records[i+1:]))
	}
	return errors.New("no line looks like a header; name the columns with --columns, or give --header-line")
}

// checkHeader refuses a record that may be the first row, of a file with no header or with one that lacks some names.
func (t *Table) checkHeader(records []record, i, width int) error {
	r := records[i]
	count, _ := filled(r.cells)
	holdsData := 2*countData(r.cells) >= count
	var above []int
	for _, passed := range records[:i] {
		above = append(above, passed.line)
	}
	if i > 0 && records[i-1].line == r.line-1 {
		names := texts(records[i-1].cells)
		likeTheRows := countData(records[len(records)-1].cells) == 0 && len(names) == width-1
		if len(names) > 1 && len(names) < width && (holdsData || likeTheRows) {
			for len(names) < width {
				names = append(names, numberedName(len(names)))
			}
			return fmt.Errorf("%s %d names %d columns, but the rows have %d; name them all, in their order, as with "+
				"--skip %s --columns %q", t.noun, r.line-1, len(records[i-1].cells), width, list(above), strings.Join(names, ","))
		}
	}
	if !holdsData {
		return nil
	}
	skip := ""
	if above != nil {
		skip = " and --skip " + list(above)
	}
	return fmt.Errorf("%s %d should be the header, but holds data such as %q; name the columns with --columns%s, "+
		"or confirm it with --header-line %[2]d", t.noun, r.line,
		r.cells[slices.IndexFunc(r.cells, cell.looksLikeData)].text, skip)
}

func list(lines []int) string {
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = strconv.Itoa(line)
	}
	return strings.Join(texts, ",")
}

// findSubheader notes the first few rows if they hold no data, since they may be units or more of the header.
func (t *Table) findSubheader(rows []record) error {
	const mostLines = 5
	for _, r := range rows[:min(len(rows), mostLines)] {
		dashes := !slices.ContainsFunc(r.cells, func(c cell) bool { return c.isFilled() && c.text != "-" })
		switch {
		case dashes && t.grid.subheader == nil && !slices.Contains(t.options.Missing, "-"):
			return fmt.Errorf("%s %d holds only dashes, so it may be a row of units; leave it out with --skip %[2]d, "+
				"or keep it as missing values with --na -", t.noun, r.line)
		case countData(r.cells) > 0:
			return nil
		}
		t.grid.subheader = append(t.grid.subheader, r.line)
	}
	t.grid.subheader = nil
	return nil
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
			return fmt.Errorf("%s %d may be the header or the first row, %q; name the columns with --columns, "+
				"or confirm it with --header-line %[2]d", t.noun, t.options.HeaderLine, c.Name)
		}
	}
	return nil
}
