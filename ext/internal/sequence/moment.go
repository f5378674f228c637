package sequence

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/sqlite-hmm/sqlite-hmm/ext/instant"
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
	nullMoment momentKind = iota
	numberMoment
	dateMoment
	clockMoment
	joinedMoment // a date, and a time of day in the next part
	otherMoment  // any other text, or a blob
)

func (k momentKind) String() string {
	return [...]string{"NULL", "a number", "a date", "a time of day", "a date with a time of day beside it", "text"}[k]
}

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
		return moment{major: major, minor: int32(n-math.MaxInt64) - 1, kind: numberMoment}
	}
	return moment{major: major, minor: int32(n - int64(major)), kind: numberMoment}
}

func momentOf(t sqlite.Value) moment {
	switch t.Type {
	case sqlite.Integer:
		return intMoment(t.Int())
	case sqlite.Real:
		return moment{major: t.Float(), kind: numberMoment}
	case sqlite.Null:
		return moment{}
	case sqlite.Blob:
		return moment{kind: otherMoment}
	}
	// No text is both a number and a time, so the order of the attempts matters only for speed.
	text := t.Text()
	if len(text) < len("2024-01") || text[4] != '-' {
		if x, ok := jsontext.ParseDecimal(t.Bytes()); ok {
			return decimalMoment(x, text)
		}
	}
	if at, ok := instant.Parse(text); ok && at.HasDate {
		return moment{float64(at.Seconds), at.Nanos, dateMoment}
	} else if ok {
		return moment{float64(at.Seconds), at.Nanos, clockMoment}
	}
	if x, ok := jsontext.ParseDecimal(t.Bytes()); ok {
		return decimalMoment(x, text)
	}
	return moment{kind: otherMoment}
}

// isDay reports whether a time, which has the moment m, is a date and no more.
func isDay(t sqlite.Value, m moment) bool {
	return m.kind == dateMoment && len(t.Text()) == len(time.DateOnly) && t.Text()[len("2024-01")] == '-'
}

// leadingMoment returns the one that the parts of a time begin with, and the parts after it.
func leadingMoment(parts []sqlite.Value) (moment, []sqlite.Value) {
	day := momentOf(parts[0])
	if len(parts) > 1 && isDay(parts[0], day) {
		if clock := momentOf(parts[1]); clock.kind == clockMoment {
			return moment{day.major + clock.major, clock.minor, joinedMoment}, parts[2:]
		}
	}
	return day, parts[1:]
}

func decimalMoment(x float64, text string) moment {
	if math.Abs(x) >= 1<<53 {
		if n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64); err == nil {
			return intMoment(n)
		}
	}
	return moment{major: x, kind: numberMoment}
}

func notATime(t sqlite.Value) error {
	switch t.Type {
	case sqlite.Null:
		return errors.New("t is NULL; every row needs a number or an ISO 8601 time to order it by, so filter such rows out")
	case sqlite.Blob:
		return errors.New("t is a blob; use a number or an ISO 8601 time")
	}
	return fmt.Errorf("t is %s, which is neither a number nor an ISO 8601 month, week, quarter, "+
		"date or time such as 2024-01-31 14:30:00; convert it, or order by rowid", jsontext.Excerpt(t.Text()))
}

// compareTieBreakers orders the later parts of a composite time, which may hold anything.
func compareTieBreakers(a, b sqlite.Value) int {
	first, second := momentOf(a), momentOf(b)
	if first.kind == otherMoment && second.kind == otherMoment {
		return bytes.Compare(a.Bytes(), b.Bytes())
	}
	return cmp.Or(cmp.Compare(first.kind, second.kind), first.compare(second))
}
