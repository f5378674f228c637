package jsontext

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strconv"
)

// The least probability that AppendProb scales itself.
const leastScaled = 1e-280

// scales[e] gives 15 digits before the point to a number whose first digit is at 10^-e.
var scales = func() (scales [282]float64) {
	for e := range scales {
		scales[e] = math.Pow10(14 + e)
	}
	return scales
}()

// AppendProb appends a computed probability to 15 digits, the last of which may be off by one.
// It takes a quarter of the time of the shortest exact spelling, and a posterior has no more digits than that.
func AppendProb(dst []byte, p float64) []byte {
	if !(p >= leastScaled && p < 1-1e-15) {
		return AppendReal(dst, min(p, 1))
	}
	const log10Of2, one = 78913, 1 << 18
	halvings := 1022 - int(math.Float64bits(p)>>52) // p < 2^-halvings
	e := halvings*log10Of2/one + 1
	scaled := p * scales[e]
	if scaled < 1e14-0.5 {
		e++
		scaled = p * scales[e]
	}
	digits := uint64(int64(scaled + 0.5)) // never 16 digits: only 2^0 is that near a power of ten
	high, low := eightDigits(digits/1e8), eightDigits(digits%1e8)
	zeros := bits.LeadingZeros64(low) / 8
	if low == 0 {
		zeros += bits.LeadingZeros64(high) / 8
	}
	dst = slices.Grow(dst, 32)
	out := (*[32]byte)(dst[len(dst):cap(dst)])
	// The 16 digits begin with a 0, which the point or the first digit then replaces.
	at := 0
	if e <= 6 {
		copy(out[:], "0.000000")
		at = e
	}
	putDigits(out[at:], high)
	putDigits(out[at+8:], low)
	end := at + 16 - zeros
	if e <= 6 {
		out[1] = '.'
		return dst[:len(dst)+end]
	}
	out[0], out[1] = out[1], '.'
	if end == 2 {
		end = 1
	}
	return strconv.AppendInt(append(dst[:len(dst)+end], 'e', '-'), int64(e), 10)
}

// eightDigits returns the digits of a number below 10^8 as bytes, with the first in the lowest.
func eightDigits(n uint64) uint64 {
	fours := n/10_000 | n%10_000<<32
	hundreds := fours * 10486 >> 20 & 0x7f_0000_007f
	twos := hundreds | (fours-100*hundreds)<<16
	tens := twos * 103 >> 10 & 0x000f_000f_000f_000f
	return tens | (twos-10*tens)<<8
}

func putDigits(dst []byte, digits uint64) {
	binary.LittleEndian.PutUint64(dst, digits|0x3030303030303030)
}
