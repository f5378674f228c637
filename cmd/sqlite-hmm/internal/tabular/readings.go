package tabular

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// The ways to read a number, and a date.
const (
	decimalPoint, dayFirst   = 0, 0
	decimalComma, monthFirst = 1, 1
	yearFirst                = 2
	mostReadings             = 3
)

// readings holds what a cell means under each way to read it, or NaN where that way does not take it.
type readings [mostReadings]float64

var unread = readings{math.NaN(), math.NaN(), math.NaN()}

// taken reports whether any way takes the cell.
func (r readings) taken() bool { return !math.IsNaN(r[0]) || !math.IsNaN(r[1]) || !math.IsNaN(r[2]) }

// A kind is a sort of value, with the words for what can go wrong in reading it.
type kind struct {
	noun      string
	convert   func(cell string, reading int, o *Options) any // nil if the reading does not take the cell
	flag      string
	choices   []string // the flag's value for each reading
	ambiguity string
}

var (
	numberKind = kind{
		noun: "plain number", convert: convertNumber, flag: "--decimal", choices: []string{".", ","},
		ambiguity: "may have a decimal mark or a thousands separator",
	}
	measureKind = kind{
		noun: "measurement", convert: convertMeasure, flag: numberKind.flag, choices: numberKind.choices,
		ambiguity: numberKind.ambiguity,
	}
	dateKind = kind{
		noun: "plain date", convert: convertDate, flag: "--dates", choices: []string{"dmy", "mdy", "ymd"},
		ambiguity: "may have the day, the month or the year first",
	}
)

// A place is a cell that a message can point to. Its line is 0 if there is none.
type place struct {
	line int
	cell string
}

func (p place) found() bool { return p.line > 0 }

// evidence is how a column's cells fare under each reading of one kind.
type evidence struct {
	kind     *kind
	taken    int                               // by any
	stray    place                             // the first that none takes
	rulesOut [mostReadings]place               // the first that only other readings take
	differ   [mostReadings][mostReadings]place // the first that two readings both take, differently
	fraction [mostReadings]bool                // whether any is no INTEGER
	century  [mostReadings]place               // the first date whose century is in doubt
}

// add reports whether any reading takes a cell.
func (e *evidence) add(at place, values readings) bool {
	if !values.taken() {
		return false
	}
	for reading, value := range values[:len(e.kind.choices)] {
		switch {
		case e.rulesOut[reading].found():
			continue
		case math.IsNaN(value):
			e.rulesOut[reading] = at
			continue
		case value != math.Floor(value), !isWhole(value) && !isInteger(at.cell):
			e.fraction[reading] = true
		}
		for other, otherValue := range values[:reading] {
			if value != otherValue && !math.IsNaN(otherValue) && !e.differ[reading][other].found() {
				e.differ[reading][other] = at
			}
		}
	}
	e.taken++
	return true
}

// ambiguous returns a cell that some of the readings take differently.
func (e *evidence) ambiguous(candidates []int) (at place) {
	for _, a := range candidates {
		for _, b := range candidates {
			at = cmp.Or(at, e.differ[a][b])
		}
	}
	return at
}

// allowed returns the readings that no cell rules out.
func (e *evidence) allowed(candidates []int) []int {
	return slices.DeleteFunc(slices.Clone(candidates), func(reading int) bool { return e.rulesOut[reading].found() })
}

// chooseReading goes by the flag, then by the column, then by the file's other columns.
func (t *Table) chooseReading(c *Column, e *evidence) (int, error) {
	k, given := e.kind, t.options.Decimal
	if k == &dateKind {
		given = t.options.Dates
	}
	if reading := slices.Index(k.choices, given); reading >= 0 {
		if at := e.rulesOut[reading]; at.found() {
			return 0, t.refuse(c, at, fmt.Sprintf("is no %s under %s %s", k.noun, k.flag, given), "mend it")
		}
		return reading, nil
	}
	candidates := e.allowed([]int{0, 1, 2}[:len(k.choices)])
	if len(candidates) == 0 {
		other := e.rulesOut[1]
		problem := fmt.Sprintf("is written another way than %q in %s %d", other.cell, t.noun, other.line)
		return 0, t.refuse(c, e.rulesOut[0], problem, "make them agree")
	}
	agreed := candidates
	for _, other := range t.Columns {
		if theirs := other.evidence(); theirs != nil && theirs.kind.flag == k.flag {
			agreed = theirs.allowed(agreed)
		}
	}
	if len(agreed) > 0 {
		candidates = agreed
	}
	at := e.ambiguous(candidates)
	if !at.found() || k != &dateKind && strings.Contains(at.cell, ".") && !t.mayGroupWithPoints(c) {
		return candidates[0], nil
	}
	var flags []string
	for _, reading := range candidates {
		flags = append(flags, k.flag+" "+k.choices[reading])
	}
	return 0, t.refuse(c, at, k.ambiguity, "say which with "+strings.Join(flags, " or "))
}

// mayGroupWithPoints reports whether anything suggests that 1.250 is a thousand and more.
func (t *Table) mayGroupWithPoints(c *Column) bool {
	// A program that writes 1.250 as a fraction writes 950 as 950.000.
	if c.bareWhole && (c.paddedFraction || t.delimiter != ',') {
		return true
	}
	dotted := slices.ContainsFunc(t.Columns, func(c *Column) bool { return c.dottedDates })
	return t.delimiter == ';' || dotted && t.delimiter != ','
}
