package sqlite

// #include "bridge.h"
import "C"

import (
	"encoding/binary"
	"unsafe"
)

// A Buffer holds values in C's memory, where SQLite's callbacks can fill and read them.
type Buffer C.bridge_buffer

// NewBuffer returns an empty buffer, which must be freed.
func NewBuffer() *Buffer {
	liveHandles.Add(1)
	b := (*Buffer)(C.malloc(C.sizeof_bridge_buffer))
	*b = Buffer{}
	return b
}

// Free releases a buffer from [NewBuffer].
func (b *Buffer) Free() {
	liveHandles.Add(-1)
	C.bridge_empty((*C.bridge_buffer)(b))
	C.free(unsafe.Pointer(b))
}

// Size returns the bytes in use.
func (b *Buffer) Size() int { return 9*int(b.cells) + int(b.text_size) }

// Rows returns the content as rows of a width. They are valid until the buffer changes.
func (b *Buffer) Rows(width int) Rows {
	return Rows{
		Width:   width,
		types:   unsafe.Slice((*uint8)(b.types), b.cells),
		numbers: unsafe.Slice((*uint64)(b.numbers), b.cells),
		text:    unsafe.Pointer(b.text),
		size:    b.Size(),
	}
}

// set replaces the content.
func (b *Buffer) set(values []Value) error {
	size := 0
	for i := range values {
		if values[i].hasBytes() {
			size += 4 + int(values[i].size)
		}
	}
	b.cells, b.text_size = 0, 0
	if len(values) > int(b.cell_capacity) || size > int(b.text_capacity) {
		if C.bridge_reserve((*C.bridge_buffer)(b), C.size_t(len(values)), C.size_t(size)) == 0 {
			return errNoMemory
		}
	}
	b.cells, b.text_size = C.size_t(len(values)), C.size_t(size)
	rows, text := b.Rows(1), unsafe.Slice((*byte)(unsafe.Pointer(b.text)), size)[:0]
	for i := range values {
		v := &values[i]
		rows.types[i], rows.numbers[i] = uint8(v.Type), v.number
		if v.hasBytes() {
			rows.numbers[i] = uint64(len(text))
			text = append(binary.NativeEndian.AppendUint32(text, uint32(v.size)), v.Bytes()...)
		}
	}
	return nil
}

var errNoMemory = &Error{C.SQLITE_NOMEM, "out of memory"}

// Rows is a view of a [Buffer].
type Rows struct {
	Width   int
	types   []uint8
	numbers []uint64
	text    unsafe.Pointer
	size    int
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
	if v.hasBytes() {
		at := unsafe.Add(r.text, v.number)
		v.number, v.size, v.bytes = 0, *(*int32)(at), (*byte)(unsafe.Add(at, 4))
	}
	return v
}

// Padded returns the bytes of text that came from [Rows.At], and some arbitrary ones after them.
func (v Value) Padded() []byte { return unsafe.Slice(v.bytes, v.size+C.BRIDGE_TEXT_SLACK) }
