// Package solve has what the updates without a closed form share: Newton steps by weighted least squares,
// the multinomial logit on those, and the shortening of a step that overshoots.
package solve

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// A Line is an intercept and some slopes, with the weighted least squares of a Newton step for them.
// The squares are kept about the means of the covariates and of the response, which is last.
type Line struct {
	*stats.Moments
	Intercept float64
	Slopes    []float64

	Precision float64 // what its squares weigh beside those of other lines
	Anchored  bool    // whether the intercept is frozen
	// Unknowns numbers each slope. Lines share the slopes that have the same number.
	Unknowns []int

	pulls []param.Pull // on each slope, or nil
}

// Frozen is the unknown of a slope that stays as it is.
const Frozen = -1

func (l *Line) scatter(a int) []float64 { return l.Scatter[a*len(l.Mean):][:len(l.Mean)] }

// Typical returns the line's value at the covariates' means.
func (l *Line) Typical() float64 { return l.Intercept + floats.Dot(l.Slopes, l.Mean[:len(l.Slopes)]) }

// Variance returns that of the line's values.
func (l *Line) Variance() (variance float64) {
	for a, slope := range l.Slopes {
		variance += slope * floats.Dot(l.scatter(a)[:len(l.Slopes)], l.Slopes) / l.Count[0]
	}
	return max(0, variance)
}

// miss returns the mean residual.
func (l *Line) miss() float64 { return l.Mean[len(l.Slopes)] - l.Typical() }

// leftover returns the scatter of the residuals with covariate a, or with the response.
func (l *Line) leftover(a int) float64 {
	return l.scatter(a)[len(l.Slopes)] - floats.Dot(l.scatter(a)[:len(l.Slopes)], l.Slopes)
}

// Squares returns the weighted sum of the squared residuals.
func (l *Line) Squares() float64 {
	total := l.leftover(len(l.Slopes))
	for a, slope := range l.Slopes {
		total -= slope * l.leftover(a)
	}
	return max(0, total) + l.Count[0]*l.miss()*l.miss()
}

// Rounding returns the sum of squares below which [Line.Squares], as a difference of large sums, has no good digit.
func (l *Line) Rounding() float64 {
	const ofScatter, ofLevel = 4e-15, 1e-30 // some twenty roundings of a sum, and a few of a value
	last := len(l.Slopes)
	size := math.Sqrt(max(0, l.scatter(last)[last]))
	for a, slope := range l.Slopes {
		size += math.Abs(slope) * math.Sqrt(max(0, l.scatter(a)[a]))
	}
	return ofScatter*size*size + ofLevel*l.Count[0]*l.Mean[last]*l.Mean[last]
}

// Gradient returns that of the log-likelihood which the squares stand for.
func (l *Line) Gradient() (intercept float64, slopes []float64) {
	intercept = l.Precision * l.Count[0] * l.miss()
	return intercept, vec.Generate(len(l.Slopes), func(a int) float64 {
		return l.Precision*l.leftover(a) + l.Mean[a]*intercept
	})
}

// Pull adds a term in the intercept alone, with a gradient and a curvature, as one more point.
func (l *Line) Pull(gradient, curvature float64) {
	own := stats.Moments{Count: slices.Clone(l.Count), Mean: slices.Clone(l.Mean), Scatter: slices.Clone(l.Scatter)}
	own.AddPoint(curvature, append(make([]float64, len(l.Slopes)), l.Intercept+gradient/curvature))
	l.Moments = &own
}

// Limits bound a step.
type Limits struct {
	Size          float64 // the share of the whole step to take
	MostIntercept float64
	// Trusted, if not nil, returns the share of a change that the squares can vouch for.
	Trusted func(change *Line) float64
}

// share returns that of some changes which is to be taken.
func (limits Limits) share(changes []Line) float64 {
	size := limits.Size
	for i := range changes {
		if !(math.Abs(changes[i].Intercept)+floats.Norm(changes[i].Slopes, 1) < mostChange) {
			return 0
		}
		if limits.Trusted != nil && changes[i].Count[0] >= stats.LeastCount {
			size = min(size, limits.Trusted(&changes[i]))
		}
	}
	return size
}

// Step moves some lines toward their least squares. A covariate that is constant, or that others determine, keeps
// its slope unless a prior pulls it. Neither the center of a covariate nor its scale changes the result.
func Step(m *work.Meter, lines []*Line, limits Limits) {
	shifts := vec.Filled(len(lines), math.NaN())
	for i, l := range lines {
		if l.Anchored || l.Count[0] < stats.LeastCount {
			shifts[i] = 0
		}
	}
	changes, again := leastSquares(m, lines, shifts), false
	size := limits.share(changes)
	for i, l := range lines {
		if next := l.Intercept + size*changes[i].Intercept; math.Abs(next) > limits.MostIntercept && math.IsNaN(shifts[i]) {
			shifts[i], again = math.Copysign(limits.MostIntercept, next)-l.Intercept, true
		}
	}
	if again {
		changes = leastSquares(m, lines, shifts)
		size = limits.share(changes)
	}
	if size == 0 {
		return
	}
	for i, l := range lines {
		l.Intercept += size * changes[i].Intercept
		floats.AddScaled(l.Slopes, size, changes[i].Slopes)
	}
}

const (
	// A larger change comes of values near the limit of a float, whose squares have overflowed.
	mostChange = 1e150
	// A scatter below this share of the squares of the values is their rounding.
	roundingScatter = 1e-26
)

func (l *Line) isConstant(a int) bool {
	return l.scatter(a)[a] <= roundingScatter*l.Count[0]*l.Mean[a]*l.Mean[a]
}

func (l *Line) isPulled(a int) bool { return l.pulls != nil && l.pulls[a].Curvature > 0 }

// leastSquares returns the change of each line. shifts has that of its intercept, or NaN where that is free.
func leastSquares(m *work.Meter, lines []*Line, shifts []float64) []Line {
	count := 0
	for _, l := range lines {
		for _, unknown := range l.Unknowns {
			count = max(count, unknown+1)
		}
	}
	normal := newEquations(m, count)
	var terms []term
	for i, l := range lines {
		var uncentered, miss float64
		if !math.IsNaN(shifts[i]) { // the line cannot move to pass through the means
			uncentered, miss = l.Count[0], l.miss()-shifts[i]
		}
		terms = terms[:0]
		for a, unknown := range l.Unknowns {
			if unknown != Frozen && (uncentered != 0 || !l.isConstant(a) || l.isPulled(a)) {
				terms = append(terms, term{unknown: unknown, covariate: a, sign: 1, mean: l.Mean[a]})
			}
		}
		normal.add(l, terms, uncentered, miss)
	}
	solution := normal.solve(m)
	return vec.Generate(len(lines), func(i int) Line {
		change := Line{Moments: lines[i].Moments, Slopes: make([]float64, len(lines[i].Slopes))}
		for a, unknown := range lines[i].Unknowns {
			if unknown != Frozen {
				change.Slopes[a] = solution[unknown]
			}
		}
		if shift := shifts[i]; math.IsNaN(shift) {
			change.Intercept = lines[i].miss() - change.Typical()
		} else {
			change.Intercept = shift
		}
		return change
	})
}
