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

// readCSV visits each record with its cells trimmed, and each blank line before one with no cells.
func (t *Table) readCSV(text io.Reader, delimiter rune, lenient bool, visit visitor) error {
	next := 1 // the line after the latest record
	var cells []cell
	take := func(line, lastLine int, fields []string) error {
		for ; next < line; next++ {
			if err := t.visitCells(next, nil, visit); err != nil {
				return err
			}
		}
		next = lastLine + 1
		if next > line+1 && !lenient && t.mayBeSeveralRows(fields, next-line) {
			return fmt.Errorf("lines %d to %d are one field in quotes, or rows that have a quote in their text; "+
				"say which with --quotes yes or --quotes no", line, next-1)
		}
		cells = appendText(cells[:0], fields...)
		return t.visitCells(line, cells, visit)
	}
	if t.options.Quotes == "no" || delimiter == '\t' && !t.quoted {
		return t.lines(text, func(number int, line string) error {
			if delimiter == ' ' {
				return take(number, number, strings.Fields(line))
			}
			return take(number, number, strings.Split(line, string(delimiter)))
		})
	}
	reader := csv.NewReader(text)
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = delimiter, -1, delimiter != '\t'
	reader.ReuseRecord = true
	for {
		fields, err := reader.Read()
		switch malformed, isMalformed := errors.AsType[*csv.ParseError](err); {
		case err == nil:
		case errors.Is(err, io.EOF):
			return nil
		case isMalformed && (lenient || malformed.Line < t.options.HeaderLine || t.skips(malformed.StartLine)):
			next = malformed.Line + 1
			continue
		case isMalformed:
			return fmt.Errorf(`line %d has a stray or unclosed quote; put the field in quotes and double those within it, `+
				`as in "5"" nail", or if no field is in quotes give --quotes no`, malformed.StartLine)
		default:
			return err
		}
		line, _ := reader.FieldPos(0)
		lastField, _ := reader.FieldPos(len(fields) - 1)
		if err := take(line, lastField+strings.Count(fields[len(fields)-1], "\n"), fields); err != nil {
			return err
		}
	}
}

// mayBeSeveralRows reports whether each line of a record would make a row, were its quotes text.
// Programs write lists of tokens, and tab-separated text, without quoting.
func (t *Table) mayBeSeveralRows(fields []string, lines int) bool {
	separators := strings.Count(strings.Join(fields, "\t"), "\t")
	return t.options.Quotes == "" && (t.delimiter == '\t' || len(t.Columns) == 1) && separators == lines*(len(t.Columns)-1)
}

// split returns a sample's records for a delimiter, their commonest length and how many have it.
func (t *Table) split(sample []byte, delimiter rune) (records []record, length, votes int) {
	counts := map[int]int{}
	// A lenient reading of text in memory cannot fail.
	_ = t.readCSV(bytes.NewReader(sample), delimiter, true, func(line int, cells []cell) error {
		if count, _ := filled(cells); count == 0 {
			return nil
		}
		records = append(records, record{line, slices.Clone(cells)})
		counts[len(cells)]++
		if counts[len(cells)] >= votes {
			length, votes = len(cells), counts[len(cells)]
		}
		return nil
	})
	return records, length, votes
}

func (t *Table) openCSV(sample []byte) error {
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
	t.scanText(func(text io.Reader, visit visitor) error { return t.readCSV(text, delimiter, false, visit) })
	return t.openGrid(records, length)
}

// splitAtSpaces returns the records of a file that seemed to have one column, if spaces separate several.
func (t *Table) splitAtSpaces(sample []byte, whole []record) (records []record, length int, err error) {
	records, length, votes := t.split(sample, ' ')
	if length < 2 || 2*votes <= len(records) || whole[len(whole)-1].cells[0].looksLikeData() {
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

// quotesFields reports whether tab-separated text uses quotes, if at all, as a spreadsheet does.
func quotesFields(sample []byte) bool {
	reader := csv.NewReader(bytes.NewReader(sample))
	reader.Comma, reader.FieldsPerRecord = '\t', -1
	_, err := reader.ReadAll()
	lone := slices.ContainsFunc([]string{"\t\"\t", "\n\"\t", "\t\"\n"},
		func(field string) bool { return bytes.Contains(sample, []byte(field)) })
	return err == nil && !lone
}
