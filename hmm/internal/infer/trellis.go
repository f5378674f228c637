package infer

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// A Cell holds the textbook's quantities for one step t and one state i.
type Cell struct {
	LogAlpha float64 // log P(steps up to t, state i at t)
	LogBeta  float64 // log P(steps after t | state i at t)
	Gamma    float64 // P(state i at t | all steps); NaN if the sequence is impossible
	LogDelta float64 // log probability of the best path that is in i at t, with the steps up to t
	Psi      int32   // that path's state at t-1; -1 if there is none
}

// Trellis returns the cells for every step and state; the one for (t, i) is at t × States + i.
func (w *Workspace) Trellis(m *Model, src *emit.Source) (_ []Cell, err error) {
	if f := w.FillIn(m, nil, src); f != nil {
		return f.trellis(w, m)
	}
	if m, err = w.bind(m, nil, src); err != nil {
		return nil, err
	}
	length, n := src.Len(), m.States
	if err := w.Reserve(128 * float64(length) * float64(m.Kernels.Stride)); err != nil || length == 0 {
		return nil, err
	}
	var b emit.Block
	w.score(&b, m, src, 0, length, emit.AsLogs|emit.AsProbs)
	delta, deltaOffsets := w.allDeltas(m, &b)
	alpha := w.beginForward(m, &m.Start, true, length, true)
	beta := w.beginBackward(m, true, length, true)
	copy(beta.beforeRow(length), beta.beforeRow(0))
	if err := w.runBoth(&b, length); err != nil {
		return nil, err
	}

	cells := work.Zeros[Cell](&w.Meter, length*n)
	offset, deltaOffset, levels := 0.0, 0.0, 0.0
	for t := range length {
		offset += vec.AtOr(b.Offsets, t, 0)
		deltaOffset += deltaOffsets[t]
		levels += alpha.scales[t]
		forward, backward := wide.View(alpha.afterRow(t)), wide.View(beta.beforeRow(t+1))
		total := wide.Dot(forward, backward)
		for i := range n {
			cell := &cells[t*n+i]
			cell.LogAlpha = forward[i].Log() + levels*wide.LogLevel + offset
			cell.LogDelta = delta[t][i] + deltaOffset
			cell.Gamma, cell.Psi = math.NaN(), -1
			if total.Mantissa > 0 {
				cell.Gamma = min(1, forward[i].Times(backward[i]).Over(total))
			}
		}
		w.Add(100 * n)
	}
	offset = 0
	for t := length - 1; t >= 0; t-- {
		for i, x := range wide.View(beta.beforeRow(t + 1)) {
			cells[t*n+i].LogBeta = x.Log() + offset
		}
		offset += vec.AtOr(b.Offsets, t, 0) + beta.scales[t]*wide.LogLevel
		w.Add(100 * n)
	}
	w.findBackpointers(m, cells, delta)
	if m.Cells != nil {
		return w.trellisByState(m, cells), nil
	}
	return cells, nil
}

// findBackpointers sets ψₜ(j) = argmaxᵢ δₜ₋₁(i) + log A(i, j).
func (w *Workspace) findBackpointers(m *Model, cells []Cell, delta [][]float64) {
	var edges *chain.Edges
	for t, since := len(delta)-2, len(delta); t >= 0; t-- {
		if t < since {
			edges, since = m.Predecessors(&w.Meter, t)
		}
		for j := range m.States {
			cells[(t+1)*m.States+j].Psi = int32(edges.BestInto(j, delta[t]))
		}
		w.Add(m.StepCost)
	}
}

// allDeltas returns the Viterbi scores of every step of a block, and what it took out of them at each.
func (w *Workspace) allDeltas(m *Model, b *emit.Block) (delta [][]float64, offsets []float64) {
	n, stride := m.States, m.Kernels.Stride
	delta, offsets = w.Matrix(len(b.Rows), n), w.Floats(len(b.Rows))
	step := emit.Block{Rows: []int32{-1}, Logs: work.Floats(stride)}
	before, after := work.Floats(2*stride), work.Floats(stride)
	copy(before, m.LogStart)
	for t := range delta {
		step.First = t
		copy(step.Logs, b.LogRow(t, stride))
		if b.Offsets != nil {
			offsets[t] = b.Offsets[t] + subtractReachableMax(step.Logs[:n], before)
		}
		floats.AddTo(delta[t], before[:n], step.Logs[:n])
		w.runMax(m, &step, before, after, 0, 1)
		copy(before, before[stride:][:n])
	}
	return delta, offsets
}
