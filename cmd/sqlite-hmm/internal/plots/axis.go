package plots

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/chart"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/output"
	"github.com/sqlite-hmm/sqlite-hmm/ext/instant"
)

// A timeAxis places rows by their time, and knows which lie between --from and --to. The first row tells its kind.
type timeAxis struct {
	chart.Axis
	since, until string

	perSecond float64 // units of a numeric time, or 0 before the first row
	low, high float64
}

// number returns NaN for anything that is none.
func number(value any) float64 {
	switch value := value.(type) {
	case float64:
		return value
	case int64:
		return float64(value)
	case string:
		if x, err := strconv.ParseFloat(strings.TrimSpace(value), 64); err == nil && !math.IsInf(x, 0) {
			return x
		}
	}
	return math.NaN()
}

func seconds(at instant.Instant) float64 { return float64(at.Seconds) + float64(at.Nanos)/1e9 }

// unixUnit returns the units in a second if a number is a Unix time of 1979 to 2096, from seconds to nanoseconds.
func unixUnit(x float64) (perSecond float64, isUnix bool) {
	for _, perSecond := range []float64{1, 1e3, 1e6, 1e9} {
		if x >= 3e8*perSecond && x < 4e9*perSecond {
			return perSecond, true
		}
	}
	return 1, false
}

func (a *timeAxis) place(t any) (x float64, inRange bool, err error) {
	text, _ := t.(string)
	at, isInstant := instant.Parse(text)
	if x = seconds(at); !isInstant {
		x = number(t)
	}
	if math.IsNaN(x) {
		return 0, false, fmt.Errorf("cannot place %s %q on an axis; leave out --time to draw by row",
			a.Label, output.Plain(t))
	}
	if a.perSecond == 0 {
		if a.perSecond, a.Calendar = 1, true; !isInstant {
			a.perSecond, a.Calendar = unixUnit(x)
		}
		if a.low, err = a.bound("--from", a.since, false); err == nil {
			a.high, err = a.bound("--to", a.until, true)
		}
	}
	x /= a.perSecond
	return x, x >= a.low && x <= a.high, err
}

// bound reads one end of the range. At the upper end a year, a month or a day counts whole.
func (a *timeAxis) bound(flag, text string, upper bool) (float64, error) {
	switch {
	case text == "" && upper:
		return math.Inf(1), nil
	case text == "":
		return math.Inf(-1), nil
	case a.Calendar:
		for layout, span := range map[string][3]int{"2006": {1, 0, 0}, "2006-01": {0, 1, 0}, time.DateOnly: {0, 0, 1}} {
			if at, err := time.Parse(layout, text); err == nil && upper {
				return math.Nextafter(float64(at.AddDate(span[0], span[1], span[2]).Unix()), math.Inf(-1)), nil
			} else if err == nil {
				return float64(at.Unix()), nil
			}
		}
		if at, ok := instant.Parse(text); ok {
			return seconds(at), nil
		}
	}
	if x := number(text); !math.IsNaN(x) {
		return x / a.perSecond, nil
	}
	if a.Calendar {
		return 0, fmt.Errorf("%s is %q; it must be a time such as 2024, 2024-05-01 or '2024-05-01 14:30'", flag, text)
	}
	return 0, fmt.Errorf("%s is %q; it must be a number, as %s is", flag, text, a.Label)
}
