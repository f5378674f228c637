package infer

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// A chain may run on several cells for each state. This file maps between the two.

// cellBuffers hold a block's emissions, and its posterior by state.
type cellBuffers struct {
	logs, probs, gamma work.Buffer
	rows               []int32
}

// spread gives each cell the emissions of its state.
func (w *Workspace) spread(b *emit.Block, m *Model, want emit.Form) {
	c, first := &w.cells, m.Cells.First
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
	stride, first := m.Emissions.Kernels.Stride, m.Cells.First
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
	if r.m.Cells == nil {
		return row
	}
	first := r.m.Cells.First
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

// findFullTail returns the first of some states whose last cell comes to matter, or -1.
func (w *Workspace) findFullTail(
	m *Model, previous *chain.Belief, src *emit.Source, watched []int,
) (full int, err error) {
	entry := w.predict(m, previous)
	err = w.withFallback(m, func(extended bool) error {
		alpha := w.beginForward(m, &entry, extended, m.SliceSteps, true)
		var b emit.Block
		full = -1
		for lo := 0; lo < src.Len() && full < 0; lo += m.SliceSteps {
			steps := min(m.SliceSteps, src.Len()-lo)
			w.score(&b, m, src, lo, lo+steps, alpha.reads())
			if err := alpha.run(&w.Meter, &b, 0, steps); err != nil {
				return err
			}
			for t := 0; t < steps && full < 0; t++ {
				if at := slices.IndexFunc(watched, func(i int) bool { return alpha.tailMatters(t, i) }); at >= 0 {
					full = watched[at]
				}
			}
			copy(alpha.beforeRow(0), alpha.beforeRow(steps))
		}
		return nil
	})
	return full, err
}

// A state's last cell may stand for all further ones while it has no more than this share of the state.
const negligibleTail = 1e-9

// tailMatters reports whether a state's last cell has more than a negligible share of it, after step t of a block.
func (r *recursion) tailMatters(t, state int) bool {
	lo, hi := r.m.Cells.First[state], r.m.Cells.First[state+1]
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
	for t := 0; m.Cells != nil && t < len(path); t++ {
		path[t] = m.Cells.Owners[path[t]]
	}
}

// trellisByState merges the cells of each state. Its β is their mean, weighted by α, so that γ stays αβ / P.
func (w *Workspace) trellisByState(m *Model, byCell []Cell) (merged []Cell) {
	first := m.Cells.First
	for step := range slices.Chunk(byCell, m.States) {
		for i := range len(first) - 1 {
			cells := step[first[i]:first[i+1]]
			best := cells[vec.Argmax(vec.Map(cells, func(c Cell) float64 { return c.LogDelta }))]
			if best.Psi >= 0 {
				best.Psi = m.Cells.Owners[best.Psi]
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
