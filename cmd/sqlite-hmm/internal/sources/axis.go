package sources

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/output"
)

// An Axis places rows by their time. The first that it places tells its kind.
type Axis struct {
	Label    string // the column of time, or "row"
	Time     string // as SQL, in the decoded table
	Calendar bool   // whether a place is in seconds since 1970

	perSecond float64 // units of a numeric time, or 0 before the first row
}

// Axis returns that of the rows. A time of several parts fits none, so rows then go by their number,
// as they do without a time.
func (s *Source) Axis() *Axis {
	if s.Time != nil && (len(s.Time) == 1 || s.Time[1] == "rowid") {
		return &Axis{Label: s.Time[0], Time: Column(s.Time[0])}
	}
	return &Axis{Label: "row", Time: s.rowNumber()}
}

func (s *Source) rowNumber() string { return s.StepColumn("pos") + " + 1" }

// Place returns where a time lies.
func (a *Axis) Place(t any) (float64, error) {
	at, kind := pointOf(t)
	if kind == noTime {
		return 0, fmt.Errorf("cannot place %s %q on an axis; leave out --time to go by row", a.Label, output.Plain(t))
	}
	if a.perSecond == 0 {
		if a.perSecond, a.Calendar = 1, true; kind == numberTime {
			a.perSecond, a.Calendar = unixUnit(at.major)
		}
	}
	if kind != numberTime {
		at.major += float64(at.minor) / nanosPerSecond
	}
	return at.major / a.perSecond, nil
}

// InUnits returns a numeric time as it is, and a date in units of so many seconds.
func InUnits(t any, seconds float64) float64 {
	at, kind := pointOf(t)
	if kind == numberTime {
		return at.major
	}
	return (at.major + float64(at.minor)/nanosPerSecond) / seconds
}

// Number returns NaN for anything that is none.
func Number(value any) float64 {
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
