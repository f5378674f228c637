package tabular

import (
	"math"
	"strconv"
	"time"
)

// A cell is what a reader finds in one column of a record. The zero value is an empty one.
type cell struct {
	text string
	typ  cellType
}

// A cellType is what the file itself says that a cell is. Only the first two leave anything to interpret.
type cellType uint8

const (
	untyped    cellType = iota
	stringCell          // in a format that has numbers too, so it is one only among them
	numberCell          // with every digit, as package strconv reads it
	timeCell            // a date, a time or both, as it is to be stored
)

func (c cell) isFilled() bool { return c.text != "" }

// A record is a row of cells, with the number by which a user finds it.
type record struct {
	line  int
	cells []cell
}

// appendText adds a cell of untyped text for each field.
func appendText(cells []cell, fields ...string) []cell {
	for _, field := range fields {
		cells = append(cells, cell{text: field})
	}
	return cells
}

func texts(cells []cell) []string {
	all := make([]string, len(cells))
	for i, c := range cells {
		all[i] = c.text
	}
	return all
}

func integerCell(n int64) cell { return cell{strconv.FormatInt(n, 10), numberCell} }

// floatCell has the fewest digits that tell x from every other number of its size in bits. NaN is an empty cell.
func floatCell(x float64, bits int) cell {
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		return cell{}
	case size >= 1<<53, size < 1e-6 && x != 0:
		return cell{strconv.FormatFloat(x, 'e', -1, bits), numberCell}
	}
	return cell{strconv.FormatFloat(x, 'f', -1, bits), numberCell}
}

const (
	isoClock  = "15:04:05.999999999"
	isoMoment = time.DateOnly + " " + isoClock
)

func momentCell(at time.Time, layout string) cell { return cell{at.UTC().Format(layout), timeCell} }
