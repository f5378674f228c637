package sqlite

import "unsafe"

// Rows is a view of values in a buffer, row after row.
type Rows struct {
	Width   int
	types   []uint8
	numbers []uint64
	text    unsafe.Pointer
	size    int
}

// TextSlack is how many bytes may be read past the last text of a buffer.
const TextSlack = 32

// NewRows takes the type and the number of each value. That of text or a blob is
// an offset into text, where four bytes give its size and its content follows.
func NewRows(width int, types []uint8, numbers []uint64, text unsafe.Pointer, size int) Rows {
	return Rows{width, types, numbers, text, size}
}

// Len returns the number of rows.
func (r *Rows) Len() int { return len(r.types) / max(1, r.Width) }

// Size returns the bytes that the buffer has in use.
func (r *Rows) Size() int { return r.size }

// From returns the rows from one on.
func (r Rows) From(first int) Rows {
	r.types, r.numbers = r.types[first*r.Width:], r.numbers[first*r.Width:]
	return r
}

// At returns one value.
func (r *Rows) At(row, column int) Value {
	cell := row*r.Width + column
	v := Value{Type: Type(r.types[cell]), number: r.numbers[cell]}
	if v.HasBytes() {
		at := unsafe.Add(r.text, v.number)
		v.number, v.size, v.bytes = 0, *(*int32)(at), (*byte)(unsafe.Add(at, 4))
	}
	return v
}

// Padded returns the bytes of text that came from [Rows.At], and some arbitrary ones after them.
func (v Value) Padded() []byte { return unsafe.Slice(v.bytes, v.size+TextSlack) }
