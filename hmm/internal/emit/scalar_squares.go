package emit

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// A line is one state's weighted least squares, about the means of its covariates and its response.
type line struct {
	*stats.Moments
	intercept float64
	slopes    []float64
	steps     float64 // expected; Count has the weights in it
}

func (l *line) scatter(a, b int) float64 { return l.Scatter[a*len(l.Mean)+b] }

// center returns the predictor at the covariates' means.
func (l *line) center() float64 { return l.intercept + floats.Dot(l.slopes, l.Mean[:len(l.slopes)]) }

// miss returns the mean residual.
func (l *line) miss() float64 { return l.Mean[len(l.slopes)] - l.center() }

// leftover returns the scatter of the residuals with covariate a, or with the response.
func (l *line) leftover(a int) float64 {
	return l.scatter(a, len(l.slopes)) - floats.Dot(l.Scatter[a*len(l.Mean):][:len(l.slopes)], l.slopes)
}

func (l *line) squares() float64 {
	total := l.leftover(len(l.slopes))
	for a, slope := range l.slopes {
		total -= slope * l.leftover(a)
	}
	return max(0, total) + l.Count[0]*l.miss()*l.miss()
}

// pull adds a term in the intercept alone, with a gradient and a curvature for each step, as one more point.
func (l *line) pull(gradient, curvature float64) {
	own := stats.Moments{Count: slices.Clone(l.Count), Mean: slices.Clone(l.Mean), Scatter: slices.Clone(l.Scatter)}
	own.AddPoint(l.steps*curvature, append(make([]float64, len(l.slopes)), l.intercept+gradient/curvature))
	l.Moments = &own
}

// regress updates the parameters and the slopes of all states.
func (e *scalar) regress(m *work.Meter, states, slopes [][]float64, counts *Counts, o *Options) error {
	n := e.k.States
	lines := vec.Generate(n, func(i int) *line {
		l := &line{Moments: &counts.Moments[i], intercept: e.intercept(states[i]), steps: counts.Moments[n+i].Count[0]}
		if slopes != nil {
			l.slopes = slopes[i]
		}
		if family, ok := e.Family.(Proportional); ok && e.frozen(o, i, 1) && l.steps >= stats.LeastCount {
			l.pull(family.ShapeScore(states[i], counts.Moments[n+i].Mean[0]))
		}
		return l
	})
	together := 1
	if o.SharedLags || o.SharedInputs != nil {
		together = n
	}
	for first := 0; first < n; first += together {
		e.solve(m, lines[first:first+together], first, o)
	}
	var steps, squares float64
	for _, l := range lines {
		steps += l.steps
		squares += l.squares()
	}
	for i, l := range lines {
		if e.LogLink && math.Abs(l.intercept) > mostLogIntercept {
			return fault.BadParam(e.Parameters[0].Name, -1, "at the center of the inputs is too large or small for a "+
				"number; where a frozen parameter holds at that center, give the starting model one near the data")
		}
		if !(squares/max(steps, 1) < mostLocation*mostLocation) {
			return fault.BadParam(e.Parameters[0].Name, -1,
				"overflows, since the values span too many orders of magnitude; fit their logarithms or drop the extremes")
		}
		if l.steps < stats.LeastCount && !o.SharedVariance {
			continue
		}
		spread := &counts.Moments[n+i]
		r := Residuals{
			Variance: l.squares() / l.steps, Mean: spread.Mean[0], Reciprocal: spread.Mean[1], Typical: l.center(),
			Fresh:  e.fresh,
			Square: spread.Scatter[0]/max(l.steps, stats.LeastCount) + spread.Mean[0]*spread.Mean[0],
		}
		if o.SharedVariance && !e.LogLink {
			r.Variance = squares / max(steps, stats.LeastCount)
		}
		e.regressible.Move(states[i], l.intercept)
		e.regressible.EstimateSpread(states[i], r, e.constraints(counts, o, i))
	}
	return nil
}

// unknowns numbers the slopes of some states that are to be solved for: -1 if frozen, and alike if shared.
func (e *scalar) unknowns(lines []*line, first int, o *Options) (numbers [][]int, count int) {
	numbers = vec.Generate(len(lines), func(int) []int { return make([]int, e.covariates()) })
	for j := range e.covariates() {
		frozen := func(i int) bool { return o.Frozen(e.slopeKey(first+i, j), MeanRole) }
		shared := o.Shared(e.slopeKey(0, j), MeanRole)
		source := max(0, slices.IndexFunc(vec.Identity(len(lines)), frozen)) // whose value the others take
		for i, l := range lines {
			if shared && !frozen(i) {
				l.slopes[j] = lines[source].slopes[j]
			}
			switch {
			case frozen(i) || shared && frozen(source):
				numbers[i][j] = -1
			case shared && i > 0:
				numbers[i][j] = numbers[0][j]
			default:
				numbers[i][j] = count
				count++
			}
		}
	}
	return numbers, count
}

// solve moves some lines to their least squares. A covariate that is constant, or that others determine, keeps
// its slope.
func (e *scalar) solve(m *work.Meter, lines []*line, first int, o *Options) {
	numbers, count := e.unknowns(lines, first, o)
	normal, gradient := m.Matrix(count, count), make([]float64, count)
	for i, l := range lines {
		precision, uncentered := 1.0, 0.0
		if e.Width != nil && !e.LogLink {
			precision = 1 / e.width(first+i)
		}
		if e.frozen(o, first+i, 0) { // the line cannot move to pass through the means
			uncentered = l.Count[0]
		}
		for a, row := range numbers[i] {
			const noise = 1e-26 // of a scatter, beside the squares of the values
			if row < 0 || uncentered == 0 && l.scatter(a, a) <= noise*l.Count[0]*l.Mean[a]*l.Mean[a] {
				continue
			}
			gradient[row] += precision * (l.leftover(a) + uncentered*l.Mean[a]*l.miss())
			for b, column := range numbers[i] {
				if column >= 0 {
					normal[row][column] += precision * (l.scatter(a, b) + uncentered*l.Mean[a]*l.Mean[b])
				}
			}
		}
	}
	steps := stats.SolveSemidefinite(m, normal, gradient)
	changes, share := make([]line, len(lines)), 1-o.Caution
	for i, l := range lines {
		change := &changes[i]
		*change = line{Moments: l.Moments, slopes: vec.Map(numbers[i], func(number int) float64 {
			if number < 0 {
				return 0
			}
			return steps[number]
		})}
		if !e.frozen(o, first+i, 0) && l.Count[0] >= stats.LeastCount {
			change.intercept = l.miss() - change.center()
		}
		if !(math.Abs(l.intercept+change.intercept)+floats.Norm(change.slopes, 1) < mostLocation) {
			return // values near the limit of a float have overflowed
		}
		share = min(share, e.trusted(l, change))
	}
	for i, l := range lines {
		l.intercept += share * changes[i].intercept
		floats.AddScaled(l.slopes, share, changes[i].slopes)
		if e.LogLink && l.Count[0] >= stats.LeastCount && !e.Continuous && l.center() < leastLogCount {
			l.intercept += leastLogCount - l.center()
		}
	}
}

// leastLogCount keeps a state that sees only zeros from driving its mean down for ever.
const leastLogCount = -20

// trusted returns the share of a change that may be taken. Under a log link the squares hold only near the old line.
func (e *scalar) trusted(l, change *line) float64 {
	const reach = 2
	if !e.LogLink || e.fresh || l.Count[0] < stats.LeastCount {
		return 1
	}
	variance := 0.0
	for a, slope := range change.slopes {
		variance += slope * floats.Dot(l.Scatter[a*len(l.Mean):][:len(l.slopes)], change.slopes) / l.Count[0]
	}
	return reach / max(reach, math.Abs(change.center())+2*math.Sqrt(max(0, variance)))
}
