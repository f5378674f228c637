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

// Gamma emits one positive number, such as a distance or a waiting time. With shape k = (mean / sd)²,
//
//	log f(x) = k log(k x / mean) − k x / mean − log x − log Γ(k)
type Gamma struct {
	Mean, SD []float64 // each state's mean and standard deviation
}

// Shape implements [Emission].
func (Gamma) Shape() Shape { return Shape{Family: GammaFamily, Channels: 1} }

func (g Gamma) internal() emit.Params {
	return emit.Scalars{Family: gamma{}, Columns: [][]float64{g.Mean, g.SD}}
}

var gammaFamily = scalarFamily("gamma", gamma{}, func(c [][]float64) Emission { return Gamma{c[0], c[1]} })

const (
	// Between these bounds on the mean and the deviation, the shape is a float.
	leastGammaScale, mostGammaScale = 1e-75, 1e75
	// Above this shape, the terms that the kernels add cancel and lose too many digits.
	largestPlainShape = 1e5
)

type gamma struct{}

var gammaDescription = emit.Description{
	Parameters: []emit.Parameter{
		{Name: "mean", Role: param.MeanRole, Range: param.Positive, Default: 1, Least: leastGammaScale, Most: mostGammaScale},
		{Name: "sd", Role: param.VarianceRole, Range: param.Positive, Default: 1, Least: leastGammaScale,
			Most: mostGammaScale},
	},
	Statistics:  2, // x and log x
	Continuous:  true,
	TakesZero:   true,
	LogLink:     true,
	Supports:    func(x float64) bool { return x > 0 && x <= mostGammaScale },
	Unsupported: "is outside the gamma family, which takes positive numbers up to 1e75",
}

func (gamma) Describe() *emit.Description { return &gammaDescription }

func gammaShape(mean, sd float64) float64 { return (mean / sd) * (mean / sd) }

// Densities writes the formula about the mean: c(k) − k (x − mean) / mean + k (log x − log mean) − log x.
func (g gamma) Densities(k kernel.Set, states [][]float64) emit.Densities {
	inValue, inLog, plain := emit.NewQuadratic(k), emit.NewQuadratic(k), true
	for i, params := range states {
		mean, shape := params[0], gammaShape(params[0], params[1])
		inValue[i], inValue[2*k.Stride+i], inValue[3*k.Stride+i] = mean, -shape/mean, gammaConstant(shape)
		inLog[i], inLog[2*k.Stride+i] = math.Log(mean), shape
		plain = plain && shape <= largestPlainShape
	}
	return func(rows, offsets, values []float64, spare *work.Buffer) {
		if !plain {
			emit.AddEach(k, rows, values, states, gammaLogDensity)
			return
		}
		logs := g.Statistic(1, spare.Resize(len(values)), values)
		k.Quadratic(rows, values, inValue)
		k.Quadratic(rows, logs, inLog)
		emit.SubtractLogs(offsets, logs)
	}
}

func gammaLogDensity(params []float64, x float64) float64 {
	shape := gammaShape(params[0], params[1])
	return max(kernel.LeastTerm, gammaConstant(shape)-shape*gammaDeviance(x, params[0])-vec.Log(x))
}

// gammaDeviance returns r − 1 − log r for r = x / mean.
func gammaDeviance(x, mean float64) float64 {
	excess := (x - mean) / mean
	if math.Abs(excess) < 0.5 {
		return excess - math.Log1p(excess)
	}
	return excess - vec.Log(x) + math.Log(mean)
}

// gammaConstant returns c(k) = k log k − k − log Γ(k), by Stirling's series where its terms would cancel.
func gammaConstant(k float64) float64 {
	if k > 100 {
		return math.Log(k/(2*math.Pi))/2 - 1/(12*k) + 1/(360*k*k*k)
	}
	logGamma, _ := math.Lgamma(k)
	return k*math.Log(k) - k - logGamma
}

// gammaSlope returns the derivative of c, log k − ψ(k).
func gammaSlope(k float64) float64 {
	if k > 100 {
		return 1/(2*k) + 1/(12*k*k) - 1/(120*k*k*k*k)
	}
	return math.Log(k) - mathext.Digamma(k)
}

func (gamma) Statistic(j int, dst, values []float64) []float64 {
	if j == 0 {
		return values
	}
	return kernel.Log(dst, values)
}

// gammaSpread returns log average − average log.
func gammaSpread(moments *stats.Moments) float64 {
	average := moments.Mean[0]
	if s := vec.Log(average) - moments.Mean[1]; s >= 1e-8 {
		return s
	}
	// The difference has few digits left, and the series' first term has more.
	return moments.Scatter[0] / moments.Count[0] / average / average / 2
}

// Estimate maximises c(k) − k (s + deviance(average, mean)), where s is the spread.
func (gamma) Estimate(params []float64, moments *stats.Moments, c emit.Constraints) {
	average, s := moments.Mean[0], gammaSpread(moments)
	misfit := func(mean float64) float64 { return s + gammaDeviance(average, mean) }
	mean, sd := params[0], params[1]
	if !c.FreezeMean {
		mean = min(max(average, leastGammaScale), mostGammaScale)
	}
	leastSD := min(max(math.Sqrt(c.LeastVariance), leastGammaScale), mostGammaScale)
	if !c.FreezeVariance {
		target := misfit(mean)
		slope := func(sd float64) float64 { return target - gammaSlope(gammaShape(mean, sd)) }
		sd = stats.PositiveRoot(slope, mean*math.Sqrt(2*target), leastSD, mostGammaScale)
	}
	// Under a deviation that is not free to follow it, the best mean is not the average.
	if !c.FreezeMean && (c.FreezeVariance || sd == leastSD) {
		slope := func(mean float64) float64 {
			return 2*(gammaSlope(gammaShape(mean, sd))-misfit(mean)) + (average-mean)/mean
		}
		mean = stats.PositiveRoot(slope, mean, leastGammaScale, mostGammaScale)
	}
	params[0], params[1] = mean, sd
}

func (g gamma) Score(dst, params []float64, moments *stats.Moments) {
	average, mean := moments.Mean[0], params[0]
	g.ScoreSpread(dst, params, emit.Residuals{Mean: gammaSpread(moments) + gammaDeviance(average, mean)})
	dst[0] += gammaShape(mean, params[1]) * (average - mean) / mean / mean
}

func (gamma) MeanVariance(params []float64) (mean, variance float64) {
	return params[0], params[1] * params[1]
}

func (gamma) Standardize(params []float64, x float64) float64 {
	return vec.Log(x/params[0]) * (params[0] / params[1])
}

func (gamma) Restore(params []float64, u float64) float64 {
	return params[0] * math.Exp(u*(params[1]/params[0]))
}

func (gamma) Tails(params []float64, u float64) (below, at, above float64) {
	shape := gammaShape(params[0], params[1])
	x := shape * math.Exp(u*(params[1]/params[0]))
	return stats.GammaBelow(shape, x), 0, stats.GammaAbove(shape, x)
}

func (gamma) Sample(params []float64, rng *stats.Random) float64 {
	shape := gammaShape(params[0], params[1])
	if shape > 1e12 { // gonum's test for rejection has lost its digits, and the skew is all but gone
		return min(params[0]+params[1]*rng.Normal(), mostGammaScale)
	}
	x := distuv.Gamma{Alpha: shape, Beta: 1, Src: rng}.Rand() / shape * params[0]
	return min(max(x, math.SmallestNonzeroFloat64), mostGammaScale)
}

// Curve keeps the shape, so that a regression scales the deviation with the mean.
func (gamma) Curve(params []float64) func(logs []float64, p *emit.Points) {
	shape := gammaShape(params[0], params[1])
	constant := gammaConstant(shape)
	return func(logs []float64, p *emit.Points) {
		logValues := gammaDeviances(logs, shape, p.Means(), p)
		kernel.Affine(logs, logs, -shape, constant)
		kernel.AddScaled(logs, logs, -1, logValues)
	}
}

// gammaDeviances sets dst to that of each point, and returns the logs of their values.
func gammaDeviances(dst []float64, shape float64, means []float64, p *emit.Points) (logValues []float64) {
	logValues = p.Spare[1]
	kernel.Clamp(logValues, p.X, math.SmallestNonzeroFloat64, mostGammaScale)
	kernel.Log(logValues, logValues)
	if shape > largestPlainShape {
		for t, x := range p.X {
			dst[t] = gammaDeviance(x, means[t])
		}
		return logValues
	}
	kernel.AddScaled(p.Weight, p.Eta, -1, logValues)
	kernel.AddScaled(dst, p.X, -1, means)
	kernel.Quotient(dst, dst, means)
	kernel.AddScaled(dst, dst, 1, p.Weight)
	return logValues
}

func (gamma) Linearize(params []float64, p *emit.Points) {
	shape, means := gammaShape(params[0], params[1]), p.Means()
	gammaDeviances(p.Statistic, shape, means, p)
	kernel.Fill(p.Weight, shape)
	p.Respond(means)
}

func (gamma) Move(params []float64, eta float64) {
	params[0], params[1] = math.Exp(eta), math.Exp(eta)*(params[1]/params[0])
}

// ShapeScore differentiates c(k) − k × deviance, where k grows as the square of the mean. The expected curvature
// falls from 4 to 2 as k grows.
func (gamma) ShapeScore(params []float64, deviance float64) (gradient, curvature float64) {
	k := gammaShape(params[0], params[1])
	return 2 * k * (gammaSlope(k) - deviance), max(2+2/(1+2*k), 4*k*deviance)
}

func (gamma) EstimateSpread(params []float64, r emit.Residuals, c emit.Constraints) {
	if r.Fresh {
		r.Mean = r.Variance / 2
	}
	const leastShape, mostShape = 1e-6, 1e16
	atFloor := math.Exp(2*r.Typical) / c.LeastVariance
	most := min(mostShape, max(atFloor, gammaShape(params[0], params[1]), leastShape))
	shape := stats.PositiveRoot(func(k float64) float64 { return gammaSlope(k) - r.Mean }, 0.5/max(r.Mean, 1e-20),
		leastShape, most)
	params[1] = params[0] / math.Sqrt(shape)
}

func (g gamma) ScoreSpread(dst, params []float64, r emit.Residuals) {
	inLogMean, _ := g.ShapeScore(params, r.Mean)
	dst[0], dst[1] = inLogMean/params[0], -inLogMean/params[1]
}
