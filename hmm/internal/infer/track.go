package infer

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// An Estimate is what was known at one step, without looking at later ones.
// A state is -1 and a number NaN where impossible steps leave it undefined.
type Estimate struct {
	Predicted int32   // the likeliest state given the earlier steps
	Filtered  int32   // and given this step too
	Prob      float64 // the probability of Filtered
	Surprise  float64 // -log P(this step's values | earlier steps)
}

// Track returns an estimate for each step.
func (w *Workspace) Track(m *Model, src *emit.Source) ([]Estimate, error) {
	entry, foreseen, err := w.foresee(m, src)
	if err != nil {
		return nil, err
	}
	estimates, err := w.estimate(m, src)
	if err == nil && foreseen != nil {
		estimates[entry].Predicted = int32(vec.Argmax(foreseen))
	}
	return estimates, err
}

func (w *Workspace) estimate(m *Model, src *emit.Source) (_ []Estimate, err error) {
	if f := w.FillIn(m, nil, src); f != nil {
		return f.track(w, m)
	}
	if m, err = w.bind(m, nil, src); err != nil {
		return nil, err
	}
	if err := w.Reserve(24 * float64(src.Len())); err != nil {
		return nil, err
	}
	estimates := work.Zeros[Estimate](&w.Meter, src.Len())
	return estimates, w.withFallback(m, func(extended bool) error {
		return w.track(m, src, extended, func(t int, e Estimate) { estimates[t] = e })
	})
}

// Follow hands visit the probabilities of the states before and after seeing each step, or nil where
// impossible steps leave them undefined. After an underflow it starts again from the first step.
func (w *Workspace) Follow(m *Model, src *emit.Source, visit func(t int, predicted, filtered []float64)) error {
	entry, foreseen, err := w.foresee(m, src)
	switch {
	case err != nil:
		return err
	case entry < 0:
		return w.follow(m, src, visit)
	}
	return w.follow(m, src, func(t int, predicted, filtered []float64) {
		if t == entry {
			predicted = foreseen
		}
		visit(t, predicted, filtered)
	})
}

func (w *Workspace) follow(m *Model, src *emit.Source, visit func(t int, predicted, filtered []float64)) error {
	if f := w.FillIn(m, nil, src); f != nil {
		return f.follow(w, m, visit)
	}
	alpha, shares := &w.forward, vec.Matrix(2, m.States)
	m, err := w.bind(m, nil, src)
	if err != nil {
		return err
	}
	return w.withFallback(m, func(extended bool) error {
		return w.forwardSlices(m, src, extended, func(b *emit.Block) error {
			for t := range b.Rows {
				filtered := alpha.shares(shares[1], alpha.byState(alpha.afterRow(t)))
				if filtered == nil && !extended && m.Mixing {
					return errUnderflow
				}
				visit(b.First+t, alpha.shares(shares[0], alpha.byState(alpha.beforeRow(t))), filtered)
			}
			return nil
		})
	})
}

// forwardSlices runs the forward recursion, and visits each slice of steps while it has their rows.
func (w *Workspace) forwardSlices(m *Model, src *emit.Source, extended bool, visit func(b *emit.Block) error) error {
	length := src.Len()
	alpha := w.beginForward(m, &m.Start, extended, min(length, m.SliceSteps), true)
	var b emit.Block
	for lo := 0; lo < length; lo += m.SliceSteps {
		steps := min(m.SliceSteps, length-lo)
		w.score(&b, m, src, lo, lo+steps, alpha.reads())
		if err := alpha.run(&w.Meter, &b, 0, steps); err != nil {
			return err
		}
		if err := visit(&b); err != nil {
			return err
		}
		copy(alpha.beforeRow(0), alpha.beforeRow(steps))
	}
	return nil
}

// shares returns a row divided by its total in dst, or nil if that is 0.
func (r *recursion) shares(dst, row []float64) []float64 {
	if !r.extended {
		total := vec.Sum(row[:len(dst)])
		if total == 0 {
			return nil
		}
		for i := range dst {
			dst[i] = row[i] / total
		}
		return dst
	}
	total := wide.Sum(wide.View(row))
	if total.Mantissa == 0 {
		return nil
	}
	for i, x := range wide.View(row) {
		dst[i] = x.Over(total)
	}
	return dst
}

// track visits the estimate of each step.
func (w *Workspace) track(m *Model, src *emit.Source, extended bool, visit func(t int, e Estimate)) error {
	alpha := &w.forward
	previous := wide.One // the total of the last step, on the scale of this one
	return w.forwardSlices(m, src, extended, func(b *emit.Block) error {
		if src.Labels != nil { // the recursion is done with the block
			m.Emissions.Score(&w.Workspace, b, &emit.Source{Sequence: src.Sequence}, b.First, b.First+len(b.Rows), emit.AsLogs)
			m.addFactor(b)
		}
		for t := range b.Rows {
			var e Estimate
			var total wide.Number
			e.Predicted, _, _ = alpha.summarize(alpha.byState(alpha.beforeRow(t)))
			e.Filtered, e.Prob, total = alpha.summarize(alpha.byState(alpha.afterRow(t)))
			if !extended && m.Mixing && total.Mantissa == 0 {
				return errUnderflow
			}
			gain := total.DividedBy(previous)
			if extended {
				gain.Level += alpha.scales[t]
			}
			if src.Labels != nil && src.Labels[b.First+t] != emit.Missing {
				gain = alpha.weigh(t, b.LogRow(t, m.Emissions.Kernels.Stride)).DividedBy(previous)
			}
			if previous = total; !extended {
				previous.Mantissa *= alpha.scales[t]
			}
			e.Surprise = 0 - (gain.Log() + vec.AtOr(b.Offsets, t, 0))
			visit(b.First+t, e)
		}
		return nil
	})
}

// weigh returns the total that step t of a block would have with other emissions, which it takes as logs by state.
func (r *recursion) weigh(t int, logs []float64) wide.Number {
	row, total := r.byState(r.beforeRow(t)), wide.Zero
	for i := range r.m.Emissions.Kernels.States {
		var share wide.Number
		if r.extended {
			share = wide.View(row)[i]
		} else {
			share = wide.New(row[i])
		}
		total = total.Plus(share.Times(wide.Exp(logs[i])).Normal())
	}
	return total
}

// summarize returns a row's largest entry, its share and the row's total.
func (r *recursion) summarize(row []float64) (best int32, share float64, total wide.Number) {
	if !r.extended {
		top, all := vec.Argmax(row), vec.Sum(row)
		if all == 0 {
			return -1, math.NaN(), wide.Zero
		}
		return int32(top), row[top] / all, wide.From(all)
	}
	total = wide.Sum(wide.View(row))
	if total.Mantissa == 0 {
		return -1, math.NaN(), wide.Zero
	}
	best = -1
	for i, x := range wide.View(row) {
		if candidate := x.Over(total); candidate > share {
			best, share = int32(i), candidate
		}
	}
	return best, share, total
}
