package chain

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/solve"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// logitTiles run a logit on the kernels for emissions, to which a whole matrix is one row.
type logitTiles struct {
	whole kernel.Set  // for such rows
	terms [][]float64 // of each input's line, as [kernel.Set.Quadratic] takes them

	residuals, weights, ones, spare work.Buffer // for one batch
	origin                          []float64
	inputs                          [][]float64 // of a batch, from the origin
	centers, powers                 []float64

	// The sums over the steps that share an origin, each a matrix. With z = (1, the inputs), those are
	// of the moves and of r² / w, of w zₐ z_b, and of r zₐ. See [kernel.Varying.Residuals].
	totals     []float64
	byWeight   [][][]float64
	byResidual [][]float64
}

const (
	// Within these, no sum of terms or of their squares can overflow.
	mostTiledInput, mostTiledCoef = 1e50, 1e50
	// The matrices of so many steps fit the first-level cache three times over.
	logitBatch = 32
	// At this share of changes, making a matrix for each stretch of equal inputs costs as much as tiles.
	leastLogitChanges = 1.0 / 8
)

func (l *logitTables) suitsTiles(drivers [][]float64) bool {
	return l.fitsTiles(drivers) && changesOften(drivers, leastLogitChanges)
}

// fitsTiles reports whether the coefficients and some inputs are small enough for those.
func (l *logitTables) fitsTiles(drivers [][]float64) bool {
	for k, values := range drivers {
		for _, x := range values[1:] {
			if !(math.Abs(x-l.Center[k]) <= mostTiledInput) {
				return false
			}
		}
	}
	return l.isTame
}

func (l *logitTables) openTiles(k kernel.Varying) *logitTiles {
	if l.tiles != nil {
		return l.tiles
	}
	whole, inputs := k.Whole(), len(l.On)
	l.tiles = &logitTiles{whole: whole, origin: make([]float64, inputs), inputs: vec.Matrix(inputs, logitBatch),
		centers: work.Floats(whole.Stride), powers: work.Floats(3 * whole.Stride), totals: work.Floats(2 * k.Size),
		byResidual: vec.Matrix(inputs+1, k.Size),
		byWeight:   vec.Generate(inputs+1, func(a int) [][]float64 { return vec.Matrix(a+1, k.Size) })}
	for input, center := range l.Center {
		terms := work.Floats(4 * k.Size)
		vec.Fill(terms[:k.Size], center)
		slopes, intercepts := terms[2*k.Size:], terms[3*k.Size:]
		vec.Fill(intercepts, vec.NegInf)
		for i, row := range l.Rows {
			for j, p := range row.Prob {
				if slopes[i*k.Stride+j], intercepts[i*k.Stride+j] = row.Coef[j][input], 0; input == 0 {
					intercepts[i*k.Stride+j] = vec.Log(p)
				}
			}
		}
		l.tiles.terms = append(l.tiles.terms, terms)
	}
	return l.tiles
}

func (l *logitTables) fillTile(m *work.Meter, t *tile) { l.fillTileFrom(m, t, t.drivers) }

func (l *logitTables) fillTileFrom(m *work.Meter, t *tile, inputs [][]float64) {
	own, k := l.openTiles(t.k), t.k
	t.giveEachAMatrix()
	for lo := 0; lo < t.steps(); lo += logitBatch {
		hi := min(lo+logitBatch, t.steps())
		matrices, rows := t.matrices[lo*k.Size:hi*k.Size], (hi-lo)*k.States
		clear(matrices)
		for input, terms := range own.terms {
			own.whole.Quadratic(matrices, inputs[input][lo:hi], terms)
		}
		k.Normalize(matrices, own.spare.Resize(rows))
		k.Exp(matrices, matrices, wide.LogRaisedFloor, -math.MaxFloat64)
		// Against ones, the posterior of a row is its share of its own sum.
		for len(own.ones) < len(matrices) {
			own.ones = append(own.ones, 1)
		}
		copy(own.weights.Resize(len(matrices)), own.ones)
		k.Combine(matrices, own.weights, own.ones[:rows])
		m.AddNumbers((1 + len(l.On)) * len(matrices) / 4)
	}
}

func (l *logitTables) countTile(m *work.Meter, t *tile, from, to int, alpha, beta []float64) {
	l.countTileFrom(m, t, t.drivers, from, to, alpha, beta)
}

func (l *logitTables) countTileFrom(m *work.Meter, t *tile, inputs [][]float64, from, to int, alpha, beta []float64) {
	own, k := l.openTiles(t.k), t.k
	for input, values := range inputs {
		// Sums about a value from the middle keep their digits, and leave a constant input no scatter at all.
		a, b, c := values[from], values[(from+to)/2], values[to-1]
		own.origin[input] = max(min(a, b), min(max(a, b), c))
	}
	for lo := from; lo < to; lo += logitBatch {
		hi := min(lo+logitBatch, to)
		matrices, at := t.matrices[lo*k.Size:hi*k.Size], (lo-from)*k.Stride
		k.Residuals(own.residuals.Resize(len(matrices)), own.weights.Resize(len(matrices)), own.totals, matrices,
			alpha[at:], beta[at:], solve.LeastCurvature)
		for input, values := range inputs {
			own.inputs[input] = own.inputs[input][:hi-lo]
			copy(own.inputs[input], values[lo:hi])
			floats.AddConst(-own.origin[input], own.inputs[input])
		}
		own.addBatch()
		m.AddNumbers((len(l.On) + 2) * (len(l.On) + 2) * len(matrices) / 8)
	}
	l.takeSums(m, k)
}

// addPowers adds the sums of some matrices times the powers 0, 1 and 2 of x to any of three that are not nil.
func (t *logitTiles) addPowers(matrices, x []float64, sums ...[]float64) {
	t.whole.Moments(t.powers, matrices, x, t.centers)
	for power, sum := range sums {
		if sum != nil {
			floats.Add(sum, t.powers[power*len(sum):][:len(sum)])
		}
	}
}

func (t *logitTiles) addBatch() {
	weights, residuals := t.byWeight[0][0], t.byResidual[0]
	for a, x := range t.inputs {
		t.addPowers(t.weights, x, weights, t.byWeight[a+1][0], t.byWeight[a+1][a+1])
		t.addPowers(t.residuals, x, residuals, t.byResidual[a+1])
		weights, residuals = nil, nil
		for b, y := range t.inputs[:a] {
			t.addPowers(t.weights, floats.MulTo(t.spare.Resize(len(x)), x, y), nil, t.byWeight[a+1][b+1])
		}
	}
}

// takeSums turns the sums into the least squares of [solve.Odds.Count], and starts them again from nothing.
func (l *logitTables) takeSums(m *work.Meter, k kernel.Varying) {
	l.prepareCounts(m)
	own, last := l.tiles, len(l.On)
	part := &stats.NewMoments(m, 1, last+1, true)[0]
	for i := range l.odds {
		for j, p := range l.Rows[i].Prob {
			at := i*k.Stride + j
			l.counted[i*l.n+j] += own.totals[at]
			if j != l.Rows[i].Baseline && p > 0 && own.byWeight[0][0][at] > 0 {
				own.momentsAt(part, at, k.Size)
				floats.Sub(part.Mean[:last], l.Center)
				l.odds[i].AddLogit(part, j)
				l.squares[i*l.n+j].Add(part)
			}
		}
	}
	clear(own.totals)
	for a, sums := range own.byWeight {
		clear(own.byResidual[a])
		for _, sum := range sums {
			clear(sum)
		}
	}
}

// momentsAt sets the weighted moments of the inputs and of r / w, for one entry of the matrices.
func (t *logitTiles) momentsAt(part *stats.Moments, at, size int) {
	count, last := t.byWeight[0][0][at], len(t.origin)
	vec.Fill(part.Count, count)
	set := func(a, b int, products float64) {
		scatter := products - count*part.Mean[a]*part.Mean[b]
		// What has no scatter of its own has none with another, where rounding would pass for a steep slope.
		if a == b && scatter < lostDigits*products || a != b && min(part.Scatter[a*(last+2)], part.Scatter[b*(last+2)]) == 0 {
			scatter = 0
		}
		part.Scatter[a*(last+1)+b], part.Scatter[b*(last+1)+a] = scatter, scatter
	}
	part.Mean[last] = t.byResidual[0][at] / count
	set(last, last, t.totals[size+at])
	for a := range last {
		part.Mean[a] = t.byWeight[a+1][0][at] / count
		set(a, a, t.byWeight[a+1][a+1][at])
		set(a, last, t.byResidual[a+1][at])
		for b := range a {
			set(a, b, t.byWeight[a+1][b+1][at])
		}
	}
	floats.Add(part.Mean[:last], t.origin)
}

// A scatter below this share of the squares that it came from is their rounding.
const lostDigits = 1e-13
