package infer

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
)

// Posterior hands visit each step's γ(i) = P(state i | all steps), which it must not keep.
func (w *Workspace) Posterior(m *Model, src *emit.Source, visit func(t int, probs []float64)) error {
	if f := w.FillIn(m, nil, src); f != nil {
		return f.posterior(w, m, visit)
	}
	stride := m.Kernels.Stride
	_, err := w.Smooth(m, src, func(lo int, block *chain.Smoothed) {
		for t := range len(block.Gamma) / stride {
			probs := block.Gamma[t*stride:][:m.States]
			for i, p := range probs {
				if p > 1 { // by rounding
					probs[i] = 1
				}
			}
			visit(lo+t, probs)
			w.Add(100 * m.States)
		}
	})
	return err
}

// SmoothingBlock returns the steps in a block of the forward-backward algorithm. A sequence of
// several blocks costs one more backward pass, which leaves a checkpoint at each.
func SmoothingBlock(length, width int) int {
	if length*width <= 1<<20 {
		return length
	}
	return max(1<<15/width, int(math.Sqrt(float64(length))))
}

// A Visitor takes a smoothed block whose first step is at position lo.
type Visitor func(lo int, block *chain.Smoothed)

// Smooth is the forward-backward algorithm, in memory that grows with the square root of the
// length. It visits the blocks in order, or none if it fails, and returns the log-likelihood.
// It takes a sequence that has nothing left for [Workspace.FillIn].
func (w *Workspace) Smooth(m *Model, src *emit.Source, visit Visitor) (logLikelihood float64, err error) {
	if src.Len() == 0 {
		return 0, nil
	}
	segments, logLikelihood, err := w.forwardBySegments(m, src, true)
	if err != nil {
		return 0, err
	}
	if segments != nil && logLikelihood != vec.NegInf {
		segments.Backward(&w.Meter, &w.smoothed)
		visit(0, &w.smoothed)
		return logLikelihood, nil
	}
	if m, err = w.bind(m, nil, src); err != nil {
		return 0, err
	}
	err = w.withFallback(m, func(extended bool) error {
		logLikelihood, err = w.smoothBlocks(m, src, extended, visit)
		return err
	})
	if err == nil && logLikelihood == vec.NegInf {
		err = w.explainImpossible(m, src)
	}
	return logLikelihood, err
}

// smoothBlocks lets neighbouring blocks share a step, so that every transition lies within one.
func (w *Workspace) smoothBlocks(m *Model, src *emit.Source, extended bool, visit Visitor) (total float64, err error) {
	length, width := src.Len(), rowWidth(m, extended)
	size := SmoothingBlock(length, width)
	blocks := max(1, (length-1+size-1)/size)
	if err := w.Reserve(8 * float64(width) * float64(7*size+blocks)); err != nil {
		return 0, err
	}
	if blocks > 1 && !extended && !m.Mixing {
		// An underflow must come to light before the first visit.
		if _, err := w.runForward(m, &m.Start, &m.Stop, src, false); err != nil {
			return 0, err
		}
	}
	if err := w.checkpointBackward(m, src, extended, size, blocks); err != nil {
		return 0, err
	}

	alpha := w.beginForward(m, &m.Start, extended, size+1, true)
	beta := w.beginBackward(m, extended, size+1, true)
	var b emit.Block
	for k := range blocks {
		lo, hi := k*size, min((k+1)*size+1, length)
		w.score(&b, m, src, lo, hi, alpha.reads())
		copy(beta.beforeRow(hi-lo), w.checkpoints[k*width:])
		steps := size
		if hi == length {
			steps = hi - lo
		} else if err := beta.run(&w.Meter, &b, steps, hi-lo); err != nil {
			return 0, err
		}
		if err := w.runBoth(&b, steps); err != nil {
			return 0, err
		}
		if k == 0 {
			if backward, err := beta.logTotal(0, &m.Start); err != nil || backward == vec.NegInf {
				return backward, err
			}
		}
		if hi == length {
			if total, err = alpha.logTotal(steps-1, &m.Stop); err != nil {
				return 0, err
			}
		}
		block := w.combine(m, steps)
		if m.Cells != nil {
			block.CellGamma, block.Gamma = block.Gamma, w.gammaByState(m, block.Gamma)
		}
		visit(lo, block)
		copy(alpha.beforeRow(0), alpha.beforeRow(steps))
	}
	return total, nil
}

// checkpointBackward saves β at the last step of each block.
func (w *Workspace) checkpointBackward(m *Model, src *emit.Source, extended bool, size, blocks int) error {
	beta := w.beginBackward(m, extended, size, false)
	checkpoints := w.checkpoints.Resize(blocks * beta.width)
	var b emit.Block
	for k := blocks - 1; ; k-- {
		copy(checkpoints[k*beta.width:], beta.beforeRow(0))
		if k == 0 {
			return nil
		}
		w.score(&b, m, src, k*size+1, min((k+1)*size+1, src.Len()), beta.reads())
		if err := beta.run(&w.Meter, &b, 0, len(b.Rows)); err != nil {
			return err
		}
	}
}

// combine finds γ = α∘β / α·β for each step of a block, and scales α as [chain.Smoothed] says.
func (w *Workspace) combine(m *Model, steps int) *chain.Smoothed {
	alpha, beta, stride := &w.forward, &w.backward, m.Kernels.Stride
	block := &w.smoothed
	*block = chain.Smoothed{Chain: m.Chain, Alpha: alpha.after, Beta: beta.after, Width: alpha.width,
		Extended: alpha.extended, Halo: block.Halo}
	if !alpha.extended {
		block.Gamma = beta.before[stride:][:steps*stride]
		m.Kernels.Combine(alpha.after, block.Gamma, beta.scales[1:steps+1])
		return block
	}
	block.Gamma = w.gamma.Resize(steps * stride)
	clear(block.Gamma)
	for t := range steps {
		a, b := wide.View(alpha.afterRow(t)), wide.View(beta.beforeRow(t+1))
		total, row := wide.Dot(a, b), block.Gamma[t*stride:][:len(a)]
		if total.Level < wide.LeastExactLevel {
			combineRounded(row, a, b, total)
			continue
		}
		inverse := wide.One.DividedBy(total).Normal()
		for i := range a {
			a[i] = a[i].Times(inverse)
			row[i] = a[i].Times(b[i]).Float()
		}
	}
	return block
}

// combineRounded serves a step whose levels are too low to cancel exactly, which takes a value that is absurd under
// the model. Where β is that low itself, the transitions out of the step are lost to rounding and count as none.
func combineRounded(gamma []float64, alpha, beta []wide.Number, total wide.Number) {
	for i := range gamma {
		gamma[i] = alpha[i].Times(beta[i]).Over(total)
	}
	vec.Divide(gamma, vec.Sum(gamma))
	for i, p := range gamma {
		if alpha[i] = wide.Zero; beta[i].Level >= wide.LeastExactLevel {
			alpha[i] = wide.New(p).DividedBy(beta[i]).Normal()
		}
	}
}

func (w *Workspace) explainImpossible(m *Model, src *emit.Source) error {
	position := src.Len()
	err := w.track(m, src, true, func(t int, e Estimate) {
		if e.Filtered < 0 {
			position = min(position, t)
		}
	})
	if err != nil {
		return err
	}
	return &fault.Impossible{Position: position}
}
