package chain

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/solve"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// A Logit is the law of transitions that depend on inputs, with a multinomial logit for each state that is left.
type Logit struct {
	On     []int
	Center []float64 // of each of those
	Rows   []solve.Logit
}

// Drivers implements [Law].
func (l *Logit) Drivers() []int { return l.On }

// Check implements [Law].
func (l *Logit) Check(drivers [][]float64, from int) error {
	for _, values := range drivers {
		if t := slices.IndexFunc(values[from:], math.IsNaN); t >= 0 {
			return &fault.Value{Position: from + t, Value: math.NaN(),
				Problem: "is a missing input, which the transitions depend on; fill it in, or leave out its row"}
		}
	}
	return nil
}

func (l *Logit) mayMix() bool {
	return !slices.ContainsFunc(l.Rows, func(row solve.Logit) bool { return slices.Min(row.Prob) == 0 })
}

func (l *Logit) prepare(m *work.Meter, counts *tally.Counts) {
	counts.Logits = stats.NewMoments(m, len(l.Rows)*len(l.Rows), len(l.On)+1, true)
}

func (l *Logit) open() generator {
	n := len(l.Rows)
	return &logitTables{Logit: l, n: n, odds: vec.Map(l.Rows, solve.Logit.Open), matrix: make([]float64, n*n),
		outcomes: make([]float64, n), x: make([]float64, len(l.On)), highs: make([]float64, len(l.On)),
		isTame: !slices.ContainsFunc(l.Rows, func(row solve.Logit) bool {
			return floats.Norm(slices.Concat(row.Coef...), 1) > mostTiledCoef
		})}
}

type logitTables struct {
	*Logit
	n                int
	odds             []solve.Odds
	matrix, outcomes []float64
	x, highs         []float64 // inputs, from their center

	isTame bool // whether tiles can take its coefficients
	tiles  *logitTiles

	counted []float64
	squares []stats.Moments
}

func (l *logitTables) fill(m *work.Meter, matrix, drivers []float64) {
	for k, center := range l.Center {
		l.x[k] = drivers[k] - center
	}
	for i := range l.odds {
		l.odds[i].Fill(matrix[i*l.n:][:l.n], l.x)
	}
	m.AddNumbers((4 + len(drivers)) * len(matrix))
}

// mixes bounds each transition over the box that holds the inputs.
func (l *logitTables) mixes(m *work.Meter, drivers [][]float64) bool {
	if len(drivers[0]) == 1 {
		return true
	}
	for k, values := range drivers {
		l.x[k], l.highs[k] = slices.Min(values[1:])-l.Center[k], slices.Max(values[1:])-l.Center[k]
		m.AddNumbers(len(values))
	}
	return !slices.ContainsFunc(l.odds, func(o solve.Odds) bool { return !(o.Least(l.x, l.highs) >= wide.LeastMixing) })
}

func (l *logitTables) prepareCounts(m *work.Meter) {
	if l.counted == nil {
		l.counted, l.squares = make([]float64, l.n*l.n), stats.NewMoments(m, l.n*l.n, len(l.On)+1, true)
	}
}

func (l *logitTables) count(m *work.Meter, weights, drivers []float64) {
	l.prepareCounts(m)
	l.fill(m, l.matrix, drivers)
	for i := range l.odds {
		at := i * l.n
		for j, p := range l.matrix[at:][:l.n] {
			l.outcomes[j] = weights[at+j] * p
			l.counted[at+j] += l.outcomes[j]
		}
		l.odds[i].Count(l.squares[at:], l.outcomes, l.matrix[at:][:l.n], l.x)
	}
	m.AddNumbers((len(l.On) + 1) * (len(l.On) + 1) * len(weights))
}

func (l *logitTables) flush(_ *work.Meter, counts *tally.Counts) {
	for at, xi := range l.counted {
		counts.Transition[at/l.n][at%l.n] += xi
		counts.Logits[at].Add(&l.squares[at])
	}
	l.counted, l.squares = nil, nil
}
