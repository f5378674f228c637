package instant

import "strings"

// A Clock is a time of day, as it was written.
type Clock struct {
	Seconds int // since midnight
	Nanos   int
	Offset  int // the seconds by which its zone is ahead of UTC
	HasZone bool
}

// ParseClock reads hours and minutes, and after them any of seconds, their fraction, AM or PM, and a zone.
// The text must not begin or end with a space.
func ParseClock(text string) (c Clock, ok bool) {
	if len(text) > 1 && text[1] == ':' {
		text = "0" + text
	}
	hour, minute := two(text, 0), two(text, 3)
	if hour < 0 || hour > 24 || minute < 0 || minute > 59 || text[2] != ':' {
		return c, false
	}
	c.Seconds, text = 3600*hour+60*minute, text[len("15:04"):]
	if text != "" && text[0] == ':' {
		second := two(text, 1)
		if second < 0 || second > 59 {
			return c, false
		}
		c.Seconds, text = c.Seconds+second, text[len(":05"):]
		if len(text) > 1 && (text[0] == '.' || text[0] == ',') && text[1]-'0' <= 9 {
			text = text[1:]
			for unit := 100_000_000; text != "" && text[0]-'0' <= 9; unit /= 10 {
				c.Nanos += unit * int(text[0]-'0')
				text = text[1:]
			}
		}
	}
	if text == "" || text == "Z" { // the commonest endings, for speed
		c.HasZone = text != ""
		return c, true
	}
	text = afterSpaces(text)
	if len(text) >= len("AM") && text[1]|0x20 == 'm' {
		switch half := text[0] | 0x20; {
		case hour > 12, half != 'a' && half != 'p':
			return c, false
		case half == 'a' && hour == 12:
			c.Seconds -= secondsPerDay / 2
		case half == 'p' && hour < 12:
			c.Seconds += secondsPerDay / 2
		}
		text = afterSpaces(text[len("AM"):])
	}
	if text == "" {
		return c, true
	}
	c.Offset, c.HasZone = zone(text)
	return c, c.HasZone
}

// afterSpaces also passes the narrow space that many programs put before AM and PM.
func afterSpaces(text string) string {
	if text != "" && (text[0] <= ' ' || text[0] > '~') {
		return strings.TrimSpace(text)
	}
	return text
}

// zone returns the seconds by which a zone is ahead of UTC.
func zone(text string) (offset int, ok bool) {
	if text[0] != '+' && text[0] != '-' {
		return 0, strings.EqualFold(text, "Z") || strings.EqualFold(text, "UTC")
	}
	// Go follows the offset with the zone's name, and perhaps a reading of its monotonic clock.
	digits, name, named := strings.Cut(text[1:], " ")
	name, _, _ = strings.Cut(name, " m=")
	if named && (len(digits) != len("0700") || strings.Contains(name, " ")) {
		return 0, false
	}
	hours, minutes := two(digits, 0), notDigits
	switch {
	case len(digits) == len("07"):
		minutes = 0
	case len(digits) == len("0700"), len(digits) == len("07:00") && digits[2] == ':':
		minutes = two(digits, len(digits)-2)
	}
	offset = 3600*hours + 60*minutes
	if text[0] == '-' {
		offset = -offset
	}
	return offset, hours >= 0 && hours <= 24 && minutes >= 0 && minutes <= 59
}
