package bridge

// #include "bridge.h"
import "C"

import (
	"encoding/binary"
	"unsafe"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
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
func (b *Buffer) Rows(width int) sqlite.Rows {
	return sqlite.NewRows(width, b.typeSlice(), b.numberSlice(), unsafe.Pointer(b.text), b.Size())
}

func (b *Buffer) typeSlice() []uint8 { return unsafe.Slice((*uint8)(b.types), b.cells) }

func (b *Buffer) numberSlice() []uint64 { return unsafe.Slice((*uint64)(b.numbers), b.cells) }

// set replaces the content.
func (b *Buffer) set(values []sqlite.Value) error {
	size := 0
	for i := range values {
		if values[i].HasBytes() {
			size += 4 + len(values[i].Bytes())
		}
	}
	b.cells, b.text_size = 0, 0
	if len(values) > int(b.cell_capacity) || size > int(b.text_capacity) {
		if C.bridge_reserve((*C.bridge_buffer)(b), C.size_t(len(values)), C.size_t(size)) == 0 {
			return errNoMemory
		}
	}
	b.cells, b.text_size = C.size_t(len(values)), C.size_t(size)
	types, numbers, text := b.typeSlice(), b.numberSlice(), unsafe.Slice((*byte)(unsafe.Pointer(b.text)), size)[:0]
	for i := range values {
		v := &values[i]
		types[i], numbers[i] = uint8(v.Type), uint64(v.Int())
		if v.HasBytes() {
			numbers[i] = uint64(len(text))
			text = append(binary.NativeEndian.AppendUint32(text, uint32(len(v.Bytes()))), v.Bytes()...)
		}
	}
	return nil
}

var errNoMemory = &sqlite.Error{Code: C.SQLITE_NOMEM, Message: "out of memory"}
