package hmm

import (
	"math"
	"sync/atomic"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"gonum.org/v1/gonum/stat/distuv"
)

// NegBin emits one count that varies more than a Poisson one: its variance is mean + mean² / size.
//
//	P(x) = Γ(x + size) / (Γ(size) x!) × (size / (size + mean))^size × (mean / (size + mean))^x
type NegBin struct {
	Mean []float64
	Size []float64 // [Infinite] gives the Poisson distribution
}

// Shape implements [Emission].
func (NegBin) Shape() Shape { return Shape{Family: NegBinFamily, Channels: 1} }

func (n NegBin) internal() emit.Params {
	return emit.Scalars{Family: negBin{}, Columns: [][]float64{n.Mean, n.Size}}
}

var negBinFamily = scalarFamily("negbin", negBin{}, func(c [][]float64) Emission {
	return NegBin{c[0], c[1]}
})

type negBin struct{}

func (negBin) Describe() *emit.Description { return &negBinDescription }

// From poissonSize on, no float tells it from the Poisson distribution.
const leastSize, poissonSize = 1e-6, 1e40

var negBinDescription = emit.Description{
	Parameters: []emit.Parameter{
		{Name: "mean", Role: param.MeanRole, Range: param.Positive, Default: 1, Least: 1e-300, Most: 1e30},
		{Name: "size", Role: param.OtherRole, Range: param.Positive, Default: 5, Least: leastSize, Most: math.MaxFloat64},
	},
	TakesZero:   true,
	LogLink:     true,
	Supports:    stats.IsCount,
	Unsupported: "is not a count; the negbin family takes whole numbers from 0",
}

// negBinExcess is the part of the log probability that depends on the size.
func negBinExcess(x, mean, size float64) float64 {
	return stats.LogRisingRatio(size, x) - (x+size)*math.Log1p(mean/size)
}

func negBinLogProb(params []float64, x float64) float64 {
	if params[1] >= poissonSize {
		return poissonLogProb(params, x)
	}
	return negBinExcess(x, params[0], params[1]) + x*math.Log(params[0]) - stats.LogFactorial(x)
}

// summedCounts bounds the counts whose terms in the size are summed, in place of coming from gamma functions.
const summedCounts = 1024

// risingLength returns more than the largest of some counts that is to be summed. It fills whole vectors, so that no
// count changes the last bit of another's term.
func risingLength(counts []float64) int {
	length := 1
	for _, x := range counts {
		if x >= float64(length) && x < summedCounts {
			length = int(x) + 1
		}
	}
	return (length + kernel.MostLanes - 1) &^ (kernel.MostLanes - 1)
}

// cumulate replaces each term with the sum of those before it.
func cumulate(terms []float64) {
	total := 0.0
	for j, term := range terms {
		terms[j], total = total, total+term
	}
}

// risingLogs returns Σ log(1 + j / size), with j running below each of the first n counts.
func risingLogs(size float64, n int) []float64 {
	rising, ratios := make([]float64, n), vec.Generate(n, func(j int) float64 { return float64(j) / size })
	kernel.Log1p(rising, ratios, make([]float64, n))
	cumulate(rising)
	return rising
}

// Curve uses that, with φ = 1 / size and j running below x,
//
//	log P(x) = Σ log(1 + jφ) − (x + size) log(1 + φ mean) + xη − log x!
func (negBin) Curve(params []float64) func(logs []float64, p *emit.Points) {
	size := params[1]
	if size >= poissonSize {
		return poisson{}.Curve(params)
	}
	var longest atomic.Pointer[[]float64] // of the tables so far, since one costs more than a short sequence
	return func(logs []float64, p *emit.Points) {
		table := longest.Load()
		if n := risingLength(p.X); table == nil || len(*table) < n {
			table = new(risingLogs(size, n))
			longest.Store(table)
		}
		rising := *table
		kernel.Affine(p.Weight, p.Means(), 1/size, 0)
		kernel.Log1p(logs, p.Weight, p.Spare[1])
		for t, x := range p.X {
			rest := x*p.Eta[t] - (x+size)*logs[t] - stats.LogFactorial(x)
			if x < summedCounts {
				logs[t] = rising[int(x)] + rest
			} else {
				logs[t] = stats.LogRisingRatio(size, x) + rest
			}
		}
	}
}

// Linearize has as its statistic the score of φ. With u = φ mean, that is
//
//	Σ j / (1 + jφ) + mean² (log(1 + u) − u / (1 + u)) / u² − x mean / (1 + u)
func (negBin) Linearize(params []float64, p *emit.Points) {
	const seriesBelow = 1e-3 // where the middle term would lose six digits
	phi, means, logs := 1/params[1], p.Means(), p.Statistic
	rising := p.Tables.Resize(risingLength(p.X))
	for j := range rising {
		rising[j] = float64(j) / (1 + float64(j)*phi)
	}
	cumulate(rising)
	kernel.Affine(logs, means, phi, 1)
	kernel.Quotient(p.Weight, means, logs)
	kernel.Log(logs, logs)
	for t, x := range p.X {
		switch mean, u := means[t], phi*means[t]; {
		case x >= summedCounts: // by a central difference
			phi := max(phi, 1e-5/(1+mean))
			p.Statistic[t] = (negBinExcess(x, mean, 1/(1.001*phi)) - negBinExcess(x, mean, 1/(0.999*phi))) / (0.002 * phi)
		case u < seriesBelow:
			p.Statistic[t] = rising[int(x)] + mean*mean*(1.0/2-u*(2.0/3-u*(3.0/4-u*4/5))) - x*p.Weight[t]
		default:
			p.Statistic[t] = rising[int(x)] + params[1]*(params[1]*logs[t]-p.Weight[t]) - x*p.Weight[t]
		}
	}
	p.Respond(means)
}

func (negBin) Move(params []float64, eta float64) { params[0] = math.Exp(eta) }

func (negBin) EstimateSpread(params []float64, r emit.Residuals, c emit.Constraints) {
	if r.Fresh {
		// The variance of the logs is about 1 / mean + φ.
		params[1] = 1 / min(max(r.Variance-math.Exp(-r.Typical), r.Variance/100, 1e-6), 10)
	} else if c.StepSize > 0 {
		mean, phi := math.Exp(r.Typical), max(0, r.Reciprocal)
		weight := mean / (1 + phi*mean)
		params[1] = r.Scored(c, weight*weight/(2+2*phi), 1/(1+mean), leastSize)
	}
}

func (negBin) ScoreSpread(dst, params []float64, r emit.Residuals) {
	dst[1] = -r.Mean / params[1] / params[1]
}

func (negBin) MeanVariance(params []float64) (mean, variance float64) {
	return params[0], params[0] + params[0]*(params[0]/params[1])
}

func (negBin) Tails(params []float64, x float64) (below, at, above float64) {
	mean, size := params[0], params[1]
	if size > 1e7*(1+mean) {
		return poisson{}.Tails(params, x)
	}
	share := mean / (size + mean)
	if below, at, above, ok := stats.SummedTails(-size*math.Log1p(mean/size), size*share, share, x); ok {
		return below, at, above
	}
	at = math.Exp(negBinLogProb(params, x))
	if x >= mean { // the far side is worked out, and the other is the rest
		above = stats.BetaBelow(x+1, size, share, size/(size+mean))
		return max(0, 1-at-above), at, above
	}
	if x > 0 {
		below = stats.BetaBelow(size, x, size/(size+mean), share)
	}
	return below, at, max(0, 1-at-below)
}

func (negBin) Sample(params []float64, rng *stats.Random) float64 {
	rate := params[0]
	if size := params[1]; size < 1e12 {
		rate *= distuv.Gamma{Alpha: size, Beta: size, Src: rng}.Rand()
	}
	return poisson{}.Sample([]float64{rate}, rng)
}
