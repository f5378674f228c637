package em

import (
	"iter"
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/model"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/tally"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Spurious has the parts of a log-likelihood that mean nothing.
type Spurious struct {
	// Collapse is what distributions owe to having shrunk onto a handful of steps.
	// A spike on a glitch wins even without it.
	Collapse float64
	// Grid is what narrow densities owe to rounded values, by [stats.Floor.LogMass].
	Grid float64
}

// Total returns the sum of the parts.
func (s Spurious) Total() float64 { return s.Collapse + s.Grid }

func spuriousGains(meter *work.Meter, m *model.Model, counts *tally.Counts) (gains Spurious) {
	for i, shape := range m.Given.Shapes() {
		for c, floor := range counts.Emissions[i].Floors {
			spreads := m.Emissions.Emitters[i].Emitter.(emit.Continuous).Spreads(&counts.Emissions[i], c)
			for s := range spreads {
				gains.Grid += s.Count * floor.LogMass(s.Mean, s.Variance)
				meter.AddNumbers(30)
			}
			gains.Collapse += collapseGain(spreads, floor.Variance, float64(1+shape.Covariates()))
		}
	}
	return gains
}

// collapseGain returns what the narrow distributions of one channel would lose with the typical variance of the sound
// ones. coefficients counts the intercept and the slopes of a mean.
func collapseGain(spreads iter.Seq[emit.Spread], floor, coefficients float64) (gain float64) {
	const handful = 10
	isCollapsed := func(s emit.Spread) bool { return s.Count < handful && s.Residual <= 2*floor || s.Singular }
	var sound, soundLogs float64
	for s := range spreads {
		if !isCollapsed(s) {
			sound += s.Count
			soundLogs += s.Count * math.Log(s.Residual)
		}
	}
	if sound == 0 {
		return 0
	}
	for s := range spreads {
		shrinkage := max(0, soundLogs/sound-math.Log(s.Residual))
		if isCollapsed(s) {
			// A typical residual costs 1 more, or less where the variance has hardly shrunk.
			gain += s.Count * (shrinkage + min(1, shrinkage)) / 2
		} else if s.Count < handful+coefficients {
			// Each coefficient fits one step, and only the others are evidence of a small variance, as in REML.
			gain += min(coefficients, s.Count) * shrinkage / 2
		}
	}
	return gain
}
