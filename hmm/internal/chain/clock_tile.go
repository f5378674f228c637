package chain

import (
	"cmp"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// In a tile, gaps of equally many whole steps or ticks are a class, with the power P. The table of a class is P alone
// or, in continuous time, the terms P Rᵏ / k!. A step's matrix is then e^−μ times a polynomial in μ, the mean number of
// jumps in the rest of its gap. Gaps too long for a class are made and counted one by one.
const stepClasses, tickClasses = 256, 64

// tileClasses are what a tile holds of a clock.
type tileClasses struct {
	tables work.Buffer // by class
	has    [stepClasses]bool
	count  int // one more than the highest class that it has

	// For each step, its class and its μ and e^−μ. A gap without a class is listed in long, and has a factor of 0.
	of             []int32
	means, factors work.Buffer
	long           []int
}

func (t *tileClasses) forget() { t.has, t.count = [stepClasses]bool{}, 0 }

// grown returns a buffer of at least some length that begins as it did, and goes on with zeros.
func grown(b work.Buffer, length int) work.Buffer {
	if length <= len(b) {
		return b
	}
	longer := work.Floats(max(length, 2*len(b)))
	copy(longer, b)
	return longer
}

func (c *clockTables) suitsTiles(drivers [][]float64) bool {
	const leastChanges = 1.0 / 32 // where a call for each stretch of equal gaps costs as much
	return changesOften(drivers, leastChanges) && (c.Rate == 0 || c.seriesKeepsEveryMove(drivers[0][1:]))
}

// seriesKeepsEveryMove reports whether none that is possible underflows in the shortest gap, unseen by a tile.
func (c *clockTables) seriesKeepsEveryMove(gaps []float64) bool {
	const farFromUnderflow = 1e-280
	known := cmp.Or(c.leastTiledGap, math.Inf(1))
	least := known
	for _, gap := range gaps {
		if gap < least && gap > 0 {
			least = gap
		}
	}
	if least == known {
		return true
	}
	m := new(work.Meter) // a tile has few states
	c.build(m)
	for entry, p := range c.sumSeries(min(least*c.Rate, tick)) {
		if p < farFromUnderflow && c.possibleMoves(m)[entry] {
			return false
		}
	}
	c.leastTiledGap = least
	return true
}

// termCount returns the matrices in a table.
func (c *clockTables) termCount() int { return max(1, len(c.poisson)) }

// term returns Rᵏ / k!.
func (c *clockTables) term(k int) []float64 {
	factorial := math.Gamma(float64(k + 1))
	return vec.Divided(c.nth(c.terms, k), factorial)
}

// table also serves the clock's other goroutines, which would make the same.
func (c *clockTables) table(m *work.Meter, k kernel.Varying, class int32) []float64 {
	if known := c.tables[class].Load(); known != nil {
		return *known
	}
	table, power := make([]float64, c.termCount()*k.Size), identity(c.n)
	if whole := c.power(m, float64(class)); whole != nil {
		power = whole.matrix
	}
	for at := range c.poisson {
		clear(c.spare)
		addProduct(c.spare, power, c.term(at), c.n)
		layOut(k, table[at*k.Size:], c.spare)
	}
	if c.Rate == 0 {
		layOut(k, table, power)
		raiseForScaling(table)
	}
	c.tables[class].Store(&table)
	return table
}

// classify sorts a tile's gaps, and sees that it has their tables.
func (c *clockTables) classify(m *work.Meter, t *tile) {
	own, gaps, perGap, most := &t.classes, t.drivers[0], 1.0, float64(stepClasses)
	if c.Rate > 0 {
		perGap, most = c.Rate/tick, tickClasses
	}
	own.of, own.long = slices.Grow(own.of[:0], len(gaps))[:len(gaps)], own.long[:0]
	classes, means, continuous := own.of, own.means.Resize(len(gaps)), c.Rate > 0
	for step, gap := range gaps {
		ticks := gap * perGap
		if ticks >= most {
			ticks, own.long = 0, append(own.long, step)
		}
		class := uint8(ticks)
		if classes[step] = int32(class); continuous {
			means[step] = (ticks - float64(class)) * tick
		}
		if !own.has[class] {
			table := c.table(m, t.k, int32(class))
			own.has[class], own.count = true, max(own.count, int(class)+1)
			own.tables = grown(own.tables, own.count*len(table))
			copy(own.tables[int(class)*len(table):], table)
		}
	}
}

func (c *clockTables) fillTile(m *work.Meter, t *tile) {
	c.build(m)
	c.classify(m, t)
	own, size := &t.classes, t.k.Size
	factors := own.factors.Resize(t.steps())
	if c.Rate > 0 {
		t.giveEachAMatrix()
		t.k.Exp(factors, floats.ScaleTo(factors, -1, own.means), -1, -1)
		t.k.Series(t.matrices, own.tables, own.of, own.means, factors, c.termCount(), wide.RaisedFloor)
	} else {
		for done := copy(factors, []float64{1}); done < len(factors); done *= 2 {
			copy(factors[done:], factors[:done])
		}
		copy(t.which[1:], own.of)
		copy(t.matrices.Resize((own.count+len(own.long))*size), own.tables[:own.count*size])
	}
	for k, step := range own.long {
		if factors[step] = 0; c.Rate == 0 {
			t.which[1+step] = int32(own.count + k)
		}
		matrix := t.matrices[int(t.which[1+step])*size:][:size]
		c.fill(m, c.spare, t.drivers[0][step:])
		layOut(t.k, matrix, c.spare)
		raiseForScaling(matrix)
	}
	m.Add(t.steps() * c.termCount() * size)
}

// classCounts are the gradients in the tables of the classes.
type classCounts struct {
	k        kernel.Varying
	classes  int
	adjoints work.Buffer
	weights  []float64
}

func (c *clockTables) countTile(m *work.Meter, t *tile, lo, hi int, alpha, beta []float64) {
	if c.build(m); c.byClass == nil {
		c.byClass = &classCounts{k: t.k, weights: make([]float64, c.n*c.n)}
	}
	own, classes, stride := c.byClass, &t.classes, t.k.Stride
	own.classes = max(own.classes, classes.count)
	own.adjoints = grown(own.adjoints, own.classes*c.termCount()*t.k.Size)
	t.k.SeriesAdjoint(own.adjoints, classes.of[lo:hi], classes.means[lo:], classes.factors[lo:], alpha, beta,
		c.termCount())
	for _, step := range classes.long {
		if step < lo || step >= hi {
			continue
		}
		for i, share := range alpha[(step-lo)*stride:][:c.n] {
			floats.ScaleTo(own.weights[i*c.n:][:c.n], share, beta[(step-lo)*stride:][:c.n])
		}
		c.count(m, own.weights, t.drivers[0][step:])
	}
	m.Add((hi - lo) * c.termCount() * t.k.Size)
}

// flushClasses counts each term of each class as it would a step that had that term for the rest of its gap.
func (c *clockTables) flushClasses(m *work.Meter) {
	own := c.byClass
	if c.byClass = nil; own == nil {
		return
	}
	for k := range c.termCount() {
		var rest []float64
		if c.Rate > 0 {
			clear(c.poisson)
			rest, c.poisson[k] = c.term(k), 1/math.Gamma(float64(k+1))
		}
		for class := range own.classes {
			adjoint := own.adjoints[(class*c.termCount()+k)*own.k.Size:][:own.k.Size]
			if vec.Nonzeros(adjoint) == 0 {
				continue
			}
			for i := range c.n {
				copy(own.weights[i*c.n:][:c.n], adjoint[i*own.k.Stride:])
			}
			c.countProduct(own.weights, c.power(m, float64(class)), rest)
			m.Add(8 * c.n * len(own.weights))
		}
	}
}
