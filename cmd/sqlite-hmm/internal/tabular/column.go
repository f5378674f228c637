package tabular

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A Column has a name and the SQL type that fits all its values.
type Column struct {
	Name string
	Type string // INTEGER, REAL or TEXT

	// What the flags, the format or an existing table say. A textual column may still hold dates.
	verbatim, textual, numeric bool

	convert func(cell string, reading int, o *Options) any // nil for text
	reading int

	cells                    int
	numbers, measures, dates evidence
	gap                      place // the first marker that could hardly be a word
	marks                    bool  // whether it has one of the other markers
	ownName                  int   // cells that equal its name

	// Whether it has numbers such as 950 and 1.250, and dates such as 13.02.2024.
	bareWhole, paddedFraction, dottedDates bool
	// In JSON and Parquet, whether it has strings, and other values.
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

// Among numbers and dates all of these mark a gap. Among words the first few might, and the rest are words.
var (
	likelyGaps = []string{"NA", "N/A", "n/a", "#N/A", "NaN", "NULL", `\N`}
	gaps       = append([]string{"na", "nan", "NAN", "null", "None", "NaT", "-", "--", "–", "?", "."}, likelyGaps...)
)

func isGap(cell string) bool {
	return len(cell) <= len("NULL") && !isDigit(cell[len(cell)-1]) && slices.Contains(gaps, cell)
}

func (c *Column) observe(at place, o *Options) {
	if at.cell == c.Name {
		c.ownName++
	}
	if c.verbatim || at.cell == "" || slices.Contains(o.Missing, at.cell) {
		return
	}
	if isGap(at.cell) {
		if slices.Contains(likelyGaps, at.cell) {
			c.gap = cmp.Or(c.gap, at)
		} else {
			c.marks = true
		}
		return
	}
	c.cells++
	var taker *evidence
	if values := readNumber(at.cell); c.numbers.add(at, values) {
		taker = &c.numbers
		c.trend.observe(values[decimalPoint], c.cells == 1)
		c.observeSpelling(at.cell)
		c.identifiers.observe(at)
	} else if d, ok := scanDate(at.cell); ok && c.dates.add(at, d.readings(o.FirstYear)) {
		taker = &c.dates
		c.dottedDates = c.dottedDates || d.dotted
		c.dates.noteCentury(at, &d, o)
	} else if number, unit := splitUnit(at.cell); unit != "" && c.measures.add(at, readNumber(number)) {
		taker = &c.measures
		c.observeSpelling(number)
		c.units.observe(at.cell, number, unit)
	}
	for _, e := range [...]*evidence{&c.numbers, &c.dates, &c.measures} {
		if e != taker && !e.stray.found() {
			e.stray = at
		}
	}
}

func (c *Column) observeSpelling(number string) {
	pointed := strings.Contains(number, ".")
	c.bareWhole = c.bareWhole || !pointed && strings.Trim(number, "-0") != ""
	c.paddedFraction = c.paddedFraction || pointed && strings.HasSuffix(number, "0")
}

func (c *Column) value(cell string, o *Options) (value any, ok bool) {
	switch {
	case cell == "" || slices.Contains(o.Missing, cell) || c.convert != nil && isGap(cell):
		return nil, true
	case c.convert == nil:
		return cell, true
	}
	value = c.convert(cell, c.reading, o)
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
	case (c.textual || c.strings && !c.others) && !c.numeric:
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
		if t.column(name) < 0 {
			return fmt.Errorf("it has no column %q for --text or --number", name)
		}
	}
	i := slices.IndexFunc(last.cells, func(cell string) bool { return cell != "" })
	if t.grid.width > 1 && i >= 0 && !t.Columns[i].verbatim && totalLabel.MatchString(last.cells[i]) {
		return t.refuse(t.Columns[i], place{last.line, last.cells[i]}, "looks like the label of a row of totals",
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
		return fmt.Errorf("%s %d holds %q above a column of %ss, so the header may go on there; leave that out with "+
			"--skip %s",
			t.noun, e.stray.line, e.stray.cell, e.kind.noun, list(t.grid.subheader))
	}
	if e.stray.found() {
		return t.refuse(c, e.stray, "is not a "+e.kind.noun+", in a column of them", fmt.Sprintf(
			"mend it, make it missing with --na %q, leave the %s out with --skip %d", e.stray.cell, t.noun, e.stray.line))
	}
	if c.reading, err = t.chooseReading(c, e); err != nil {
		return err
	}
	c.convert = e.kind.convert
	switch {
	case e == &c.dates:
		if at := e.century[c.reading]; at.found() {
			return t.refuse(c, at, "may be in this century or the last",
				"give the earliest year that it can mean, as with --first-year 1930")
		}
	case c.holdsIdentifiers():
		c.convert = func(cell string, _ int, _ *Options) any { return cell }
	case c.doubt.found() && !c.numeric:
		return t.refuse(c, c.doubt, c.why, fmt.Sprintf("read it as numbers with --number %q", c.Name))
	case e.fraction[c.reading]:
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
	if c.otherUnit != "" && c.measures.taken == c.cells {
		t.note("column %q has several units, such as %s and %s, so it stays text", c.Name, c.unit, c.otherUnit)
	}
	return nil
}

func (t *Table) refuse(c *Column, at place, problem, remedy string) error {
	return fmt.Errorf("%s %d, column %q: %.80q %s; %s, or keep the column as text with --text %[3]q",
		t.noun, at.line, c.Name, at.cell, problem, remedy)
}
