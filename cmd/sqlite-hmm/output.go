package main

import (
	"bufio"
	"encoding/csv"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
	"github.com/spf13/cobra"
)

func formatFlag(cmd *cobra.Command, format *string) {
	*format = "table"
	choiceFlag(cmd, format, "format", "how to print the rows", "table", "csv", "json")
}

// print writes a query's rows. A statement without columns prints nothing.
func (db *database) print(to io.Writer, format, sql string, args ...any) error {
	out := bufio.NewWriterSize(to, 64<<10)
	var p printer = &grid{}
	switch format {
	case "csv":
		p = &csvPrinter{Writer: csv.NewWriter(out)}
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
	if text, ok := value.(string); ok {
		return text
	}
	return string(appendPlain(nil, value))
}

func appendPlain(text []byte, value any) []byte {
	switch value := value.(type) {
	case nil:
		return text
	case []byte:
		return hex.AppendEncode(text, value)
	case int64:
		return strconv.AppendInt(text, value, 10)
	case float64:
		if size := math.Abs(value); size >= 1e-5 && size < 1e21 {
			return strconv.AppendFloat(text, value, 'f', -1, 64)
		}
		return strconv.AppendFloat(text, value, 'g', -1, 64)
	}
	return fmt.Append(text, value)
}

type csvPrinter struct {
	*csv.Writer
	cells  []string
	digits []byte
}

// inert keeps a spreadsheet from running text as a formula.
func inert(text string) string {
	if text != "" && strings.ContainsRune("=+-@\t\r", rune(text[0])) {
		if _, err := strconv.ParseFloat(text, 64); err != nil {
			return "'" + text
		}
	}
	return text
}

func (p *csvPrinter) begin(columns []string) { _ = p.row(anys(columns)) }

func (p *csvPrinter) row(values []any) error {
	p.cells = p.cells[:0]
	for _, value := range values {
		if text, ok := value.(string); ok {
			p.cells = append(p.cells, inert(text))
		} else {
			p.digits = appendPlain(p.digits[:0], value)
			p.cells = append(p.cells, string(p.digits))
		}
	}
	return p.Write(p.cells)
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
