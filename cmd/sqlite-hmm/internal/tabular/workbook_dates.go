package tabular

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"time"
)

// A display is what a style shows a number as. Nothing else in a workbook tells a date from a number.
type display uint8

const (
	asNumber display = iota
	asDate           // which may hide a time, so that is dropped only if it is midnight
	asMoment
	asClock
	asElapsed
)

type styleSheet struct {
	Formats []struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	} `xml:"numFmts>numFmt"`
	Styles []struct {
		Format int `xml:"numFmtId,attr"`
	} `xml:"cellXfs>xf"`
}

func (s *styleSheet) displays() (all []display) {
	custom := map[int]display{}
	for _, format := range s.Formats {
		custom[format.ID] = customDisplay(format.Code)
	}
	for _, style := range s.Styles {
		shown, isCustom := custom[style.Format]
		if !isCustom {
			shown = builtInDisplay(style.Format)
		}
		all = append(all, shown)
	}
	return all
}

// builtInDisplay follows the numbers of ECMA-376, 18.8.30.
func builtInDisplay(id int) display {
	switch {
	case id == 22:
		return asMoment
	case id == 46:
		return asElapsed
	case id >= 18 && id <= 21, id == 32, id == 33, id == 45, id == 47:
		return asClock
	case id >= 14 && id <= 17, id >= 27 && id <= 36, id >= 50 && id <= 58:
		return asDate
	}
	return asNumber
}

var (
	// In a number format: quoted text, escaped letters, and colours or locales in brackets.
	formatLiterals = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^hms\]][^\]]*\]|\[magenta\]`)
	// A place for a digit, other than one of a second's fraction.
	formatDigit = regexp.MustCompile(`^[^s]*[0#?]`)
)

func customDisplay(code string) display {
	code = formatLiterals.ReplaceAllString(strings.ToLower(code), "")
	code, _, _ = strings.Cut(code, ";") // the later sections are for negative numbers, zero and text
	hasTime, hasDate := strings.ContainsAny(code, "hs"), strings.ContainsAny(code, "yd") || strings.Contains(code, "mmm")
	switch {
	case formatDigit.MatchString(code):
		return asNumber
	case strings.Contains(code, "["):
		return asElapsed
	case hasDate && hasTime:
		return asMoment
	case hasDate:
		return asDate
	case hasTime:
		return asClock
	}
	return asNumber
}

var (
	epoch1900 = time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	epoch1904 = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
)

// serial reads a number of days, to the millisecond that a spreadsheet keeps. One that is no date stays a number.
func (d display) serial(days float64, from1904 bool) cell {
	const (
		firstDay, lastDay = -693_593, 2_958_465 // of the years 1 and 9999
		falseLeapDay      = 60                  // spreadsheets count a 29th of February in 1900
		perDay            = 1000 * secondsPerDay
	)
	if !(days >= firstDay && days < lastDay+1) {
		return floatCell(days, 64)
	}
	milliseconds := int64(math.Round(days * perDay))
	epoch := epoch1900
	switch day := milliseconds / perDay; {
	case d == asElapsed:
		return elapsedCell(milliseconds)
	case d == asClock && day == 0 && milliseconds >= 0:
		return momentCell(time.UnixMilli(milliseconds), isoClock)
	case from1904:
		epoch = epoch1904
	case day == falseLeapDay:
		return floatCell(days, 64)
	case day > 0 && day < falseLeapDay:
		milliseconds += perDay
	}
	return d.moment(time.UnixMilli(epoch.UnixMilli() + milliseconds))
}

func (d display) moment(at time.Time) cell {
	if d <= asDate && at.UnixMilli()%(1000*secondsPerDay) == 0 {
		return momentCell(at, time.DateOnly)
	}
	return momentCell(at, isoMoment)
}

func elapsedCell(milliseconds int64) cell {
	sign := ""
	if milliseconds < 0 {
		sign, milliseconds = "-", -milliseconds
	}
	rest := time.UnixMilli(milliseconds).UTC().Format(":04:05.999")
	return cell{fmt.Sprintf("%s%02d%s", sign, milliseconds/time.Hour.Milliseconds(), rest), timeCell}
}
