package hmm

import (
	"math"
	"slices"
)

// leastCount is the weight below which a state counts as unseen and keeps its parameters.
const leastCount = 1e-200

// Update returns the model that best explains counts which m gave: one M-step.
// It reads the options Covariance, MinVariance, Freeze, Stop and Smoothing.
// Zeros in m stay zeros, and a state without data keeps its parameters.
func (m *Model) Update(counts *Counts, o Options) (*Model, error) {
	return new(Workspace).Update(m, counts, o)
}

// Update is [Model.Update].
func (w *Workspace) Update(m *Model, counts *Counts, o Options) (_ *Model, err error) {
	defer catchInterruption(&err)
	if err := o.check(); err != nil {
		return nil, err
	}
	if !m.newCounts(w).accepts(w, counts) {
		return nil, errForeignCounts
	}
	if o.Smoothing == Auto {
		o.Smoothing = defaultSmoothing
	}
	return m.update(w, counts, &o)
}

func (m *Model) update(w *Workspace, counts *Counts, o *Options) (*Model, error) {
	next := m.given
	if o.Freeze&FreezeStart == 0 {
		next.Start = estimate(counts.Start, m.start, o.Smoothing)
	}
	if o.Freeze&FreezeTransition == 0 {
		next.Transition, next.Stop = m.updateTransitions(w, counts, o)
	}
	next.Emissions = make([]Emission, len(m.emitters))
	for i, e := range m.emitters {
		var err error
		own := counts.Emissions[i]
		own.floors = own.findFloors(o, m.channels == 1)
		if next.Emissions[i], err = e.update(w, &own, o); err != nil {
			return nil, err
		}
	}
	return w.Adopt(next)
}

func (m *Model) updateTransitions(w *Workspace, counts *Counts, o *Options) (transition [][]float64, stop []float64) {
	transition = make([][]float64, m.n)
	if m.stop == nil && !o.Stop {
		for i, row := range w.rows(m.transition) {
			transition[i] = estimate(counts.Transition[i], row, o.Smoothing)
		}
		return transition, nil
	}
	stop = make([]float64, m.n)
	for i, row := range w.rows(m.transition) {
		// A model that is only now getting stops allows one in every state.
		old := append(slices.Clip(row), valueOr(m.stop, i, math.SmallestNonzeroFloat64))
		both := estimate(append(slices.Clip(counts.Transition[i]), counts.Stop[i]), old, o.Smoothing)
		transition[i], stop[i] = both[:m.n:m.n], both[m.n]
	}
	return transition, stop
}

// estimate normalises counts plus a pseudocount over the entries where old is not 0.
func estimate(counts, old []float64, pseudocount float64) []float64 {
	next := make([]float64, len(old))
	for i, p := range old {
		if p > 0 {
			next[i] = counts[i] + pseudocount
		}
	}
	total := sum(next)
	if total < leastCount {
		return old
	}
	divide(next, total)
	return next
}

// logPrior is what smoothing adds to the log-likelihood in the objective that EM climbs.
func (m *Model) logPrior(w *Workspace, pseudocount float64) (total float64) {
	if pseudocount == 0 {
		return 0
	}
	rows := append([][]float64{m.start, m.stop}, m.transition...)
	for _, e := range m.emitters {
		if c, ok := e.emitter.(*categorical); ok {
			rows = append(rows, c.Unknown)
		}
	}
	for _, row := range w.rows(rows) {
		for _, p := range row {
			if p > 0 {
				total += math.Log(p)
			}
		}
	}
	return pseudocount * total
}

// parameters counts the numbers that a fit from m is free to choose.
func (m *Model) parameters(w *Workspace, o *Options) (count int) {
	if o.Freeze&FreezeStart == 0 {
		count += nonzeros(m.start) - 1
	}
	if o.Freeze&FreezeTransition == 0 {
		count += m.edgeCount + nonzeros(m.stop) - m.n
	}
	for _, e := range m.emitters {
		count += e.parameters(w, o)
	}
	return count
}
