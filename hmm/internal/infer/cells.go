package infer

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// With durations the algorithms run over cells, which are the ages of each state. This file maps between the two.

// cellBuffers hold a block's emissions, and its posterior by state.
type cellBuffers struct {
	logs, probs, gamma work.Buffer
	rows               []int32
}

// spread gives each cell the emissions of its state.
func (w *Workspace) spread(b *emit.Block, m *Model, want emit.Form) {
	c, first := &w.cells, m.Ages.First
	table := func(buffer *work.Buffer, byState []float64, padding float64) []float64 {
		stride := m.Kernels.Stride
		byCell := buffer.Resize(len(b.Rows) * stride)
		for t, row := range b.Rows {
			own := byCell[t*stride:][:stride]
			for i, x := range byState[int(row+1)*m.Emissions.Kernels.Stride:][:len(first)-1] {
				vec.Fill(own[first[i]:first[i+1]], x)
			}
			vec.Fill(own[m.States:], padding)
			w.Add(stride)
		}
		return byCell
	}
	if want&emit.AsLogs != 0 {
		b.Logs = table(&c.logs, b.Logs, vec.NegInf)
	}
	if want&emit.AsProbs != 0 {
		b.Probs = table(&c.probs, b.Probs, 0)
	}
	for len(c.rows) < len(b.Rows) {
		c.rows = append(c.rows, int32(len(c.rows)-1))
	}
	b.Rows = c.rows[:len(b.Rows)]
}

// gammaByState sums the rows of a posterior over cells.
func (w *Workspace) gammaByState(m *Model, byCell []float64) []float64 {
	stride, first := m.Emissions.Kernels.Stride, m.Ages.First
	gamma := w.cells.gamma.Resize(len(byCell) / m.Kernels.Stride * stride)
	clear(gamma)
	for t := range len(gamma) / stride {
		for i := range len(first) - 1 {
			gamma[t*stride+i] = floats.Sum(byCell[t*m.Kernels.Stride:][first[i]:first[i+1]])
		}
	}
	return gamma
}

// byState returns a row of the recursion with one entry for each state. It is valid until the next call.
func (r *recursion) byState(row []float64) []float64 {
	if r.m.Ages == nil {
		return row
	}
	first := r.m.Ages.First
	n := len(first) - 1
	if r.extended {
		sumCells(wide.View(r.summed.Resize(2*n)), wide.View(row), first)
		return r.summed
	}
	for i := range r.summed.Resize(n) {
		r.summed[i] = floats.Sum(row[first[i]:first[i+1]])
	}
	return r.summed
}

func sumCells(byState, byCell []wide.Number, first []int) []wide.Number {
	for i := range byState {
		byState[i] = wide.Sum(byCell[first[i]:first[i+1]])
	}
	return byState
}

// tailMatters reports whether a state's last cell has more than a negligible share of it, after step t of a block.
func (r *recursion) tailMatters(t, state int) bool {
	lo, hi := r.m.Ages.First[state], r.m.Ages.First[state+1]
	if r.extended {
		cells := wide.View(r.afterRow(t))[lo:hi]
		tail := cells[len(cells)-1]
		return tail.Mantissa > 0 && tail.Over(wide.Sum(cells)) > negligibleTail
	}
	cells := r.afterRow(t)[lo:hi]
	tail := cells[len(cells)-1]
	return tail > negligibleTail*cells[0] && tail > negligibleTail*floats.Sum(cells)
}

// toStates turns a path over cells into one over states.
func (m *Model) toStates(path []int32) {
	for t := 0; m.Ages != nil && t < len(path); t++ {
		path[t] = m.Ages.Owners[path[t]]
	}
}

// trellisByState merges the cells of each state. Its β is their mean, weighted by α, so that γ stays αβ / P.
func (w *Workspace) trellisByState(m *Model, byCell []Cell) (merged []Cell) {
	first := m.Ages.First
	for step := range slices.Chunk(byCell, m.States) {
		for i := range len(first) - 1 {
			cells := step[first[i]:first[i+1]]
			best := cells[vec.Argmax(vec.Map(cells, func(c Cell) float64 { return c.LogDelta }))]
			if best.Psi >= 0 {
				best.Psi = m.Ages.Owners[best.Psi]
			}
			best.LogAlpha = floats.LogSumExp(vec.Map(cells, func(c Cell) float64 { return c.LogAlpha }))
			best.Gamma = min(1, vec.Sum(vec.Map(cells, func(c Cell) float64 { return c.Gamma })))
			if best.LogAlpha != vec.NegInf {
				best.LogBeta = floats.LogSumExp(vec.Map(cells, func(c Cell) float64 { return c.LogAlpha + c.LogBeta })) -
					best.LogAlpha
			}
			merged = append(merged, best)
		}
		w.Add(100 * len(step))
	}
	return merged
}

// agesOf returns how many ages of a state a belief tells apart. It may be nil.
func (b *Belief) agesOf(state int) int {
	if b == nil || b.Steps == 0 {
		return 0
	}
	return len(b.Ages[state])
}

// shares returns the probability of each state or cell.
func (b *Belief) shares(m *Model) []wide.Number {
	if m.Ages == nil {
		return vec.Map(b.LogProbs, wide.Exp)
	}
	shares, first := slices.Repeat([]wide.Number{wide.Zero}, m.States), m.Ages.First
	for i, ages := range b.Ages {
		state := wide.Exp(b.LogProbs[i])
		for age, p := range ages {
			cell := &shares[min(first[i]+age, first[i+1]-1)]
			*cell = cell.Plus(state.Times(wide.New(p))).Normal()
		}
	}
	return shares
}

// negligibleAge is the share of its state below which a belief leaves out the oldest ages.
const negligibleAge = 1e-40

// agesGivenState returns the probability of each age within each state, from a row of the recursion.
func (r *recursion) agesGivenState(row []float64) [][]float64 {
	cells, first := wide.View(row), r.m.Ages.First
	if !r.extended {
		cells = vec.Map(row, wide.New)
	}
	return vec.Generate(len(first)-1, func(i int) []float64 {
		total := wide.Sum(cells[first[i]:first[i+1]])
		if total.Mantissa == 0 {
			return []float64{1}
		}
		ages := vec.Map(cells[first[i]:first[i+1]], func(x wide.Number) float64 { return min(1, x.Over(total)) })
		for ages[len(ages)-1] < negligibleAge {
			ages = ages[:len(ages)-1]
		}
		return ages
	})
}
