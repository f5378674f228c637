package chain

import (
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
	n := len(h.Rows)
	matrices := vec.Matrix(4, n*n)
	return &hazardTables{Hazards: h, n: n, exponential: newExponential(n), departures: make([]float64, n),
		intercepts: vec.Map(h.Rows, solve.Hazards.Intercepts),
		inputs:     vec.Filled(len(h.Center), math.NaN()), point: make([]float64, len(h.Center)+1),
		rates: matrices[0], logs: matrices[1], moves: matrices[2], ownMoves: matrices[3]}
}

type hazardTables struct {
	*Hazards
	singleSteps
	n           int
	intercepts  [][]float64
	exponential *exponential
	recent      [recentGaps]recentGap // by a hash of their drivers

	// The latest inputs, as they are and from their center with room for a response, and their rates.
	inputs, point []float64
	rates, logs   []float64

	moves, ownMoves []float64 // that have been counted under those inputs, and within one gap
	counted         bool      // whether there are any
	pending         tally.Counts
	departures      []float64
}

// A recentGap spares an exponential where some drivers come again, as those of regular rows with few inputs do.
type recentGap struct {
	drivers, matrix, weights []float64
	filled, weighed          bool
}

const recentGaps = 64

// recentOf makes room for some drivers, unless it has them.
func (h *hazardTables) recentOf(m *work.Meter, drivers []float64) *recentGap {
	r := &h.recent[slotOf(drivers, recentGaps)]
	if r.drivers == nil {
		size := h.n * h.n
		room := make([]float64, 2*size+len(drivers))
		r.matrix, r.weights, r.drivers = room[:size], room[size:2*size], room[2*size:]
	}
	if !slices.Equal(r.drivers, drivers) {
		h.takeWeights(m, r)
		copy(r.drivers, drivers)
		r.filled = false
	}
	return r
}

func (h *hazardTables) fill(m *work.Meter, matrix, drivers []float64) {
	r := h.recentOf(m, drivers)
	if !r.filled {
		h.exponential.fill(m, r.matrix, h.ratesAt(m, drivers), drivers[len(h.Center)])
		r.filled = true
	}
	copy(matrix, r.matrix)
}

// ratesAt returns the rates under some drivers, with a diagonal of 0. They are valid until the next call.
func (h *hazardTables) ratesAt(m *work.Meter, drivers []float64) []float64 {
	if n, inputs := h.n, drivers[:len(h.Center)]; !slices.Equal(h.inputs, inputs) {
		h.takeMoves(m)
		copy(h.inputs, inputs)
		x := floats.SubTo(h.point[:len(inputs)], inputs, h.Center)
		for i, row := range h.Rows {
			row.Fill(h.rates[i*n:][:n], h.logs[i*n:][:n], h.intercepts[i], x)
		}
		m.AddNumbers((4 + len(inputs)) * n * n)
	}
	return h.rates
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
	r := h.recentOf(m, drivers)
	floats.Add(r.weights, weights)
	r.weighed = true
}

// countJumps adds some that took no time.
func (h *hazardTables) countJumps(m *work.Meter, jumps, drivers []float64) {
	h.ratesAt(m, drivers)
	floats.Add(h.moves, jumps)
	h.counted = true
}

// takeWeights turns those of a gap into moves.
func (h *hazardTables) takeWeights(m *work.Meter, r *recentGap) {
	if r.weighed {
		h.exponential.count(m, h.ownMoves, h.departures, r.weights, h.ratesAt(m, r.drivers), r.drivers[len(h.Center)])
		floats.Add(h.moves, h.ownMoves)
		clear(r.weights)
		r.weighed, h.counted = false, true
	}
}

// takeMoves makes the jumps and times under the latest inputs one point in the least squares of each rate.
func (h *hazardTables) takeMoves(m *work.Meter) {
	if !h.counted {
		return
	}
	n := h.n
	if h.pending.Transition == nil {
		h.pending.Transition = m.Matrix(n, n)
		h.prepare(m, &h.pending)
	}
	for i, total := range h.pending.Transition {
		jumps := h.moves[i*n:][:n]
		solve.CountHazards(h.pending.Logits[i*n:], jumps, jumps[i], h.rates[i*n:][:n], h.logs[i*n:], h.point)
		floats.Add(total, jumps)
	}
	clear(h.moves)
	h.counted = false
	m.AddNumbers(len(h.point) * len(h.point) * n * n)
}

func (h *hazardTables) flush(m *work.Meter, counts *tally.Counts) {
	for i := range h.recent {
		h.takeWeights(m, &h.recent[i])
	}
	h.takeMoves(m)
	counts.MergeMoves(m, &h.pending)
	counts.AddDepartures(h.departures)
	h.pending = tally.Counts{}
	clear(h.departures)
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
