package hmm

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A Belief is all that the steps so far say about the current state.
// The zero value is the belief before the first step.
type Belief struct {
	// LogProbs holds log P(state | steps so far). They are logs because a share
	// too small for a float64 may yet recover. All are -Inf if the steps are impossible.
	LogProbs []float64
	// LogLikelihood is that of the steps so far as the beginning of a sequence: it leaves out Stop.
	LogLikelihood float64
	Steps         int
}

// Filter returns the belief after seq, continuing from an earlier one.
// Filtering a sequence in parts gives the same result as filtering it whole.
func (m *Model) Filter(previous Belief, seq Sequence) (Belief, error) {
	return new(Workspace).Filter(m, previous, seq)
}

// Filter is [Model.Filter].
func (w *Workspace) Filter(m *Model, previous Belief, seq Sequence) (_ Belief, err error) {
	defer catchInterruption(&err)
	src, err := m.check(seq)
	if err != nil {
		return Belief{}, err
	}
	dir := m.forward
	if dir.entry, err = w.predict(m, previous); err != nil || seq.Len() == 0 {
		return previous, err
	}
	dir.exit = m.newVector(slices.Repeat([]wide{{1, 0}}, m.n))

	next := Belief{LogProbs: make([]float64, m.n), Steps: previous.Steps + seq.Len()}
	err = w.withFallback(m, func(exact bool) error {
		next.LogLikelihood, err = w.runForward(m, &dir, &src, exact)
		return err
	})
	if err != nil {
		return Belief{}, err
	}
	next.LogLikelihood += previous.LogLikelihood
	w.forward.logShares(next.LogProbs, w.forward.afterRow(0))
	if recenter(next.LogProbs) != negInf {
		floats.AddConst(-floats.LogSumExp(next.LogProbs), next.LogProbs)
	}
	return next, nil
}

// predict returns the probability of going on into each state.
func (w *Workspace) predict(m *Model, b Belief) (vector, error) {
	if b.Steps == 0 {
		return m.forward.entry, nil
	}
	if len(b.LogProbs) != m.n || slices.ContainsFunc(b.LogProbs, func(x float64) bool { return !(x <= exactSum) }) {
		return vector{}, fmt.Errorf("a belief needs a log probability for each of the %d states", m.n)
	}
	next := make([]wide, m.n)
	m.forward.edges(w).propagate(next, mapped(b.LogProbs, wideFromLog), new([]float64))
	return m.newVector(next), nil
}

// An Estimate is what was known at one step, without looking at later ones.
// A state is -1 and a number NaN where impossible steps leave it undefined.
type Estimate struct {
	Predicted int32   // the likeliest state given the earlier steps
	Filtered  int32   // and given this step too
	Prob      float64 // the probability of Filtered
	Surprise  float64 // -log P(this step | earlier steps)
}

// Track returns an estimate for each step.
func (m *Model) Track(seq Sequence) ([]Estimate, error) { return new(Workspace).Track(m, seq) }

// Track is [Model.Track].
func (w *Workspace) Track(m *Model, seq Sequence) (_ []Estimate, err error) {
	defer catchInterruption(&err)
	src, err := m.check(seq)
	if err == nil {
		err = w.reserve(24 * float64(seq.Len()))
	}
	if err != nil {
		return nil, err
	}
	estimates := zerosOf[Estimate](w, seq.Len())
	return estimates, w.withFallback(m, func(exact bool) error {
		return w.track(m, &src, exact, func(t int, e Estimate) { estimates[t] = e })
	})
}

func (w *Workspace) track(m *Model, src *source, exact bool, visit func(t int, e Estimate)) error {
	p, length := &w.forward, src.Len()
	p.begin(m, &m.forward, exact, min(length, m.slice), true)
	previous := wide{1, 0} // the total of the last step, on the scale of this one
	var b block
	for lo := 0; lo < length; lo += m.slice {
		steps := min(m.slice, length-lo)
		w.score(&b, m, src, lo, lo+steps, p.reads())
		if err := p.run(w, &b, 0, steps); err != nil {
			return err
		}
		for t := range steps {
			var e Estimate
			e.Predicted, _, _ = p.summarize(p.beforeRow(t))
			var total wide
			e.Filtered, e.Prob, total = p.summarize(p.afterRow(t))
			if !exact && m.mixing && total.mantissa == 0 {
				return errUnderflow
			}
			gain := wide{total.mantissa / previous.mantissa, total.level - previous.level}
			if previous = total; exact {
				gain.level += p.scales[t]
			} else {
				previous.mantissa *= p.scales[t]
			}
			e.Surprise = 0 - (gain.log() + valueOr(b.offsets, t, 0))
			visit(lo+t, e)
		}
		copy(p.beforeRow(0), p.beforeRow(steps))
	}
	return nil
}

// summarize returns a row's largest entry, its share and the row's total.
func (p *pass) summarize(row []float64) (best int32, share float64, total wide) {
	if !p.exact {
		top, all := Argmax(row), sum(row)
		if all == 0 {
			return -1, nan, wideZero
		}
		return int32(top), row[top] / all, wide{all, 0}
	}
	best, share, total = -1, 0, wideZero
	for _, x := range wides(row) {
		total = total.plus(x)
	}
	if total = total.normal(); total.mantissa == 0 {
		return -1, nan, wideZero
	}
	for i, x := range wides(row) {
		if candidate := x.over(total); candidate > share {
			best, share = int32(i), candidate
		}
	}
	return best, share, total
}
