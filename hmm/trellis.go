package hmm

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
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
func (m *Model) Trellis(seq Sequence) ([]Cell, error) { return new(Workspace).Trellis(m, seq) }

// Trellis is [Model.Trellis].
func (w *Workspace) Trellis(m *Model, seq Sequence) (_ []Cell, err error) {
	defer catchInterruption(&err)
	length := seq.Len()
	var b block
	delta, deltaOffsets, err := w.allScores(&b, m, seq, 128*float64(length)*float64(m.kernels.Stride))
	if err != nil || length == 0 {
		return nil, err
	}
	alpha, beta := &w.forward, &w.backward
	alpha.begin(m, &m.forward, true, length, true)
	beta.begin(m, &m.backward, true, length, true)
	copy(beta.beforeRow(length), beta.beforeRow(0))
	if err := w.runBoth(&b, length); err != nil {
		return nil, err
	}

	cells := zerosOf[Cell](w, length*m.n)
	offset, deltaOffset, levels := 0.0, 0.0, 0.0
	for t := range length {
		offset += valueOr(b.offsets, t, 0)
		deltaOffset += deltaOffsets[t]
		levels += alpha.scales[t]
		forward, backward := wides(alpha.afterRow(t)), wides(beta.beforeRow(t+1))
		total := wideDot(forward, backward)
		for i := range m.n {
			cell := &cells[t*m.n+i]
			*cell = Cell{LogAlpha: forward[i].log() + levels*logLevel + offset, LogDelta: delta[t][i] + deltaOffset, Gamma: nan, Psi: -1}
			if total.mantissa > 0 {
				cell.Gamma = min(1, forward[i].times(backward[i]).over(total))
			}
			if t > 0 {
				cell.Psi = int32(m.forward.edges(w).bestInto(i, delta[t-1]))
			}
		}
		w.spend(m.work + 100*m.n)
	}
	offset = 0
	for t := length - 1; t >= 0; t-- {
		for i, x := range wides(beta.beforeRow(t + 1)) {
			cells[t*m.n+i].LogBeta = x.log() + offset
		}
		offset += valueOr(b.offsets, t, 0) + beta.scales[t]*logLevel
		w.spend(100 * m.n)
	}
	return cells, nil
}

// allScores scores the whole sequence into b, unless the caller's need for memory is too great.
// It returns the Viterbi scores of every step, and what it took out of them at each.
func (w *Workspace) allScores(b *block, m *Model, seq Sequence, need float64) (scores [][]float64, offsets []float64, err error) {
	src, err := m.check(seq)
	if err == nil {
		err = w.reserve(need)
	}
	length, stride := seq.Len(), m.kernels.Stride
	if err != nil || length == 0 {
		return nil, nil, err
	}
	w.score(b, m, &src, 0, length, asLogs|asProbs)
	scores, offsets = w.matrix(length, m.n), w.zeros(length)
	step := block{rows: []int32{-1}, logs: kernel.Floats(stride)}
	s := kernel.Sweep{Before: kernel.Floats(2 * stride), After: kernel.Floats(stride)}
	copy(s.Before, m.logStart)
	for t := range scores {
		copy(step.logs, b.logRow(t, stride))
		if b.offsets != nil {
			offsets[t] = b.offsets[t] + recenterReachable(step.logs[:m.n], s.Before)
		}
		floats.AddTo(scores[t], s.Before[:m.n], step.logs[:m.n])
		w.runMax(m, &step, &s, 0, 1)
		copy(s.Before, s.Before[stride:][:m.n])
	}
	return scores, offsets, nil
}
