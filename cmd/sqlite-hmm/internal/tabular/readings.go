package tabular

import (
	"cmp"
	"fmt"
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

// A kind is numbers or dates, with the words for what can go wrong in reading them.
type kind struct {
	noun      string
	parse     func(cell string, reading int, o *Options) any // nil if the reading does not take the cell
	of        func(*Column) *evidence
	flag      string
	choices   []string // the flag's value for each reading
	ambiguity string
}

var (
	numberKind = kind{
		noun: "number", flag: "--decimal", choices: []string{".", ","},
		parse:     func(cell string, reading int, _ *Options) any { return parseNumber(cell, reading) },
		of:        func(c *Column) *evidence { return &c.numbers },
		ambiguity: "may have a decimal mark or a thousands separator",
	}
	dateKind = kind{
		noun: "date", flag: "--dates", choices: []string{"dmy", "mdy", "ymd"},
		parse:     func(cell string, reading int, o *Options) any { return parseDate(cell, reading, o.FirstYear) },
		of:        func(c *Column) *evidence { return &c.dates },
		ambiguity: "may have the day, the month or the year first",
	}
)

// A place is a cell that a message can point to. Its line is 0 if there is none.
type place struct {
	line int
	cell string
}

func (p place) found() bool { return p.line > 0 }

// evidence is how a column's cells fare under each reading of numbers, or of dates.
type evidence struct {
	parsed   int                               // under any
	stray    place                             // the first that none takes
	rulesOut [mostReadings]place               // the first that only other readings take
	differ   [mostReadings][mostReadings]place // the first that two readings both take, differently
	fraction [mostReadings]bool
	century  [mostReadings]place // the first date whose century is in doubt
}

func (e *evidence) observe(at place, k *kind, o *Options) bool {
	var values [mostReadings]any
	for reading := range k.choices {
		values[reading] = k.parse(at.cell, reading, o)
	}
	if values == [mostReadings]any{} {
		e.stray = cmp.Or(e.stray, at)
		return false
	}
	for reading, value := range values[:len(k.choices)] {
		switch value := value.(type) {
		case nil:
			e.rulesOut[reading] = cmp.Or(e.rulesOut[reading], at)
		case float64:
			e.fraction[reading] = true
		case string:
			if o.FirstYear == 0 && centuryInDoubt(at.cell, value) {
				e.century[reading] = cmp.Or(e.century[reading], at)
			}
		}
		for other, otherValue := range values[:reading] {
			if value != nil && otherValue != nil && value != otherValue {
				e.differ[reading][other] = cmp.Or(e.differ[reading][other], at)
			}
		}
	}
	e.parsed++
	return true
}

// ambiguous returns a cell that some of the readings take differently.
func (e *evidence) ambiguous(readings []int) (at place) {
	for _, a := range readings {
		for _, b := range readings {
			at = cmp.Or(at, e.differ[a][b])
		}
	}
	return at
}

// allowed returns the readings that no cell rules out.
func (e *evidence) allowed(readings []int) []int {
	return slices.DeleteFunc(slices.Clone(readings), func(reading int) bool { return e.rulesOut[reading].found() })
}

// chooseReading goes by the flag, then by the column, then by the file's other columns.
func (t *Table) chooseReading(c *Column, k *kind) (int, error) {
	e, given := k.of(c), t.options.Decimal
	if k == &dateKind {
		given = t.options.Dates
	}
	if reading := slices.Index(k.choices, given); reading >= 0 {
		if at := e.rulesOut[reading]; at.found() {
			return 0, c.refuse(at, fmt.Sprintf("is no %s under %s %s", k.noun, k.flag, given), "mend it")
		}
		return reading, nil
	}
	readings := e.allowed([]int{0, 1, 2}[:len(k.choices)])
	if len(readings) == 0 {
		problem := fmt.Sprintf("is written another way than %q in line %d", e.rulesOut[1].cell, e.rulesOut[1].line)
		return 0, c.refuse(e.rulesOut[0], problem, "make them agree")
	}
	agreed := readings
	for _, other := range t.Columns {
		if other.kind() == k {
			agreed = k.of(other).allowed(agreed)
		}
	}
	if len(agreed) > 0 {
		readings = agreed
	}
	at := e.ambiguous(readings)
	if !at.found() || k == &numberKind && strings.Contains(at.cell, ".") && !t.mayGroupWithPoints(c) {
		return readings[0], nil
	}
	var flags []string
	for _, reading := range readings {
		flags = append(flags, k.flag+" "+k.choices[reading])
	}
	return 0, c.refuse(at, k.ambiguity, "say which with "+strings.Join(flags, " or "))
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
