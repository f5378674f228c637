// Package sqlite has SQLite's values, rows and errors in pure Go. Package bridge connects them to a host.
package sqlite

import (
	"bytes"
	"math"
	"strconv"
	"unsafe"
)

// A Type is a storage class, with JSON text set apart from other text.
type Type int32

// The types, by SQLite's own numbers.
const (
	Integer Type = 1
	Real    Type = 2
	Text    Type = 3
	Blob    Type = 4
	Null    Type = 5
	JSON    Type = 6
)

// A Value is an SQL value. It does not own its bytes: those of an argument last
// until the call returns. Its layout is that of bridge_value in C.
type Value struct {
	Type   Type
	size   int32
	number uint64
	bytes  *byte
}

// NullValue is NULL.
var NullValue = Value{Type: Null}

// IntValue returns an INTEGER.
func IntValue(n int64) Value { return Value{Type: Integer, number: uint64(n)} }

// RealValue returns a REAL. SQLite turns NaN into NULL.
func RealValue(x float64) Value { return Value{Type: Real, number: math.Float64bits(x)} }

// TextValue returns TEXT.
func TextValue(text string) Value {
	return Value{Type: Text, size: int32(min(len(text), math.MaxInt32)), bytes: unsafe.StringData(text)}
}

// JSONValue returns TEXT that SQLite's JSON functions take as JSON.
func JSONValue(text []byte) Value {
	return Value{Type: JSON, size: int32(min(len(text), math.MaxInt32)), bytes: unsafe.SliceData(text)}
}

// Int returns the value of an INTEGER.
func (v Value) Int() int64 { return int64(v.number) }

// Float returns the value of an INTEGER or a REAL.
func (v Value) Float() float64 {
	if v.Type == Integer {
		return float64(v.Int())
	}
	return math.Float64frombits(v.number)
}

// Whole returns the value of an INTEGER, or of a REAL that equals one.
func (v Value) Whole() (n int64, ok bool) {
	if x := v.Float(); v.Type == Real && x == math.Floor(x) && math.Abs(x) < 1<<63 {
		return int64(x), true
	}
	return v.Int(), v.Type == Integer
}

// Bytes returns the content of text or a blob, which must not be changed.
func (v Value) Bytes() []byte { return unsafe.Slice(v.bytes, v.size) }

// Text returns the content of text or a blob as a string that lasts as long as the value.
func (v Value) Text() string { return unsafe.String(v.bytes, v.size) }

// IsText reports whether v is text, JSON or not.
func (v Value) IsText() bool { return v.Type == Text || v.Type == JSON }

// HasBytes reports whether v is text or a blob.
func (v Value) HasBytes() bool { return (1<<Text|1<<Blob|1<<JSON)>>(v.Type&7)&1 != 0 }

// IsNumber reports whether v is an INTEGER or a REAL.
func (v Value) IsNumber() bool { return v.Type == Integer || v.Type == Real }

// WithBytes returns the value with a copy of its bytes in their place.
func (v Value) WithBytes(copied []byte) Value {
	v.bytes = unsafe.SliceData(copied[:v.size])
	return v
}

// Clone returns a value that owns its bytes.
func (v Value) Clone() Value { return v.WithBytes(bytes.Clone(v.Bytes())) }

// Equal reports whether two values have the same type and content.
func (v Value) Equal(other Value) bool {
	return (v.Type == other.Type || v.IsText() && other.IsText()) && v.number == other.number &&
		bytes.Equal(v.Bytes(), other.Bytes())
}

// String returns a copy of text, or the plain spelling of anything else.
func (v Value) String() string {
	switch v.Type {
	case Integer:
		return strconv.FormatInt(v.Int(), 10)
	case Real:
		return strconv.FormatFloat(v.Float(), 'g', -1, 64)
	case Null:
		return "NULL"
	}
	return string(v.Bytes())
}
