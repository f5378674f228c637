package output

import (
	"bufio"
	"strings"

	"github.com/rivo/uniseg"
)

// A Grid aligns columns for people, with numbers on the right and fractions shortened.
type Grid struct {
	rows    [][]string
	numeric []bool
}

// Begin takes the header.
func (g *Grid) Begin(columns []string) {
	g.numeric = make([]bool, len(columns))
	_ = g.Row(anys(columns))
}

// Row adds a row, and never fails.
func (g *Grid) Row(values []any) error {
	cells := make([]string, len(values))
	for i, value := range values {
		switch cells[i] = Printable(Plain(value)); value := value.(type) {
		case float64:
			g.numeric[i] = true
			if len(cells[i]) > 10 {
				cells[i] = Rounded(value, 6)
			}
		case int64, int, Figure:
			g.numeric[i] = true
		}
	}
	g.rows = append(g.rows, cells)
	return nil
}

// A Figure is a number that is already written out.
type Figure string

// End writes all the rows.
func (g *Grid) End(out *bufio.Writer) {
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

// Len returns the number of rows below the header.
func (g *Grid) Len() int { return len(g.rows) - 1 }
