package hmm

import (
	"math"
	"slices"
)

// Posterior returns, for each step, the probability of each state given the
// whole sequence. An impossible sequence gives an [*ImpossibleError].
func (m *Model) Posterior(seq Sequence) ([][]float64, error) {
	var posterior [][]float64
	err := new(Workspace).Posterior(m, seq, func(_ int, probs []float64) {
		posterior = append(posterior, slices.Clone(probs))
	})
	return posterior, err
}

// Posterior is [Model.Posterior], but hands each step in turn to visit, which
// must not keep probs. Its memory grows with the square root of the length.
func (w *Workspace) Posterior(m *Model, seq Sequence, visit func(t int, probs []float64)) (err error) {
	defer catchInterruption(&err)
	src, err := m.check(seq)
	if err != nil {
		return err
	}
	_, err = w.smooth(m, &src, func(lo int, gamma []float64) {
		for t := range len(gamma) / m.kernels.Stride {
			probs := gamma[t*m.kernels.Stride:][:m.n]
			for i, p := range probs {
				if p > 1 { // by rounding
					probs[i] = 1
				}
			}
			visit(lo+t, probs)
			w.spend(100 * m.n)
		}
	})
	return err
}

// smoothingBlock returns the steps in a block of the forward-backward algorithm.
// A sequence of several blocks costs one more backward pass, which leaves a checkpoint at each.
func smoothingBlock(length, width int) int {
	if length*width <= 1<<20 {
		return length
	}
	return max(1<<15/width, int(math.Sqrt(float64(length))))
}

// smooth runs forward-backward and returns the log-likelihood. It gives visit
// the posterior rows of each block in order, and none if it fails. During a
// visit the two passes hold the block's rows, as [Counter.countTransitions] needs them.
func (w *Workspace) smooth(m *Model, src *source, visit func(lo int, gamma []float64)) (logLikelihood float64, err error) {
	if src.Len() == 0 {
		return 0, nil
	}
	err = w.withFallback(m, func(exact bool) error {
		logLikelihood, err = w.smoothBlocks(m, src, exact, visit)
		return err
	})
	if err == nil && logLikelihood == negInf {
		err = w.explainImpossible(m, src)
	}
	return logLikelihood, err
}

// smoothBlocks lets neighbouring blocks share a step, so that every transition lies within one.
func (w *Workspace) smoothBlocks(m *Model, src *source, exact bool, visit func(lo int, gamma []float64)) (logLikelihood float64, err error) {
	length, width := src.Len(), m.rowWidth(exact)
	size := smoothingBlock(length, width)
	blocks := max(1, (length-1+size-1)/size)
	if err := w.reserve(8 * float64(width) * float64(7*size+blocks)); err != nil {
		return 0, err
	}
	if blocks > 1 && !exact && !m.mixing {
		// An underflow must come to light before the first visit.
		if _, err := w.runForward(m, &m.forward, src, false); err != nil {
			return 0, err
		}
	}
	if err := w.checkpointBackward(m, src, exact, size, blocks); err != nil {
		return 0, err
	}

	alpha, beta := &w.forward, &w.backward
	alpha.begin(m, &m.forward, exact, size+1, true)
	beta.begin(m, &m.backward, exact, size+1, true)
	var b block
	for k := range blocks {
		lo, hi := k*size, min((k+1)*size+1, length)
		w.score(&b, m, src, lo, hi, alpha.reads())
		copy(beta.beforeRow(hi-lo), w.checkpoints[k*width:])
		steps := size
		if hi == length {
			steps = hi - lo
		} else if err := beta.run(w, &b, steps, hi-lo); err != nil {
			return 0, err
		}
		if err := w.runBoth(&b, steps); err != nil {
			return 0, err
		}
		if k == 0 {
			if total, err := beta.logTotal(0, &m.backward.exit); err != nil || total == negInf {
				return total, err
			}
		}
		if hi == length {
			if logLikelihood, err = alpha.logTotal(steps-1, &m.forward.exit); err != nil {
				return 0, err
			}
		}
		visit(lo, w.combine(m, steps))
		copy(alpha.beforeRow(0), alpha.beforeRow(steps))
	}
	return logLikelihood, nil
}

// checkpointBackward saves beta at the last step of each block.
func (w *Workspace) checkpointBackward(m *Model, src *source, exact bool, size, blocks int) error {
	beta := &w.backward
	beta.begin(m, &m.backward, exact, size, false)
	checkpoints := sized(&w.checkpoints, blocks*beta.width)
	var b block
	for k := blocks - 1; ; k-- {
		copy(checkpoints[k*beta.width:], beta.beforeRow(0))
		if k == 0 {
			return nil
		}
		w.score(&b, m, src, k*size+1, min((k+1)*size+1, src.Len()), beta.reads())
		if err := beta.run(w, &b, 0, len(b.rows)); err != nil {
			return err
		}
	}
}

// combine returns the posterior rows of a block, and scales each alpha so that
// alpha(t, i) × A(i, j) × after-row of beta(t+1, j) is the posterior of that transition.
func (w *Workspace) combine(m *Model, steps int) []float64 {
	alpha, beta, stride := &w.forward, &w.backward, m.kernels.Stride
	if !alpha.exact {
		gamma := beta.before[stride:][:steps*stride]
		m.kernels.Combine(alpha.after, gamma, beta.scales[1:steps+1])
		return gamma
	}
	gamma := sized(&w.scratch[3], steps*stride)
	clear(gamma)
	for t := range steps {
		a, b := wides(alpha.afterRow(t)), wides(beta.beforeRow(t+1))
		total := wideDot(a, b)
		inverse, row := wide{1 / total.mantissa, -total.level}.normal(), gamma[t*stride:][:len(a)]
		for i := range a {
			a[i] = a[i].times(inverse)
			row[i] = a[i].times(b[i]).float()
		}
	}
	return gamma
}

func (w *Workspace) explainImpossible(m *Model, src *source) error {
	position := src.Len()
	err := w.track(m, src, true, func(t int, e Estimate) {
		if e.Filtered < 0 {
			position = min(position, t)
		}
	})
	if err != nil {
		return err
	}
	return &ImpossibleError{position}
}
