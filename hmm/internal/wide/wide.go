// Package wide has numbers of extended range, and the limits within which plain floats do as well.
package wide

import (
	"math"
	"unsafe"
)

// A Number is Mantissa × 2^(256 × Level). It has the range of a log and the
// speed of a float: sums and products call neither exp nor log.
// Normalised, its mantissa is in [2^-256, 1], or it is [Zero].
type Number struct {
	Mantissa float64
	Level    float64 // a whole number
}

// The size of a level.
const (
	LevelUp   = 0x1p256
	LevelDown = 0x1p-256
	LogLevel  = 256 * math.Ln2
)

// LeastExactLevel is where sums of a few levels begin to be rounded.
const LeastExactLevel = -0x1p50

// Zero and One are normalised.
var (
	Zero = Number{0, math.Inf(-1)}
	One  = Number{1, 0}
)

// From returns a float as it is, without normalising.
func From(x float64) Number { return Number{x, 0} }

// New returns a probability, normalised.
func New(p float64) Number { return Number{p, 0}.Normal() }

// Exp returns e^x, normalised.
func Exp(x float64) Number {
	if math.IsInf(x, -1) {
		return Zero
	}
	level := math.Ceil(x / LogLevel)
	// For a huge x the remainder is rounding noise, but must stay in range.
	return Number{math.Exp(max(-LogLevel, min(0, x-level*LogLevel))), level}
}

// View returns a row of 2n floats as n numbers.
func View(row []float64) []Number {
	return unsafe.Slice((*Number)(unsafe.Pointer(unsafe.SliceData(row))), len(row)/2)
}

// Normal returns a normalised.
func (a Number) Normal() Number {
	if a.Mantissa > 1 {
		return Number{a.Mantissa * LevelDown, a.Level + 1}
	}
	for a.Mantissa < LevelDown {
		if a.Mantissa == 0 {
			return Zero
		}
		a = Number{a.Mantissa * LevelUp, a.Level - 1}
	}
	return a
}

// Times does not normalise. The product of three normalised numbers is still safe.
func (a Number) Times(b Number) Number { return Number{a.Mantissa * b.Mantissa, a.Level + b.Level} }

// Scaled is [Number.Times] for a float.
func (a Number) Scaled(by float64) Number { return Number{a.Mantissa * by, a.Level} }

// DividedBy does not normalise.
func (a Number) DividedBy(b Number) Number { return Number{a.Mantissa / b.Mantissa, a.Level - b.Level} }

// Plus does not normalise. Its operands may be products of two normalised numbers.
func (a Number) Plus(b Number) Number {
	if a.Level < b.Level {
		a, b = b, a
	}
	switch a.Level - b.Level {
	case 0:
		a.Mantissa += b.Mantissa
	case 1:
		a.Mantissa += b.Mantissa * LevelDown
	case 2:
		a.Mantissa += b.Mantissa * (LevelDown * LevelDown)
	}
	return a
}

// Over returns a / b as a float, for a normalised b > 0 and a quotient of at most about 1.
func (a Number) Over(b Number) float64 { return a.DividedBy(b).Float() }

// halfLevels holds 2^(128 × level) for the levels from -6 to 6, beyond which a float is 0 or infinite.
var halfLevels = [...]float64{
	0x1p-768, 0x1p-640, 0x1p-512, 0x1p-384, 0x1p-256, 0x1p-128, 1, 0x1p128, 0x1p256, 0x1p384, 0x1p512, 0x1p640, 0x1p768,
}

// Float returns the nearest float, which may be 0.
func (a Number) Float() float64 {
	if !(a.Level >= -6) {
		return 0
	}
	half := halfLevels[int(min(a.Level, 6))+6]
	return a.Mantissa * half * half
}

// Log returns the natural log.
func (a Number) Log() float64 { return math.Log(a.Mantissa) + a.Level*LogLevel }

// Dot returns the normalised sum of the products of a and b.
func Dot(a, b []Number) Number {
	total := Zero
	for i := range a {
		term := a[i].Times(b[i])
		if term.Level == total.Level {
			total.Mantissa += term.Mantissa
		} else if term.Level > total.Level-3 {
			total = total.Plus(term)
		}
	}
	return total.Normal()
}

// Sum returns the normalised sum of normalised numbers.
func Sum(terms []Number) Number {
	total := Zero
	for _, term := range terms {
		total = total.Plus(term)
	}
	return total.Normal()
}
