package tabular

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// units is what a column's numbers are measured in, where they say so.
type units struct {
	unit, otherUnit string
	// Whether any cell could not be a code such as 12A: it has a space, a symbol or a fraction.
	plainlyMeasured bool
}

func (u *units) observe(cell, number, unit string) {
	if u.unit == "" {
		u.unit = unit
	} else if unit != u.unit && u.otherUnit == "" {
		u.otherUnit = unit
	}
	u.plainlyMeasured = u.plainlyMeasured || !isLetter(unit[0]) || len(number)+len(unit) < len(cell) ||
		strings.ContainsAny(number, ".,")
}

// mayBeSign matches what gives a number its direction: the compass, credit and debit, and the eras.
// A small s alone is seconds.
var mayBeSign = regexp.MustCompile(`^(S|[NSEW]?[NS][EW]|(?i:` + degrees + `s|` + degrees + `?(` + compass + `)|` +
	`[CD]R|credit|debit|B\.?C(\.?E)?|A\.?D|C\.?E))\.?$`)

const (
	degrees = `(([°º]|deg(rees?)?)[_.]?)`
	compass = `[newo]|north|south|east|west|nord|norte|s[uü]d|su[rl]|ost|este?|oeste|ouest|ovest|[北南东東西]`
)

// meridiem leaves out aM and pM, which are concentrations.
var meridiem = regexp.MustCompile(`^([ap]\.?m|[AP]\.?[Mm])\.?$`)

func (c *Column) hasOneUnit() bool {
	mayBeMore := mayBeSign.MatchString(c.unit) || meridiem.MatchString(c.unit)
	return c.otherUnit == "" && (c.forced || (c.plainlyMeasured || c.numeric) && !mayBeMore)
}

// splitUnit takes a currency's sign out of a cell, or else the one word that follows its digits.
func splitUnit(cell string) (number, unit string) {
	if i := strings.IndexFunc(cell, func(r rune) bool { return unicode.Is(unicode.Sc, r) }); i >= 0 {
		_, size := utf8.DecodeRuneInString(cell[i:])
		return strings.TrimSpace(cell[:i]) + strings.TrimSpace(cell[i+size:]), cell[i : i+size]
	}
	i := strings.IndexFunc(cell, func(r rune) bool { return unicode.IsLetter(r) || strings.ContainsRune("%‰°℃℉", r) })
	if i < 1 {
		return cell, ""
	}
	number, unit = strings.TrimSpace(cell[:i]), cell[i:]
	attached := len(number) == i
	if strings.Contains(unit, " ") || attached && strings.ContainsAny(unit, "0123456789") || monthNumber(unit) != 0 {
		return cell, ""
	}
	return number, unit
}

func convertMeasure(cell string, reading int, o *Options) any {
	number, _ := splitUnit(cell)
	return convertNumber(number, reading, o)
}
