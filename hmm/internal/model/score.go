package model

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/transit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Score returns the derivative of the log-likelihood in each number, from the counts that m gave.
// stationary says that the start follows from the transitions.
func (m *Model) Score(meter *work.Meter, counts *tally.Counts, stationary bool) map[param.Key]float64 {
	score := map[param.Key]float64{}
	add := func(key param.Key, derivative float64) { score[key] += derivative }
	m.Given.Transitions.Score(meter, m.Step, counts, add)
	if stationary {
		m.Given.Transitions.(transit.LongRun).ScoreStart(meter, m.Step, counts, add)
	} else {
		m.Given.Start.Score(m.StartProbs, counts, add)
	}
	for i, e := range m.Emissions.Emitters {
		e.Score(&counts.Emissions[i], func(key param.Key, derivative float64) {
			add(placed(param.Slot{Key: key}, e.First).Key, derivative)
		})
	}
	meter.AddNumbers(20 * len(score))
	return score
}
