package main

import (
	"bufio"
	sqldriver "database/sql/driver"
	"encoding/csv"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/mattn/go-sqlite3"
	"github.com/rivo/uniseg"
	"github.com/spf13/cobra"
)

// query visits the names of the columns, and then each row: int64, float64, string, []byte or nil.
func (db *database) query(sql string, args []any, begin func(columns []string), visit func(row []any) error) error {
	return db.Raw(func(conn any) (err error) {
		named := make([]sqldriver.NamedValue, len(args))
		for i, arg := range args {
			named[i] = sqldriver.NamedValue{Ordinal: i + 1, Value: arg}
		}
		rows, err := conn.(*sqlite3.SQLiteConn).QueryContext(db.ctx, sql, named)
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, rows.Close()) }()
		// Going by these, the driver would turn a DATE or BOOLEAN column into something else than it holds.
		clear(rows.(*sqlite3.SQLiteRows).DeclTypes())
		begin(rows.Columns())
		values, row := make([]sqldriver.Value, len(rows.Columns())), make([]any, len(rows.Columns()))
		for err == nil {
			if err = rows.Next(values); errors.Is(err, io.EOF) {
				return nil
			} else if err == nil {
				for i, value := range values {
					row[i] = value
				}
				err = visit(row)
			}
		}
		return err
	})
}

func formatFlag(cmd *cobra.Command, format *string) {
	*format = "table"
	choiceFlag(cmd, format, "format", "how to print the rows", "table", "csv", "json")
}

// print writes a query's rows. A statement without columns prints nothing.
func (db *database) print(to io.Writer, format, sql string, args ...any) error {
	out := bufio.NewWriter(to)
	var p printer = &grid{}
	switch format {
	case "csv":
		p = &csvPrinter{csv.NewWriter(out)}
	case "json":
		p = &jsonPrinter{out: out}
	}
	hasColumns := false
	err := db.query(sql, args, func(columns []string) {
		hasColumns = len(columns) > 0
		if hasColumns {
			p.begin(columns)
		}
	}, p.row)
	if err != nil || !hasColumns {
		return err
	}
	p.end(out)
	return out.Flush()
}

// A printer writes through a buffer, which keeps the first error.
type printer interface {
	begin(columns []string)
	row(values []any) error
	end(out *bufio.Writer)
}

func plain(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case []byte:
		return hex.EncodeToString(value)
	case float64:
		if size := math.Abs(value); size >= 1e-5 && size < 1e21 {
			return strconv.FormatFloat(value, 'f', -1, 64)
		}
	}
	return fmt.Sprint(value)
}

type csvPrinter struct{ *csv.Writer }

// inert keeps a spreadsheet from running text as a formula.
func inert(text string) string {
	if _, err := strconv.ParseFloat(text, 64); err != nil && text != "" &&
		strings.ContainsRune("=+-@\t\r", rune(text[0])) {
		return "'" + text
	}
	return text
}

func (p *csvPrinter) begin(columns []string) { _ = p.row(anys(columns)) }

func (p *csvPrinter) row(values []any) error {
	cells := make([]string, len(values))
	for i, value := range values {
		cells[i] = inert(plain(value))
	}
	return p.Write(cells)
}

func (p *csvPrinter) end(*bufio.Writer) { p.Flush() }

func anys(texts []string) (values []any) {
	for _, text := range texts {
		values = append(values, text)
	}
	return values
}

// jsonPrinter writes an array of objects, one to a line, with the keys in order.
type jsonPrinter struct {
	out     *bufio.Writer
	keys    []string
	started bool
}

func asJSON(value any) string {
	switch typed := value.(type) {
	case float64:
		value = max(-1e308, min(typed, 1e308)) // JSON has no infinity
	case []byte:
		value = plain(value)
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // a finite SQL value cannot fail
	return strings.TrimSuffix(text.String(), "\n")
}

func (p *jsonPrinter) begin(columns []string) {
	for _, column := range columns {
		p.keys = append(p.keys, asJSON(column))
	}
}

func (p *jsonPrinter) row(values []any) error {
	members, lead := make([]string, len(values)), "[{"
	for i, value := range values {
		members[i] = p.keys[i] + ":" + asJSON(value)
	}
	if p.started {
		lead = ",\n{"
	}
	p.started = true
	_, err := p.out.WriteString(lead + strings.Join(members, ",") + "}")
	return err
}

func (p *jsonPrinter) end(out *bufio.Writer) {
	if !p.started {
		_ = out.WriteByte('[')
	}
	_, _ = out.WriteString("]\n")
}

// printable spells out the characters with which text could take over a terminal.
func printable(text string) string {
	if !strings.ContainsFunc(text, unicode.IsControl) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) {
			safe.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// A grid aligns columns for people, with numbers on the right and fractions shortened.
type grid struct {
	rows    [][]string
	numeric []bool
}

func (g *grid) begin(columns []string) {
	g.numeric = make([]bool, len(columns))
	_ = g.row(anys(columns))
}

func (g *grid) row(values []any) error {
	cells := make([]string, len(values))
	for i, value := range values {
		switch cells[i] = printable(plain(value)); value := value.(type) {
		case float64:
			g.numeric[i] = true
			if len(cells[i]) > 10 {
				cells[i] = rounded(value, 6)
			}
		case int64, int, figure:
			g.numeric[i] = true
		}
	}
	g.rows = append(g.rows, cells)
	return nil
}

// A figure is a number that is already written out.
type figure string

// rounded keeps so many significant digits, and all those before the point.
func rounded(x float64, digits int) string {
	if size := math.Abs(x); size >= math.Pow10(digits) && size < 1e15 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', digits, 64)
}

func (g *grid) end(out *bufio.Writer) {
	widths := make([]int, len(g.numeric))
	for _, row := range g.rows {
		for i, cell := range row {
			widths[i] = max(widths[i], uniseg.StringWidth(cell))
		}
	}
	for _, row := range g.rows {
		for i, cell := range row {
			if padding := strings.Repeat(" ", widths[i]-uniseg.StringWidth(cell)); g.numeric[i] {
				row[i] = padding + cell
			} else {
				row[i] = cell + padding
			}
		}
		_, _ = out.WriteString(strings.TrimRight(strings.Join(row, "  "), " ") + "\n")
	}
}
