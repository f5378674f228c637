package chain

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// MostGap and MostRate keep their product within a few hundred squarings.
const (
	MostGap  = 1e30
	MostRate = 1e30
)

// A Clock is the law of real time, whose driver is the gap since the previous step. In whole steps the matrix is
// A^gap. In continuous time it is exp(Q·gap), which is found by uniformisation (Jensen, 1953):
//
//	exp(Q·gap) = Σₖ Poisson(k; λ·gap) Rᵏ,  R = I + Q/λ
//
// where no state is left at a higher rate than λ. The series serves gaps up to a tick, and whole ticks are a power.
type Clock struct {
	Gap        [1]int      // the number of its driver
	Transition [][]float64 // A or R
	Rate       float64     // λ, or 0 for whole steps

	tables [stepClasses]atomic.Pointer[[]float64] // of the classes of gaps, each made on first use
}

const (
	tick = 1.0 / 8 // as a mean number of jumps
	// The series has spareTerms more than the most jumps between two states, of which more than
	// mostJumps in a tick are less likely than LeastProb.
	spareTerms, mostJumps = 10, 80
)

// Drivers implements [Law].
func (c *Clock) Drivers() []int { return c.Gap[:] }

// Check implements [Law].
func (c *Clock) Check(drivers [][]float64, from int) error {
	whole := c.Rate == 0
	for t, gap := range drivers[0][from:] {
		if !(gap >= 0 && gap <= MostGap) || whole && gap != float64(int64(gap)) && gap < 0x1p53 {
			return &fault.Value{Position: from + t, Value: gap,
				Problem: "is no gap in time; one is from 0 to 1e30, and whole unless time is continuous"}
		}
	}
	return nil
}

func (c *Clock) mayMix() bool {
	for i, row := range c.Transition {
		for j, p := range row {
			if p < wide.LeastMixing && (i != j || c.Rate == 0) {
				return false
			}
		}
	}
	return true
}

func (c *Clock) prepare(_ *work.Meter, counts *tally.Counts) { counts.CountGaps(c.Rate > 0) }

func (c *Clock) open() generator {
	n := len(c.Transition)
	return &clockTables{Clock: c, n: n, series: make([]float64, n*n), spare: make([]float64, n*n)}
}

type clockTables struct {
	*Clock
	n      int
	powers *powers // of A, or of the matrix of a tick
	// terms has R⁰, R¹, R²... one after another, and termAdjoints is the gradient in them.
	terms, termAdjoints []float64
	poisson             []float64 // the weight of each term
	series, spare       []float64
	visits              []float64
	reachable           []bool    // made on first use
	rates, jumps        []float64 // of a [jumper], each made on first use

	byClass *classCounts

	leastMixingGap, leastTiledGap float64 // that have been seen
}

func (c *clockTables) build(m *work.Meter) {
	if c.powers != nil {
		return
	}
	base := slices.Concat(c.Transition...)
	if c.Rate > 0 {
		c.buildTerms(m, base)
		base = slices.Clone(c.sumSeries(tick))
		raiseToLeast(base)
	}
	c.powers, c.visits = newPowers(base, c.n), make([]float64, c.n)
}

func (c *clockTables) buildTerms(m *work.Meter, r []float64) {
	size := len(r)
	all, reached := append(make([]float64, 0, (min(c.n, mostJumps)+spareTerms)*size), identity(c.n)...), identity(c.n)
	terms := 1
	for jumps := 0; terms < min(jumps, mostJumps)+spareTerms || terms%2 == 1; terms++ { // kernels take them in pairs
		all = append(all, make([]float64, size)...)
		next, before := all[terms*size:], vec.Nonzeros(reached)
		addProduct(next, all[(terms-1)*size:], r, c.n)
		floats.Add(reached, next)
		if vec.Nonzeros(reached) > before {
			jumps = terms
		}
		m.Add(4 * c.n * size)
	}
	c.poisson, c.terms = make([]float64, terms), all
}

// nth returns one matrix of the terms or of their adjoints.
func (c *clockTables) nth(all []float64, k int) []float64 {
	return all[k*len(c.series):][:len(c.series)]
}

// sumSeries returns the matrix for a mean number of jumps up to a tick, and leaves its weights in poisson.
func (c *clockTables) sumSeries(mean float64) []float64 {
	weights, weight, total := c.poisson, 1.0, 0.0
	for k := range weights {
		weights[k] = weight
		total += weight
		weight *= mean / float64(k+1)
	}
	scale := 1 / total
	for k := range weights {
		weights[k] *= scale
	}
	kernel.Combination(c.series, c.terms, weights, len(c.series))
	return c.series
}

// split returns the matrices of a gap's whole steps or ticks and of the rest. Either is nil if there is none.
func (c *clockTables) split(m *work.Meter, gap float64) (whole *power, rest []float64) {
	c.build(m)
	ticks, fraction := gap, 0.0
	if c.Rate > 0 {
		ticks = math.Floor(gap * c.Rate / tick)
		fraction = gap*c.Rate/tick - ticks
	}
	if fraction > 0 {
		rest = c.sumSeries(fraction * tick)
	}
	m.Add(4 * (c.n + len(c.poisson)) * c.n * c.n)
	return c.power(m, ticks), rest
}

// power returns nil for no steps or ticks.
func (c *clockTables) power(m *work.Meter, ticks float64) *power {
	if ticks == 0 {
		return nil
	}
	return c.powers.of(m, c.powers.clamp(m, ticks))
}

func (c *clockTables) fill(m *work.Meter, matrix, drivers []float64) {
	switch whole, rest := c.split(m, drivers[0]); {
	case whole == nil && rest == nil:
		copy(matrix, identity(c.n))
	case rest == nil:
		if copy(matrix, whole.matrix); c.Rate == 0 {
			return
		}
	case whole == nil:
		copy(matrix, rest)
	default:
		clear(matrix)
		addProduct(matrix, whole.matrix, rest, c.n)
	}
	raiseToLeast(matrix)
	if c.Rate > 0 && drivers[0] > 0 && slices.Contains(matrix, 0) {
		c.raiseReachable(m, matrix)
	}
}

// raiseReachable keeps a move possible that has underflowed, or that takes more jumps than the series has.
func (c *clockTables) raiseReachable(m *work.Meter, matrix []float64) {
	for entry, possible := range c.possibleMoves(m) {
		if possible && matrix[entry] == 0 {
			matrix[entry] = LeastProb
		}
	}
}

// possibleMoves says for each entry whether any number of moves leads there.
func (c *clockTables) possibleMoves(m *work.Meter) []bool {
	if c.reachable == nil {
		c.reachable = slices.Concat(stats.Reachable(m, c.n, func(from, to int) bool { return c.Transition[from][to] > 0 })...)
	}
	return c.reachable
}

// mixes looks at the least gap alone, since a longer one has no smaller entry.
func (c *clockTables) mixes(m *work.Meter, drivers [][]float64) bool {
	gaps, known := drivers[0][1:], c.leastMixingGap
	if len(gaps) == 0 || known > 0 && !slices.ContainsFunc(gaps, func(gap float64) bool { return gap < known }) {
		return true
	}
	least := floats.Min(gaps)
	c.fill(m, c.spare, []float64{least})
	if slices.Min(c.spare) < wide.LeastMixing {
		return false
	}
	c.leastMixingGap = least
	return true
}

func (c *clockTables) count(m *work.Meter, weights, drivers []float64) {
	whole, rest := c.split(m, drivers[0])
	c.countProduct(weights, whole, rest)
}

// countProduct takes the gradient in the product of a power and of the latest series, either of which may be nil.
func (c *clockTables) countProduct(weights []float64, whole *power, rest []float64) {
	switch {
	case whole == nil && rest == nil:
		c.addVisits(weights, identity(c.n))
	case rest == nil:
		floats.Add(whole.gradient(), weights)
		c.addVisits(weights, whole.matrix)
	case whole == nil:
		c.countSeries(weights)
		c.addVisits(weights, rest)
	default:
		clear(c.spare)
		addLeftAdjoint(c.spare, weights, rest, c.n)
		floats.Add(whole.gradient(), c.spare)
		c.addVisits(c.spare, whole.matrix)
		clear(c.spare)
		addRightAdjoint(c.spare, whole.matrix, weights, c.n)
		c.countSeries(c.spare)
	}
}

func (c *clockTables) addVisits(weights, matrix []float64) {
	for i := range c.visits {
		for j, p := range matrix[i*c.n:][:c.n] {
			c.visits[i] += weights[i*c.n+j] * p
		}
	}
}

// countSeries takes the gradient in the latest series.
func (c *clockTables) countSeries(g []float64) {
	if c.termAdjoints == nil {
		c.termAdjoints = make([]float64, len(c.terms))
	}
	for k, weight := range c.poisson {
		adjoint := c.nth(c.termAdjoints, k)
		kernel.AddScaled(adjoint, adjoint, weight, g)
	}
}

// flush turns the gradient G in A or R into expected counts, by Fisher's identity. There were
// A(i, j) G(i, j) transitions from i to j, and in continuous time i was held for G(i, i) / λ.
func (c *clockTables) flush(m *work.Meter, counts *tally.Counts) {
	if c.powers == nil {
		return
	}
	c.flushClasses(m)
	g := c.powers.takeGradient(m)
	if c.Rate > 0 {
		c.sumSeries(tick)
		c.countSeries(g)
		g = c.takeSeriesGradient(m)
	}
	for i, row := range c.Transition {
		for j, p := range row {
			if i == j && c.Rate > 0 {
				p = 1 / c.Rate
			}
			if p > 0 { // elsewhere the gradient may be infinite
				counts.Transition[i][j] += p * g[i*c.n+j]
			}
		}
	}
	for entry, jumps := range c.jumps {
		counts.Transition[entry/c.n][entry%c.n] += jumps
	}
	clear(c.jumps)
	counts.AddDepartures(c.visits)
	clear(c.visits)
}

func (c *clockTables) takeSeriesGradient(m *work.Meter) []float64 {
	g := make([]float64, c.n*c.n)
	for k := len(c.poisson) - 1; k > 0; k-- {
		own := c.nth(c.termAdjoints, k)
		addRightAdjoint(g, c.nth(c.terms, k-1), own, c.n)
		addLeftAdjoint(c.nth(c.termAdjoints, k-1), own, c.nth(c.terms, 1), c.n)
		m.Add(8 * c.n * len(g))
	}
	clear(c.termAdjoints)
	return g
}

// ratesAt implements [jumper].
func (c *clockTables) ratesAt(*work.Meter, []float64) []float64 {
	if c.rates == nil {
		c.rates = slices.Concat(c.Transition...)
		for entry := range c.rates {
			if c.rates[entry] *= c.Rate; entry%(c.n+1) == 0 {
				c.rates[entry] = 0
			}
		}
	}
	return c.rates
}

func (c *clockTables) countJumps(_ *work.Meter, jumps, _ []float64) {
	if c.jumps == nil {
		c.jumps = make([]float64, len(jumps))
	}
	for entry, count := range jumps {
		c.jumps[entry] += count
	}
}
