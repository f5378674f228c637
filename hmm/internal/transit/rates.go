package transit

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// Rates are the transitions of continuous time: [from][to], with a diagonal of 0.
type Rates [][]float64

// leastRate keeps a rate from becoming a structural zero.
const leastRate = 1e-200

// Traits implements [Part].
func (Rates) Traits() Traits { return Traits{Timed: true} }

func rateKey(from, to int) param.Key { return param.Key{Name: param.Rates, State: from, Other: to} }

// EachSlot implements [Part].
func (p Rates) EachSlot(visit func(param.Slot)) {
	for i, row := range p {
		for j := range row {
			visit(param.Slot{Key: rateKey(i, j), Value: &row[j], Range: param.Positive, Role: param.FreezeTransition,
				Fixed: row[j] == 0})
		}
	}
}

// Check implements [Part]. Its step is one tick of a clock that is as fast as the state that is left soonest.
func (p Rates) Check(_ *work.Meter, states, _ int) (Step, error) {
	if err := CheckStates(states); err != nil {
		return Step{}, err
	}
	if len(p) != states {
		return Step{}, fault.BadParam(param.Rates, -1, "has %d rows for %d states", len(p), states)
	}
	for i, row := range p {
		if len(row) != states {
			return Step{}, fault.WrongLength(param.Rates, i, len(row), states)
		}
		if row[i] != 0 {
			return Step{}, fault.BadParam(param.Rates, i,
				"holds %v for the state itself, which follows from the others; leave it out", row[i])
		}
		if j := slices.IndexFunc(row, func(q float64) bool { return !(q >= 0 && q <= chain.MostRate) }); j >= 0 {
			return Step{}, fault.BadParam(param.Rates, i, "holds %v; a rate is from 0 to 1e30", row[j])
		}
	}
	return Step{Prob: p.uniformized(p.clockRate())}, nil
}

func (p Rates) clockRate() float64 { return chain.ClockRate(p) }

func (p Rates) uniformized(lambda float64) [][]float64 { return chain.Uniformized(p, lambda) }

// Reordered implements [Part].
func (p Rates) Reordered(m *work.Meter, order []int) Part { return Rates(reordered(m, p, order)) }

// Like implements [Part].
func (Rates) Like(rows [][]float64, gap float64) Part {
	return Rates(vec.Map(leaving(rows), func(row []float64) []float64 {
		return vec.Map(row, func(p float64) float64 { return min(p/gap, chain.MostRate) })
	}))
}

// Rescaled implements [Scaled].
func (p Rates) Rescaled(_ Step, gap, rows float64, mask *param.Mask) Part {
	// A state that is left so many times in a gap has been forgotten by the next row. One that is left seldom enough
	// shows every move. And a move that all the rows would show less than once gains too little to be noticed.
	const forgotten, seldom, unnoticed = 2, 0.5, 0.01
	changed := false
	scaled := Rates(vec.Map(p, func(row []float64) []float64 {
		row = slices.Clone(row)
		if jumps := vec.Sum(row) * gap; jumps > forgotten {
			floats.Scale(seldom/jumps, row)
			changed = true
		}
		for j, q := range row {
			if q > 0 && q*gap*rows < unnoticed {
				row[j], changed = min(1/(gap*max(rows, float64(2*len(p)))), chain.MostRate), true
			}
		}
		return row
	}))
	if !changed || mask.Freezes(param.FreezeTransition) {
		return nil
	}
	return scaled
}

// Extend implements [Part].
func (p Rates) Extend(c *chain.Markov, step Step, inputs param.Inputs) {
	c.SetLaw(&chain.Clock{Gap: [1]int{inputs.Count - 1}, Transition: step.Prob, Rate: p.clockRate()})
}

// MeanStay implements [Part].
func (p Rates) MeanStay(_ Step, state int) float64 { return 1 / vec.Sum(p[state]) }

// Update divides the jumps by the time in their state, which is on the diagonal of the counts.
func (p Rates) Update(_ *work.Meter, step Step, counts *tally.Counts, o *param.Options) Part {
	if o.Freezes(param.FreezeTransition) {
		return p
	}
	jumps, old := leaving(counts.Transition), p.Smoothed(step)
	return Rates(vec.Generate(len(p), func(i int) []float64 {
		time := counts.Transition[i][i]
		if time < stats.LeastCount || vec.Sum(p[i]) == 0 {
			return p[i]
		}
		// The free rates share a total in proportion to their smoothed jumps.
		free, held, asked := slices.Clone(old[i]), 0.0, 0.0
		for j, q := range p[i] {
			if o.Frozen(rateKey(i, j), param.FreezeTransition) {
				free[j], held = 0, held+q
			} else if q > 0 {
				asked += jumps[i][j] + o.Smoothing
			}
		}
		shares, total := stats.Estimate(jumps[i], free, o.Smoothing), vec.Sum(jumps[i])
		if held > 0 { // the total F solves F (time + smoothing × rates / (F + held)) = asked
			b := time*held + o.Smoothing*float64(vec.Nonzeros(p[i])) - asked
			total = (math.Sqrt(b*b+4*time*held*asked) - b) / 2
		}
		return vec.Generate(len(p), func(j int) float64 {
			if free[j] == 0 {
				return p[i][j]
			}
			return min(max(shares[j]*total/time, leastRate), chain.MostRate)
		})
	}))
}

// Smoothed implements [Part]. Smoothing acts on where the jumps lead, and so does not depend on the unit of time.
func (p Rates) Smoothed(Step) [][]float64 {
	return vec.Map(p, func(row []float64) []float64 { return vec.Divided(row, vec.Sum(row)) })
}

// Tie implements [LongRun], by way of a chain that ticks at twice the highest rate.
func (p Rates) Tie(
	m *work.Meter, _ Step, next Part, counts *tally.Counts, o *param.Options,
) (Part, []float64, error) {
	lambda := 2 * max(p.clockRate(), next.(Rates).clockRate())
	from := p.uniformized(lambda)
	t := tie{meter: m, moves: m.MapRows(counts.Transition, slices.Clone), smoothing: o.Smoothing, ticks: true,
		frozen: func(i, j int) bool { return i != j && o.Frozen(rateKey(i, j), param.FreezeTransition) }}
	for i, row := range t.moves {
		row[i] *= lambda * from[i][i]
	}
	ticks, start, err := t.maximize(from, next.(Rates).uniformized(lambda), counts.Start)
	if err != nil || o.Freezes(param.FreezeTransition) {
		return p, start, err
	}
	return p.Like(ticks, 1/lambda), start, nil
}
