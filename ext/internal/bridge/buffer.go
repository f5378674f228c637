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

// reset makes room for new content, and returns its cells for the caller to fill.
func (b *Buffer) reset(cells int) (types []uint8, numbers []uint64, err error) {
	b.cells, b.text_size = 0, 0
	if cells > int(b.cell_capacity) && C.bridge_reserve((*C.bridge_buffer)(b), C.size_t(cells), 0) == 0 {
		return nil, nil, errNoMemory
	}
	b.cells = C.size_t(cells)
	return b.typeSlice(), b.numberSlice(), nil
}

// addBytes copies those of text or a blob, and returns the number for its cell.
func (b *Buffer) addBytes(bytes []byte) (uint64, error) {
	offset, size := b.text_size, C.size_t(4+len(bytes))
	if offset+size > b.text_capacity && C.bridge_reserve((*C.bridge_buffer)(b), 0, size) == 0 {
		return 0, errNoMemory
	}
	b.text_size += size
	text := unsafe.Slice((*byte)(unsafe.Pointer(b.text)), b.text_size)[offset:]
	binary.NativeEndian.PutUint32(text, uint32(len(bytes)))
	copy(text[4:], bytes)
	return uint64(offset), nil
}

// Set replaces the content.
func (b *Buffer) Set(values []sqlite.Value) error {
	types, numbers, err := b.reset(len(values))
	for i := 0; i < len(values) && err == nil; i++ {
		v := &values[i]
		if types[i], numbers[i] = uint8(v.Type), uint64(v.Int()); v.HasBytes() {
			numbers[i], err = b.addBytes(v.Bytes())
		}
	}
	return err
}

var errNoMemory = &sqlite.Error{Code: C.SQLITE_NOMEM, Message: "out of memory"}
