package tabular

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var dateForm = regexp.MustCompile(`^(\d{1,4}|[A-Za-z]{3,9})([-/. ]+)(\d{1,2}|[A-Za-z]{3,9})[-/., ]+(\d{1,4})(?:[T, ` +
	`]+(\d{1,2}:.*))?$`)

var clockLayouts = func() (layouts []string) {
	for _, zone := range []string{"", "Z07:00", "Z0700", "Z07"} {
		for _, clock := range []string{"15:04:05", "15:04", "3:04:05PM", "3:04PM"} {
			layouts = append(layouts, clock+zone)
		}
	}
	return layouts
}()

// Without a flag, a two-digit year is one of the hundred from this, as POSIX has it.
const usualFirstYear = 1969

// centuryInDoubt reports whether a cell's two-digit year was read as one that is yet to come.
func centuryInDoubt(cell, date string) bool {
	year := date[:len("2006")]
	return !strings.Contains(cell, year) && year > strconv.Itoa(time.Now().Year()+1)
}

// monthNumber takes a month's name, or three or more letters of it. It returns 0 for any other word.
func monthNumber(name string) int {
	for month := time.January; month <= time.December; month++ {
		if strings.HasPrefix(strings.ToLower(month.String()), strings.ToLower(name)) {
			return int(month)
		}
	}
	return 0
}

// arrange puts the three parts of a date in order, or reports that the reading does not take them.
func arrange(first, second, third string, dotted bool, reading int) (year, month, day string, ok bool) {
	isName := func(part string) bool { return part[0] > '9' }
	switch {
	case len(first) == 4 && !isName(first):
		return first, second, third, true
	case isName(first):
		return third, first, second, true
	case isName(second) && (reading != yearFirst || len(third) == 4):
		return third, second, first, true
	case len(third) == 2 && dotted && (len(first) < 2 || len(second) < 2): // a version, such as 1.2.10
		return "", "", "", false
	case reading == yearFirst:
		return first, second, third, len(first) == 2
	case reading == monthFirst && !dotted:
		return third, first, second, true
	}
	return third, second, first, true
}

// parseDate returns a date, with its time if it has one, as ISO 8601 text, or nil.
// A two-digit year is one of the hundred from firstYear, which may be 0.
func parseDate(cell string, reading, firstYear int) any {
	parts := dateForm.FindStringSubmatch(strings.TrimSpace(cell))
	if parts == nil {
		return nil
	}
	year, month, day, ok := arrange(parts[1], parts[3], parts[4], parts[2] == ".", reading)
	if !ok {
		return nil
	}
	if !allDigits(month) {
		month = strconv.Itoa(monthNumber(month))
	}
	if digits, err := strconv.Atoi(year); err == nil && len(year) == 2 {
		firstYear = cmp.Or(firstYear, usualFirstYear)
		year = strconv.Itoa(firstYear + (digits-firstYear%100+100)%100)
	}
	date, err := time.Parse("2 1 2006", day+" "+month+" "+year)
	if err != nil {
		return nil
	}
	if parts[5] == "" {
		return date.Format(time.DateOnly)
	}
	text := strings.Replace(strings.ToUpper(strings.Join(strings.Fields(parts[5]), "")), "UTC", "Z", 1)
	for _, layout := range clockLayouts {
		if clock, err := time.Parse(layout, text); err == nil {
			out := " 15:04:05.999999999"
			if strings.Contains(layout, "Z") {
				out += "Z07:00"
			}
			return date.Format(time.DateOnly) + clock.Format(out)
		}
	}
	return nil
}
