package chain

import (
	"cmp"
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/solve"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// Hazards is the law of continuous time whose rates depend on the inputs at the start of each gap.
// Each value of the inputs has a [Clock].
type Hazards struct {
	Channels []int     // the inputs, and then the gap
	Center   []float64 // of each input
	Rows     []solve.Hazards
}

// Drivers implements [Law].
func (h *Hazards) Drivers() []int { return h.Channels }

var errBeliefLacksInput = errors.New("the latest row of the belief lacks an input that the rates depend on " +
	"until the next; filter that row again with its inputs")

// Check implements [Law].
func (h *Hazards) Check(drivers [][]float64, from int) error {
	inputs := len(h.Center)
	for _, values := range drivers[:inputs] {
		if t := slices.IndexFunc(values[from:], math.IsNaN); t >= 0 && from+t == 0 {
			return errBeliefLacksInput
		} else if t >= 0 {
			return &fault.Value{Position: from + t - 1, Value: math.NaN(), Problem: "is a missing input, which the rates " +
				"depend on until the next row; fill it in, or leave out its row"}
		}
	}
	return (&Clock{Rate: 1}).Check(drivers[inputs:], from)
}

func (h *Hazards) mayMix() bool {
	return !slices.ContainsFunc(h.Rows, func(row solve.Hazards) bool { return vec.Nonzeros(row.Rate) < len(h.Rows)-1 })
}

func (h *Hazards) prepare(m *work.Meter, counts *tally.Counts) {
	counts.CountGaps(true)
	counts.Logits = stats.NewMoments(m, len(h.Rows)*len(h.Rows), len(h.Center)+1, true)
}

func (h *Hazards) open() generator {
	return &hazardTables{Hazards: h, n: len(h.Rows), known: map[string]*clockAt{}}
}

type hazardTables struct {
	*Hazards
	singleSteps
	n int

	known  map[string]*clockAt // by the bits of the inputs
	clocks []*clockAt          // so that sums do not depend on the order of a map
	latest *clockAt
	name   []byte
	uses   int // of those, each of which may have left a power behind

	pending tally.Counts // of the clocks that are gone
	own     tally.Counts // of one clock
}

// A clockAt is the clock of some inputs.
type clockAt struct {
	clock       Clock
	tables      *clockTables // nil while it is spare
	inputs, x   []float64    // as they are, and from their center
	logs, rates []float64
	counted     bool
}

// mostClockEntries bounds the clocks that are kept, times the entries of a matrix.
const mostClockEntries = 1 << 11

// clockOf is valid until the next call.
func (h *hazardTables) clockOf(m *work.Meter, drivers []float64) *clockAt {
	inputs, entries := drivers[:len(h.Center)], h.n*h.n
	if h.uses++; len(h.clocks) > 1 && h.uses*entries > mostKnownFloats {
		h.forget(m)
	}
	if h.latest != nil && slices.Equal(h.latest.inputs, inputs) {
		return h.latest
	}
	h.name = h.name[:0]
	for _, x := range inputs {
		h.name = binary.LittleEndian.AppendUint64(h.name, math.Float64bits(x))
	}
	if h.latest = h.known[string(h.name)]; h.latest == nil {
		if len(h.clocks)*entries >= mostClockEntries {
			h.forget(m)
		}
		h.latest = h.newClock(m, inputs)
		h.known[string(h.name)], h.clocks = h.latest, append(h.clocks, h.latest)
	}
	return h.latest
}

func (h *hazardTables) newClock(m *work.Meter, inputs []float64) *clockAt {
	n, c := h.n, h.spareClock()
	copy(c.inputs, inputs)
	floats.SubTo(c.x, inputs, h.Center)
	highest := 0.0
	for i, row := range h.Rows {
		row.Fill(c.rates[i*n:][:n], c.logs[i*n:][:n], c.x)
		highest = max(highest, vec.Sum(c.rates[i*n:][:n]))
	}
	c.clock.Rate = cmp.Or(highest, 1)
	for i, row := range c.clock.Transition {
		floats.ScaleTo(row, 1/c.clock.Rate, c.rates[i*n:][:n])
		row[i] = max(0, 1-vec.Sum(c.rates[i*n:][:n])/c.clock.Rate)
	}
	c.tables, c.counted = c.clock.open().(*clockTables), false
	m.AddNumbers((4 + len(inputs)) * n * n)
	return c
}

// spareClock returns one that has been forgotten, if there is one, since an input may be new at every row.
func (h *hazardTables) spareClock() *clockAt {
	if kept := len(h.clocks); kept < cap(h.clocks) && h.clocks[:kept+1][kept] != nil {
		return h.clocks[:kept+1][kept]
	}
	inputs, matrices := vec.Matrix(2, len(h.Center)), vec.Matrix(2, h.n*h.n)
	return &clockAt{clock: Clock{Transition: vec.Matrix(h.n, h.n)},
		inputs: inputs[0], x: inputs[1], logs: matrices[0], rates: matrices[1]}
}

func (h *hazardTables) fill(m *work.Meter, matrix, drivers []float64) {
	h.clockOf(m, drivers).tables.fill(m, matrix, drivers[len(h.Center):])
}

// ratesAt returns the rates under some drivers, with a diagonal of 0.
func (h *hazardTables) ratesAt(m *work.Meter, drivers []float64) []float64 {
	return h.clockOf(m, drivers).rates
}

// mixes bounds the rates over the box that holds the inputs. A longer gap has no smaller entry than one of length d,
// which has none below min(1, d × the least rate) / e as long as d × the highest rate of leaving is at most 1.
func (h *hazardTables) mixes(m *work.Meter, drivers [][]float64) bool {
	if len(drivers[0]) == 1 {
		return true
	}
	box, least, most := vec.Matrix(2, len(h.Center)), math.Inf(1), 0.0
	for k, center := range h.Center {
		box[0][k], box[1][k] = slices.Min(drivers[k][1:])-center, slices.Max(drivers[k][1:])-center
		m.AddNumbers(len(drivers[k]))
	}
	for _, row := range h.Rows {
		low, high := row.Bounds(box[0], box[1])
		least, most = min(least, low), max(most, high)
	}
	return least*min(slices.Min(drivers[len(h.Center)][1:]), 1/(float64(h.n)*most))/math.E >= wide.LeastMixing
}

func (h *hazardTables) count(m *work.Meter, weights, drivers []float64) {
	c := h.clockOf(m, drivers)
	c.tables.count(m, weights, drivers[len(h.Center):])
	c.counted = true
}

// countJumps adds some that took no time.
func (h *hazardTables) countJumps(m *work.Meter, jumps, drivers []float64) {
	c := h.clockOf(m, drivers)
	c.tables.countJumps(m, jumps, nil)
	c.counted = true
}

// forget lets go of the clocks, and keeps what they have counted.
func (h *hazardTables) forget(m *work.Meter) {
	for _, c := range h.clocks {
		if c.counted {
			h.takeCounts(m, c)
		}
		c.tables = nil
	}
	clear(h.known)
	h.clocks, h.latest, h.uses = h.clocks[:0], nil, 0
}

// takeCounts makes a clock's jumps and times one point in the least squares of each rate.
func (h *hazardTables) takeCounts(m *work.Meter, c *clockAt) {
	n := h.n
	if h.pending.Transition == nil {
		h.pending.Transition, h.own.Transition = m.Matrix(n, n), m.Matrix(n, n)
		h.prepare(m, &h.pending)
	}
	h.own.CountGaps(true)
	c.tables.flush(m, &h.own)
	point := append(slices.Clip(c.x), 0)
	for i, jumps := range h.own.Transition {
		solve.CountHazards(h.pending.Logits[i*n:], jumps, jumps[i], c.rates[i*n:][:n], c.logs[i*n:], point)
	}
	h.pending.MergeMoves(m, &h.own)
	for _, row := range h.own.Transition {
		clear(row)
	}
	m.AddNumbers(len(point) * len(point) * n * n)
}

func (h *hazardTables) flush(m *work.Meter, counts *tally.Counts) {
	h.forget(m)
	counts.MergeMoves(m, &h.pending)
	h.pending = tally.Counts{}
}

func (h *hazardTables) suitsTiles(drivers [][]float64) bool {
	const leastChanges = 1.0 / 2 // a tile makes every step's matrix, where stretches share one
	return changesOften(drivers, leastChanges)
}

func (h *hazardTables) fillTile(m *work.Meter, t *tile) {
	t.giveEachAMatrix()
	for step := range t.steps() {
		h.fillStep(m, h, t, step)
	}
}

func (h *hazardTables) countTile(m *work.Meter, t *tile, lo, hi int, alpha, beta []float64) {
	for step := lo; step < hi; step++ {
		h.countStep(m, h, t, step, alpha[(step-lo)*t.k.Stride:], beta[(step-lo)*t.k.Stride:])
	}
}
