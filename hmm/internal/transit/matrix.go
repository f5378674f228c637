package transit

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A Matrix is the same transitions for every step.
type Matrix struct {
	Prob    [][]float64 // [from][to]
	Stop    []float64   // may be nil
	Stepped bool        // whether a gap of k stands for k transitions
}

// Traits implements [Part].
func (p Matrix) Traits() Traits {
	return Traits{Plain: !p.Stepped, Timed: p.Stepped, Stepped: p.Stepped}
}

func probKey(from, to int) param.Key {
	return param.Key{Name: param.Transition, State: from, Other: to}
}

// EachSlot implements [Part].
func (p Matrix) EachSlot(visit func(param.Slot)) {
	for i, row := range p.Prob {
		for j := range row {
			visit(param.ShareSlot(probKey(i, j), probKey(i, 0), param.FreezeTransition, &row[j]))
		}
		if p.Stop != nil {
			visit(param.ShareSlot(param.Key{Name: param.Stop, State: i}, probKey(i, 0), param.FreezeTransition, &p.Stop[i]))
		}
	}
}

// Check implements [Part].
func (p Matrix) Check(m *work.Meter, states, _ int) (step Step, err error) {
	if err := CheckStates(states); err != nil && p.Stepped {
		return step, err
	}
	rows := stats.Distribution{Part: param.Transition, Extra: param.Stop, Size: states}
	step.Prob, step.Stop, err = rows.RescaleRows(m, states, p.Prob, p.Stop)
	return step, err
}

// Reordered implements [Part].
func (p Matrix) Reordered(m *work.Meter, order []int) Part {
	return Matrix{reordered(m, p.Prob, order), vec.Pick(p.Stop, order), p.Stepped}
}

// Like implements [Part].
func (p Matrix) Like(rows [][]float64, gap float64) Part {
	if p.Stepped && gap > 1 {
		rows = Rates{}.Like(rows, gap).(Rates).uniformized(1)
	}
	return Matrix{Prob: rows, Stepped: p.Stepped}
}

// Rescaled implements [Scaled] for steps, whose moves it takes as rates.
func (p Matrix) Rescaled(step Step, gap, rows float64, mask *param.Mask) Part {
	rates, ok := Rates(leaving(step.Prob)).Rescaled(step, gap, rows, mask).(Rates)
	if !ok {
		return nil
	}
	p.Prob = vec.Generate(len(rates), func(i int) []float64 {
		if step.Prob[i][i] == 0 { // and so must stay
			return step.Prob[i]
		}
		rates[i][i] = max(step.Prob[i][i], 1-vec.Sum(rates[i]))
		return vec.Divided(rates[i], vec.Sum(rates[i]))
	})
	return p
}

// WithStops returns a plain step in which every state has the same chance of ending.
func WithStops(m *work.Meter, step Step, stop float64) Part {
	return Matrix{Stop: vec.Filled(len(step.Prob), stop),
		Prob: m.MapRows(step.Prob, func(row []float64) []float64 { return vec.Divided(row, 1/(1-stop)) })}
}

// Extend implements [Part].
func (p Matrix) Extend(c *chain.Markov, step Step, inputs param.Inputs) {
	if p.Stepped {
		c.SetLaw(&chain.Clock{Gap: [1]int{inputs.Count - 1}, Transition: step.Prob})
	}
}

// MeanStay implements [Part].
func (Matrix) MeanStay(step Step, state int) float64 { return 1 / (1 - step.Prob[state][state]) }

// Update sets A(i, j) in proportion to Σₜ ξₜ(i, j), and stop(i) likewise to γ_T(i).
func (p Matrix) Update(m *work.Meter, step Step, counts *tally.Counts, o *param.Options) Part {
	if o.Freezes(param.FreezeTransition) {
		return p
	}
	n := len(p.Prob)
	next := Matrix{Prob: make([][]float64, n), Stepped: p.Stepped}
	if p.Stop == nil && !o.Stop {
		for i, row := range m.Rows(step.Prob) {
			next.Prob[i] = stats.Estimate(counts.Transition[i], row, o.Smoothing)
		}
		return next
	}
	next.Stop = make([]float64, n)
	for i, row := range m.Rows(step.Prob) {
		// A model that is only now getting stops allows one in every state.
		allowed := append(slices.Clip(row), vec.AtOr(step.Stop, i, math.SmallestNonzeroFloat64))
		both := stats.Estimate(append(slices.Clip(counts.Transition[i]), counts.Stop[i]), allowed, o.Smoothing)
		next.Prob[i], next.Stop[i] = both[:n:n], both[n]
	}
	return next
}

// Smoothed implements [Part].
func (Matrix) Smoothed(step Step) [][]float64 { return append([][]float64{step.Stop}, step.Prob...) }

// Tie implements [LongRun].
func (p Matrix) Tie(
	m *work.Meter, step Step, next Part, counts *tally.Counts, o *param.Options,
) (_ Part, start []float64, err error) {
	own := next.(Matrix)
	if own.Stop != nil {
		return nil, nil, ErrStationary
	}
	t := tie{meter: m, moves: counts.Transition, smoothing: o.Smoothing,
		frozen: func(i, j int) bool { return o.Frozen(probKey(i, j), param.FreezeTransition) }}
	if own.Prob, start, err = t.maximize(step.Prob, own.Prob, counts.Start); o.Freezes(param.FreezeTransition) {
		own = p
	}
	return own, start, err
}
