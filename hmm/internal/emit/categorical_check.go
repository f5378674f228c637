package emit

import (
	"cmp"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// A ranking orders one state's symbols.
type ranking struct {
	likeliest []int32   // the alphabet, by falling probability
	pValues   []float64 // for each symbol and then the unknown one, the mass of those that are no likelier
}

func (e *categorical) rank(m *work.Meter) []ranking {
	return vec.Generate(e.k.States, func(i int) ranking {
		probs := append(slices.Clone(e.Prob[i]), vec.AtOr(e.Unknown, i, 0))
		order := vec.Generate(len(probs), func(symbol int) int32 { return int32(symbol) })
		slices.SortFunc(order, func(a, b int32) int {
			m.AddNumbers(1)
			return cmp.Or(cmp.Compare(probs[b], probs[a]), cmp.Compare(a, b))
		})
		pValues, mass := make([]float64, len(probs)), 0.0
		for _, symbol := range slices.Backward(order) {
			mass += probs[symbol]
			pValues[symbol] = min(1, mass)
		}
		for r := 1; r < len(order); r++ {
			if probs[order[r]] == probs[order[r-1]] {
				pValues[order[r]] = pValues[order[r-1]]
			}
		}
		return ranking{slices.DeleteFunc(order, func(symbol int32) bool { return int(symbol) == e.symbols }), pValues}
	})
}

type categoricalChecker struct {
	*categorical
	meter    *work.Meter
	observed []int32
	forecast []float64
}

func (e *categorical) NewChecker(m *work.Meter, channels Sequence) Checker {
	return &categoricalChecker{categorical: e, meter: m, observed: channels[0].Symbols}
}

// Expect is Fagin's threshold algorithm: it goes down the states' rankings until no later symbol can win.
func (c *categoricalChecker) Expect(dst Sequence, states []float64, t int) {
	rankings, best, most := c.rankings.Get(c.meter), int32(Missing), -1.0
	for rank := range c.symbols {
		bound := 0.0
		for i, r := range rankings {
			symbol, p := r.likeliest[rank], 0.0
			bound += states[i] * c.Prob[i][symbol]
			for j, share := range states {
				p += share * c.Prob[j][symbol]
			}
			if p > most || p == most && symbol < best {
				best, most = symbol, p
			}
			c.meter.AddNumbers(len(states))
		}
		if most >= bound {
			break
		}
	}
	dst[0].Symbols[t] = best
}

func (c *categoricalChecker) Residuals(Sequence, []float64, int) {}

func (c *categoricalChecker) Quantile(int, []float64, int, Tail) float64 { return math.NaN() }

func (c *categoricalChecker) StatePValues(dst []float64, t int) int {
	symbol := min(int(c.observed[t]), c.symbols)
	if symbol == Missing {
		return 0
	}
	for i, r := range c.rankings.Get(c.meter) {
		dst[i] = r.pValues[symbol]
		if dst[i] == 0 && (c.Backoff || c.Spelling != nil) {
			dst[i] = r.pValues[c.symbols]
		}
	}
	return 1
}

// mostExactCells bounds the states × symbols of a forecast that is worth making at every step.
const mostExactCells = 4096

// pValue is the forecast's mass on the symbols that are no likelier than the observed one.
func (c *categoricalChecker) pValue(states []float64, t int) (p float64, ok bool) {
	symbol := min(int(c.observed[t]), c.symbols)
	if symbol == Missing || c.symbols*len(states) > mostExactCells || c.Backoff || c.Spelling != nil {
		return 0, false
	}
	c.forecast = append(c.forecast[:0], make([]float64, c.symbols+1)...)
	for i, row := range c.meter.Rows(c.Prob) {
		floats.AddScaled(c.forecast[:c.symbols], states[i], row)
		c.forecast[c.symbols] += states[i] * vec.AtOr(c.Unknown, i, 0)
	}
	return noLikelier(c.forecast, symbol), true
}

func noLikelier(probs []float64, symbol int) (mass float64) {
	for _, other := range probs {
		if other <= probs[symbol]*(1+1e-12) { // rounding must not break a tie
			mass += other
		}
	}
	return min(1, mass)
}
