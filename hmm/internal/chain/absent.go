package chain

import (
	"errors"
	"math"
	"math/bits"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// Stays go on during a gap, and no matrix between states can say how. So where durations count whole steps, the
// algorithms run on the sequence with its absent steps filled in as missing ones. A gap that is longer than the
// chain can remember is cut to that horizon.

// CountSteps follows [Markov.SetStays], and makes a gap of k stand for k steps.
func (c *Markov) CountSteps() {
	rows, own := c.rows, c.stays
	own.horizon = &work.Lazy[int]{Build: func(m *work.Meter) int { return own.findHorizon(m, rows) }}
}

// FillsGaps reports whether the steps that are absent must be filled in.
func (c *Markov) FillsGaps() bool { return c.stays != nil && c.stays.horizon != nil }

// Places has the step at which each row lies once the absent ones are filled in. It is nil if none is absent.
type Places []int

// Row returns the first row at or after a step, and whether it is at that step.
func (p Places) Row(step int) (row int, isThere bool) {
	if p == nil {
		return step, true
	}
	return slices.BinarySearch(p, step)
}

// Locate makes an error about a step one about a row.
func (p Places) Locate(err error) error {
	if impossible, ok := errors.AsType[*fault.Impossible](err); ok {
		impossible.Position, _ = p.Row(impossible.Position)
	}
	if bad, ok := errors.AsType[*fault.Value](err); ok {
		bad.Position, _ = p.Row(bad.Position)
	}
	return err
}

func checkStayGaps(gaps []float64, from int) error {
	if t := slices.Index(gaps[from:], 0); t >= 0 {
		return &fault.Value{Position: from + t, Value: math.NaN(),
			Problem: "has the same time as the row before it, which durations do not allow; keep one row for each step"}
	}
	return new(Clock).Check([][]float64{gaps}, from)
}

// PlacesOf returns those of the rows of a span.
func (c *Markov) PlacesOf(m *work.Meter, s Span) (Places, error) {
	if !c.FillsGaps() || s.Steps == 0 {
		return nil, nil
	}
	gaps, from := s.Inputs.Gaps()[:s.Steps], 1
	if s.continues() {
		from = 0
	}
	if !slices.ContainsFunc(gaps[from:], func(gap float64) bool { return gap != 1 }) {
		return nil, nil
	}
	if err := checkStayGaps(gaps, from); err != nil {
		return nil, err
	}
	whole := min(float64(staysInWholeGap*slices.Max(c.stays.likely.Get(m))), mostWholeGap)
	places, at := make(Places, s.Steps), from-1
	for t := from; t < len(gaps); t++ {
		gap := gaps[t]
		if gap > whole {
			var err error
			if gap, err = c.stays.cut(m, gap); err != nil {
				return nil, err
			}
		}
		at += int(gap)
		places[t] = at
	}
	m.AddNumbers(len(gaps))
	return places, nil
}

const (
	// A gap of up to so many of the longest likely stays is filled in whole, since the horizon is seldom nearer.
	staysInWholeGap = 8
	// mostHorizonWork bounds the multiplications that look for it, and mostWholeGap a gap where they find none.
	mostHorizonWork, mostWholeGap = 4e9, 1 << 20
)

// cut returns the steps that stand for a long gap. The best way through it depends on their number, so that must not
// depend on any other gap.
func (s *stays) cut(m *work.Meter, gap float64) (float64, error) {
	if horizon := s.horizon.Get(m); horizon > 0 {
		return min(gap, float64(horizon)), nil
	}
	if gap > mostWholeGap {
		return 0, fault.BadParam("duration", -1, "is too long or too regular to be forgotten in a gap of %v steps, and "+
			"the limit is then %d; begin a new sequence after that gap, or give a longer step", gap, mostWholeGap)
	}
	return gap, nil
}

// findHorizon returns the steps after which more of them change no probability, or 0 if it finds none.
// From the beginning of a stay in each state, it follows the renewal equation
//
//	entering(t, j) = Σᵢ Σₖ entering(t − k, i) × P(a stay in i of k steps) × A(i, j)
//
// until the chances of entering have stood still for as long as a stay can last, after which they always will.
// The result is a power of two, so that it seldom changes during a fit.
func (s *stays) findHorizon(m *work.Meter, rows [][]float64) int {
	const workPerState = 50 // in each step, besides its multiplications
	likely, n := s.likely.Get(m), len(rows)
	window, stepWork := slices.Max(likely)+1, n*n
	lengths := vec.Generate(n, func(i int) []float64 {
		stepWork += likely[i]
		return s.durations[i].lengthsBackward(m, likely[i])
	})
	entering, mostWindows, spent := m.Matrix(n, 2*window), 0, 0.0
	for first := range n {
		for _, series := range entering {
			clear(series)
		}
		entering[first][window-1] = 1
		for windows := 1; windows == 1 || slices.ContainsFunc(entering, isUnsettled); {
			if spent += float64(window * (stepWork + workPerState*n)); spent > mostHorizonWork || windows*window > mostWholeGap {
				return 0
			}
			renew(m, entering, lengths, rows)
			windows++
			mostWindows = max(mostWindows, windows)
		}
	}
	const residualWindows = 2 // for the stay that is going on when a gap begins, whatever its age
	return 1 << bits.Len(uint((mostWindows+residualWindows)*window))
}

// renew takes series whose first halves are known, finds their second halves, and moves those to the front.
func renew(m *work.Meter, entering, lengths, rows [][]float64) {
	window := len(entering[0]) / 2
	for t := window; t < 2*window; t++ {
		for i, own := range lengths {
			leaving := floats.Dot(entering[i][t-len(own):t], own)
			for j, p := range rows[i] {
				entering[j][t] += leaving * p
			}
			m.Add(len(own) + 4*len(rows))
		}
	}
	for _, series := range entering {
		copy(series, series[window:])
		clear(series[window:])
	}
}

// isUnsettled reports whether the known chances of a series differ by more than their rounding.
func isUnsettled(series []float64) bool {
	const rounding = 1e-12
	chances := series[:len(series)/2]
	low, high := slices.Min(chances), slices.Max(chances)
	return high-low > rounding*high+LeastProb
}

// lengthsBackward returns the distribution of the lengths up to some, from the longest down to 1.
func (d Duration) lengthsBackward(m *work.Meter, longest int) []float64 {
	probs := d.lengths(m, longest, false)
	vec.Divide(probs, vec.Sum(probs))
	slices.Reverse(probs)
	return probs
}
