package tabular

import "strings"

// A clock is a time of day. The zero value is none.
type clock struct {
	given                bool
	hour, minute, second int
	fraction             string // of a second, without its last zeros
	zoned                bool
	offset               int // in minutes
}

// cutField splits off a colon and two digits below 60.
func cutField(text string) (value int, rest string, ok bool) {
	if text == "" || text[0] != ':' {
		return 0, text, false
	}
	value, digits, rest := cutNumber(text[1:])
	return value, rest, digits == 2 && value < 60
}

// scanClock reads hours and minutes, and after them any of seconds, their fraction, AM or PM, and a zone.
func scanClock(text string) (c clock, ok bool) {
	hour, digits, text := cutNumber(text)
	c.given, c.hour = true, hour
	if c.minute, text, ok = cutField(text); !ok || digits < 1 || digits > 2 || hour > 23 {
		return c, false
	}
	if strings.HasPrefix(text, ":") {
		if c.second, text, ok = cutField(text); len(text) > 1 && (text[0] == '.' || text[0] == ',') && isDigit(text[1]) {
			c.fraction, text = cutDigits(text[1:])
			c.fraction = strings.TrimRight(c.fraction[:min(len(c.fraction), 9)], "0")
		}
	}
	text = strings.TrimSpace(text)
	if len(text) >= 2 && (strings.EqualFold(text[:2], "AM") || strings.EqualFold(text[:2], "PM")) {
		ok, c.hour = ok && hour <= 12, hour%12
		if text[0]|0x20 == 'p' {
			c.hour += 12
		}
		text = strings.TrimSpace(text[2:])
	}
	if text != "" {
		c.offset, c.zoned = scanZone(text)
	}
	return c, ok && c.zoned == (text != "")
}

func scanZone(text string) (minutes int, ok bool) {
	if strings.EqualFold(text, "Z") || strings.EqualFold(text, "UTC") {
		return 0, true
	}
	hours, digits, rest := cutNumber(text[1:])
	ok = digits == 2
	if digits == 4 {
		hours, minutes, ok = hours/100, hours%100, hours%100 < 60
	} else if ok && rest != "" {
		minutes, rest, ok = cutField(rest)
	}
	minutes += 60 * hours
	if text[0] == '-' {
		minutes = -minutes
	}
	return minutes, ok && rest == "" && hours <= 24 && (text[0] == '+' || text[0] == '-')
}

func (c *clock) appendTo(text []byte) []byte {
	if !c.given {
		return text
	}
	text = appendTwo(append(text, ' '), c.hour)
	text = appendTwo(append(text, ':'), c.minute)
	text = appendTwo(append(text, ':'), c.second)
	if c.fraction != "" {
		text = append(append(text, '.'), c.fraction...)
	}
	sign, offset := byte('+'), c.offset
	switch {
	case !c.zoned:
		return text
	case offset == 0:
		return append(text, 'Z')
	case offset < 0:
		sign, offset = '-', -offset
	}
	return appendTwo(append(appendTwo(append(text, sign), offset/60), ':'), offset%60)
}
