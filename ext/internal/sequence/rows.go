package sequence

import (
	"errors"
	"strconv"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Rows are the steps of one sequence as SQL values.
type Rows struct {
	sqlite.Rows
	Order  []int32 // the row of each step; nil for all rows as they are
	Values []int   // the columns of the channels, or one column that holds whole steps
	// Nested says that plain text such as [1, 2] in one column holds channels, and is not a symbol.
	Nested bool
	// Skip, if not nil, is told of each value that cannot be read, which then counts as missing.
	Skip func(RowError)

	times []int // the columns that they were sorted by
}

// RowBytes is about what sorting and reading take for each row, besides its channels.
const RowBytes = 40

// stepsPerPoll is how many steps a quick loop takes between reports to its meter.
const stepsPerPoll = 256

// A RowError says in which row and column of some [Rows] the cause of an error lies.
type RowError struct {
	Row, Column int
	Err         error
}

func (e *RowError) Error() string { return e.Err.Error() }

func (e *RowError) Unwrap() error { return e.Err }

// Steps returns the length of the sequence.
func (r *Rows) Steps() int {
	if r.Order != nil {
		return len(r.Order)
	}
	return r.Len()
}

// Row returns the row of a step.
func (r *Rows) Row(step int) int {
	if r.Order != nil {
		return int(r.Order[step])
	}
	return step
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

// SQLValue returns a JSON value as SQL. A string that plainly spells a whole number is that number.
func SQLValue(v jsontext.Value) sqlite.Value {
	switch v.Kind() {
	case jsontext.Null:
		return sqlite.NullValue
	case jsontext.String, jsontext.Number:
		text := jsontext.Borrow(v.Name(new([]byte)))
		if n, ok := jsontext.PlainInt(text); ok {
			return sqlite.IntValue(n)
		}
		if v.Kind() == jsontext.String {
			return sqlite.TextValue(text)
		}
		x, _ := v.Float()
		return sqlite.RealValue(x)
	}
	return sqlite.JSONValue(v)
}

// HasBare reports whether some row holds a single observation, which shows that text such as [1] is a symbol too.
func (r *Rows) HasBare() bool {
	for t := range r.Steps() {
		switch v := r.At(r.Row(t), r.Values[0]); {
		case v.Type == sqlite.Null, v.Type == sqlite.Blob, holdsChannels(v.Bytes()):
		case v.Type == sqlite.JSON && isMissing(v.Bytes()), v.Type == sqlite.Text && v.Text() == "":
		default:
			return true
		}
	}
	return false
}

// appendCell appends one value of a step as JSON.
func (r *Rows) appendCell(dst []byte, step, column int) ([]byte, error) {
	v := r.At(r.Row(step), column)
	if r.Nested && len(r.Values) == 1 && v.Type == sqlite.Text && holdsChannels(v.Bytes()) {
		return append(dst, v.Bytes()...), nil
	}
	return AppendValue(dst, v)
}

// JSON returns the sequence as an array.
func (r *Rows) JSON(meter *work.Meter) (_ []byte, err error) {
	w := jsontext.Writer{Bytes: append(work.Grow[byte](nil, r.Size()/2), '[')}
	several := len(r.Values) > 1
	for t := range r.Steps() {
		if t > 0 {
			w.Bytes = append(w.Bytes, ',')
		}
		if several {
			w.Bytes = append(w.Bytes, '[')
		}
		for c, column := range r.Values {
			if c > 0 {
				w.Bytes = append(w.Bytes, ',')
			}
			if w.Bytes, err = r.appendCell(w.Bytes, t, column); err != nil {
				return nil, err
			}
		}
		if several {
			w.Close(']')
		}
		if err := w.AddValues(meter, len(r.Values)); err != nil {
			return nil, err
		}
	}
	w.Close(']')
	return w.Bytes, nil
}

// Shown spells a value for a message.
func Shown(v sqlite.Value) string {
	if v.IsNumber() || v.Type == sqlite.Null {
		return v.String()
	}
	return jsontext.Excerpt(v.Bytes())
}
