package sequence

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/sqlite-hmm/sqlite-hmm/ext/instant"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/advice"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Sort puts the rows in order of the time in some columns. The first gives a number, a date or a time of day.
// The others break ties, as do the later elements of a JSON array in the first. But a date
// and then a time of day are one moment.
func (r *Rows) Sort(times []int, meter *work.Meter) error {
	o := ordering{Rows: r, times: times, meter: meter}
	r.times = times
	if sorted, err := o.isSorted(); sorted || err != nil {
		return err
	}
	stamps, err := o.stamps()
	if err == nil {
		stamps, err = o.sort(stamps)
	}
	if err != nil {
		return err
	}
	r.Order = make([]int32, len(stamps))
	for t, s := range stamps {
		r.Order[t] = s.row
		if t > 0 && s.major == stamps[t-1].major && o.compare(stamps[t-1], s) == 0 {
			repeated := r.At(int(s.row), times[0])
			return &RowError{int(s.row), times[0], advice.New(advice.RepeatedTime, "t "+repeated.String()+" is repeated",
				"a sequence has one row for each t, so group by what tells the sequences apart, "+
					"or break ties with a second part, as json_array(t, rowid) does")}
		}
	}
	return nil
}

// Precedes reports whether two rows have valid times of one kind, and the first is the earlier.
func (r *Rows) Precedes(first, second int, times []int) bool {
	o := ordering{Rows: r, times: times}
	a, kind := o.stampOf(first)
	b, other := o.stampOf(second)
	return kind == other && isTime(kind) && o.compare(a, b) < 0
}

type ordering struct {
	*Rows
	times []int
	meter *work.Meter
}

// A stamp is a row with the first part of its time.
type stamp struct {
	major      float64
	minor, row int32
}

func isTime(kind momentKind) bool { return kind != nullMoment && kind != otherMoment }

func (o *ordering) stampOf(row int) (stamp, momentKind) {
	first := o.At(row, o.times[0])
	m := momentOf(first)
	if m.kind == otherMoment || len(o.times) > 1 && isDay(first, m) {
		m, _ = leadingMoment(o.parts(row, make([]sqlite.Value, 0, 4)))
	}
	return stamp{m.major, m.minor, int32(row)}, m.kind
}

// parts appends those of a row's time, of which there is at least one.
func (o *ordering) parts(row int, parts []sqlite.Value) []sqlite.Value {
	for _, column := range o.times {
		v, before := o.At(row, column), len(parts)
		if text := v.Bytes(); v.IsText() && holdsChannels(text) && text[0] == '[' {
			for _, part := range jsontext.Value(text).Items() {
				parts = append(parts, SQLValue(part))
			}
		}
		if len(parts) == before {
			parts = append(parts, v)
		}
	}
	return parts
}

func (o *ordering) compare(a, b stamp) int {
	if order := (moment{major: a.major, minor: a.minor}).compare(moment{major: b.major, minor: b.minor}); order != 0 {
		return order
	}
	var first, second [4]sqlite.Value
	_, these := leadingMoment(o.parts(int(a.row), first[:0]))
	_, those := leadingMoment(o.parts(int(b.row), second[:0]))
	return slices.CompareFunc(these, those, compareTieBreakers)
}

// isSorted takes no memory, since rows mostly come in order. It leaves bad times for stamps to report.
func (o *ordering) isSorted() (bool, error) {
	steps := o.Steps()
	if steps == 0 {
		return true, nil
	}
	last, kind := o.stampOf(o.Row(0))
	for t := 1; t < steps && isTime(kind); t++ {
		if end := o.plainlyRising(t, min(steps, t+stepsPerPoll), kind); end > t {
			if err := o.meter.AddValues((end - t) / 8); err != nil || end == steps {
				return true, err
			}
			last, _ = o.stampOf(o.Row(end - 1))
			t = end
		}
		next, other := o.stampOf(o.Row(t))
		if err := o.meter.AddValues(1); err != nil || other != kind || o.compare(last, next) >= 0 {
			return false, err
		}
		last = next
	}
	return isTime(kind), nil
}

// plainlyRising returns the first step from t up to end that takes more than a glance to see it follow the one before.
func (o *ordering) plainlyRising(t, end int, kind momentKind) int {
	column := o.times[0]
	for last := o.At(o.Row(t-1), column); t < end; t++ {
		next := o.At(o.Row(t), column)
		switch {
		case next.Type != last.Type:
			return t
		case next.Type == sqlite.Integer && next.Int() > last.Int():
		case next.Type == sqlite.Real && next.Float() > last.Float():
		case next.Type == sqlite.Text && kind == dateMoment && (len(o.times) == 1 || len(next.Text()) > len(time.DateOnly)) &&
			instant.Follows(last.Text(), next.Text()):
		default:
			return t
		}
		last = next
	}
	return t
}

func (o *ordering) stamps() ([]stamp, error) {
	stamps := make([]stamp, o.Steps())
	_, first := o.stampOf(o.Row(0))
	for t := range stamps {
		var kind momentKind
		row, column := o.Row(t), o.times[0]
		stamps[t], kind = o.stampOf(row)
		if !isTime(kind) {
			return nil, &RowError{row, column, notATime(o.parts(row, nil)[0])}
		}
		if kind != first {
			return nil, &RowError{row, column, fmt.Errorf("t is %s in one row (%s) and %s in another (%s); use one kind",
				first, o.At(o.Row(0), column), kind, o.At(row, column))}
		}
		if err := o.meter.AddValues(1); err != nil {
			return nil, err
		}
	}
	return stamps, nil
}

// sort is a bucket sort, which takes linear time on times that are spread about evenly.
func (o *ordering) sort(stamps []stamp) ([]stamp, error) {
	low, high := stamps[0].major, stamps[0].major
	for _, s := range stamps {
		low, high = min(low, s.major), max(high, s.major)
	}
	scale := float64(len(stamps)-1) / (high - low)
	if len(stamps) < 32 || !(scale > 0) || math.IsInf(scale, 0) {
		return stamps, work.Sort(o.meter, stamps, o.compare)
	}
	bucket := func(s stamp) int { return min(len(stamps)-1, int((s.major-low)*scale+0.5)) }
	ends, sorted := make([]int32, len(stamps)+1), make([]stamp, len(stamps))
	for part := range slices.Chunk(stamps, stepsPerPoll) {
		for _, s := range part {
			ends[bucket(s)+1]++
		}
		if err := o.meter.AddValues(len(part)); err != nil {
			return nil, err
		}
	}
	for i := range stamps {
		ends[i+1] += ends[i]
	}
	for part := range slices.Chunk(stamps, stepsPerPoll) {
		for _, s := range part {
			next := &ends[bucket(s)]
			sorted[*next] = s
			*next++
		}
		if err := o.meter.AddValues(len(part)); err != nil {
			return nil, err
		}
	}
	first := int32(0)
	for _, end := range ends[:len(stamps)] {
		if end > first+1 {
			if err := work.Sort(o.meter, sorted[first:end], o.compare); err != nil {
				return nil, err
			}
		}
		first = end
	}
	return sorted, nil
}
