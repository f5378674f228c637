package hmm

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Poisson emits one count: a whole number from 0 to 2^53.
//
//	log P(x) = x log(rate) − rate − log x!
type Poisson struct {
	Rate []float64 // each state's mean
}

// Shape implements [Emission].
func (Poisson) Shape() Shape { return Shape{Family: PoissonFamily, Channels: 1} }

func (p Poisson) internal() emit.Params {
	return emit.Scalars{Family: poisson{}, Columns: [][]float64{p.Rate}}
}

var poissonFamily = scalarFamily("poisson", poisson{},
	func(columns [][]float64) Emission { return Poisson{columns[0]} })

const (
	// leastSmoothedRate keeps every count possible in a model fitted with smoothing.
	leastSmoothedRate = 1e-6
	// Above this count, the terms of the plain formula cancel and lose too many digits.
	largestPlainCount = 1 << 16
)

type poisson struct{}

var poissonDescription = emit.Description{
	Parameters: []emit.Parameter{{
		Name: "rate", Role: param.MeanRole, Range: param.Positive, Default: 1, ZeroStays: true, Most: stats.LargestCount,
	}},
	Statistics:  1,
	TakesZero:   true,
	LogLink:     true,
	Supports:    stats.IsCount,
	Unsupported: "is not a count; the poisson family takes whole numbers from 0",
}

func (poisson) Describe() *emit.Description { return &poissonDescription }

func (poisson) Densities(k kernel.Set, states [][]float64) emit.Densities {
	terms, hasZero := emit.NewQuadratic(k), false
	for i, params := range states {
		terms[2*k.Stride+i], terms[3*k.Stride+i] = vec.Log(params[0]), -params[0]
		hasZero = hasZero || params[0] == 0
	}
	return func(rows, offsets, values []float64, _ *work.Buffer) {
		if hasZero || slices.ContainsFunc(values, func(x float64) bool { return x > largestPlainCount }) {
			emit.AddEach(k, rows, values, states, poissonLogProb)
			return
		}
		k.Quadratic(rows, values, terms)
		stats.AddLogFactorials(offsets, -1, values)
	}
}

func poissonLogProb(params []float64, x float64) float64 {
	switch rate := params[0]; {
	case x == 0:
		return -rate
	case rate == 0:
		return vec.NegInf
	case x <= largestPlainCount || math.Abs(rate-x) > x/2:
		return x*vec.Log(rate) - rate - stats.LogFactorial(x)
	default: // Stirling's series, with the large terms cancelled by hand
		excess := (rate - x) / x
		return x*(math.Log1p(excess)-excess) - math.Log(2*math.Pi*x)/2 - 1/(12*x)
	}
}

func (poisson) Statistic(_ int, _, values []float64) []float64 { return values }

func (poisson) Estimate(params []float64, moments *stats.Moments, c emit.Constraints) {
	params[0] = max(0, moments.Mean[0])
	if c.Smoothed {
		params[0] = max(params[0], leastSmoothedRate)
	}
}

func (poisson) Score(dst, params []float64, moments *stats.Moments) {
	dst[0] = moments.Mean[0]/params[0] - 1
}

func (poisson) MeanVariance(params []float64) (mean, variance float64) { return params[0], params[0] }

// Tails works out the side that lies away from the mean, and takes the other as the rest.
func (poisson) Tails(params []float64, x float64) (below, at, above float64) {
	if below, at, above, ok := stats.SummedTails(-params[0], params[0], 0, x); ok {
		return below, at, above
	}
	at = math.Exp(poissonLogProb(params, x))
	if x+1 > params[0] {
		above = stats.GammaBelow(x+1, params[0])
		return min(x, 1) * max(0, 1-at-above), at, above
	}
	if x > 0 {
		below = stats.GammaAbove(x, params[0])
	}
	return below, at, 1 - at - below
}

func (poisson) Sample(params []float64, rng *stats.Random) float64 {
	return min(stats.LargestCount, rng.Poisson(min(params[0], stats.LargestCount)))
}

func (poisson) Curve([]float64) func(logs []float64, p *emit.Points) {
	return func(logs []float64, p *emit.Points) {
		rates := p.Means()
		kernel.Affine(logs, rates, -1, 0)
		kernel.AddProduct(logs, p.X, p.Eta)
		stats.AddLogFactorials(logs, -1, p.X)
		for t, x := range p.X {
			if x > largestPlainCount {
				logs[t] = poissonLogProb(rates[t:], x)
			}
		}
	}
}

func (poisson) Linearize(_ []float64, p *emit.Points) {
	copy(p.Weight, p.Means())
	p.Respond(p.Weight)
	clear(p.Statistic)
}

func (poisson) Move(params []float64, eta float64) { params[0] = math.Exp(eta) }

func (poisson) EstimateSpread([]float64, emit.Residuals, emit.Constraints) {}

func (poisson) ScoreSpread(_, _ []float64, _ emit.Residuals) {}
