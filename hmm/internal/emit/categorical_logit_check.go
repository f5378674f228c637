package emit

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/solve"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// A logitChecker has the probabilities of the symbols at one step, and last that of the unknown one.
type logitChecker struct {
	*logitEmitter
	meter    *work.Meter
	channels Sequence
	odds     []solve.Odds

	x, probs, forecast []float64
}

func (e *logitEmitter) NewChecker(m *work.Meter, channels Sequence) Checker {
	return e.newChecker(m, channels)
}

func (e *logitEmitter) newChecker(m *work.Meter, channels Sequence) *logitChecker {
	return &logitChecker{e, m, channels, vec.Map(e.logits, solve.Logit.Open), make([]float64, len(e.on)),
		make([]float64, e.symbols+1), make([]float64, e.symbols+1)}
}

// moveTo reports false if an input is missing.
func (c *logitChecker) moveTo(t int) bool { return c.read(c.x, c.channels, t) }

func (c *logitChecker) in(state int) []float64 {
	known := c.probs[:c.symbols]
	c.odds[state].Fill(known, c.x)
	c.probs[c.symbols] = vec.AtOr(c.Unknown, state, 0)
	floats.Scale(1-c.probs[c.symbols], known)
	c.meter.AddNumbers(c.symbols * (10 + len(c.x)))
	return c.probs
}

func (c *logitChecker) mix(states []float64) []float64 {
	clear(c.forecast)
	for i, share := range states {
		floats.AddScaled(c.forecast, share, c.in(i))
	}
	return c.forecast
}

func (c *logitChecker) Expect(dst Sequence, states []float64, t int) {
	if dst[0].Symbols[t] = Missing; c.moveTo(t) {
		dst[0].Symbols[t] = int32(vec.Argmax(c.mix(states)[:c.symbols]))
	}
}

func (c *logitChecker) Residuals(Sequence, []float64, int) {}

func (c *logitChecker) Quantile(int, []float64, int, Tail) float64 { return math.NaN() }

// observed also moves to the step.
func (c *logitChecker) observed(t int) (symbol int, ok bool) {
	symbol = min(int(c.channels[0].Symbols[t]), c.symbols)
	return symbol, symbol != Missing && c.moveTo(t)
}

func (c *logitChecker) StatePValues(dst []float64, t int) int {
	symbol, ok := c.observed(t)
	if !ok {
		return 0
	}
	for i := range dst {
		if dst[i] = noLikelier(c.in(i), symbol); dst[i] == 0 && c.Backoff {
			dst[i] = noLikelier(c.probs, c.symbols)
		}
	}
	return 1
}

func (c *logitChecker) pValue(states []float64, t int) (p float64, ok bool) {
	symbol, ok := c.observed(t)
	if !ok || c.Backoff {
		return 0, false
	}
	return noLikelier(c.mix(states), symbol), true
}

func (e *logitEmitter) newForecaster(m *work.Meter, future Sequence) Forecaster {
	c, t := e.newChecker(m, future), -1
	return func(o *Outlook) []Expectation {
		probs := vec.Filled(e.symbols+1, math.NaN())
		if t++; c.moveTo(t) {
			copy(probs, c.mix(o.States))
		}
		return []Expectation{{Symbols: probs[:e.symbols], Unknown: probs[e.symbols]}}
	}
}

func (e *logitEmitter) Sampler(m *work.Meter, rng *stats.Random) func(state int, channels Sequence) {
	c := e.newChecker(m, nil)
	return func(state int, channels Sequence) {
		symbol := Missing
		if c.read(c.x, channels, len(channels[0].Symbols)) {
			symbol = rng.Choose(stats.Cumulative(c.in(state)[:e.symbols]))
		}
		channels[0].Symbols = append(channels[0].Symbols, int32(symbol))
	}
}
