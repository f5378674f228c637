package sources

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/instant"
)

const nanosPerSecond = 1e9

type timeKind int

const (
	noTime timeKind = iota
	numberTime
	dateTime
	clockTime // a time of day
)

// A point is a time that compares exactly. Its second part keeps what a float64 cannot: the low digits of a
// large integer, or the nanoseconds of an instant.
type point struct {
	major float64
	minor int64
}

func (a point) compare(b point) int {
	return cmp.Or(cmp.Compare(a.major, b.major), cmp.Compare(a.minor, b.minor))
}

func integerPoint(n int64) point {
	major := float64(n)
	if major == 1<<63 { // which no int64 holds
		return point{major, n - math.MaxInt64 - 1}
	}
	return point{major, n - int64(major)}
}

func pointOf(t any) (point, timeKind) {
	switch t := t.(type) {
	case int64:
		return integerPoint(t), numberTime
	case string:
		if at, ok := instant.Parse(t); ok && at.HasDate {
			return point{float64(at.Seconds), int64(at.Nanos)}, dateTime
		} else if ok {
			return point{float64(at.Seconds), int64(at.Nanos)}, clockTime
		}
		if n, err := strconv.ParseInt(strings.TrimSpace(t), 10, 64); err == nil {
			return integerPoint(n), numberTime
		}
	}
	if x := Number(t); !math.IsNaN(x) {
		return point{major: x}, numberTime
	}
	return point{}, noTime
}

// unixUnit returns the units in a second if a number is a Unix time of 1979 to 2096, from seconds to nanoseconds.
func unixUnit(x float64) (perSecond float64, isUnix bool) {
	for _, perSecond := range []float64{1, 1e3, 1e6, nanosPerSecond} {
		if x >= 3e8*perSecond && x < 4e9*perSecond {
			return perSecond, true
		}
	}
	return 1, false
}

// asUnix returns the number that a date is in a Unix time with so many units in a second.
func (a point) asUnix(perSecond float64) point {
	whole, nanosPerUnit := a.major*perSecond, int64(nanosPerSecond/perSecond)
	if a.minor%nanosPerUnit != 0 || math.Abs(whole)+perSecond >= 1<<63 {
		return point{major: whole + float64(a.minor)/float64(nanosPerUnit)}
	}
	return integerPoint(int64(a.major)*int64(perSecond) + a.minor/nanosPerUnit)
}

// asDate returns the one that a Unix time stands for.
func (a point) asDate() point {
	perSecond, _ := unixUnit(a.major)
	whole, fraction := math.Modf(a.major)
	nanosPerUnit := nanosPerSecond / perSecond
	nanos := (int64(whole)+a.minor)*int64(nanosPerUnit) + int64(fraction*nanosPerUnit)
	return point{float64(nanos / nanosPerSecond), nanos % nanosPerSecond}
}
