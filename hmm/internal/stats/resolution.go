package stats

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// A Resolution summarises the values of one channel, so that the spacing δ of the grid that they
// were rounded to can be found. The least variance of a fit is δ²/2π: at that floor a spike on one
// value has density 1/δ, which is probability 1 and no more.
//
// Summaries merge exactly, in any order, and do not depend on the channel's units.
type Resolution struct {
	// Values holds the distinct values in rising order or, of many, the lowest, the highest, and those
	// between them that are nearest to 0, where rounding to significant digits is finest.
	// Counts says how often each was seen.
	Values, Counts []float64
	// LeastChange is the smallest change from one step to the next, or 0 if there was none.
	LeastChange float64
}

const (
	// LargestFitted keeps sums of squares finite.
	LargestFitted = 1e140
	// keptAtEachEnd bounds the values of a [Resolution], which has as many again between the ends.
	keptAtEachEnd = 256
	// mostKept is that bound.
	mostKept = 3 * keptAtEachEnd
	// roundingNoise is the relative difference below which two values are one, as 0.1 + 0.2 and 0.3 are.
	roundingNoise = 1e-14
	// gridTolerance is how far from a grid point a value may lie, in spacings. It allows for float32.
	gridTolerance = 0.02
)

// AddValues adds consecutive values, and skips NaN.
func (r *Resolution) AddValues(values []float64) {
	previous := math.NaN()
	for _, x := range values {
		if math.IsNaN(x) {
			continue
		}
		if change := math.Abs(x - previous); change > roundingNoise*math.Abs(x) {
			r.addChange(change)
		}
		r.addValue(x, 1)
		previous = x
	}
}

func (r *Resolution) addChange(change float64) {
	if change > 0 && (change < r.LeastChange || r.LeastChange == 0) {
		r.LeastChange = change
	}
}

func (r *Resolution) addValue(x, count float64) {
	const first, last = keptAtEachEnd, 2*keptAtEachEnd - 1 // between the ends
	full := len(r.Values) == mostKept
	if full && x > r.Values[first-1] && x < r.Values[last+1] && math.Abs(x) > max(-r.Values[first], r.Values[last]) {
		return
	}
	at, known := slices.BinarySearch(r.Values, x)
	if known {
		r.Counts[at] += count
		return
	}
	r.Values, r.Counts = slices.Insert(r.Values, at, x), slices.Insert(r.Counts, at, count)
	if full {
		furthest := last + 1
		if -r.Values[first] > r.Values[furthest] {
			furthest = first
		}
		r.Values, r.Counts = slices.Delete(r.Values, furthest, furthest+1), slices.Delete(r.Counts, furthest, furthest+1)
	}
}

// Add merges another summary.
func (r *Resolution) Add(other *Resolution) {
	r.addChange(other.LeastChange)
	for i, x := range other.Values {
		r.addValue(x, other.Counts[i])
	}
}

// Valid reports whether r holds only what AddValues can give.
func (r *Resolution) Valid() bool {
	inRange := func(x float64) bool { return math.Abs(x) <= 2*LargestFitted }
	for i, x := range r.Values {
		if len(r.Counts) != len(r.Values) || !inRange(x) || !inRange(r.Counts[i]) || r.Counts[i] < 1 {
			return false
		}
	}
	return len(r.Values) <= mostKept && slices.IsSorted(r.Values) && r.LeastChange >= 0 && inRange(r.LeastChange)
}

// A Floor is the least variance of a channel, and the grid that it comes from, if there is one.
type Floor struct {
	Variance        float64
	spacing, origin float64
}

// Floor returns the channel's floor. alone says that the model has no other channel.
func (r *Resolution) Floor(alone bool) Floor {
	ends, middle := r.split()
	clean := ends.withoutNoise()
	if len(clean.Values) == 1 {
		return ConstantFloor(clean.Values[0])
	}
	spacing, onGrid := clean.spacing(alone)
	if middle != nil && onGrid && clean.isCoarserThan(middle, spacing) {
		clean = middle
		spacing, onGrid = middle.spacing(alone)
	}
	f := Floor{Variance: max(spacing*spacing/(2*math.Pi), LeastFloor)}
	if onGrid {
		f.spacing, f.origin = spacing, clean.Values[vec.Argmax(clean.Counts)]
	}
	return f
}

// split returns the values at the ends and, if those lie on both sides of 0, any that are between them.
func (r *Resolution) split() (ends, middle *Resolution) {
	low, high := keptAtEachEnd, len(r.Values)-keptAtEachEnd
	if high <= low {
		return r, nil
	}
	ends = &Resolution{slices.Concat(r.Values[:low], r.Values[high:]), slices.Concat(r.Counts[:low], r.Counts[high:]),
		r.LeastChange}
	middle = (&Resolution{r.Values[low:high], r.Counts[low:high], r.LeastChange}).withoutNoise()
	if r.Values[low-1] > 0 || r.Values[high] < 0 || len(middle.Values) < 2 {
		return ends, nil
	}
	return ends, middle
}

// isCoarserThan reports whether a grid of r passes through 0, and most of the values near 0 lie off it.
func (r *Resolution) isCoarserThan(middle *Resolution, spacing float64) bool {
	const asGoodAsZero = 1e-9 // in spacings; anything more is a digit that the grid lacks
	onGrid := func(x float64) bool {
		steps := math.Abs(x / spacing)
		return steps < asGoodAsZero || steps > 0.5 && math.Abs(math.Remainder(steps, 1)) <= gridTolerance
	}
	on := 0.0
	for i, x := range middle.Values {
		if onGrid(x) {
			on += middle.Counts[i]
		}
	}
	return onGrid(r.Values[vec.Argmax(r.Counts)]) && on < vec.Sum(middle.Counts)/2
}

// LogMass returns the log of a normal's density summed over the grid, times the spacing. For a
// narrow one that is not 1, but by Poisson's summation formula
//
//	1 + 2 exp(−2π² variance / δ²) cos(2π (mean − origin) / δ)
//
// So spikes side by side would beat the true model by up to 8% at each step.
func (f Floor) LogMass(mean, variance float64) float64 {
	if variance >= f.spacing*f.spacing {
		return 0
	}
	ripple := 2 * math.Exp(-2*math.Pi*math.Pi*max(variance, f.Variance)/(f.spacing*f.spacing))
	return math.Log1p(ripple * math.Cos(2*math.Pi*(mean-f.origin)/f.spacing))
}

// LeastFloor keeps the reciprocal of a variance finite.
const LeastFloor = 1e-300

// ConstantFloor is the floor of a channel that has one value, or with 0 none.
func ConstantFloor(value float64) Floor {
	const share = 1e-6
	if value == 0 {
		return Floor{Variance: share}
	}
	return Floor{Variance: max(share*value*value, LeastFloor)}
}

func (r *Resolution) withoutNoise() *Resolution {
	clean := &Resolution{LeastChange: r.LeastChange}
	for i, x := range r.Values {
		if last := len(clean.Values) - 1; last >= 0 && x-clean.Values[last] <= roundingNoise*math.Abs(x) {
			clean.Counts[last] += r.Counts[i]
		} else {
			clean.Values, clean.Counts = append(clean.Values, x), append(clean.Counts, r.Counts[i])
		}
	}
	return clean
}

// spacing returns δ for two or more values. It looks for a grid among the commonest values first,
// and then among ever rarer ones, so that a few interpolated values do not hide it.
func (r *Resolution) spacing(alone bool) (spacing float64, onGrid bool) {
	for least := slices.Max(r.Counts) / 4; ; least /= 4 {
		if spacing, found := r.gridAmong(least); found {
			return spacing, true
		}
		if least <= 1 {
			break
		}
	}
	gaps := gapsBetween(r.Values)
	if len(gaps) == 1 && !alone {
		// A flag. Spikes on its two values would outweigh whatever the other channels show.
		return gaps[0], true
	}
	// The values are exact levels, or were not rounded. A tenth of a small gap keeps them apart.
	slices.Sort(gaps)
	spacing = gaps[len(gaps)/10] / 10
	if r.LeastChange > 0 {
		// The ends may hold nothing but glitches.
		return min(spacing, r.LeastChange), false
	}
	return spacing, false
}

func gapsBetween(values []float64) []float64 {
	return vec.Generate(len(values)-1, func(i int) float64 { return values[i+1] - values[i] })
}

// gridAmong returns the smallest gap between the values seen at least so often, if that gap
// recurs and the other values fit its grid.
func (r *Resolution) gridAmong(leastCount float64) (spacing float64, found bool) {
	var common []float64
	for i, x := range r.Values {
		if r.Counts[i] >= leastCount {
			common = append(common, x)
		}
	}
	if len(common) < 3 {
		return 0, false
	}
	gaps := gapsBetween(common)
	spacing = slices.Min(gaps)
	recurrences := 0
	for _, gap := range gaps {
		if gap <= spacing*(1+gridTolerance) {
			recurrences++
		}
	}
	if recurrences < 2 {
		return 0, false
	}
	return spacing, len(common) == len(r.Values) || r.fitsGrid(common, spacing)
}

// fitsGrid reports whether the values off a grid could have been interpolated: they are few,
// and lie between values that are on it. Values beyond those show a finer grid.
func (r *Resolution) fitsGrid(anchors []float64, spacing float64) bool {
	const mostOffGrid, mostGlitches = 0.15, 2
	var onGrid, offGrid, below, above float64
	for i, x := range r.Values {
		// Measuring from a near anchor keeps the error in the spacing from adding up.
		nearest, isAnchor := slices.BinarySearch(anchors, x)
		steps := (x - anchors[min(nearest, len(anchors)-1)]) / spacing
		crowded := i > 0 && x-r.Values[i-1] < gridTolerance*spacing ||
			i+1 < len(r.Values) && r.Values[i+1]-x < gridTolerance*spacing
		if math.Abs(steps-math.Round(steps)) <= gridTolerance && (isAnchor || !crowded) {
			onGrid, above = onGrid+r.Counts[i], 0
			continue
		}
		offGrid += r.Counts[i]
		if onGrid == 0 {
			below += r.Counts[i]
		} else {
			above += r.Counts[i]
		}
	}
	return offGrid <= mostOffGrid*(onGrid+offGrid) && below+above <= mostGlitches+offGrid/10
}
