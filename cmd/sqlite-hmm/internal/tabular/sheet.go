package tabular

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/instant"
)

const mostSheetRows, mostSheetColumns = 1 << 20, 1 << 14

type sheet struct {
	*Table
	book   *workbook
	part   string
	merges []merge // in order of their first rows
	margin int     // the empty columns to the left of the table
}

// A merge is a block of cells that show the value of the first. Its rows and columns count from 1.
type merge struct {
	top, bottom, left, right int
	value                    cell
}

type sheetRow struct {
	Line  int         `xml:"r,attr"`
	Cells []sheetCell `xml:"c"`
}

type sheetCell struct {
	Address string    `xml:"r,attr"`
	Style   uint      `xml:"s,attr"`
	Type    string    `xml:"t,attr"`
	Formula *struct{} `xml:"f"`
	Value   string    `xml:"v"`
	Inline  *richText `xml:"is"`
}

var errEnough = errors.New("the sample is complete")

// openSheet finds a sheet's header and rows as it would those of delimited text.
func (t *Table) openSheet() error {
	book, err := readWorkbook(t.file)
	if err != nil {
		return err
	}
	name, part, err := book.findSheet(t.options.Sheet)
	if err != nil {
		return err
	}
	if t.options.Sheet == "" && len(book.Sheets) > 1 {
		t.note("read the sheet %q; --sheet chooses among %q", name, book.sheetNames())
	}
	s := &sheet{Table: t, book: book, part: part}
	if err := s.findMerges(); err != nil {
		return unreadable(err)
	}
	t.noun, t.scan = "row", s.read
	t.options.Ragged = true // a sheet does not store a row's last cells if they are empty

	const sampleRows = 1000
	var records []record
	width := 0
	err = s.read(func(line int, cells []cell) error {
		if count, _ := filled(cells); count > 0 {
			records, width = append(records, record{line, slices.Clone(cells)}), max(width, len(cells))
		}
		if len(records) == sampleRows {
			return errEnough
		}
		return nil
	})
	if err != nil && !errors.Is(err, errEnough) {
		return err
	}
	if records == nil {
		return fmt.Errorf("sheet %q is empty; choose among %q with --sheet", name, book.sheetNames())
	}
	if t.options.Columns == nil {
		s.margin = width
		for _, r := range records {
			s.margin = min(s.margin, max(0, slices.IndexFunc(r.cells, cell.isFilled)))
		}
	}
	for i := range records {
		records[i].cells = padded(records[i].cells, width)[s.margin:]
	}
	return t.openGrid(records, width-s.margin)
}

var mergeTag = regexp.MustCompile(`<(?:\w+:)?mergeCell\s+ref\s*=\s*["'](\w+):(\w+)`)

// findMerges looks only at the bytes of tags, since merges are listed after the rows, and parsing those is slow.
func (s *sheet) findMerges() error {
	content, err := s.book.open(s.part)
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }() // it only releases buffers
	for tags := bufio.NewReaderSize(content, readSize); err == nil || errors.Is(err, bufio.ErrBufferFull); {
		var tag []byte
		if tag, err = tags.ReadSlice('>'); !bytes.Contains(tag, []byte("mergeCell")) {
			continue
		}
		if corners := mergeTag.FindSubmatch(tag); corners != nil {
			var m merge
			m.left, m.top = locate(string(corners[1]))
			m.right, m.bottom = locate(string(corners[2]))
			if min(m.left, m.top) < 1 || m.right < m.left || m.bottom < m.top {
				return fmt.Errorf("it merges the cells %s to %s", corners[1], corners[2])
			}
			s.merges = append(s.merges, m)
		}
	}
	slices.SortFunc(s.merges, func(a, b merge) int { return cmp.Compare(a.top, b.top) })
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// locate returns the column and the row of an address such as AB12. Either is 0 if it is not valid.
func locate(address string) (column, row int) {
	for ; address != "" && isLetter(address[0]); address = address[1:] {
		if column = 26*column + int(address[0]|0x20-'a') + 1; column > mostSheetColumns {
			return 0, 0
		}
	}
	row, _ = strconv.Atoi(address)
	return column, row
}

func (s *sheet) read(visit visitor) error {
	var cells []cell
	var open []merge
	line, waiting := 0, s.merges
	return eachElement(s.book, s.part, "row", func(row *sheetRow) (err error) {
		next := cmp.Or(row.Line, line+1)
		if next <= line || next > mostSheetRows {
			return unreadable(fmt.Errorf("row %d follows row %d", next, line))
		}
		for line++; line < next; line++ {
			if err := s.visitCells(line, nil, visit); err != nil {
				return err
			}
		}
		if cells, err = s.appendRow(cells[:0], line, row.Cells); err != nil {
			return err
		}
		for ; len(waiting) > 0 && waiting[0].top <= line; waiting = waiting[1:] {
			if m := waiting[0]; m.top == line && m.left <= len(cells) {
				m.value = cells[m.left-1]
				open = append(open, m)
			}
		}
		open = slices.DeleteFunc(open, func(m merge) bool { return m.bottom < line })
		cells = s.fill(line, cells, open)
		margin := min(s.margin, len(cells))
		if i := slices.IndexFunc(cells[:margin], cell.isFilled); i >= 0 && s.wants(line) {
			return fmt.Errorf("row %d has %q to the left of the table; give that column a heading, or leave the row out "+
				"with --skip %[1]d", line, cells[i].text)
		}
		return s.visitCells(line, cells[margin:], visit)
	})
}

// fill gives the empty cells of a row the values that are merged into them.
// A row with nothing of its own stays empty, or a record that is two rows high would count twice.
func (s *sheet) fill(line int, cells []cell, merges []merge) []cell {
	if !slices.ContainsFunc(cells, cell.isFilled) {
		return cells
	}
	for _, m := range merges {
		if m.top <= s.options.HeaderLine && s.options.HeaderLine < line { // a tall heading is no value
			continue
		}
		last := m.left // a title or a heading that is spread over columns names only one
		if m.top > s.options.HeaderLine {
			last = max(last, min(m.right, s.margin+s.grid.width))
		}
		cells = padded(cells, max(last, len(cells)))
		for i := m.left - 1; i < last; i++ {
			if !cells[i].isFilled() {
				cells[i] = m.value
			}
		}
	}
	return cells
}

func (s *sheet) appendRow(cells []cell, line int, stored []sheetCell) ([]cell, error) {
	column := 0
	for i := range stored {
		c := &stored[i]
		if column++; c.Address != "" {
			column, _ = locate(c.Address)
		}
		value, ok := s.book.value(c)
		switch {
		case !ok || column <= len(cells):
			return nil, unreadable(fmt.Errorf("cell %d of row %d is damaged", i+1, line))
		case s.book.lacksResult(c) && s.wants(line):
			return nil, fmt.Errorf("row %d, column %d has a formula that was never computed; open the workbook in a "+
				"spreadsheet and save it, or leave the row out with --skip %[1]d", line, column)
		case value.isFilled():
			cells = append(padded(cells, column-1), value)
		}
	}
	return cells, nil
}

// lacksResult knows that a program which cannot compute writes nothing, or writes 0 and asks for a calculation.
func (b *workbook) lacksResult(c *sheetCell) bool {
	return c.Formula != nil && c.Inline == nil &&
		(c.Value == "" && c.Type != "str" || c.Value == "0" && b.Calculation.Pending)
}

// value leaves text untyped, since people type numbers and dates into cells of text.
func (b *workbook) value(c *sheetCell) (_ cell, ok bool) {
	shown, text := asNumber, strings.TrimSpace(c.Value)
	if c.Style < uint(len(b.styles)) {
		shown = b.styles[c.Style]
	}
	switch {
	case c.Inline != nil:
		return cell{text: c.Inline.String()}, true
	case text == "", c.Type == "str", c.Type == "inlineStr", c.Type == "e":
		return cell{text: unescape(text)}, true
	case c.Type == "s":
		i, err := strconv.Atoi(text)
		if err != nil || i < 0 || i >= len(b.strings) {
			return cell{}, false
		}
		return cell{text: b.strings[i]}, true
	case c.Type == "b":
		truth, err := strconv.ParseBool(text)
		return cell{text: strings.ToUpper(strconv.FormatBool(truth))}, err == nil
	case c.Type == "d":
		at, ok := instant.Parse(text)
		if !at.HasDate {
			return momentCell(at.Time(), isoClock), ok
		}
		return shown.moment(at.Time()), ok
	}
	x, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil, c.Style >= uint(max(1, len(b.styles))):
		return cell{}, false
	case shown != asNumber:
		return shown.serial(x, b.Properties.From1904), true
	case isInteger(text):
		return cell{text, numberCell}, true
	}
	return floatCell(x, 64), true
}
