// Package instant reads times, for the extension and for the reader of files. It does without time.Parse,
// which takes ten times as long as SQLite takes to read a row, and wants to know the layout.
package instant

import (
	"encoding/binary"
	"strings"
	"time"
)

// An Instant is a date and a time in UTC, or a time of day.
type Instant struct {
	Seconds int64 // since 1970, or since midnight
	Nanos   int32
	HasDate bool
}

// Time returns the instant as a time. A time of day falls on the first day of 1970.
func (i Instant) Time() time.Time { return time.Unix(i.Seconds, int64(i.Nanos)).UTC() }

const secondsPerDay = 24 * 60 * 60

// Parse reads an ISO 8601 month, week, date or time, a quarter such as 1974Q1, the other
// dates that SQLite's functions take, or what Go's Time.String writes. Its time of day may be any that
// [ParseClock] reads. A time without a zone is UTC.
func Parse(text string) (i Instant, ok bool) {
	if text != "" && (text[0] <= ' ' || text[len(text)-1] <= ' ') {
		text = strings.TrimSpace(text)
	}
	if len(text) > 2 && text[1] != ':' && text[2] != ':' {
		var days int
		if days, text, ok = date(text); !ok {
			return i, false
		}
		i.Seconds, i.HasDate = int64(days)*secondsPerDay, true
		if text == "" {
			return i, true
		}
	}
	c, ok := ParseClock(text)
	i.Seconds += int64(c.Seconds - c.Offset)
	i.Nanos = int32(c.Nanos)
	return i, ok
}

// notDigits is so negative that any number made with it is too.
const notDigits = -1 << 20

// two returns the number that two digits at an offset make.
func two(text string, at int) int {
	if at+1 >= len(text) || text[at]-'0' > 9 || text[at+1]-'0' > 9 {
		return notDigits
	}
	return int(text[at]-'0')*10 + int(text[at+1]-'0')
}

// date returns the days since 1970, and what follows the date and its separator.
func date(text string) (days int, rest string, ok bool) {
	text, negative := strings.CutPrefix(text, "-")
	year := 100*two(text, 0) + two(text, 2)
	if year < 0 || len(text) < len("1974Q1") {
		return 0, "", false
	}
	if negative {
		year = -year
	}
	month, day := two(text, 5), two(text, 8)
	switch {
	case text[4] != '-' || month < 0:
		days, ok = weekOrQuarter(year, text[4:])
		return days, "", ok
	case len(text) == len("2024-01"):
		day = 1
	case text[7] != '-':
		return 0, "", false
	default:
		rest = text[min(len(text), len(time.DateOnly)):]
		for rest != "" && (rest[0] == 'T' || rest[0] == ' ' || rest[0] == '\t') {
			rest = rest[1:]
		}
	}
	days = daysOf(year, month, day)
	return days, rest, month >= 1 && month <= 12 && day >= 1 && (day <= 28 || days < daysOf(year, month+1, 1))
}

// daysOf counts in years that begin in March, so that the leap day comes last, and from a year
// far enough back that no division is of a negative number.
func daysOf(year, month, day int) int {
	const cycles, daysPerCycle, daysTo1970 = 26, 146_097, 719_468
	y, m := uint(year+400*cycles), uint(month-3)
	if month < 3 {
		y, m = y-1, m+12
	}
	return int(365*y+y/4-y/100+y/400+(153*m+2)/5) + day - 1 - cycles*daysPerCycle - daysTo1970
}

func weekOrQuarter(year int, text string) (days int, ok bool) {
	if text[0] == '-' || text[0] == ' ' {
		text = text[1:]
	}
	if len(text) == 2 && text[0]|0x20 == 'q' && text[1] >= '1' && text[1] <= '4' {
		return daysOf(year, 3*int(text[1]-'1')+1, 1), true
	}
	week, weekday := two(text, 1), 0
	if week < 1 || text[0] != 'W' {
		return 0, false
	}
	if rest := text[len("W01"):]; rest != "" {
		rest = strings.TrimPrefix(rest, "-")
		if len(rest) != 1 || rest[0]-'1' > 6 {
			return 0, false
		}
		weekday = int(rest[0] - '1')
	}
	// Week 1 has the fourth of January, and a week belongs to the year of its Thursday.
	fourth := daysOf(year, 1, 4)
	monday := fourth - (fourth%7+10)%7 + 7*(week-1)
	return monday + weekday, monday+3 < daysOf(year+1, 1, 1)
}

// Follows reports whether text is surely a valid time, and later than an earlier one that [Parse] has read.
// It is quick, and knows only times that differ in the day of the month alone, or in the time of day alone.
func Follows(earlier, text string) bool {
	const day, clock, rest = len("2024-01-"), len("2024-01-31 "), len("2024-01-31 14:30:00")
	switch {
	case len(text) != len(earlier) || len(text) < len(time.DateOnly) || text[4] != '-' || text[7] != '-':
		return false
	case len(text) == len(time.DateOnly):
		return word(text) == word(earlier) && text[day:] > earlier[day:] && uint(two(text, day)) <= 28
	case len(text) < rest || word(text) != word(earlier) || word(text[3:]) != word(earlier[3:]):
		return false
	}
	now, before := word(text[clock:]), word(earlier[clock:])
	// Adding its headroom to a digit that is too large carries into its high half.
	const zeros, headroom, highHalves, colons = 0x30303a30303a3030, 0x0d060f0a060f0a06, 0xf0f0f0f0f0f0f0f0, 0xff0000ff0000
	digits := now ^ zeros
	return (digits|(digits+headroom))&highHalves == 0 && digits>>48 < 0x0204 && (before^zeros)&colons == 0 &&
		now > before && text[rest:] == earlier[rest:]
}

// word returns eight bytes as a number that sorts as they do.
func word(text string) uint64 { return binary.BigEndian.Uint64([]byte(text[:8])) }
