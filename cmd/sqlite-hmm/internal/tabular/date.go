package tabular

import (
	"cmp"
	"strings"
	"time"

	"github.com/sqlite-hmm/sqlite-hmm/ext/instant"
)

// Dates are scanned by hand, since patterns and time.Parse made an import ten times as slow as SQLite's own.

// A date is the three parts of one in the order that they were written, and its time of day.
type date struct {
	parts  [3]datePart
	dotted bool
	timed  bool
	clock  instant.Clock
}

// A datePart is a number of so many digits, or with no digits the number of a month that was named.
type datePart struct{ value, digits int }

func isLetter(b byte) bool { return (b|0x20)-'a' < 26 }

// monthNumber takes a month's name, or three or more letters of it. It returns 0 for any other word.
func monthNumber(word string) int {
	for month := time.January; month <= time.December && len(word) >= 3; month++ {
		if name := month.String(); len(word) <= len(name) && strings.EqualFold(name[:len(word)], word) {
			return int(month)
		}
	}
	return 0
}

// cutNumber splits off at most four digits, and returns how many there were.
func cutNumber(text string) (value, digits int, rest string) {
	for ; digits < min(len(text), 4) && isDigit(text[digits]); digits++ {
		value = 10*value + int(text[digits]-'0')
	}
	return value, digits, text[digits:]
}

func cutDatePart(text string) (part datePart, rest string, ok bool) {
	if part.value, part.digits, rest = cutNumber(text); part.digits > 0 {
		return part, rest, true
	}
	letters := 0
	for letters < len(text) && isLetter(text[letters]) {
		letters++
	}
	if letters < len(text) {
		part.value = monthNumber(text[:letters])
	}
	return part, text[letters:], part.value > 0
}

func isDateSeparator(b byte) bool { return b == '-' || b == '/' || b == '.' || b == ' ' || b == ',' }

func scanDate(cell string) (d date, ok bool) {
	rest := strings.TrimSpace(cell)
	pointed, spaced := false, false
	for i := range d.parts {
		separators := 0
		for i > 0 && separators < len(rest) && isDateSeparator(rest[separators]) {
			separators++
		}
		if i > 0 && separators == 0 || i == 1 && rest[0] == ',' {
			return d, false
		}
		pointed, spaced = pointed || rest[:separators] == ".", spaced || separators > 0 && rest[0] == ' '
		d.dotted = d.dotted || i == 1 && rest[:separators] == "."
		if d.parts[i], rest, ok = cutDatePart(rest[separators:]); !ok {
			return d, false
		}
	}
	if pointed && spaced && d.parts[0].digits > 0 && d.parts[1].digits > 0 { // two numbers, such as 1851 12.5
		return d, false
	}
	if rest != "" {
		text := rest
		for text != "" && (text[0] == 'T' || text[0] == ',' || text[0] == ' ') {
			text = text[1:]
		}
		d.clock, d.timed = instant.ParseClock(text)
		ok = d.timed && len(text) < len(rest)
	}
	return d, ok && d.parts[1].digits <= 2 && d.parts[2].digits > 0
}

// arrange puts the parts in order, or reports that the reading does not take them.
func (d *date) arrange(reading int) (year, month, day datePart, ok bool) {
	first, second, third := d.parts[0], d.parts[1], d.parts[2]
	switch {
	case first.digits == 4:
		return first, second, third, true
	case first.digits == 0:
		return third, first, second, true
	case second.digits == 0 && (reading != yearFirst || third.digits == 4):
		return third, second, first, true
	case third.digits == 2 && d.dotted && (first.digits == 1 || second.digits == 1): // a version, such as 1.2.10
		return year, month, day, false
	case reading == yearFirst:
		return first, second, third, true
	case reading == monthFirst && !d.dotted:
		return third, first, second, true
	}
	return third, second, first, true
}

// Without a flag, a two-digit year is one of the hundred from this, as POSIX has it.
const usualFirstYear = 1969

// read returns the date as the number yyyymmdd, or 0. A two-digit year is one of the hundred from firstYear.
func (d *date) read(reading, firstYear int) int {
	year, month, day, ok := d.arrange(reading)
	if year.digits == 2 {
		firstYear = cmp.Or(firstYear, usualFirstYear)
		year.value = firstYear + (year.value-firstYear%100+100)%100
	}
	switch {
	case !ok, year.digits%2 != 0, year.value > 9999, month.value < 1, month.value > 12, month.digits > 2,
		day.value < 1, day.digits < 1, day.digits > 2,
		day.value > 28 && day.value > time.Date(year.value, time.Month(month.value+1), 0, 0, 0, 0, 0, time.UTC).Day():
		return 0
	}
	return year.value*1e4 + month.value*100 + day.value
}

func (d *date) readings(firstYear int) readings {
	values := unread
	for reading := range values {
		if reading > 0 && d.parts[0].digits == 4 {
			values[reading] = values[0]
		} else if day := d.read(reading, firstYear); day > 0 {
			values[reading] = float64(day)
		}
	}
	return values
}

var nextYear = time.Now().Year() + 1

// noteCentury keeps the first cell whose two-digit year would be read as one that is yet to come.
func (e *evidence) noteCentury(at place, d *date, o *Options) {
	if o.FirstYear != 0 || d.parts[0].digits == 4 || d.parts[2].digits == 4 {
		return
	}
	for reading := range e.century {
		if d.read(reading, 0)/1e4 > nextYear {
			e.century[reading] = cmp.Or(e.century[reading], at)
		}
	}
}

func appendTwo(text []byte, n int) []byte { return append(text, byte('0'+n/10%10), byte('0'+n%10)) }

func appendClock(text []byte, c instant.Clock) []byte {
	text = appendTwo(text, c.Seconds/3600)
	text = appendTwo(append(text, ':'), c.Seconds/60%60)
	text = appendTwo(append(text, ':'), c.Seconds%60)
	if c.Nanos > 0 {
		text = append(text, '.')
	}
	for rest, unit := c.Nanos, 100_000_000; rest > 0; rest, unit = rest%unit, unit/10 {
		text = append(text, byte('0'+rest/unit))
	}
	sign, minutes := byte('+'), c.Offset/60
	switch {
	case !c.HasZone:
		return text
	case minutes == 0:
		return append(text, 'Z')
	case minutes < 0:
		sign, minutes = '-', -minutes
	}
	return appendTwo(append(appendTwo(append(text, sign), minutes/60), ':'), minutes%60)
}

// convertDate returns a date, with its time if it has one, as ISO 8601 text, or nil.
func convertDate(cell string, reading int, o *Options) any {
	d, ok := scanDate(cell)
	day := d.read(reading, o.FirstYear)
	if !ok || day == 0 {
		return nil
	}
	text := appendTwo(appendTwo(make([]byte, 0, 40), day/1e6), day/1e4)
	text = appendTwo(append(text, '-'), day/100)
	if text = appendTwo(append(text, '-'), day); d.timed {
		text = appendClock(append(text, ' '), d.clock)
	}
	if string(text) == cell {
		return cell
	}
	return string(text)
}

// JoinDate returns an ISO 8601 date and a time of day, however that is written, as one ISO 8601 text.
func JoinDate(day, timeOfDay string) (moment string, ok bool) {
	if len(day) == len(time.DateOnly) && day[4] == '-' {
		moment, ok = convertDate(day+" "+timeOfDay, yearFirst, &Options{}).(string)
	}
	return moment, ok && len(moment) > len(day)
}
