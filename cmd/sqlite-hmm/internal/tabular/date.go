package tabular

import (
	"regexp"
	"strings"
	"time"
)

var dateForm = regexp.MustCompile(`^(\d{1,4}|[A-Za-z]{3,9})([-/. ]+)(\d{1,2}|[A-Za-z]{3,9})[-/., ]+(\d{1,4})(?:[T, ]+(\d{1,2}:.*))?$`)

var clockLayouts = func() (layouts []string) {
	for _, zone := range []string{"", "Z07:00", "Z0700", "Z07"} {
		for _, clock := range []string{"15:04:05", "15:04", "3:04:05PM", "3:04PM"} {
			layouts = append(layouts, clock+zone)
		}
	}
	return layouts
}()

// parseDate returns a date, with its time if it has one, as ISO 8601 text, or nil.
// The reading matters only where day and month are both numbers and the year comes last.
func parseDate(cell string, reading int) any {
	parts := dateForm.FindStringSubmatch(strings.TrimSpace(cell))
	if parts == nil {
		return nil
	}
	isName := func(part string) bool { return part[0] > '9' }
	day, month, year := parts[1], parts[3], parts[4]
	switch dotted := parts[2] == "."; {
	case len(day) == 4 && !isName(day):
		day, year = year, day
	case len(year) == 2 && dotted && (len(day) < 2 || len(month) < 2): // a version, such as 1.2.10
		return nil
	case isName(day), !isName(month) && reading == monthFirst && !dotted:
		day, month = month, day
	}
	monthLayout, yearLayout := "1", "2006"
	if isName(month) {
		monthLayout, month = "Jan", month[:3]
	}
	if len(year) == 2 {
		yearLayout = "06"
	}
	date, err := time.Parse("2 "+monthLayout+" "+yearLayout, day+" "+month+" "+year)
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
