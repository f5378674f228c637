package hmm

import (
	"math"
	"unsafe"
)

// A wide is the number mantissa × 2^(256 × level). It has the range of a log
// and the speed of a float: sums and products call neither exp nor log.
// Normalised, its mantissa is in [2^-256, 1], or it is wideZero.
type wide struct {
	mantissa float64
	level    float64 // a whole number
}

const (
	levelUp   = 0x1p256
	levelDown = 0x1p-256
	logLevel  = 256 * math.Ln2
)

var wideZero = wide{0, math.Inf(-1)}

func widen(p float64) wide { return wide{p, 0}.normal() }

func wideFromLog(x float64) wide {
	if x == negInf {
		return wideZero
	}
	level := math.Ceil(x / logLevel)
	// For a huge x the remainder is rounding noise, but must stay in range.
	return wide{math.Exp(max(-logLevel, min(0, x-level*logLevel))), level}
}

// wides views a row of 2n floats as n wide numbers.
func wides(row []float64) []wide {
	return unsafe.Slice((*wide)(unsafe.Pointer(unsafe.SliceData(row))), len(row)/2)
}

func (a wide) normal() wide {
	if a.mantissa > 1 {
		return wide{a.mantissa * levelDown, a.level + 1}
	}
	for a.mantissa < levelDown {
		if a.mantissa == 0 {
			return wideZero
		}
		a = wide{a.mantissa * levelUp, a.level - 1}
	}
	return a
}

// times does not normalise. The product of three normalised numbers is still safe.
func (a wide) times(b wide) wide { return wide{a.mantissa * b.mantissa, a.level + b.level} }

// plus does not normalise. Its operands may be products of two normalised numbers.
func (a wide) plus(b wide) wide {
	if a.level < b.level {
		a, b = b, a
	}
	switch a.level - b.level {
	case 0:
		a.mantissa += b.mantissa
	case 1:
		a.mantissa += b.mantissa * levelDown
	case 2:
		a.mantissa += b.mantissa * (levelDown * levelDown)
	}
	return a
}

// over returns a / b as a float, for a normalised b > 0 and a quotient of at most about 1.
func (a wide) over(b wide) float64 {
	return wide{a.mantissa / b.mantissa, a.level - b.level}.float()
}

// halfLevels holds 2^(128 × level) for the levels from -6 to 6, beyond which a float is 0 or infinite.
var halfLevels = [...]float64{0x1p-768, 0x1p-640, 0x1p-512, 0x1p-384, 0x1p-256, 0x1p-128, 1, 0x1p128, 0x1p256, 0x1p384, 0x1p512, 0x1p640, 0x1p768}

func (a wide) float() float64 {
	if !(a.level >= -6) {
		return 0
	}
	half := halfLevels[min(int(a.level), 6)+6]
	return a.mantissa * half * half
}

func (a wide) log() float64 { return math.Log(a.mantissa) + a.level*logLevel }

func wideDot(a, b []wide) wide {
	total := wideZero
	for i := range a {
		if term := a[i].times(b[i]); term.level == total.level {
			total.mantissa += term.mantissa
		} else if term.level > total.level-3 {
			total = total.plus(term)
		}
	}
	return total.normal()
}
