package tabular

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Column has a name and the SQL type that fits all its values.
type Column struct {
	Name string
	Type string // INTEGER, REAL or TEXT

	verbatim bool
	numeric  bool                                           // whether a flag says so
	parse    func(cell string, reading int, o *Options) any // nil for text
	reading  int

	cells          int
	numbers, dates evidence
	dressed        int   // numbers with a currency or percent sign
	serials        int   // numbers in the range of a spreadsheet's dates
	gap            place // the first marker that could hardly be a word
	marks          bool  // whether it has one of the other markers
	ownName        int   // cells that equal its name

	// Whether it has numbers such as 950 and 1.250, and dates such as 13.02.2024.
	bareWhole, paddedFraction, dottedDates bool
	// In JSON, whether it has strings, and other values.
	strings, others bool

	identifiers
	order
}

// order is whether a column's numbers keep rising, as positions and times do.
type order struct {
	last       float64
	falls      bool
	increments int // rows in which it rose by exactly 1
}

// Among numbers and dates all of these mark a gap. Among words the first few might, and the rest are words.
var (
	likelyGaps = []string{"NA", "N/A", "n/a", "#N/A", "NaN", "NULL", `\N`}
	gaps       = append([]string{"na", "nan", "NAN", "null", "None", "NaT", "-", "--", "–", "?", "."}, likelyGaps...)
)

func (c *Column) observe(cell string, line int, o *Options) {
	at := place{line, cell}
	switch {
	case c.verbatim || cell == "" || slices.Contains(o.Missing, cell):
	case slices.Contains(likelyGaps, cell):
		c.gap = cmp.Or(c.gap, at)
	case slices.Contains(gaps, cell):
		c.marks = true
	case c.numbers.observe(at, &numberKind, o):
		c.observeNumber(at)
	default:
		c.cells++
		if c.dates.observe(at, &dateKind, o) {
			c.dottedDates = c.dottedDates || strings.Index(cell, ".") < len("2024.") && strings.Count(cell, ".") > 1
		} else if isDressedNumber(cell) {
			c.dressed++
		}
	}
	if cell == c.Name {
		c.ownName++
	}
}

func (c *Column) observeNumber(at place) {
	if c.serials == c.cells && serialDate.MatchString(at.cell) {
		c.serials++
	}
	x, err := strconv.ParseFloat(at.cell, 64)
	if c.cells > 0 && x == c.last+1 {
		c.increments++
	}
	c.falls = c.falls || err != nil || c.cells > 0 && x <= c.last
	c.last = x
	c.cells++
	c.dates.stray = cmp.Or(c.dates.stray, at)
	pointed := strings.Contains(at.cell, ".")
	c.bareWhole = c.bareWhole || !pointed && x != 0
	c.paddedFraction = c.paddedFraction || pointed && strings.HasSuffix(at.cell, "0")
	c.identifiers.observe(at)
}

func (c *Column) value(cell string, o *Options) (value any, ok bool) {
	switch {
	case cell == "" || slices.Contains(o.Missing, cell) || c.parse != nil && slices.Contains(gaps, cell):
		return nil, true
	case c.parse == nil:
		return cell, true
	}
	value = c.parse(cell, c.reading, o)
	return value, value != nil
}

func (c *Column) refuse(at place, problem, remedy string) error {
	return fmt.Errorf("line %d, column %q: %q %s; %s, or keep the column as text with --text %[2]q", at.line, c.Name,
		at.cell, problem, remedy)
}

func (c *Column) kind() *kind {
	switch {
	case c.verbatim, c.cells == 0 && c.marks:
		return nil
	case c.dates.parsed > 0 && 2*c.dates.parsed >= c.cells:
		return &dateKind
	case c.strings && !c.others && !c.numeric:
		return nil
	case c.numeric, 2*(c.numbers.parsed+c.dressed) >= c.cells:
		return &numberKind
	}
	return nil
}

var (
	dateName   = regexp.MustCompile(`(?i)date|day|time|datum|fecha`)
	serialDate = regexp.MustCompile(`^[1-6]\d{4}([.,]\d+)?$`)
)

var totalLabel = regexp.MustCompile(`(?i)^(grand ` +
	`|sub)?(totals?|sum|summe|gesamt|totale|totaal|average|mean|合计|合計|итого)\s*:?$`)

// settle chooses each column's type, given the last record.
func (t *Table) settle(last []string, lastLine int) error {
	for _, name := range slices.Concat(t.options.Text, t.options.Number) {
		if t.column(name) < 0 {
			return fmt.Errorf("it has no column %q for --text or --number", name)
		}
	}
	if i := slices.IndexFunc(last, func(cell string) bool { return cell != "" }); i >= 0 && len(last) > 1 &&
		!t.Columns[i].verbatim && totalLabel.MatchString(last[i]) {
		return t.Columns[i].refuse(place{lastLine, last[i]}, "looks like the label of a row of totals",
			fmt.Sprint("leave it out with --skip ", lastLine))
	}
	if err := cmp.Or(t.settleEmptyRows(), t.settleHeader()); err != nil {
		return err
	}
	for _, c := range t.Columns {
		if err := t.settleColumn(c); err != nil {
			return err
		}
	}
	return nil
}

func (t *Table) settleColumn(c *Column) (err error) {
	c.Type = "TEXT"
	k := c.kind()
	if k == nil {
		if c.gap.found() && !c.strings {
			return c.refuse(c.gap, "may be a word or mark a missing value",
				fmt.Sprintf("make it missing with --na %q", c.gap.cell))
		}
		return nil
	}
	if stray := k.of(c).stray; stray.found() {
		return c.refuse(stray, "is not a plain "+k.noun+", in a column of them",
			fmt.Sprintf("mend it, make it missing with --na %q, leave the line out with --skip %d", stray.cell, stray.line))
	}
	if c.reading, err = t.chooseReading(c, k); err != nil {
		return err
	}
	c.parse = k.parse
	switch {
	case k == &dateKind:
		if at := c.dates.century[c.reading]; at.found() {
			return c.refuse(at, "may be in this century or the last",
				"give the earliest year that it can mean, as with --first-year 1930")
		}
	case c.holdsIdentifiers():
		c.parse = func(cell string, _ int, _ *Options) any { return cell }
	case c.doubt.found() && !c.numeric:
		return c.refuse(c.doubt, c.why, fmt.Sprintf("read it as numbers with --number %q", c.Name))
	case c.numbers.fraction[c.reading]:
		c.Type = "REAL"
	default:
		c.Type = "INTEGER"
	}
	if k == &numberKind && c.cells > 0 && c.serials == c.cells && dateName.MatchString(c.Name) {
		t.Notes = append(t.Notes, fmt.Sprintf("column %q seems to hold a spreadsheet's serial dates; they stay numbers, "+
			"which order the rows just as well", c.Name))
	}
	return nil
}
