package train

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
)

const (
	farthestInput = 1e7 // times the range of the middle four fifths
	// A code such as the largest integer lies as many ranges out as a 1 does among zeros with rounding errors.
	// Only its size tells them apart.
	leastCode = 1e6
)

// checkInput refuses a value so far out that it would have all the curvature of a Newton step, and keep the slope at 0.
// The values other than the median are in order.
func (f *fitter) checkInput(read reading, median float64, others []float64) error {
	if len(others) == 0 {
		return nil
	}
	low, high := middle(others)
	span, codes := max(median, high)-min(median, low), sizeOfCodes(median, others)
	for _, s := range f.Samples {
		f.meter().AddNumbers(4 * s.Len())
		for t := range s.Len() {
			x, counts := read(s.Sequence, t)
			distance := math.Abs(x - median)
			if counts && (math.Abs(x) >= codes || distance > farthestInput*span && !isRounding(span, distance)) {
				return &fault.Sequence{Sequence: s.Index, Err: &fault.Value{Position: t, Value: x, Problem: "is an input so " +
					"far from the others that it alone would decide its slope; replace it if it is a code, round the others " +
					"if they are zeros, or take logs"}}
			}
		}
	}
	return nil
}

// middle returns the ends of the middle four fifths of some values that are in order.
func middle(values []float64) (low, high float64) {
	return values[len(values)/10], values[len(values)-1-len(values)/10]
}

// sizeOfCodes returns the size from which the values are codes, however often they come: that of the largest one or
// two, if they are far from the rest. It is infinite if there are none.
func sizeOfCodes(median float64, others []float64) float64 {
	const mostCodes = 2
	at, _ := slices.BinarySearch(others, median)
	rest := slices.Compact(slices.Concat(others[:at], []float64{median}, others[at:]))
	size := math.Inf(1)
	for range min(mostCodes, len(rest)-2) {
		largest := rest[len(rest)-1]
		if -rest[0] > largest {
			largest, rest = rest[0], rest[1:]
		} else {
			rest = rest[:len(rest)-1]
		}
		low, high := middle(rest)
		if math.Abs(largest) > leastCode && math.Abs(largest-low) > max(leastCode, farthestInput*(high-low)) {
			size = math.Abs(largest)
		}
	}
	return size
}

// isRounding reports whether a span is only the rounding error of values that are so large.
func isRounding(span, size float64) bool {
	const least, most = 1e-18, 1e-14
	return size < leastCode && span >= least*size && span <= most*size
}
