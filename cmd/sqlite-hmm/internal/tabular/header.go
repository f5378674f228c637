package tabular

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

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
	t.grid.opening = numbered(records)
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
		return cmp.Or(t.nameColumns(r.cells, max(width, extent)), t.findSubheader(records[i+1:]),
			t.checkTitle(records[i:], length))
	}
	return t.doubtHeader("no %s looks like a header; name the columns with --columns, or give --header-line", t.noun)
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
	return t.doubtHeader("%s %d should be the header, but holds data such as %q; name the columns with --columns%s, "+
		"or confirm it with --header-line %[2]d", t.noun, r.line,
		r.cells[slices.IndexFunc(r.cells, cell.looksLikeData)].text, skip)
}

// checkTitle refuses a header that was guessed, if the words after it show that it may be a title or a comment.
func (t *Table) checkTitle(records []record, length int) error {
	isComment := func(r record) bool { return strings.HasPrefix(r.cells[0].text, "#") }
	isTooLong := func(r record) bool {
		_, extent := filled(r.cells)
		return extent > length
	}
	words := records[:1+len(t.grid.subheader)]
	comments := isComment(records[0]) && len(records) > 1 && (len(words) > 1 || isComment(records[1]))
	if t.grid.guessedHeader && (comments || len(words) > 1 && slices.ContainsFunc(words, isTooLong)) {
		return t.doubtHeader("%s %d may be a title or a comment; say which %[1]s names the columns with --header-line",
			t.noun, records[0].line)
	}
	return nil
}

// A HeaderError is a doubt about which line names the columns.
type HeaderError struct {
	error
	Opening []string // the first lines of the file, each after its number
}

func (t *Table) doubtHeader(format string, args ...any) error {
	return &HeaderError{fmt.Errorf(format, args...), t.grid.opening}
}

func numbered(records []record) (lines []string) {
	const mostLines, mostLetters = 8, 100
	for _, r := range records[:min(len(records), mostLines)] {
		lines = append(lines, fmt.Sprintf("%4d  %.*s", r.line, mostLetters, strings.Join(texts(r.cells), " | ")))
	}
	return lines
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
