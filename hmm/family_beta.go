package hmm

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"
)

// Beta emits one share between 0 and 1. With α = mean × precision and β = (1 − mean) × precision,
//
//	log f(x) = (α − 1) log x + (β − 1) log(1 − x) − log B(α, β)
type Beta struct {
	Mean, Precision []float64
}

// Shape implements [Emission].
func (Beta) Shape() Shape { return Shape{Family: BetaFamily, Channels: 1} }

func (b Beta) internal() emit.Params {
	return emit.Scalars{Family: beta{}, Columns: [][]float64{b.Mean, b.Precision}}
}

var betaFamily = scalarFamily("beta", beta{}, func(c [][]float64) Emission {
	return Beta{c[0], c[1]}
})

type beta struct{}

func (beta) Describe() *emit.Description { return &betaDescription }

// Past mostPrecision the terms of the density cancel, and keep too few digits.
const leastBetaMean, leastPrecision, mostPrecision = 1e-15, 1e-6, 1e9

var betaDescription = emit.Description{
	Parameters: []emit.Parameter{
		{Name: "mean", Role: param.MeanRole, Range: param.Unit, Default: 0.5, Least: leastBetaMean, Most: 1 - leastBetaMean},
		{Name: "precision", Role: param.VarianceRole, Range: param.Positive, Default: 2, Least: leastPrecision,
			Most: mostPrecision},
	},
	Statistics: 2, // log x and log(1 − x)
	Continuous: true,
	TakesZero:  true,
	Supports:   func(x float64) bool { return x > 0 && x < 1 },
	Unsupported: "is outside the beta family, which takes shares between 0 and 1; divide percentages by 100, " +
		"and move a 1 to just below",
}

func betaShapes(params []float64) (a, b float64) {
	return params[0] * params[1], (1 - params[0]) * params[1]
}

func (f beta) Densities(k kernel.Set, states [][]float64) emit.Densities {
	terms := [...][]float64{emit.NewQuadratic(k), emit.NewQuadratic(k)}
	for i, params := range states {
		a, b := betaShapes(params)
		terms[0][2*k.Stride+i], terms[1][2*k.Stride+i], terms[0][3*k.Stride+i] = a-1, b-1, -mathext.Lbeta(a, b)
	}
	return func(rows, _, values []float64, spare *work.Buffer) {
		for j := range terms {
			k.Quadratic(rows, f.Statistic(j, spare.Resize(len(values)), values), terms[j])
		}
	}
}

func (beta) Statistic(j int, dst, values []float64) []float64 {
	if j == 1 {
		kernel.Affine(dst[:len(values)], values, -1, 1)
		values = dst[:len(values)]
	}
	return kernel.Log(dst, values)
}

// Estimate maximises over the precision and over the mean in turn.
func (beta) Estimate(params []float64, moments *stats.Moments, c emit.Constraints) {
	logX, logRest := moments.Mean[0], moments.Mean[1]
	oldPrecision := params[1]
	for range 100 {
		mean, precision := params[0], params[1]
		if !c.FreezeVariance {
			// The floor moves with the mean. It never lowers the precision, which could lower the likelihood.
			most := min(mostPrecision, max(oldPrecision, mean*(1-mean)/c.LeastVariance-1))
			params[1] = stats.PositiveRoot(func(total float64) float64 {
				return mathext.Digamma(total) + mean*(logX-mathext.Digamma(mean*total)) +
					(1-mean)*(logRest-mathext.Digamma((1-mean)*total))
			}, precision, leastPrecision, most)
		}
		if !c.FreezeMean {
			odds := stats.PositiveRoot(func(odds float64) float64 {
				return logX - logRest - mathext.Digamma(params[1]*odds/(1+odds)) + mathext.Digamma(params[1]/(1+odds))
			}, mean/(1-mean), 2*leastBetaMean, 0.5/leastBetaMean)
			params[0] = odds / (1 + odds)
		}
		if !(math.Abs(params[1]-precision) > 1e-9*precision || math.Abs(params[0]-mean) > 1e-9*mean) {
			return
		}
	}
}

func (beta) Score(dst, params []float64, moments *stats.Moments) {
	a, b := betaShapes(params)
	inA, inB := moments.Mean[0]-mathext.Digamma(a), moments.Mean[1]-mathext.Digamma(b)
	dst[0], dst[1] = params[1]*(inA-inB), params[0]*inA+(1-params[0])*inB+mathext.Digamma(params[1])
}

func (beta) MeanVariance(params []float64) (mean, variance float64) {
	return params[0], params[0] * (1 - params[0]) / (1 + params[1])
}

// logitScale is about the reciprocal of the deviation of a share's logit.
func logitScale(params []float64) float64 { return math.Sqrt(params[0] * (1 - params[0]) * params[1]) }

func (beta) Standardize(params []float64, x float64) float64 {
	return vec.Log(x*(1-params[0])/((1-x)*params[0])) * logitScale(params)
}

// betaShares returns x and 1 − x at a standardized value, each with all its digits.
func betaShares(params []float64, u float64) (x, rest float64) {
	odds := params[0] / (1 - params[0]) * math.Exp(u/logitScale(params))
	if odds > 1 {
		return 1 / (1 + 1/odds), 1 / (1 + odds)
	}
	return odds / (1 + odds), 1 / (1 + odds)
}

func (beta) Restore(params []float64, u float64) float64 {
	x, _ := betaShares(params, u)
	return x
}

func (beta) Tails(params []float64, u float64) (below, at, above float64) {
	a, b := betaShapes(params)
	x, rest := betaShares(params, u)
	return stats.BetaBelow(a, b, x, rest), 0, stats.BetaBelow(b, a, rest, x)
}

func (beta) Sample(params []float64, rng *stats.Random) float64 {
	a, b := betaShapes(params)
	x := distuv.Beta{Alpha: a, Beta: b, Src: rng}.Rand()
	if math.IsNaN(x) { // both of its gamma draws have underflowed, so all the mass is at the ends
		x = math.Floor(params[0] + rng.Open())
	}
	return min(max(x, math.SmallestNonzeroFloat64), 1-0x1p-53)
}
