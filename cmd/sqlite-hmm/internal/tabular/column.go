package tabular

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/sqlite-hmm/sqlite-hmm/ext/gap"
)

// A Column has a name and the SQL type that fits all its values.
type Column struct {
	Name string
	Type string // INTEGER, REAL or TEXT

	// What the flags, the format or an existing table say. A textual column may still hold dates.
	verbatim, textual, numeric bool
	forced                     bool // whether it is --number that makes it numeric

	convert func(cell string, reading int, o *Options) any // nil for text
	reading int
	hasGaps bool // whether markers such as NA are gaps in it

	cells                    int
	numbers, measures, dates evidence
	gap                      place // the first marker that could hardly be a word
	marks                    bool  // whether it has one of the other markers
	ownName                  int   // cells that equal its name

	// Whether it has numbers such as 950 and 1.250, and dates such as 13.02.2024.
	bareWhole, paddedFraction, dottedDates bool
	// Whether it has cells that are typed as strings, and others.
	strings, others bool

	trend
	identifiers
	units
}

// trend is how a column's numbers go, which may show them to be positions or times.
type trend struct {
	last       float64
	falls      bool
	increments int // rows in which it rose by exactly 1
	serials    int // numbers in the range of a spreadsheet's dates
}

func (t *trend) observe(x float64, isFirst bool) {
	if !isFirst && x == t.last+1 {
		t.increments++
	}
	if x >= 1e4 && x < 7e4 {
		t.serials++
	}
	t.falls, t.last = t.falls || !isFirst && !(x > t.last), x
}

func isGap(text string) bool {
	return text == "" || len(text) <= gap.Longest && !isDigit(text[len(text)-1]) && slices.Contains(gap.Markers, text)
}

// isEnd leaves an end that is a number to be read as one.
func (o *Options) isEnd(text string) bool {
	return slices.Contains(o.Ends, text) && strings.ContainsFunc(text, unicode.IsLetter)
}

func (c *Column) observe(line int, v cell, o *Options) {
	at := place{line, v.text}
	if at.cell == c.Name {
		c.ownName++
	}
	if c.verbatim || at.cell == "" || slices.Contains(o.Missing, at.cell) || o.isEnd(at.cell) {
		return
	}
	c.strings, c.others = c.strings || v.typ == stringCell, c.others || v.typ != stringCell
	if isGap(at.cell) {
		if slices.Contains(gap.Likely, at.cell) {
			c.gap = cmp.Or(c.gap, at)
		} else {
			c.marks = true
		}
		return
	}
	c.cells++
	var taker *evidence
	switch v.typ {
	case numberCell:
		x, _ := strconv.ParseFloat(v.text, 64) // one that is out of range is infinite
		taker = &c.numbers
		taker.add(at, readings{x, x})
		c.trend.observe(x, c.cells == 1)
		c.observeLength(at)
	case timeCell:
		taker = &c.dates
		taker.taken++
	default:
		c.observeAddress(at.cell)
		taker = c.interpret(at, o)
	}
	for _, e := range [...]*evidence{&c.numbers, &c.dates, &c.measures} {
		if e != taker && !e.stray.found() {
			e.stray = at
		}
	}
}

// interpret adds text to the evidence for the kind of value that it can be, and returns that, or nil.
func (c *Column) interpret(at place, o *Options) *evidence {
	if !strings.ContainsFunc(at.cell, unicode.IsDigit) {
		return nil
	}
	if values := readNumber(at.cell); c.numbers.add(at, values) {
		c.trend.observe(values[decimalPoint], c.cells == 1)
		c.observeSpelling(at.cell)
		c.identifiers.observe(at)
		return &c.numbers
	}
	if d, ok := scanDate(at.cell); ok && c.dates.add(at, d.readings(o.FirstYear)) {
		c.dottedDates = c.dottedDates || d.dotted
		c.dates.noteCentury(at, &d, o)
		return &c.dates
	}
	if number, unit := splitUnit(at.cell); unit != "" && c.measures.add(at, readNumber(number)) {
		c.observeSpelling(number)
		c.units.observe(at.cell, number, unit)
		return &c.measures
	}
	return nil
}

func (c *Column) observeSpelling(number string) {
	pointed := strings.Contains(number, ".")
	c.bareWhole = c.bareWhole || !pointed && strings.Trim(number, "-0") != ""
	c.paddedFraction = c.paddedFraction || pointed && strings.HasSuffix(number, "0")
}

func (c *Column) value(v cell, o *Options) (value any, ok bool) {
	switch {
	case v == cell{}, slices.Contains(o.Missing, v.text), c.hasGaps && isGap(v.text):
		return nil, true
	case c.convert == nil, v.typ == timeCell, o.isEnd(v.text):
		return v.text, true
	case v.typ == numberCell:
		return parseNumber(v.text), true
	}
	value = c.convert(v.text, c.reading, o)
	return value, value != nil
}

// evidence returns that for the kind of value that the column holds, or nil if it holds text.
func (c *Column) evidence() *evidence {
	most := func(e *evidence) bool { return e.taken > 0 && 2*e.taken >= c.cells }
	switch {
	case c.verbatim, c.cells == 0 && c.marks && !c.numeric:
		return nil
	case most(&c.dates) && !c.numeric:
		return &c.dates
	case (c.textual || c.strings && !c.others || c.holdsAddresses()) && !c.numeric:
		return nil
	case most(&c.measures) && c.hasOneUnit():
		return &c.measures
	case c.numeric, 2*c.numbers.taken >= c.cells:
		return &c.numbers
	}
	return nil
}

var dateName = regexp.MustCompile(`(?i)date|day|time|datum|fecha`)

var totalLabel = regexp.MustCompile(
	`(?i)^(grand |sub)?(totals?|sum|summe|gesamt|totale|totaal|average|mean|合计|合計|итого)\s*:?$`)

// settle chooses each column's type, given the last record.
func (t *Table) settle(last record) error {
	for _, name := range slices.Concat(t.options.Text, t.options.Number) {
		if t.column(name) < 0 && !t.options.amongOthers {
			return fmt.Errorf("it has no column %q for --text or --number", name)
		}
	}
	i := slices.IndexFunc(last.cells, cell.isFilled)
	if t.grid.width > 1 && i >= 0 && !t.Columns[i].verbatim && totalLabel.MatchString(last.cells[i].text) {
		return t.refuse(t.Columns[i], place{last.line, last.cells[i].text}, "looks like the label of a row of totals",
			fmt.Sprint("leave it out with --skip ", last.line))
	}
	err := t.settleGrid()
	for i := 0; i < len(t.Columns) && err == nil; i++ {
		err = t.settleColumn(t.Columns[i])
	}
	return err
}

func (t *Table) settleColumn(c *Column) (err error) {
	c.Type = "TEXT"
	e := c.evidence()
	if e == nil {
		return t.settleText(c)
	}
	if slices.Contains(t.grid.subheader, e.stray.line) {
		return t.doubtHeader("%s %d holds %q above a column of %ss; if %[1]s %[5]d names the columns, give --skip %s, "+
			"and otherwise say which does with --header-line",
			t.noun, e.stray.line, e.stray.cell, e.kind.noun, t.options.HeaderLine, list(t.grid.subheader))
	}
	if e.stray.found() {
		remedy := fmt.Sprintf("mend it, make it missing with --na %q, leave the %s out with --skip %d",
			e.stray.cell, t.noun, e.stray.line)
		if e == &c.numbers && strings.TrimFunc(e.stray.cell, unicode.IsLetter) == "" {
			remedy += fmt.Sprintf(", keep it as the end of a sequence with --ends %q", e.stray.cell)
		}
		return t.refuse(c, e.stray, "is not a "+e.kind.noun+", in a column of them", remedy)
	}
	if c.reading, err = t.chooseReading(c, e); err != nil {
		return err
	}
	c.convert, c.hasGaps = e.kind.convert, true
	switch {
	case e == &c.dates:
		if at := e.century[c.reading]; at.found() {
			return t.refuse(c, at, "may be in this century or the last",
				"give the earliest year that it can mean, as with --first-year 1930")
		}
	case c.holdsIdentifiers():
		c.convert = nil
	case c.tooLong.found() && !c.forced:
		return t.refuse(c, c.tooLong, "has more digits than the table's numbers can keep",
			fmt.Sprintf("round it with --number %q", c.Name))
	case c.doubt.found() && !c.numeric:
		return t.refuse(c, c.doubt, c.why, fmt.Sprintf("read it as numbers with --number %q", c.Name))
	case e.fraction[c.reading], c.tooLong.found():
		c.Type = "REAL"
	default:
		c.Type = "INTEGER"
	}
	if e == &c.measures {
		t.note("column %q is in %s, which was taken off its numbers", c.Name, c.unit)
	} else if c.cells > 0 && c.serials == c.cells && dateName.MatchString(c.Name) {
		t.note("column %q seems to hold a spreadsheet's serial dates; they stay numbers, which order the rows as well",
			c.Name)
	}
	return nil
}

func (t *Table) settleText(c *Column) error {
	if c.gap.found() && !c.strings {
		return t.refuse(c, c.gap, "may be a word or mark a missing value",
			fmt.Sprintf("make it missing with --na %q", c.gap.cell))
	}
	switch {
	case c.holdsAddresses() && c.numbers.taken == c.cells && !c.textual && !c.strings:
		t.note("column %q stays text, since it seems to hold IP addresses; if they are numbers, give --number %[1]q", c.Name)
	case c.measures.taken < c.cells:
	case c.otherUnit != "":
		t.note("column %q has several units, such as %s and %s, so it stays text", c.Name, c.unit, c.otherUnit)
	case mayBeSign.MatchString(c.unit):
		t.note("column %q stays text, since %s may give its numbers a sign; if it is a unit, take it off with --number %[1]q",
			c.Name, c.unit)
	case meridiem.MatchString(c.unit):
		t.note("column %q stays text, since it seems to hold hours; if %s is a unit, take it off with --number %[1]q",
			c.Name, c.unit)
	}
	return nil
}

func (t *Table) refuse(c *Column, at place, problem, remedy string) error {
	return fmt.Errorf("%s %d, column %q: %.80q %s; %s, or keep the column as text with --text %[3]q",
		t.noun, at.line, c.Name, at.cell, problem, remedy)
}
