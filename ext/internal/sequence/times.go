package sequence

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// The keys of a step that has its time.
const (
	TimeKey  = "t"
	ValueKey = "value"
)

// An Extent is the first and the last time of a sequence. Both are NULL if it is empty.
type Extent struct{ First, Last sqlite.Value }

// SplitTimes takes the result of [Text] with steps of the form {"t": time, "value": step}, and returns an
// array of the steps, and their times. If bare is true, a step may also be a time alone.
func (r *Reader) SplitTimes(text []byte, bare bool) (data Data, err error) {
	data.Text, data.Times = append(work.Grow[byte](nil, len(text)/2+2), '['), []sqlite.Value{}
	end, err := jsontext.Walk(text, 0, func(_ jsontext.Value, start int) (int, error) {
		t, value, end, err := timedStep(text, start)
		if err == nil && t == nil && bare && text[start] != '{' {
			t = text[start:end]
		}
		if err == nil && t == nil {
			err = fmt.Errorf(`the step at position %d is %s, but a model in real time needs {"t": time, "value": step}; `+
				`make the array with hmm_seq(t, json_object('t', t, 'value', value))`,
				len(data.Times), jsontext.Value(text[start:end]))
		}
		if err != nil {
			return 0, err
		}
		data.Text, data.Times = append(append(data.Text, value...), ','), append(data.Times, SQLValue(t))
		return end, cmp.Or(r.Meter.AddValues(2), hmm.CheckMemory(64*float64(len(data.Times)), r.MemoryLimit))
	})
	if err != nil {
		return Data{}, err
	}
	data.Text = append(bytes.TrimSuffix(data.Text, []byte{','}), ']')
	return data, jsontext.ExpectEnd(text, end)
}

// timedStep returns no time for a step of any other form.
func timedStep(text []byte, start int) (t, value jsontext.Value, end int, err error) {
	if start >= len(text) || text[start] != '{' {
		end, err = jsontext.Skip(text, start)
		return nil, jsontext.Value("null"), end, err
	}
	var stray bool
	end, err = jsontext.Walk(text, start, func(key jsontext.Value, at int) (int, error) {
		end, err := jsontext.Skip(text, at)
		switch {
		case err != nil:
		case string(key) == `"`+TimeKey+`"` && t == nil:
			t = text[at:end]
		case string(key) == `"`+ValueKey+`"` && value == nil:
			value = text[at:end]
		default:
			stray = true
		}
		return end, err
	})
	if value == nil {
		value = jsontext.Value("null")
	}
	if stray {
		t = nil
	}
	return t, value, end, err
}

// HasTimes reports whether the first step in the result of [Text] has the form that [Reader.SplitTimes] takes.
func HasTimes(text []byte) bool {
	start, _ := jsontext.Peek(text, 1)
	t, _, _, _ := timedStep(text, start)
	return t != nil
}

// ReadData is [Reader.Read] or [Reader.ReadRows]. A layout with a clock needs the times.
func (r *Reader) ReadData(layout *Layout, data Data) (hmm.Sequence, error) {
	if data.Rows != nil {
		return r.ReadRows(layout, data.Rows)
	}
	if _, err := r.Read(layout, data.Text); err != nil || layout.Clock == nil {
		return r.seq, err
	}
	if len(data.Times) != r.steps {
		return nil, fmt.Errorf("%s needs a time for each of the %d steps, but there are %d", layout.Owner, r.steps,
			len(data.Times))
	}
	if t, err := r.addGaps(layout.Clock, func(t int) sqlite.Value { return data.Times[t] }); err != nil {
		return nil, fmt.Errorf("at position %d, %w", t, err)
	}
	return r.seq, nil
}

// addGaps gives the latest sequence its last channel, after the phases if there is a cycle.
func (r *Reader) addGaps(clock *Clock, timeOf func(t int) sqlite.Value) (int, error) {
	var phases []float64
	if clock.HasCycle() {
		phases = r.addChannel()
	}
	gaps := r.addChannel()
	if r.steps == 0 {
		return 0, nil
	}
	r.Extent = Extent{timeOf(0).Clone(), timeOf(r.steps - 1).Clone()}
	return clock.fill(gaps, phases, timeOf, r.Meter)
}

// addChannel returns the values of one more, in memory that an earlier sequence may have had.
func (r *Reader) addChannel() []float64 {
	r.seq = slices.Grow(r.seq, 1)[:len(r.seq)+1]
	added := &r.seq[len(r.seq)-1]
	*added = hmm.Channel{Values: work.Grow(added.Values[:0], r.steps)[:r.steps]}
	return added.Values
}

// Continue sets the first gap of the latest sequence, which goes on from a time. That may be NULL.
func (r *Reader) Continue(clock *Clock, previous sqlite.Value) (err error) {
	if clock != nil && r.steps > 0 && previous.Type != sqlite.Null {
		r.seq.Gaps()[0], err = clock.Gap(previous, r.Extent.First)
	}
	return err
}

// TimeOf returns a step's time without the parts that only break ties, once the rows are sorted.
func (r *Rows) TimeOf(step int) sqlite.Value { return r.timeIn(r.Row(step)) }

func (r *Rows) timeIn(row int) sqlite.Value {
	t := r.At(row, r.times[0])
	if !t.IsText() || len(r.times) == 1 && !holdsChannels(t.Bytes()) {
		return t
	}
	parts := (&ordering{Rows: r, times: r.times}).parts(row, make([]sqlite.Value, 0, 4))
	if len(parts) > 1 && len(parts[0].Text()) == len(time.DateOnly) {
		if m, _ := leadingMoment(parts); m.kind == joinedMoment {
			return sqlite.TextValue(parts[0].Text() + " " + parts[1].Text())
		}
	}
	return parts[0]
}

// timeCount returns the number of times, which text has only once they are split from it.
func (d Data) timeCount() int {
	if d.Rows != nil {
		return d.Rows.Steps()
	}
	return len(d.Times)
}

func (d Data) timeOf(step int) sqlite.Value {
	if d.Rows != nil {
		return d.Rows.TimeOf(step)
	}
	return d.Times[step]
}

// FirstTime returns that of the first sequence which has one, or NULL.
func FirstTime(all []Data) sqlite.Value {
	for _, data := range all {
		if data.timeCount() > 0 {
			return data.timeOf(0)
		}
	}
	return sqlite.NullValue
}
