package jsontext

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// AppendString appends text as a JSON string. Like SQLite, it escapes only what it must, and keeps every other byte.
func AppendString[T string | []byte](dst []byte, text T) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	for i := range len(text) {
		switch c := text[i]; {
		case c == '"' || c == '\\':
			dst = append(dst, '\\', c)
		case c >= ' ':
			dst = append(dst, c)
		case c == '\n':
			dst = append(dst, `\n`...)
		case c == '\t':
			dst = append(dst, `\t`...)
		default:
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		}
	}
	return append(dst, '"')
}

// A Writer builds JSON, and puts the commas between its values.
type Writer struct {
	Bytes []byte
	spent int // the length at the latest AddValues
}

// MaxLength is the most bytes in a text, and SQLite's own default limit.
const MaxLength = 1_000_000_000

// ErrTooLong reports a text over MaxLength.
var ErrTooLong = fmt.Errorf("the JSON would be over SQLite's limit of %d bytes; work on less at a time", MaxLength)

// AddValues is [work.Meter.AddValues] for values that have been written. It also fails once the text is too long.
func (w *Writer) AddValues(meter *work.Meter, values int) (err error) {
	const quickCopy = 1 << 20
	size := len(w.Bytes)
	if size > MaxLength {
		return ErrTooLong
	}
	// Make room before append has to, since nothing interrupts its copying.
	if latest := size - w.spent; size > quickCopy && cap(w.Bytes)-size < min(2*latest, 16*quickCopy) {
		w.Bytes, err = work.Append(meter, work.Grow[byte](nil, 2*size), w.Bytes)
	}
	w.spent = size
	return cmp.Or(err, meter.AddValues(values))
}

func (w *Writer) separated() []byte {
	if n := len(w.Bytes); n > 0 && w.Bytes[n-1] != '[' && w.Bytes[n-1] != '{' && w.Bytes[n-1] != ':' {
		return append(w.Bytes, ',')
	}
	return w.Bytes
}

// Open begins an array or an object with its bracket.
func (w *Writer) Open(bracket byte) *Writer {
	w.Bytes = append(w.separated(), bracket)
	return w
}

// Close ends one.
func (w *Writer) Close(bracket byte) { w.Bytes = append(w.Bytes, bracket) }

// Key begins a member of an object.
func (w *Writer) Key(key string) *Writer {
	w.Bytes = append(AppendString(w.separated(), key), ':')
	return w
}

// Raw writes text that is JSON already.
func (w *Writer) Raw(json string) { w.Bytes = append(w.separated(), json...) }

// Text writes a string.
func (w *Writer) Text(text string) { w.Bytes = AppendString(w.separated(), text) }

// Int writes an integer.
func (w *Writer) Int(n int) { w.Bytes = strconv.AppendInt(w.separated(), int64(n), 10) }

// Bool writes true or false.
func (w *Writer) Bool(b bool) { w.Bytes = strconv.AppendBool(w.separated(), b) }

// Real writes a number as [AppendReal] does.
func (w *Writer) Real(x float64) { w.Bytes = AppendReal(w.separated(), x) }

// Rounded writes a number to 15 digits, for one that has no more: 0.125 rather than 0.12499999999999997.
func (w *Writer) Rounded(x float64) {
	if x == 0 || x > 1e14 {
		w.Real(x)
		return
	}
	if x < 0.5 {
		w.Bytes = AppendProb(w.separated(), x)
		return
	}
	start := len(w.Bytes)
	w.Bytes = strconv.AppendFloat(w.separated(), x, 'g', 15, 64)
	if !bytes.Contains(w.Bytes[start:], []byte(".")) {
		w.Bytes = append(w.Bytes, ".0"...)
	}
}

// Plain writes a number as [AppendPlain] does.
func (w *Writer) Plain(x float64) { w.Bytes = AppendPlain(w.separated(), x) }

// Reals writes an array of numbers.
func (w *Writer) Reals(values []float64) {
	w.Open('[')
	for _, x := range values {
		w.Real(x)
	}
	w.Close(']')
}

// Typed writes an SQL value so that ->> gives it back with its type.
func (w *Writer) Typed(v sqlite.Value) {
	switch v.Type {
	case sqlite.Null:
		w.Raw("null")
	case sqlite.Integer:
		w.Int(int(v.Int()))
	case sqlite.Real:
		w.Real(v.Float())
	default:
		w.Text(v.Text())
	}
}
