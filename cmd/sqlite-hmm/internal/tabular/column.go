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

	verbatim bool
	parse    func(cell string, reading int) any // nil for text
	reading  int

	cells          int
	numbers, dates evidence
	dressed        int   // numbers with a currency or percent sign
	serials        int   // numbers in the range of a spreadsheet's dates
	gap            place // the first marker that could hardly be a word
	marks          bool  // whether it has one of the other markers
	identifiers    bool
}

// A place is a cell that a message can point to. Its line is 0 if there is none.
type place struct {
	line int
	cell string
}

// evidence is how a column's cells fare under the two readings of numbers, or of dates.
type evidence struct {
	parsed    int      // under either
	stray     place    // the first that neither takes
	rulesOut  [2]place // the first that only the other reading takes
	ambiguous place    // the first that they read differently
	fraction  [2]bool
}

func (e *evidence) observe(at place, parse func(string, int) any) bool {
	values := [2]any{parse(at.cell, 0), parse(at.cell, 1)}
	switch {
	case values[0] == nil && values[1] == nil:
		e.stray = cmp.Or(e.stray, at)
		return false
	case values[0] == nil:
		e.rulesOut[0] = cmp.Or(e.rulesOut[0], at)
	case values[1] == nil:
		e.rulesOut[1] = cmp.Or(e.rulesOut[1], at)
	case values[0] != values[1]:
		e.ambiguous = cmp.Or(e.ambiguous, at)
	}
	for reading, value := range values {
		_, isFraction := value.(float64)
		e.fraction[reading] = e.fraction[reading] || isFraction
	}
	e.parsed++
	return true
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
	case c.numbers.observe(at, parseNumber):
		if c.serials == c.cells && serialDate.MatchString(cell) {
			c.serials++
		}
		c.cells, c.identifiers, c.dates.stray = c.cells+1, c.identifiers || isIdentifier(cell), cmp.Or(c.dates.stray, at)
	default:
		if c.cells++; !c.dates.observe(at, parseDate) && isDressedNumber(cell) {
			c.dressed++
		}
	}
}

func (c *Column) value(cell string, o *Options) (value any, ok bool) {
	switch {
	case cell == "" || slices.Contains(o.Missing, cell) || c.parse != nil && slices.Contains(gaps, cell):
		return nil, true
	case c.parse == nil:
		return cell, true
	}
	value = c.parse(cell, c.reading)
	return value, value != nil
}

func (c *Column) refuse(at place, problem, remedy string) error {
	return fmt.Errorf("line %d, column %q: %q %s; %s, or keep the column as text with --text %[2]q", at.line, c.Name, at.cell, problem, remedy)
}

// A kind is numbers or dates, with the words for what can go wrong in reading them.
type kind struct {
	noun      string
	parse     func(string, int) any
	of        func(*Column) *evidence
	flag      string
	choices   [2]string
	ambiguity string
}

var (
	numberKind = kind{"number", parseNumber, func(c *Column) *evidence { return &c.numbers }, "--decimal", [2]string{".", ","}, "may have a decimal mark or a thousands separator"}
	dateKind   = kind{"date", parseDate, func(c *Column) *evidence { return &c.dates }, "--dates", [2]string{"dmy", "mdy"}, "may have the day or the month first"}
)

func (c *Column) kind() *kind {
	switch {
	case c.verbatim, c.cells == 0 && c.marks:
		return nil
	case c.dates.parsed > 0 && 2*c.dates.parsed >= c.cells:
		return &dateKind
	case 2*(c.numbers.parsed+c.dressed) >= c.cells:
		return &numberKind
	}
	return nil
}

var (
	dateName   = regexp.MustCompile(`(?i)date|day|time|datum|fecha`)
	serialDate = regexp.MustCompile(`^[1-6]\d{4}([.,]\d+)?$`)
)

var totalLabel = regexp.MustCompile(`(?i)^(grand |sub)?(totals?|sum|summe|gesamt|totale|totaal|average|mean|合计|合計|итого)\s*:?$`)

// settle chooses each column's type, given the last record.
func (t *Table) settle(last []string, lastLine int) error {
	for _, name := range t.options.Text {
		if t.column(name) < 0 {
			return fmt.Errorf("it has no column %q for --text", name)
		}
	}
	if i := slices.IndexFunc(last, func(cell string) bool { return cell != "" }); i >= 0 && len(last) > 1 && !t.Columns[i].verbatim && totalLabel.MatchString(last[i]) {
		return t.Columns[i].refuse(place{lastLine, last[i]}, "looks like the label of a row of totals", fmt.Sprint("leave it out with --skip ", lastLine))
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
		if c.gap.line > 0 {
			return c.refuse(c.gap, "may be a word or mark a missing value", fmt.Sprintf("make it missing with --na %q", c.gap.cell))
		}
		return nil
	}
	if stray := k.of(c).stray; stray.line > 0 {
		return c.refuse(stray, "is not a plain "+k.noun+", in a column of them",
			fmt.Sprintf("mend it, make it missing with --na %q, leave the line out with --skip %d", stray.cell, stray.line))
	}
	if c.reading, err = t.chooseReading(c, k); err != nil {
		return err
	}
	switch c.parse = k.parse; {
	case k == &dateKind:
	case c.numbers.fraction[c.reading] && !c.identifiers:
		c.Type = "REAL"
	case c.identifiers:
		c.parse = func(cell string, _ int) any { return cell }
	default:
		c.Type = "INTEGER"
	}
	if k == &numberKind && c.cells > 0 && c.serials == c.cells && dateName.MatchString(c.Name) {
		t.Notes = append(t.Notes, fmt.Sprintf("column %q seems to hold a spreadsheet's serial dates; they stay numbers, which order the rows just as well", c.Name))
	}
	return nil
}

// chooseReading goes by the flag, then by the column, then by the file's other columns.
func (t *Table) chooseReading(c *Column, k *kind) (int, error) {
	e, given := k.of(c), t.options.Decimal
	if k == &dateKind {
		given = t.options.Dates
	}
	if reading := slices.Index(k.choices[:], given); reading >= 0 {
		if at := e.rulesOut[reading]; at.line > 0 {
			return 0, c.refuse(at, fmt.Sprintf("is no %s under %s %s", k.noun, k.flag, given), "mend it")
		}
		return reading, nil
	}
	ruledOut := [2]bool{e.rulesOut[0].line > 0, e.rulesOut[1].line > 0}
	if ruledOut[0] && ruledOut[1] {
		return 0, c.refuse(e.rulesOut[0], fmt.Sprintf("is written another way than %q in line %d", e.rulesOut[1].cell, e.rulesOut[1].line), "make them agree")
	}
	if !ruledOut[0] && !ruledOut[1] && e.ambiguous.line > 0 {
		for _, other := range t.Columns {
			for reading, at := range k.of(other).rulesOut {
				ruledOut[reading] = ruledOut[reading] || at.line > 0 && other.kind() == k
			}
		}
		usualPoint := k == &numberKind && t.likelyPoint && !ruledOut[0] && strings.Contains(e.ambiguous.cell, ".")
		if ruledOut[0] == ruledOut[1] && !usualPoint {
			return 0, c.refuse(e.ambiguous, k.ambiguity, fmt.Sprintf("say which with %s %s or %[1]s %[3]s", k.flag, k.choices[0], k.choices[1]))
		}
	}
	if ruledOut[0] {
		return 1, nil
	}
	return 0, nil
}
