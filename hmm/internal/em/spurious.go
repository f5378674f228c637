package em

import (
	"math"
	"slices"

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
	for i, e := range m.Emissions.Emitters {
		for c, floor := range counts.Emissions[i].Floors {
			spreads := slices.Collect(e.Emitter.(emit.Continuous).Spreads(&counts.Emissions[i], c))
			for _, s := range spreads {
				gains.Grid += s.Count * floor.LogMass(s.Mean, s.Variance)
				meter.AddNumbers(30)
			}
			gains.Collapse += collapseGain(spreads, floor.Variance)
		}
	}
	return gains
}

// collapseGain returns what the small, narrow distributions of one channel owe to their parameters. Each coefficient
// fits one step, as in REML, and a variance above the floor another. Those steps are worth no more than typical ones of
// the sound distributions. The other steps are evidence, even if they all have one value.
func collapseGain(spreads []emit.Spread, floor float64) (gain float64) {
	const handful = 10
	freeSteps := func(s emit.Spread) float64 { return s.Count - float64(s.Coefficients) }
	isExact := func(s emit.Spread) bool { return freeSteps(s) < 0.5 || freeSteps(s) < handful && s.Residual <= 2*floor }
	var sound, soundLogs float64
	for _, s := range spreads {
		if !isExact(s) {
			sound += s.Count
			soundLogs += s.Count * math.Log(s.Residual)
		}
	}
	for _, s := range spreads {
		if sound > 0 && freeSteps(s) < handful {
			shrinkage := max(0, soundLogs/sound-math.Log(s.Residual))
			if isExact(s) { // a typical residual costs 1 more, or less where the variance has hardly shrunk
				shrinkage += min(1, shrinkage)
			}
			fitted := float64(s.Coefficients)
			if s.Residual > emit.FloorMargin*floor {
				fitted++
			}
			gain += min(fitted, s.Count) * shrinkage / 2
		}
	}
	return gain
}
