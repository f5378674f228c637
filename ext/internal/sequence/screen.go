package sequence

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Screen is [Rows.Sort] that leaves out each row whose time cannot be a step, and says why. Times of different kinds
// cannot be put in order, so the commonest kind is kept. clock may be nil. Of rows with equal times, prefer keeps the
// first. Apart from the kind, a row's fate depends only on the valid time before it.
func (r *Rows) Screen(times []int, clock *Clock, prefer func(a, b int) int, meter *work.Meter) ([]RowError, error) {
	o := ordering{Rows: r, times: times, meter: meter}
	r.times, r.Order = times, nil
	stamps, leftOut, kind, err := o.validStamps(clock)
	if r.Order = make([]int32, 0, len(stamps)); err != nil || len(stamps) == 0 {
		return leftOut, err
	}
	if !slices.IsSortedFunc(stamps, o.compare) {
		if stamps, err = o.sort(stamps); err != nil {
			return nil, err
		}
	}
	unit := 0.0
	if clock != nil {
		if unit, err = clock.unitFor(r.timeIn(int(stamps[0].row)), kind); err != nil {
			return nil, &RowError{int(stamps[0].row), times[0], err}
		}
	}
	var last moment
	tooClose := false
	for first, end := 0, 0; first < len(stamps); first = end {
		kept := int(stamps[first].row)
		for end = first + 1; end < len(stamps) && o.compare(stamps[first], stamps[end]) == 0; end++ {
			other := int(stamps[end].row)
			if prefer(other, kept) < 0 {
				kept, other = other, kept
			}
			leftOut = append(leftOut, RowError{other, times[0], fmt.Errorf("t %s is repeated", r.timeIn(other))})
		}
		next := moment{stamps[first].major, stamps[first].minor, kind}
		if first > 0 && clock != nil && next != last { // rows that only a tie-breaker tells apart share their fate
			tooClose = clock.isWithinStep(next.measuredSince(last) / unit)
		}
		if tooClose {
			leftOut = append(leftOut, RowError{kept, times[0],
				fmt.Errorf("t %s %w the time before it", r.timeIn(kept), errWithinStep)})
		} else {
			r.Order = append(r.Order, int32(kept))
		}
		last = next
		if err := meter.AddValues(end - first); err != nil {
			return nil, err
		}
	}
	return leftOut, nil
}

// validStamps returns those of the commonest kind, and the other rows.
func (o *ordering) validStamps(clock *Clock) (stamps []stamp, leftOut []RowError, common momentKind, err error) {
	farthest := math.MaxFloat64
	if clock != nil {
		farthest = hmm.MaxGap / 4 * clock.Tick()
	}
	var counts [otherMoment + 1]int
	stamps, kinds := make([]stamp, o.Len()), make([]momentKind, o.Len())
	for row := 0; row < len(stamps) && err == nil; row++ {
		if stamps[row], kinds[row] = o.stampOf(row); isTime(kinds[row]) && math.Abs(stamps[row].major) <= farthest {
			counts[kinds[row]]++
		}
		err = o.meter.AddValues(1)
	}
	if counts[joinedMoment] > 0 { // a date alone then lacks its time of day, however many do
		counts[joinedMoment], counts[dateMoment] = counts[joinedMoment]+counts[dateMoment], 0
	}
	common = momentKind(slices.Index(counts[:], slices.Max(counts[:])))
	return slices.DeleteFunc(stamps, func(s stamp) bool {
		var problem error
		column := o.times[0]
		switch row, kind := int(s.row), kinds[s.row]; {
		case !isTime(kind):
			problem = notATime(o.parts(row, nil)[0])
		case math.Abs(s.major) > farthest:
			problem = errors.New("t is too large")
		case kind != common && common == joinedMoment && o.hasClockColumn(row):
			column = o.times[1]
			problem = notAClock(o.At(row, column))
		case kind != common:
			problem = fmt.Errorf("t is %s, but in other rows it is %s", kind, common)
		default:
			return false
		}
		leftOut = append(leftOut, RowError{int(s.row), column, problem})
		return true
	}), leftOut, common, err
}

// hasClockColumn reports whether a row's first column is only a date, so that its second should be a time of day.
func (o *ordering) hasClockColumn(row int) bool {
	first := o.At(row, o.times[0])
	return len(o.times) > 1 && isDay(first, momentOf(first))
}

func notAClock(v sqlite.Value) error {
	shown := v.String()
	if v.IsText() {
		shown = jsontext.Excerpt(v.Text())
	} else if v.Type == sqlite.Blob {
		shown = "a blob"
	}
	return fmt.Errorf("%s is not a time of day, which other rows have beside their date", shown)
}

// Instant returns the time of a sorted row as a number, which for a date is seconds since 1970.
func (r *Rows) Instant(row int) (instant float64, valid bool) {
	s, kind := (&ordering{Rows: r, times: r.times}).stampOf(row)
	return s.major, isTime(kind)
}

// HasJoinedTimes reports whether the steps have a date and a time of day in two parts.
func (r *Rows) HasJoinedTimes() bool {
	if r.Steps() == 0 {
		return false
	}
	_, kind := (&ordering{Rows: r, times: r.times}).stampOf(r.Row(0))
	return kind == joinedMoment
}

// MayBeTime reports false for a value that no valid time begins with.
func MayBeTime(v sqlite.Value) bool {
	return isTime(momentOf(v).kind) || v.IsText() && holdsChannels(v.Bytes())
}

// Slice returns the steps from lo up to hi.
func (r Rows) Slice(lo, hi int) Rows {
	switch {
	case r.Order != nil:
		r.Order = r.Order[lo:hi]
	case hi-lo < r.Len():
		r.Order = make([]int32, hi-lo)
		for t := range r.Order {
			r.Order[t] = int32(lo + t)
		}
	}
	return r
}
