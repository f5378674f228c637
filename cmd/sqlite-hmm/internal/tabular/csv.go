package tabular

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
)

type record struct {
	line  int
	cells []string
}

func filled(cells []string) (count, extent int) {
	for i, cell := range cells {
		if cell != "" {
			count, extent = count+1, i+1
		}
	}
	return count, extent
}

// readCSV visits each record with its cells trimmed, and each blank line before one with no cells.
func (t *Table) readCSV(text io.Reader, delimiter rune, lenient bool, visit visitor) error {
	next := 1 // the line after the latest record
	take := func(line int, cells []string) error {
		for ; next < line; next++ {
			if err := t.visitCells(next, nil, visit); err != nil {
				return err
			}
		}
		next++
		for _, cell := range cells {
			next += strings.Count(cell, "\n")
		}
		if next > line+1 && !lenient && t.mayBeSeveralRows(cells, next-line) {
			return fmt.Errorf("lines %d to %d are one field in quotes, or rows that have a quote in their text; "+
				"say which with --quotes yes or --quotes no", line, next-1)
		}
		return t.visitCells(line, cells, visit)
	}
	if t.options.Quotes == "no" || delimiter == '\t' && !t.quoted {
		return t.lines(text, func(number int, line string) error {
			if delimiter == ' ' {
				return take(number, strings.Fields(line))
			}
			return take(number, strings.Split(line, string(delimiter)))
		})
	}
	reader := csv.NewReader(text)
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = delimiter, -1, delimiter != '\t'
	for {
		cells, err := reader.Read()
		malformed, isMalformed := errors.AsType[*csv.ParseError](err)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case isMalformed && (lenient || malformed.Line < t.options.HeaderLine ||
			slices.Contains(t.options.Skip, malformed.StartLine)):
			next = malformed.Line + 1
			continue
		case isMalformed:
			return fmt.Errorf(`line %d has a stray or unclosed quote; put the field in quotes and double those within it, `+
				`as in "5"" nail", `+
				"or if no field is in quotes give --quotes no", malformed.StartLine)
		case err != nil:
			return err
		}
		line, _ := reader.FieldPos(0)
		if err := take(line, cells); err != nil {
			return err
		}
	}
}

// mayBeSeveralRows reports whether each line of a record would make a row, were its quotes text.
// Programs write lists of tokens, and tab-separated text, without quoting.
func (t *Table) mayBeSeveralRows(cells []string, lines int) bool {
	separators := strings.Count(strings.Join(cells, "\t"), "\t")
	return t.options.Quotes == "" && (t.delimiter == '\t' || len(t.Columns) == 1) && separators == lines*(len(t.Columns)-1)
}

func (t *Table) visitCells(line int, cells []string, visit visitor) error {
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	if line < t.options.HeaderLine || slices.Contains(t.options.Skip, line) {
		return nil
	}
	return visit(line, cells)
}

// split returns a sample's records for a delimiter, their commonest length and how many have it.
func (t *Table) split(sample []byte, delimiter rune) (records []record, length, votes int) {
	counts := map[int]int{}
	// A lenient reading of text in memory cannot fail.
	_ = t.readCSV(bytes.NewReader(sample), delimiter, true, func(line int, cells []string) error {
		if count, _ := filled(cells); count == 0 {
			return nil
		}
		records = append(records, record{line, cells})
		counts[len(cells)]++
		if counts[len(cells)] >= votes {
			length, votes = len(cells), counts[len(cells)]
		}
		return nil
	})
	return records, length, votes
}

func (t *Table) useCSV(sample []byte) error {
	if end := bytes.LastIndexByte(sample, '\n'); len(sample) == sampleSize && end > 0 {
		sample = sample[:end]
	}
	delimiters := "\t;|,"
	if first, _, _ := bytes.Cut(sample, []byte("\n")); bytes.HasPrefix(first, []byte("sep=")) && len(first) > len("sep=") {
		delimiters, t.options.HeaderLine = string(first[len("sep="):][:1]), max(2, t.options.HeaderLine)
	}
	if given := strings.Replace(t.options.Delimiter, `\t`, "\t", 1); given != "" {
		delimiters = given
		if utf8.RuneCountInString(given) != 1 || strings.ContainsAny(given, "\"\r\n") {
			return fmt.Errorf("the delimiter %q must be one character, and no quote or line end", given)
		}
	}
	t.quoted = t.options.Quotes == "yes" || quotesFields(sample)
	var records []record
	var delimiter rune
	length, mostVotes := 0, -1
	for _, candidate := range delimiters {
		found, foundLength, votes := t.split(sample, candidate)
		if foundLength == 1 {
			votes = 0
		}
		// With one column any delimiter would do; the comma at least catches rows that are too long.
		if votes > mostVotes || mostVotes == 0 && candidate == ',' {
			records, delimiter, length, mostVotes = found, candidate, foundLength, votes
		}
	}
	if length == 1 && len(delimiters) > 1 {
		spaced, spacedLength, err := t.splitAtSpaces(sample, records)
		if err != nil {
			return err
		}
		if spaced != nil {
			records, delimiter, length = spaced, ' ', spacedLength
		}
	}
	t.delimiter = delimiter
	headerLine, err := t.findHeader(records, length)
	width := len(t.Columns)
	if err == nil && t.options.EmptyRows == "split" {
		err = t.nameColumns([]string{"sequence", "position"}, 2)
	}
	t.scan = func(text io.Reader, visit visitor) error {
		visit = t.withEmptyRows(width, visit)
		return t.readCSV(text, delimiter, false, func(line int, cells []string) error {
			count, extent := filled(cells)
			switch {
			case line <= headerLine:
				return nil
			case count > 0 && (len(cells) < width || extent > width):
				return fmt.Errorf("line %d has %d fields separated by %q, but the header has %d; mend it, "+
					"or leave it out with --skip %[1]d",
					line, len(cells), delimiter, width)
			}
			return visit(line, cells[:min(len(cells), width)])
		})
	}
	return err
}

// splitAtSpaces returns the records of a file that seemed to have one column, if spaces separate several.
func (t *Table) splitAtSpaces(sample []byte, whole []record) (records []record, length int, err error) {
	records, length, votes := t.split(sample, ' ')
	if length < 2 || 2*votes <= len(records) || looksLikeData(whole[len(whole)-1].cells[0]) {
		return nil, 0, nil
	}
	last := records[len(records)-1]
	numbers, headed := countData(last.cells), len(records[0].cells) == length
	switch {
	case numbers > 1, numbers == 1 && headed:
		return records, length, nil
	case headed:
		return nil, 0, fmt.Errorf("line %d is one value, or %d separated by spaces; say which with --delimiter , "+
			"or --delimiter ' '", last.line, length)
	}
	return nil, 0, nil
}

func countData(cells []string) (count int) {
	for _, cell := range cells {
		if looksLikeData(cell) {
			count++
		}
	}
	return count
}

// quotesFields reports whether tab-separated text uses quotes, if at all, as a spreadsheet does.
func quotesFields(sample []byte) bool {
	reader := csv.NewReader(bytes.NewReader(sample))
	reader.Comma, reader.FieldsPerRecord = '\t', -1
	_, err := reader.ReadAll()
	lone := slices.ContainsFunc([]string{"\t\"\t", "\n\"\t", "\t\"\n"},
		func(field string) bool { return bytes.Contains(sample, []byte(field)) })
	return err == nil && !lone
}

// findHeader takes the first record that spans the table and is mostly filled in. It returns that line.
func (t *Table) findHeader(records []record, length int) (int, error) {
	if t.options.Columns != nil {
		return 0, t.nameColumns(t.options.Columns, len(t.options.Columns))
	}
	width := 0
	for _, r := range records {
		if _, extent := filled(r.cells); len(r.cells) == length {
			width = max(width, extent)
		}
	}
	for i, r := range records {
		count, extent := filled(r.cells)
		unnamedIndex := r.cells[0] == "" && count == width-1
		if r.line != t.options.HeaderLine && (len(r.cells) < width || 2*count <= width && !unnamedIndex) {
			continue
		}
		data := slices.DeleteFunc(slices.Clone(r.cells), func(cell string) bool { return !looksLikeData(cell) })
		if r.line != t.options.HeaderLine && 2*len(data) >= count {
			return 0, fmt.Errorf("line %d should be the header, but holds data such as %q; name the columns with --columns, "+
				"or confirm it with --header-line %[1]d", r.line, data[0])
		}
		if i > 0 {
			t.Notes = append(t.Notes, fmt.Sprintf("took line %d as the header, and passed over those above it", r.line))
		}
		t.guessedHeader = r.line != t.options.HeaderLine
		t.options.HeaderLine = r.line
		return r.line, t.nameColumns(r.cells, max(width, extent))
	}
	return 0, errors.New("no line looks like a header; name the columns with --columns, or give --header-line")
}

// settleHeader refuses a header of words that may as well be the first row.
func (t *Table) settleHeader() error {
	const leastShare = 0.02 // a corpus may well have the word "word" now and then
	if !t.guessedHeader {
		return nil
	}
	for _, c := range t.Columns {
		repeated := c.kind() == nil && float64(c.ownName) >= leastShare*float64(t.Rows)
		// Files of tagged sentences have no header.
		if repeated || t.options.EmptyRows == "split" && t.allText() {
			return fmt.Errorf("line %d may be the header or the first row, %q; name the columns with --columns, "+
				"or confirm it with --header-line %[1]d",
				t.options.HeaderLine, c.Name)
		}
	}
	return nil
}

func (t *Table) nameColumns(names []string, width int) error {
	for i := range width {
		name := fmt.Sprint("column", i+1)
		if i < len(names) && names[i] != "" {
			name = names[i]
		}
		if !utf8.ValidString(name) {
			return notUTF8(t.options.HeaderLine)
		}
		if t.column(name) >= 0 {
			return fmt.Errorf("two columns are named %q; rename one, or if the header is further down give --header-line", name)
		}
		t.addColumn(name)
	}
	return nil
}
