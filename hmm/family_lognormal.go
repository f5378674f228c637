package hmm

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// LogNormal emits one positive number whose logarithm is normal.
type LogNormal struct {
	LogMean, LogSD []float64 // the mean and the standard deviation of that logarithm
}

// Shape implements [Emission].
func (LogNormal) Shape() Shape { return Shape{Family: LogNormalFamily, Channels: 1} }

func (l LogNormal) internal() emit.Params {
	return emit.Scalars{Family: logNormal{}, Columns: [][]float64{l.LogMean, l.LogSD}}
}

var logNormalFamily = scalarFamily("lognormal", logNormal{}, func(c [][]float64) Emission {
	return LogNormal{c[0], c[1]}
})

type logNormal struct{}

func (logNormal) Describe() *emit.Description { return &logNormalDescription }

var logNormalDescription = emit.Description{
	Parameters: []emit.Parameter{
		{Name: "log_mean", Role: param.MeanRole, Least: -1000, Most: 1000},
		{Name: "log_sd", Role: param.VarianceRole, Range: param.Positive, Default: 1, Least: 1e-150, Most: 1e150},
	},
	Statistics:  1, // log x
	Continuous:  true,
	Normal:      true,
	TakesZero:   true,
	OfLogs:      true,
	Width:       func(params []float64) float64 { return math.Exp(min(2*params[0], 600)) * params[1] * params[1] },
	Supports:    func(x float64) bool { return x > 0 && x <= stats.LargestFitted },
	Unsupported: "is outside the lognormal family, which takes positive numbers up to 1e140",
}

func (logNormal) Densities(k kernel.Set, states [][]float64) emit.Densities {
	terms := normalTerms(k,
		vec.Map(states, func(params []float64) []float64 { return []float64{params[0], params[1] * params[1]} }))
	return func(rows, offsets, values []float64, spare *work.Buffer) {
		logs := kernel.Log(spare.Resize(len(values)), values)
		k.Quadratic(rows, logs, terms)
		emit.SubtractLogs(offsets, logs)
	}
}

func (logNormal) Statistic(_ int, dst, values []float64) []float64 {
	for t, x := range values {
		dst[t] = min(max(x, math.SmallestNonzeroFloat64), stats.LargestFitted) // a state's mean may be beyond those
	}
	return kernel.Log(dst, dst[:len(values)])
}

func (l logNormal) Estimate(params []float64, moments *stats.Moments, c emit.Constraints) {
	if !c.FreezeMean {
		params[0] = moments.Mean[0]
	}
	miss := moments.Mean[0] - params[0]
	l.EstimateSpread(params, emit.Residuals{Variance: moments.Scatter[0]/moments.Count[0] + miss*miss, Typical: params[0]},
		c)
}

func (logNormal) EstimateSpread(params []float64, r emit.Residuals, c emit.Constraints) {
	// The floor moves with the mean. It never raises the deviation, which could lower the likelihood.
	floor := min(params[1], math.Sqrt(c.LeastVariance)/math.Exp(r.Typical))
	params[1] = max(math.Sqrt(r.Variance), floor, 1e-150)
}

func (logNormal) ScoreSpread(dst, params []float64, r emit.Residuals) {
	dst[1] = (r.Variance/params[1]/params[1] - 1) / params[1]
}

func (logNormal) Curve(params []float64) func(logs []float64, p *emit.Points) {
	ofLogs := normal{}.Curve([]float64{params[0], params[1] * params[1]})
	return func(logs []float64, p *emit.Points) {
		values := p.X
		p.X = logsOfPoints(p.Spare[0], values)
		ofLogs(logs, p)
		kernel.AddScaled(logs, logs, -1, p.X)
		p.X = values
	}
}

// logsOfPoints takes those of some points, where a missing one is 0.
func logsOfPoints(dst, values []float64) []float64 {
	kernel.Clamp(dst, values, math.SmallestNonzeroFloat64, stats.LargestFitted)
	return kernel.Log(dst, dst)
}

func (logNormal) Linearize(params []float64, p *emit.Points) {
	normal{}.Linearize(params, p)
	logsOfPoints(p.Eta, p.X)
}

func (logNormal) Move(params []float64, eta float64) { params[0] = eta }

func (logNormal) Score(dst, params []float64, moments *stats.Moments) {
	miss, variance := moments.Mean[0]-params[0], params[1]*params[1]
	dst[0], dst[1] = miss/variance, ((moments.Scatter[0]/moments.Count[0]+miss*miss)/variance-1)/params[1]
}

func (logNormal) MeanVariance(params []float64) (mean, variance float64) {
	mean = math.Exp(min(params[0]+params[1]*params[1]/2, 700))
	return mean, mean * mean * math.Expm1(params[1]*params[1])
}

func (logNormal) Standardize(params []float64, x float64) float64 {
	return (vec.Log(x) - params[0]) / params[1]
}

func (logNormal) Restore(params []float64, u float64) float64 {
	return math.Exp(params[0] + u*params[1])
}

func (logNormal) Tails(_ []float64, u float64) (below, at, above float64) {
	return stats.NormalTails(u)
}

func (l logNormal) Sample(params []float64, rng *stats.Random) float64 {
	return min(max(l.Restore(params, rng.Normal()), math.SmallestNonzeroFloat64), stats.LargestFitted)
}
