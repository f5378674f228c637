package sequence

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// A moment orders rows. Its second part keeps what a float64 cannot: the low
// digits of a large integer, or the nanoseconds of an instant.
type moment struct {
	major float64
	minor int32
	kind  momentKind
}

type momentKind uint8

const (
	numberMoment momentKind = iota
	dateMoment
	clockMoment
)

func (k momentKind) String() string { return [...]string{"a number", "a date", "a time of day"}[k] }

func (a moment) compare(b moment) int {
	switch {
	case a.major < b.major:
		return -1
	case a.major > b.major:
		return 1
	}
	return cmp.Compare(a.minor, b.minor)
}

func intMoment(n int64) moment {
	major := float64(n)
	if major == 1<<63 {
		return moment{major: major, minor: int32(n-math.MaxInt64) - 1}
	}
	return moment{major: major, minor: int32(n - int64(major))}
}

func (a moment) String() string {
	if a.minor != 0 {
		return strconv.FormatInt(int64(a.major/2)*2+int64(a.minor), 10)
	}
	return string(jsontext.AppendPlain(nil, a.major))
}

func momentOf(t sqlite.Value) (moment, error) {
	switch t.Type {
	case sqlite.Integer:
		return intMoment(t.Int()), nil
	case sqlite.Real:
		return moment{major: t.Float()}, nil
	case sqlite.Null:
		return moment{}, errors.New("t is NULL; every row needs a number or an ISO 8601 time to order it by, " +
			"so filter such rows out")
	case sqlite.Blob:
		return moment{}, errors.New("t is a blob; use a number or an ISO 8601 time")
	}
	text := strings.TrimSpace(jsontext.Borrow(t.Bytes()))
	if x, ok := jsontext.ParseDecimal(t.Bytes()); ok {
		if math.Abs(x) >= 1<<53 {
			if n, err := strconv.ParseInt(text, 10, 64); err == nil {
				return intMoment(n), nil
			}
		}
		return moment{major: x}, nil
	}
	if layout, kind := isoLayout(text); layout != "" {
		if instant, err := time.Parse(layout, text); err == nil {
			return moment{float64(instant.Unix()), int32(instant.Nanosecond()), kind}, nil
		}
	}
	return moment{}, fmt.Errorf("t is %s, which is neither a number nor an ISO 8601 month, "+
		"date or time such as 2024-01-31 14:30:00; convert it, or order by rowid",
		jsontext.Excerpt(text))
}

// isoLayout returns the layout for time.Parse that text has if it is ISO 8601, or "".
func isoLayout(text string) (layout string, kind momentKind) {
	clock := text
	switch {
	case len(text) >= 5 && text[2] == ':':
		kind = clockMoment
	case len(text) == len("2006-01"):
		return "2006-01", dateMoment
	case len(text) == len(time.DateOnly):
		return time.DateOnly, dateMoment
	case len(text) >= len("2006-01-02 15:04") && (text[10] == ' ' || text[10] == 'T'):
		layout, kind, clock = time.DateOnly+text[10:11], dateMoment, text[11:]
	default:
		return "", 0
	}
	layout += "15:04"
	if len(clock) > 5 && clock[5] == ':' {
		layout += ":05"
	}
	if at := strings.IndexAny(clock, "Z+-"); at > 0 {
		if clock[at-1] == ' ' {
			layout += " "
		}
		switch len(clock) - at {
		case len("+07"):
			layout += "Z07"
		case len("+0700"):
			layout += "Z0700"
		default:
			layout += "Z07:00"
		}
	}
	return layout, kind
}
