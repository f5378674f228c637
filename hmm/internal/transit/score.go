package transit

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Score implements [Part].
func (Matrix) Score(_ *work.Meter, step Step, counts *tally.Counts, add param.Score) {
	for i, row := range step.Prob {
		for j, p := range row {
			add.OfShare(probKey(i, j), counts.Transition[i][j], p)
		}
		add.OfShare(param.Key{Name: param.Stop, State: i}, counts.Stop[i], vec.AtOr(step.Stop, i, 0))
	}
}

// Score implements [Part].
func (p Rates) Score(_ *work.Meter, _ Step, counts *tally.Counts, add param.Score) {
	for i, row := range p {
		for j, rate := range row {
			if rate > 0 {
				add(rateKey(i, j), counts.Transition[i][j]/rate-counts.Transition[i][i])
			}
		}
	}
}

// Score implements [Part].
func (p Logit) Score(_ *work.Meter, step Step, counts *tally.Counts, add param.Score) {
	for from := range p.Prob {
		row, keys := p.row(step.Prob, from)
		row.Score(counts.Logits[from*len(p.Prob):], keys, add)
	}
}

// Score implements [Part], for the stays by central differences on their counts.
func (p Durations) Score(m *work.Meter, step Step, counts *tally.Counts, add param.Score) {
	const part = 1e-4 // of a parameter
	Matrix{}.Score(m, step, counts, add)
	for i, d := range p.Stays {
		of := stayObjective(m, p.ageCounts(counts, i))
		if by := part * (d.Mean - 1); by > 0 {
			add(param.Key{Name: param.DurationMean, State: i}, (of(d.Mean+by, d.Size)-of(d.Mean-by, d.Size))/(2*by))
		}
		by := part * d.Size
		add(param.Key{Name: param.DurationSize, State: i}, (of(d.Mean, d.Size+by)-of(d.Mean, d.Size-by))/(2*by))
	}
}

// longRunSlopes returns π and v such that a change dP of the step changes Σ starts × log π by π dP v.
// They are nil if there is no single long run.
func (s Step) longRunSlopes(m *work.Meter, starts []float64) (shares, values []float64) {
	shares = stats.LongRun(m, s.Prob)
	if shares == nil {
		return nil, nil
	}
	values = vec.Generate(len(shares), func(i int) float64 { return starts[i] / max(shares[i], stats.LeastCount) })
	stats.LongRunSlopes(m, s.Prob, shares)(values)
	return shares, values
}

// ScoreStart implements [LongRun].
func (Matrix) ScoreStart(m *work.Meter, step Step, counts *tally.Counts, add param.Score) {
	shares, values := step.longRunSlopes(m, counts.Start)
	for i, share := range shares {
		for j, value := range values {
			add(probKey(i, j), share*value)
		}
	}
}

// ScoreStart implements [LongRun].
func (p Rates) ScoreStart(m *work.Meter, step Step, counts *tally.Counts, add param.Score) {
	shares, values := step.longRunSlopes(m, counts.Start)
	clockRate := p.clockRate()
	for i, share := range shares {
		for j, value := range values {
			add(rateKey(i, j), share*(value-values[i])/clockRate)
		}
	}
}
