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

// readCSV visits the records that hold anything, with their cells trimmed.
func (t *Table) readCSV(text io.Reader, delimiter rune, lenient bool, visit visitor) error {
	if delimiter == '\t' && !t.quoted {
		// Programs write tab-separated text without quoting, so there a quote is text.
		return t.lines(text, func(number int, line string) error { return t.visitCells(number, strings.Split(line, "\t"), visit) })
	}
	reader := csv.NewReader(text)
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = delimiter, -1, delimiter != '\t' && delimiter != ' '
	for {
		cells, err := reader.Read()
		malformed, isMalformed := errors.AsType[*csv.ParseError](err)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case isMalformed && (lenient || malformed.Line < t.options.HeaderLine || slices.Contains(t.options.Skip, malformed.StartLine)):
			continue
		case isMalformed:
			return fmt.Errorf(`line %d has a stray or unclosed quote; put the field in quotes and double those within it, as in "5"" nail"`, malformed.StartLine)
		case err != nil:
			return err
		}
		line, _ := reader.FieldPos(0)
		if err := t.visitCells(line, cells, visit); err != nil {
			return err
		}
	}
}

func (t *Table) visitCells(line int, cells []string, visit visitor) error {
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	if count, _ := filled(cells); count == 0 || line < t.options.HeaderLine || slices.Contains(t.options.Skip, line) {
		return nil
	}
	return visit(line, cells)
}

// split returns a sample's records for a delimiter, their commonest length and how many have it.
func (t *Table) split(sample []byte, delimiter rune) (records []record, length, votes int) {
	counts := map[int]int{}
	// A lenient reading of text in memory cannot fail.
	_ = t.readCSV(bytes.NewReader(sample), delimiter, true, func(line int, cells []string) error {
		records = append(records, record{line, cells})
		if counts[len(cells)]++; counts[len(cells)] >= votes {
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
		if delimiters = given; utf8.RuneCountInString(given) != 1 || strings.ContainsAny(given, "\"\r\n") {
			return fmt.Errorf("the delimiter %q must be one character, and no quote or line end", given)
		}
	}
	t.quoted = quotesFields(sample)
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
	t.likelyPoint = delimiter != ';'
	headerLine, err := t.findHeader(records, length)
	t.scan = func(text io.Reader, visit visitor) error {
		return t.readCSV(text, delimiter, false, func(line int, cells []string) error {
			if line <= headerLine {
				return nil
			}
			if _, extent := filled(cells); len(cells) < len(t.Columns) || extent > len(t.Columns) {
				return fmt.Errorf("line %d has %d fields separated by %q, but the header has %d; mend it, or leave it out with --skip %[1]d",
					line, len(cells), delimiter, len(t.Columns))
			}
			return visit(line, cells[:len(t.Columns)])
		})
	}
	return err
}

// quotesFields reports whether tab-separated text uses quotes, if at all, as a spreadsheet does.
func quotesFields(sample []byte) bool {
	reader := csv.NewReader(bytes.NewReader(sample))
	reader.Comma, reader.FieldsPerRecord = '\t', -1
	_, err := reader.ReadAll()
	lone := slices.ContainsFunc([]string{"\t\"\t", "\n\"\t", "\t\"\n"}, func(field string) bool { return bytes.Contains(sample, []byte(field)) })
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
			return 0, fmt.Errorf("line %d should be the header, but holds data such as %q; name the columns with --columns, or confirm it with --header-line %[1]d", r.line, data[0])
		}
		if i > 0 {
			t.Notes = append(t.Notes, fmt.Sprintf("took line %d as the header, and passed over those above it", r.line))
		}
		t.options.HeaderLine = r.line
		return r.line, t.nameColumns(r.cells, max(width, extent))
	}
	return 0, errors.New("no line looks like a header; name the columns with --columns, or give --header-line")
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
