package sequence

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/advice"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Rows collects the rows of one sequence and turns them into JSON, so that both forms share one scanner.
type Rows struct {
	rows []row
	data []byte // for each row in turn: t if it was text, its value and its label

	bare bool
}

type row struct {
	moment
	at                             int
	timeSize, valueSize, labelSize uint32
	flattened                      bool // the value is plain text that may hold channels, and is not yet JSON
}

// holdsChannels reports whether text is what json_array or json_object might have made of a step.
func holdsChannels(text []byte) bool {
	if len(text) < 3 || text[0] != '[' && text[0] != '{' {
		return false
	}
	_, err := jsontext.Parse(text, nil)
	return err == nil
}

// AppendValue appends an SQL value as JSON.
func AppendValue(dst []byte, v sqlite.Value) ([]byte, error) {
	switch v.Type {
	case sqlite.Null:
		return append(dst, "null"...), nil
	case sqlite.Integer:
		return strconv.AppendInt(dst, v.Int(), 10), nil
	case sqlite.Real:
		return jsontext.AppendPlain(dst, v.Float()), nil
	case sqlite.Text:
		return jsontext.AppendString(dst, v.Bytes()), nil
	}
	text, err := v.Bytes(), error(nil)
	if v.Type == sqlite.Blob {
		text, err = jsontext.FromBlob(text, new([]byte), nil)
	}
	if err == nil {
		text, err = jsontext.Parse(text, nil)
	}
	if v.Type == sqlite.Blob && (err != nil || jsontext.Value(text).Kind() < jsontext.Array) {
		err = errors.New("a value is a blob that holds no JSON array or object; use CAST(value AS TEXT) or hex(value)")
	}
	return append(dst, text...), err
}

// Add takes one row. label may be NULL.
func (r *Rows) Add(t, value, label sqlite.Value) (err error) {
	next := row{at: len(r.data)}
	if next.moment, err = momentOf(t); err != nil {
		return err
	}
	if len(r.rows) > 0 && next.kind != r.rows[0].kind {
		return fmt.Errorf("t is %s in one row (%s) and %s in another (%s); use one kind", r.rows[0].kind, r.time(r.rows[0]),
			next.kind, t)
	}
	r.data, next.timeSize = append(r.data, t.Bytes()...), uint32(len(t.Bytes()))

	valueAt := len(r.data)
	next.flattened = value.Type == sqlite.Text && holdsChannels(value.Bytes())
	if next.flattened {
		r.data = append(r.data, value.Bytes()...)
	} else if r.data, err = AppendValue(r.data, value); err != nil {
		return err
	} else if json := jsontext.Value(r.data[valueAt:]); json.Kind() < jsontext.Array && !isMissing(json) {
		r.bare = true
	}
	labelAt := len(r.data)
	if label.Type != sqlite.Null {
		if r.data, err = AppendValue(r.data, label); err != nil {
			return err
		}
	}
	next.valueSize, next.labelSize = uint32(labelAt-valueAt), uint32(len(r.data)-labelAt)
	r.rows = append(r.rows, next)
	return nil
}

func (r *Rows) time(of row) string {
	if of.timeSize == 0 {
		return of.String()
	}
	return string(r.data[of.at:][:of.timeSize])
}

// Size returns the bytes held, and those that the JSON will take.
func (r *Rows) Size() int { return 100 + 48*cap(r.rows) + cap(r.data) + len(r.data) }

// Bare reports whether some value is a single observation, which shows that text such as [1] is a symbol too.
func (r *Rows) Bare() bool { return r.bare }

// Sort puts the rows in order of t.
func (r *Rows) Sort(meter *work.Meter) error {
	err := work.Sort(meter, r.rows, func(a, b row) int { return a.compare(b.moment) })
	for i := 1; i < len(r.rows) && err == nil; i++ {
		if r.rows[i].compare(r.rows[i-1].moment) == 0 {
			err = advice.New(advice.RepeatedTime, "t "+r.time(r.rows[i])+" is repeated",
				"a sequence has one row for each t, so group by what tells the sequences apart")
		}
	}
	return err
}

// Values returns the sorted rows as a sequence. If nest is set, plain text that holds channels is taken as such.
func (r *Rows) Values(nest bool, meter *work.Meter) ([]byte, error) {
	return r.array(meter, func(dst []byte, next row) []byte {
		value := r.data[next.at+int(next.timeSize):][:next.valueSize]
		if next.flattened && !nest {
			return jsontext.AppendString(dst, value)
		}
		return append(dst, value...)
	})
}

// Labels returns the labels of the sorted rows as a sequence.
func (r *Rows) Labels(meter *work.Meter) ([]byte, error) {
	return r.array(meter, func(dst []byte, next row) []byte {
		if next.labelSize == 0 {
			return append(dst, "null"...)
		}
		return append(dst, r.data[next.at+int(next.timeSize)+int(next.valueSize):][:next.labelSize]...)
	})
}

func (r *Rows) array(meter *work.Meter, element func(dst []byte, next row) []byte) ([]byte, error) {
	out := append(work.Grow[byte](nil, len(r.data)+len(r.rows)+2), '[')
	for i, next := range r.rows {
		if i > 0 {
			out = append(out, ',')
		}
		out = element(out, next)
		if err := meter.AddValues(1); err != nil {
			return nil, err
		}
	}
	return append(out, ']'), nil
}
