package jsontext

import (
	"slices"
	"strings"
	"unsafe"
)

// A Pace calls Interrupt once in a while during long work. A nil Pace never does.
type Pace struct {
	Interrupt func() error
	spent     int
}

// BytesPerValue is about how much text can be copied or passed over in the time of one value.
const BytesPerValue = 64

// Spend accounts for some values, each taking up to about 100 ns.
func (p *Pace) Spend(values int) error {
	if p == nil {
		return nil
	}
	if p.spent += values; p.spent < 1<<15 {
		return nil
	}
	return p.Poll()
}

// Poll calls Interrupt now.
func (p *Pace) Poll() error {
	if p == nil {
		return nil
	}
	p.spent = 0
	return p.Interrupt()
}

// Chunks hands a long text to use in parts.
func (p *Pace) Chunks(text []byte, use func(part []byte)) error {
	for part := range slices.Chunk(text, 1<<16) {
		use(part)
		if err := p.Spend(len(part) / BytesPerValue); err != nil {
			return err
		}
	}
	return nil
}

// SortPaced is slices.SortFunc. After an error the order is undefined.
func SortPaced[T any](items []T, pace *Pace, compare func(a, b T) int) (err error) {
	slices.SortFunc(items, func(a, b T) int {
		if err == nil {
			err = pace.Spend(1)
		}
		if err != nil {
			return 0 // ends the sort quickly
		}
		return compare(a, b)
	})
	return err
}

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
	err := pace.Chunks(src, func(part []byte) { dst = append(dst, part...) })
	return dst, err
}
