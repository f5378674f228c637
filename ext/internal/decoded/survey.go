package decoded

import (
	"math"
	"time"

	"github.com/sqlite-hmm/sqlite-hmm/ext/instant"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// An index orders numbers as time does. It orders text that begins with a date by that date, which is near enough.
// For any other times, such as weeks or numbers that are stored as text, a window could miss rows.
type timeKind int

const (
	unordered timeKind = iota
	numbers
	dates
)

// The values among which each kind sorts.
var regions = [...]interval{
	numbers: {{value: sqlite.RealValue(math.Inf(-1))}, {sqlite.TextValue(""), true}},
	dates:   {{value: sqlite.TextValue("0000-")}, {sqlite.TextValue(":"), true}},
}

// A survey is what a few probes show of a sequence's times.
type survey struct {
	kind timeKind
	all  interval // from the first value to the last, either of which may be NULL; no bounds if there are no rows
	span interval // likewise for those of its kind; no value outside it is a valid time
}

// A survey gives up after so many values that are no times.
const mostStrays = 100

func (w *walker) survey() (s survey, err error) {
	for _, end := range [...]side{lower, upper} {
		v, found, err := w.seek(interval{}, end.other(), 0)
		if !found {
			return s, err
		}
		s.all[end].value = v
	}
	for _, kind := range [...]timeKind{numbers, dates} {
		if kind == numbers && (w.r.src.column(w.r.timeColumns[0]).isText() || s.all[lower].value.IsText()) {
			continue
		}
		if s.span, err = w.spanIn(regions[kind], s.all); err != nil {
			return s, err
		}
		if !s.span.isAll() {
			ordered, err := w.hasNoOtherTimes(s)
			if ordered && kind == dates {
				ordered, err = w.hasOnlyDates(s.span)
			}
			if ordered {
				s.kind = kind
			}
			return s, err
		}
	}
	return s, nil
}

// spanIn returns the first and the last value in a region, or no bounds if it has none.
func (w *walker) spanIn(region, all interval) (span interval, err error) {
	for _, end := range [...]side{lower, upper} {
		v := all[end].value
		if !region.contains(v) {
			var found bool
			if v, found, err = w.seek(region, end.other(), 0); !found {
				return interval{}, err
			}
		}
		span[end].value = v
	}
	return span, nil
}

// hasStrays reports whether there are rows beyond one end of the span.
func (s *survey) hasStrays(end side) bool { return compare(s.all[end].value, s.span[end].value) != 0 }

func (w *walker) hasNoOtherTimes(s survey) (bool, error) {
	for _, end := range [...]side{lower, upper} {
		v, found, err := s.span[end].value, s.hasStrays(end), error(nil)
		for strays := 0; found; strays++ {
			if v, found, err = w.seek(interval{}.past(end, v), end, 0); err != nil ||
				found && (sequence.MayBeTime(v) || strays == mostStrays) {
				return false, err
			}
		}
	}
	return true, nil
}

// hasOnlyDates looks where each year's months end, since its weeks and quarters sort before or after all of those.
func (w *walker) hasOnlyDates(span interval) (bool, error) {
	const year = len("2024")
	last := span[upper].value
	for v, strays := span[lower].value, 0; ; {
		after := v
		switch {
		case !beginsWithMonth(v.Text()):
			if strays++; sequence.MayBeTime(v) || strays == mostStrays {
				return false, nil
			}
		case beginsWithMonth(last.Text()) && last.Text()[:year] == v.Text()[:year]:
			return true, nil
		default:
			after = sqlite.TextValue(v.Text()[:year] + "-13")
		}
		next, found, err := w.seek(span.past(upper, after), upper, 0)
		if v = next; !found {
			return err == nil, err
		}
	}
}

func beginsWithMonth(text string) bool {
	const month = len("2024-01")
	if len(text) < month || text[len("2024")] != '-' || text[month-2] > '1' {
		return false
	}
	_, ok := instant.Parse(text[:month])
	return ok
}

// A zone may be 25 hours from UTC, and a clock may show 24:59. So the instant of a text is less than
// these seconds before and after the midnight of its date.
const day, mostBeforeDate, mostAfterDate = 24 * 3600, 25 * 3600, 50 * 3600

// dateBound returns a bound on text that takes in all rows as far to one side as an instant, or none.
// No row beyond the bound is within the instant that it returns.
func dateBound(end side, seconds int64) (_ bound, complete float64) {
	midnight := time.Unix(seconds-(mostAfterDate-day), 0).Truncate(day * time.Second).UTC()
	complete = float64(midnight.Unix() + mostAfterDate - day)
	if end == upper {
		midnight = time.Unix(seconds+mostBeforeDate+day, 0).Truncate(day * time.Second).UTC()
		complete = float64(midnight.Unix() - mostBeforeDate)
	}
	if year := midnight.Year(); year < 1 || year > 9999 {
		return bound{}, complete
	}
	return bound{sqlite.TextValue(midnight.Format(time.DateOnly)), end == upper}, complete
}
