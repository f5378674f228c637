// Package tabular reads CSV, JSON Lines, FASTA and FASTQ files, as people save them, into typed rows.
// Where a file could mean two things it refuses, naming the line and the flag that settles it.
package tabular

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// Options settle what a file leaves open. The zero value settles nothing.
type Options struct {
	Format     string // csv, tsv, jsonl, fasta or fastq
	Encoding   string
	Delimiter  string
	Decimal    string // "." or ","
	Dates      string // dmy, mdy or ymd
	FirstYear  int    // of the hundred that a two-digit year can mean
	Quotes     string // yes or no: whether a quote opens a field
	EmptyRows  string // skip, keep or split
	HeaderLine int
	Columns    []string // for a file without a header
	Skip       []int    // lines
	Missing    []string // further spellings of a missing value
	Text       []string // columns to keep as they are
	Number     []string // columns that are numbers, however much they look like codes
}

// A Table is a file that has been read once and found sound.
type Table struct {
	Columns []*Column
	Rows    int
	Notes   []string // what was assumed or passed over

	file    io.ReadSeeker
	options Options
	scan    func(text io.Reader, visit visitor) error

	delimiter     rune
	quoted        bool // whether fields may be in quotes
	guessedHeader bool
	emptyRows     emptyRows
}

// A visitor takes one record. It may have fewer cells than there are columns.
type visitor func(line int, cells []string) error

const sampleSize = 256 << 10

// Read goes through a file to find its columns and their types. It holds no rows in memory.
func Read(ctx context.Context, file io.ReadSeeker, o Options) (*Table, error) {
	t := &Table{file: file, options: o}
	text, err := t.text()
	if err != nil {
		return nil, err
	}
	sample, err := io.ReadAll(io.LimitReader(text, sampleSize))
	if err != nil {
		return nil, err
	}
	if err := t.chooseFormat(sample); err != nil {
		return nil, err
	}
	var last []string
	lastLine := 0
	err = t.records(ctx, func(line int, cells []string) error {
		if err := t.checkPlace(line, lastLine, cells); err != nil {
			return err
		}
		t.Rows, last, lastLine = t.Rows+1, append(last[:0], cells...), line
		for i, cell := range cells {
			if !utf8.ValidString(cell) {
				return notUTF8(line)
			}
			t.Columns[i].observe(cell, line, &t.options)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if t.Rows == 0 {
		return nil, errors.New("it has no rows of data")
	}
	return t, t.settle(last, lastLine)
}

// checkPlace looks for what only a record's place in the file makes doubtful.
func (t *Table) checkPlace(line, previous int, cells []string) error {
	dashes := slices.Contains(cells, "-") &&
		!slices.ContainsFunc(cells, func(cell string) bool { return cell != "-" && cell != "" })
	if dashes && previous == 0 && !slices.Contains(t.options.Missing, "-") {
		return fmt.Errorf("line %d holds only dashes, so it may be a row of units; leave it out with --skip %[1]d, "+
			"or keep it as missing values with --na -", line)
	}
	return nil
}

func notUTF8(line int) error {
	return fmt.Errorf("line %d is not UTF-8; name the file's encoding, as with --encoding windows-1252", line)
}

func (t *Table) chooseFormat(sample []byte) error {
	format, start := t.options.Format, bytes.TrimSpace(sample)
	firstLine, _, _ := bytes.Cut(start, []byte("\n"))
	switch {
	case len(start) == 0:
		return errors.New("it is empty")
	case bytes.IndexByte(firstLine, 0) >= 0:
		return errors.New("it is not text; save a spreadsheet as CSV, unpack an archive, or name the encoding, " +
			"as with --encoding utf-16le")
	case bytes.HasPrefix(start, []byte("```")):
		return errors.New("it begins with a Markdown code fence; remove the lines with ```")
	case format != "":
	case fastaStart.Match(start):
		format = "fasta"
	case fastqStart.Match(start):
		format = "fastq"
	case start[0] == '{' || start[0] == '[' && bytes.HasPrefix(bytes.TrimSpace(start[1:]), []byte("{")):
		format = "jsonl"
	}
	switch format {
	case "fasta":
		t.useFASTA()
	case "fastq":
		t.useFASTQ()
	case "jsonl":
		t.useJSONLines()
	case "tsv":
		t.options.Delimiter = "\t"
		fallthrough
	default:
		return t.useCSV(sample)
	}
	return nil
}

// text returns the file from its start, in NFC with Unix line ends.
func (t *Table) text() (io.Reader, error) {
	var decoder transform.Transformer = transform.Nop
	if t.options.Encoding != "" {
		encoding, err := htmlindex.Get(t.options.Encoding)
		if err != nil {
			return nil, fmt.Errorf("encoding %q is unknown; use a name such as windows-1252, shift_jis or utf-16le",
				t.options.Encoding)
		}
		decoder = encoding.NewDecoder()
	}
	_, err := t.file.Seek(0, io.SeekStart)
	return &unixLines{Reader: norm.NFC.Reader(transform.NewReader(t.file, unicode.BOMOverride(decoder)))}, err
}

type unixLines struct {
	io.Reader
	afterReturn bool
}

func (r *unixLines) Read(p []byte) (kept int, err error) {
	n, err := r.Reader.Read(p)
	for _, b := range p[:n] {
		skip := b == '\n' && r.afterReturn
		r.afterReturn = b == '\r'
		if r.afterReturn {
			b = '\n'
		}
		if !skip {
			p[kept], kept = b, kept+1
		}
	}
	return kept, err
}

func (t *Table) records(ctx context.Context, visit visitor) error {
	text, err := t.text()
	if err != nil {
		return err
	}
	return t.scan(text, func(line int, cells []string) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return visit(line, cells)
	})
}

// lines visits the lines that are neither blank nor to be skipped.
func (t *Table) lines(text io.Reader, visit func(number int, line string) error) error {
	scanner := bufio.NewScanner(text)
	scanner.Buffer(nil, 1<<30)
	for number := 1; scanner.Scan(); number++ {
		if line := scanner.Text(); strings.TrimSpace(line) != "" && !slices.Contains(t.options.Skip, number) {
			if err := visit(number, line); err != nil {
				return err
			}
		}
	}
	return scanner.Err()
}

// Each reads the file again and visits its rows, whose values are int64, float64, string or nil.
func (t *Table) Each(ctx context.Context, visit func(row []any) error) error {
	row, width := make([]any, len(t.Columns)), len(t.Columns)
	return t.records(ctx, func(line int, cells []string) error {
		clear(row)
		for i, cell := range cells {
			ok := i < width
			if ok {
				row[i], ok = t.Columns[i].value(cell, &t.options)
			}
			if !ok {
				return fmt.Errorf("line %d changed while the file was being read; import it again", line)
			}
		}
		return visit(row)
	})
}

func (t *Table) column(name string) int {
	return slices.IndexFunc(t.Columns, func(c *Column) bool { return strings.EqualFold(c.Name, name) })
}

func (t *Table) addColumn(name string) {
	isIn := func(names []string) bool {
		return slices.ContainsFunc(names, func(given string) bool { return strings.EqualFold(given, name) })
	}
	t.Columns = append(t.Columns, &Column{Name: name, verbatim: isIn(t.options.Text), numeric: isIn(t.options.Number)})
}
