// Package output writes rows, numbers and progress for people and for programs.
package output

import (
	"bufio"
	"encoding/csv"
	"io"
	"strconv"
	"strings"
)

// A Query visits the names of its columns, and then each row.
type Query func(begin func(columns []string), visit func(row []any) error) error

// Print writes a query's rows. A statement without columns prints nothing.
func Print(to io.Writer, format string, query Query) error {
	out := bufio.NewWriterSize(to, 64<<10)
	var p printer = &Grid{}
	switch format {
	case "csv":
		p = &csvPrinter{Writer: csv.NewWriter(out)}
	case "json":
		p = &jsonPrinter{out: out}
	}
	hasColumns := false
	err := query(func(columns []string) {
		hasColumns = len(columns) > 0
		if hasColumns {
			p.Begin(columns)
		}
	}, p.Row)
	if err != nil || !hasColumns {
		return err
	}
	p.End(out)
	return out.Flush()
}

// A printer writes through a buffer, which keeps the first error.
type printer interface {
	Begin(columns []string)
	Row(values []any) error
	End(out *bufio.Writer)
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

func (p *csvPrinter) Begin(columns []string) { _ = p.Row(anys(columns)) }

func (p *csvPrinter) Row(values []any) error {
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

func (p *csvPrinter) End(*bufio.Writer) { p.Flush() }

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

func (p *jsonPrinter) Begin(columns []string) {
	for _, column := range columns {
		p.keys = append(p.keys, JSON(column))
	}
}

func (p *jsonPrinter) Row(values []any) error {
	members, lead := make([]string, len(values)), "[{"
	for i, value := range values {
		members[i] = p.keys[i] + ":" + JSON(value)
	}
	if p.started {
		lead = ",\n{"
	}
	p.started = true
	_, err := p.out.WriteString(lead + strings.Join(members, ",") + "}")
	return err
}

func (p *jsonPrinter) End(out *bufio.Writer) {
	if !p.started {
		_ = out.WriteByte('[')
	}
	_, _ = out.WriteString("]\n")
}
