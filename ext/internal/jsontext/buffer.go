package jsontext

import (
	"slices"
	"strings"
	"unsafe"
)

// Grow returns text with room for n more bytes. Unlike slices.Grow it does not
// clear that room, which for a large n is a long wait that nothing can interrupt.
func Grow(text []byte, n int) []byte {
	if n <= cap(text)-len(text) {
		return text
	}
	// A Builder is the standard library's one source of uncleared memory. No string of it is kept.
	var b strings.Builder
	b.Grow(len(text) + max(n, len(text)))
	b.WriteByte(0)
	return append(unsafe.Slice(unsafe.StringData(b.String()), b.Cap())[:0], text...)
}

// AppendPaced is append for what may be very long.
func AppendPaced(dst, src []byte, pace *Pace) ([]byte, error) {
	dst = Grow(dst, len(src))
	for part := range slices.Chunk(src, 1<<16) {
		dst = append(dst, part...)
		if err := pace.Spend(len(part) / 64); err != nil {
			return nil, err
		}
	}
	return dst, nil
}
