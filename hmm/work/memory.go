package work

import (
	"fmt"
	"slices"
	"strings"
	"unsafe"
)

// A MemoryError reports work that was refused, before allocating, for its size.
type MemoryError struct {
	Need, Limit int64 // bytes
}

func (e *MemoryError) Error() string {
	return fmt.Sprintf("this needs about %d bytes, over the memory limit of %d", e.Need, e.Limit)
}

// CheckMemory returns a [*MemoryError] if need exceeds limit, where 0 means none.
// The need is a float so that products of sizes cannot overflow.
func CheckMemory(need float64, limit int64) error {
	if limit > 0 && need > float64(limit) {
		return &MemoryError{Need: int64(min(need, 1<<62)), Limit: limit}
	}
	return nil
}

// Reserve is [CheckMemory] against the meter's limit.
func (m *Meter) Reserve(bytes float64) error { return CheckMemory(bytes, m.MemoryLimit) }

// uncleared returns an empty slice with room for n items, which must hold no pointers.
// Clearing a large block would be one long wait that nothing can interrupt.
func uncleared[T any](n int) []T {
	// A Builder is the standard library's one source of uncleared memory. No string of it is kept.
	var b strings.Builder
	size := int(unsafe.Sizeof(*new(T)))
	b.Grow(max(8, size*n))
	b.WriteByte(0)
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.StringData(b.String()))), b.Cap()/size)[:0]
}

// Plain is the types that [Grow] can leave uncleared.
type Plain interface {
	byte | int32 | int64 | float64
}

// Grow returns items with room for n more. Unlike slices.Grow it does not clear that room.
func Grow[T Plain](items []T, n int) []T {
	if n <= cap(items)-len(items) {
		return items
	}
	return append(uncleared[T](len(items)+max(n, len(items))), items...)
}

// InParts hands what may be very long to use, a part at a time.
func InParts[T Plain](m *Meter, items []T, use func(part []T)) error {
	for part := range slices.Chunk(items, 1<<16) {
		use(part)
		if err := m.AddValues(len(part) / BytesPerValue); err != nil {
			return err
		}
	}
	return nil
}

// Append is append for what may be very long.
func Append[T Plain](m *Meter, dst, src []T) ([]T, error) {
	dst = Grow(dst, len(src))
	err := InParts(m, src, func(part []T) { dst = append(dst, part...) })
	return dst, err
}

// Floats returns n zeros that start on a cache line, with capacity to finish
// the last line. A vector that straddles two lines costs two loads.
func Floats(n int) []float64 { return aligned(make([]float64, n+15), n) }

// UnclearedFloats is [Floats] with undefined contents.
func UnclearedFloats(n int) []float64 { return aligned(uncleared[float64](n + 15)[:n+15:n+15], n) }

func aligned(block []float64, n int) []float64 {
	skip := int(-uintptr(unsafe.Pointer(&block[0])) % 64 / 8)
	return block[skip : skip+n]
}

const clearedAtOnce = 1 << 12

// Floats is the function [Floats] for a table that may be large. Fresh memory is slow at its first touch.
func (m *Meter) Floats(n int) []float64 {
	table := UnclearedFloats(n)
	for part := range slices.Chunk(table[:cap(table)], clearedAtOnce) {
		clear(part)
		m.AddNumbers(len(part))
	}
	return table
}

// Matrix returns zeros as the rows of one block.
func (m *Meter) Matrix(rows, columns int) [][]float64 {
	block := m.Floats(rows * columns)
	views := make([][]float64, rows)
	for i := range views {
		views[i] = block[i*columns:][:columns:columns]
	}
	return views
}

// Zeros is [Meter.Floats] for any type that holds no pointers.
func Zeros[T any](m *Meter, n int) []T {
	block := m.Floats(n*int(unsafe.Sizeof(*new(T)))/8 + 1)
	return unsafe.Slice((*T)(unsafe.Pointer(&block[0])), n)
}

// WithRoom returns a copy of items with a capacity of n.
func WithRoom[T Plain](m *Meter, items []T, n int) []T {
	moved := Zeros[T](m, n)[:0]
	for part := range slices.Chunk(items, clearedAtOnce) {
		moved = append(moved, part...)
		m.AddNumbers(len(part))
	}
	return moved
}

// A Buffer is aligned memory that is reused from one call to the next.
type Buffer []float64

// Resize returns the buffer with a length of n, and undefined contents.
func (b *Buffer) Resize(n int) []float64 {
	if cap(*b) < n+7 {
		*b = Floats(n + 7)
	}
	*b = (*b)[:n]
	return *b
}

// Held returns the bytes that some buffers hold.
func Held(buffers ...Buffer) (bytes int) {
	for _, buffer := range buffers {
		bytes += 8 * cap(buffer)
	}
	return bytes
}

// Affords reports whether so many bytes may be spent on speed alone.
func (m *Meter) Affords(bytes float64) bool {
	return m.Reserve(bytes) == nil && CheckMemory(bytes, m.Allowance) == nil
}
