package chain

import (
	"cmp"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// A SteppedLogit is the law of whole steps whose transitions depend on inputs, on cycles or on both.
// The inputs of the row that is entered hold for the whole gap, and the cycles move on during it. So the matrix
// across a gap is a power of that of one period, times those of the steps that are left over.
type SteppedLogit struct {
	Step     Logit // of one step. Its terms are the inputs, and then the [Cycles.Waves].
	Cycles   Cycles
	Channels []int // the inputs, the phase if there are cycles, and the gap
}

// Cycles are lengths in steps, each of which divides the longest.
type Cycles []int

// MostCycle is the longest cycle. It allows a week in steps of a second.
const MostCycle = 1 << 20

// Period returns the steps after which all repeat.
func (c Cycles) Period() int {
	if len(c) == 0 {
		return 1
	}
	return slices.Max(c)
}

// Waves sets the sine and the cosine of each cycle, so many steps after all began.
func (c Cycles) Waves(waves []float64, phase int) {
	for k, length := range c {
		at := phase % length
		if waves[2*k], waves[2*k+1] = math.Sincos(2 * math.Pi * float64(at) / float64(length)); 2*at == length {
			waves[2*k] = 0 // or a fit might find a slope on its rounding
		}
	}
}

func (l *SteppedLogit) inputs() int { return len(l.Step.Center) - 2*len(l.Cycles) }

// Drivers implements [Law].
func (l *SteppedLogit) Drivers() []int { return l.Channels }

// Check implements [Law].
func (l *SteppedLogit) Check(drivers [][]float64, from int) error {
	inputs, period := l.inputs(), float64(l.Cycles.Period())
	for t := from; t < len(drivers[inputs]) && l.Cycles != nil; t++ {
		if phase := drivers[inputs][t]; !(phase >= 0 && phase < period) || phase != math.Trunc(phase) {
			return &fault.Value{Position: t, Value: phase,
				Problem: "is no phase; one is a whole number of steps, from 0 to just below the longest cycle"}
		}
	}
	return cmp.Or(l.Step.Check(drivers[:inputs], from), new(Clock).Check(drivers[len(drivers)-1:], from))
}

func (l *SteppedLogit) mayMix() bool { return l.Step.mayMix() }

func (l *SteppedLogit) prepare(m *work.Meter, counts *tally.Counts) {
	counts.CountGaps(false)
	l.Step.prepare(m, counts)
}

func (l *SteppedLogit) open() generator {
	n := len(l.Step.Rows)
	return &steppedTables{SteppedLogit: l, n: n, single: l.Step.open().(*logitTables),
		within: l.Step.open().(*logitTables), terms: make([]float64, len(l.Step.Center)), departures: make([]float64, n)}
}

type steppedTables struct {
	*SteppedLogit
	singleSteps
	n              int
	single, within *logitTables // for gaps of one step, and for the steps of longer ones
	terms          []float64    // of one step
	series         [][]float64  // those of a tile
	departures     []float64    // into the gaps that are not of one step
}

// read takes the inputs of some drivers, and returns their gap and the phase of its first step.
func (s *steppedTables) read(drivers []float64) (gap float64, first int) {
	copy(s.terms, drivers[:s.inputs()])
	if gap = drivers[len(drivers)-1]; s.Cycles == nil {
		return gap, 0
	}
	period := s.Cycles.Period()
	return gap, (int(drivers[s.inputs()]) + 1 + period - int(math.Mod(gap, float64(period)))) % period
}

// termsAt follows [steppedTables.read].
func (s *steppedTables) termsAt(phase int) []float64 {
	s.Cycles.Waves(s.terms[s.inputs():], phase)
	return s.terms
}

// product returns the matrix of some steps in a row, which is the identity for none.
func (s *steppedTables) product(m *work.Meter, first, steps int) []float64 {
	if steps == 0 {
		return identity(s.n)
	}
	product, next := make([]float64, s.n*s.n), make([]float64, s.n*s.n)
	s.within.fill(m, product, s.termsAt(first))
	for phase := first + 1; phase < first+steps; phase++ {
		s.extend(m, next, product, phase)
		product, next = next, product
	}
	return product
}

// extend sets dst to a product and one more step.
func (s *steppedTables) extend(m *work.Meter, dst, product []float64, phase int) {
	s.within.fill(m, s.within.matrix, s.termsAt(phase))
	clear(dst)
	addProduct(dst, product, s.within.matrix, s.n)
	raiseToLeast(dst)
	m.Add(4 * s.n * len(dst))
}

// A crossing is the matrix of a gap, with its two factors. Without a whole period, it has no powers.
type crossing struct {
	matrix    []float64
	powers    *powers
	periods   *power
	rest      []float64
	restSteps int
}

func (s *steppedTables) cross(m *work.Meter, gap float64, first int) (c crossing) {
	period := float64(s.Cycles.Period())
	c.restSteps = int(math.Mod(gap, period))
	c.rest = s.product(m, first, c.restSteps)
	if c.matrix = c.rest; gap >= period {
		c.powers = newPowers(s.product(m, first, int(period)), s.n)
		c.periods = c.powers.of(m, c.powers.clamp(m, math.Round((gap-float64(c.restSteps))/period)))
		c.matrix = c.powers.product(m, c.periods.matrix, c.rest)
	}
	return c
}

func (s *steppedTables) fill(m *work.Meter, matrix, drivers []float64) {
	if gap, first := s.read(drivers); gap == 1 {
		s.single.fill(m, matrix, s.termsAt(first))
	} else {
		copy(matrix, s.cross(m, gap, first).matrix)
	}
}

// mixes looks at single steps, since a product has no smaller entry than its last factor.
func (s *steppedTables) mixes(m *work.Meter, drivers [][]float64) bool {
	if gaps := drivers[len(drivers)-1][1:]; len(gaps) == 0 || slices.Contains(gaps, 0) {
		return len(gaps) == 0
	}
	s.series = append(s.series[:0], drivers[:s.inputs()]...)
	for range 2 * len(s.Cycles) {
		s.series = append(s.series, waveRange)
	}
	return s.single.mixes(m, s.series)
}

// waveRange stands for a series of sines or cosines, whose first is not read.
var waveRange = []float64{0, -1, 1}

func (s *steppedTables) count(m *work.Meter, weights, drivers []float64) {
	gap, first := s.read(drivers)
	if gap == 1 {
		s.single.count(m, weights, s.termsAt(first))
		return
	}
	c := s.cross(m, gap, first)
	for i := range s.departures {
		s.departures[i] += floats.Dot(weights[i*s.n:][:s.n], c.matrix[i*s.n:][:s.n])
	}
	if c.powers != nil {
		addLeftAdjoint(c.periods.gradient(), weights, c.rest, s.n)
		s.countProduct(m, c.powers.takeGradient(m), first, s.Cycles.Period())
		inRest := make([]float64, len(weights))
		addRightAdjoint(inRest, c.periods.matrix, weights, s.n)
		weights = inRest
	}
	s.countProduct(m, weights, first, c.restSteps)
}

// mostPrefixes bounds the partial products that are held. A longer product is counted in halves.
const mostPrefixes = 128

// countProduct takes the gradient in a result of [steppedTables.product].
func (s *steppedTables) countProduct(m *work.Meter, g []float64, first, steps int) {
	n := s.n
	if half := steps / 2; steps > mostPrefixes {
		halves := vec.Matrix(2, n*n)
		addLeftAdjoint(halves[0], g, s.product(m, first+half, steps-half), n)
		addRightAdjoint(halves[1], s.product(m, first, half), g, n)
		s.countProduct(m, halves[0], first, half)
		s.countProduct(m, halves[1], first+half, steps-half)
		return
	}
	room := vec.Matrix(steps+1, n*n)
	prefixes, own := room[:steps], room[steps]
	copy(room[0], identity(n))
	for k := 1; k < steps; k++ {
		s.extend(m, prefixes[k], prefixes[k-1], first+k-1)
	}
	for k := steps - 1; k >= 0; k-- {
		clear(own)
		addRightAdjoint(own, prefixes[k], g, n)
		s.within.count(m, own, s.termsAt(first+k))
		earlier := prefixes[k] // which has served
		clear(earlier)
		addLeftAdjoint(earlier, g, s.within.matrix, n)
		g = earlier
		m.Add(8 * n * len(g))
	}
}

func (s *steppedTables) flush(m *work.Meter, counts *tally.Counts) {
	for at, moves := range s.single.counted {
		s.departures[at/s.n] += moves
	}
	counts.AddDepartures(s.departures)
	clear(s.departures)
	s.single.flush(m, counts)
	s.within.flush(m, counts)
}

func (s *steppedTables) suitsTiles(drivers [][]float64) bool {
	return s.single.fitsTiles(drivers[:s.inputs()]) && changesOften(drivers[:len(drivers)-1], leastLogitChanges)
}

// seriesOf returns each term of a tile that has its waves.
func (s *steppedTables) seriesOf(t *tile) [][]float64 {
	s.series = append(s.series[:0], t.drivers[:s.inputs()]...)
	for k := range 2 * len(s.Cycles) {
		s.series = append(s.series, t.waves[k*t.steps():][:t.steps()])
	}
	return s.series
}

// fillTile takes every gap for one step, and then mends the others.
func (s *steppedTables) fillTile(m *work.Meter, t *tile) {
	inputs := s.inputs()
	t.waves.Resize(2 * len(s.Cycles) * t.steps())
	for step := 0; step < t.steps() && s.Cycles != nil; step++ {
		for k, wave := range s.termsAt(int(t.drivers[inputs][step]))[inputs:] {
			t.waves[k*t.steps()+step] = wave
		}
	}
	m.AddNumbers(4 * len(t.waves))
	s.single.fillTileFrom(m, t, s.seriesOf(t))
	for step, gap := range t.drivers[len(t.drivers)-1] {
		if gap != 1 {
			s.fillStep(m, s, t, step)
		}
	}
}

func (s *steppedTables) countTile(m *work.Meter, t *tile, lo, hi int, alpha, beta []float64) {
	gaps := t.drivers[len(t.drivers)-1]
	for step := lo; step < hi; {
		end, at := step, (step-lo)*t.k.Stride
		for end < hi && gaps[end] == 1 {
			end++
		}
		if end == step {
			s.countStep(m, s, t, step, alpha[at:], beta[at:])
			end++
		} else {
			s.single.countTileFrom(m, t, s.seriesOf(t), step, end, alpha[at:], beta[at:])
		}
		step = end
	}
}

// rewind implements [cyclic].
func (l *SteppedLogit) rewind(drivers []float64, by float64) {
	if period := float64(l.Cycles.Period()); l.Cycles != nil {
		drivers[l.inputs()] = math.Mod(drivers[l.inputs()]+period-math.Mod(by, period), period)
	}
}
