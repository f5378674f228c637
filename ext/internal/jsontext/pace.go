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

// InParts hands what may be very long to use, a part at a time.
func InParts[T plain](items []T, pace *Pace, use func(part []T)) error {
	for part := range slices.Chunk(items, 1<<16) {
		use(part)
		if err := pace.Spend(len(part) / BytesPerValue); err != nil {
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

type plain interface{ byte | int32 | float64 }

// Grow returns items with room for n more. Unlike slices.Grow it does not
// clear that room, which for a large n is a long wait that nothing can interrupt.
func Grow[T plain](items []T, n int) []T {
	if n <= cap(items)-len(items) {
		return items
	}
	// A Builder is the standard library's one source of uncleared memory. No string of it is kept.
	var b strings.Builder
	size := int(unsafe.Sizeof(items[0]))
	b.Grow(size * (len(items) + max(n, len(items))))
	b.WriteByte(0)
	return append(unsafe.Slice((*T)(unsafe.Pointer(unsafe.StringData(b.String()))), b.Cap()/size)[:0], items...)
}

// AppendPaced is append for what may be very long.
func AppendPaced[T plain](dst, src []T, pace *Pace) ([]T, error) {
	dst = Grow(dst, len(src))
	err := InParts(src, pace, func(part []T) { dst = append(dst, part...) })
	return dst, err
}
