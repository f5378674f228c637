package hmm

import (
	"math"
	"sync"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/integrate/quad"
)

// VonMises emits one angle, in radians.
//
//	log f(x) = concentration × cos(x − mean) − log(2π I₀(concentration))
type VonMises struct {
	Mean, Concentration []float64
}

// Shape implements [Emission].
func (VonMises) Shape() Shape { return Shape{Family: VonMisesFamily, Channels: 1} }

func (v VonMises) internal() emit.Params {
	return emit.Scalars{Family: vonMises{}, Columns: [][]float64{v.Mean, v.Concentration}}
}

var vonMisesFamily = scalarFamily("vonmises", vonMises{}, func(c [][]float64) Emission {
	return VonMises{c[0], c[1]}
})

type vonMises struct{}

func (vonMises) Describe() *emit.Description { return &vonMisesDescription }

const (
	// A little more than a full turn allows for angles that have been rounded.
	widestAngle                           = 2*math.Pi + 0.02
	leastConcentration, mostConcentration = 1e-12, 1e9
)

var vonMisesDescription = emit.Description{
	Parameters: []emit.Parameter{
		{Name: "mean", Role: param.MeanRole, Least: -widestAngle, Most: widestAngle},
		{Name: "concentration", Role: param.VarianceRole, Range: param.Positive, Default: 1, Most: mostConcentration},
	},
	Statistics: 2, // cos x and sin x
	Continuous: true,
	Circular:   true,
	Width:      func(params []float64) float64 { return 1 / max(params[1], leastConcentration) },
	Supports:   func(x float64) bool { return math.Abs(x) <= widestAngle },
	Unsupported: "is more than a full turn, so the angles look like degrees; the vonmises family takes radians, " +
		"which radians(x) gives",
}

var legendreRule = sync.OnceValues(func() (nodes, weights []float64) {
	nodes, weights = make([]float64, 40), make([]float64, 40)
	quad.Legendre{}.FixedLocations(nodes, weights, 0, 1)
	return nodes, weights
})

// angleTail integrates exp(κ (cos θ − 1)) from an angle up to π, and gives the mean of 1 − cos θ under it.
// gonum has no Bessel function, and the tails would need the integral in any case.
func angleTail(kappa, from float64) (mass, dispersion float64) {
	const negligibleLog = 40
	half := math.Sin(from / 2)
	to := 2 * math.Asin(min(1, math.Sqrt(half*half+negligibleLog/(2*kappa))))
	nodes, weights := legendreRule()
	for i, node := range nodes {
		half := math.Sin((from + node*(to-from)) / 2)
		term := weights[i] * (to - from) * math.Exp(-2*kappa*half*half)
		mass += term
		dispersion += term * 2 * half * half
	}
	return mass, dispersion / mass
}

func (f vonMises) Densities(k kernel.Set, states [][]float64) emit.Densities {
	inCos, inSin := emit.NewQuadratic(k), emit.NewQuadratic(k)
	for i, params := range states {
		half, _ := angleTail(params[1], 0)
		inSin[i], inCos[i] = math.Sincos(params[0])
		inCos[2*k.Stride+i], inSin[2*k.Stride+i], inCos[3*k.Stride+i] = params[1]*inCos[i], params[1]*inSin[i],
			-math.Log(2*half)
	}
	return func(rows, _, values []float64, spare *work.Buffer) {
		k.Quadratic(rows, f.Statistic(0, spare.Resize(len(values)), values), inCos)
		k.Quadratic(rows, f.Statistic(1, *spare, values), inSin)
	}
}

func (vonMises) Statistic(j int, dst, values []float64) []float64 {
	[...]func(dst, angles []float64){kernel.Cos, kernel.Sin}[j](dst[:len(values)], values)
	return dst[:len(values)]
}

func (vonMises) Estimate(params []float64, moments *stats.Moments, c emit.Constraints) {
	if !c.FreezeMean {
		params[0] = math.Atan2(moments.Mean[1], moments.Mean[0])
	}
	observed := 1 - moments.Mean[0]*math.Cos(params[0]) - moments.Mean[1]*math.Sin(params[0])
	guess := (1 - observed) * (2 - (1-observed)*(1-observed)) / max(observed*(2-observed), 1e-20)
	params[1] = stats.PositiveRoot(func(kappa float64) float64 {
		_, dispersion := angleTail(kappa, 0)
		return dispersion - observed
	}, guess, leastConcentration, max(min(mostConcentration, 1/c.LeastVariance), leastConcentration))
}

func (vonMises) Score(dst, params []float64, moments *stats.Moments) {
	sin, cos := math.Sincos(params[0])
	_, dispersion := angleTail(params[1], 0)
	dst[0] = params[1] * (moments.Mean[1]*cos - moments.Mean[0]*sin)
	dst[1] = dispersion - (1 - moments.Mean[0]*cos - moments.Mean[1]*sin)
}

func (vonMises) MeanVariance(params []float64) (mean, variance float64) {
	_, dispersion := angleTail(params[1], 0)
	return params[0], -2 * math.Log1p(-min(1, dispersion))
}

// angleScale is about the reciprocal of the deviation of tan(turn / 2).
func angleScale(params []float64) float64 { return 2 * math.Sqrt(max(params[1], 1)) }

// Standardize counts from the angle opposite the mean.
func (vonMises) Standardize(params []float64, x float64) float64 {
	return math.Tan(min(max(emit.Turn(x-params[0]), -math.Pi), math.Pi)/2) * angleScale(params)
}

func (vonMises) Restore(params []float64, u float64) float64 {
	return params[0] + 2*math.Atan(u/angleScale(params))
}

func (vonMises) Tails(params []float64, u float64) (below, at, above float64) {
	turn := 2 * math.Atan(u/angleScale(params))
	far, _ := angleTail(params[1], math.Abs(turn))
	half, _ := angleTail(params[1], 0)
	far /= 2 * half
	if turn < 0 {
		return far, 0, 1 - far
	}
	return 1 - far, 0, far
}

// Sample rejects from a uniform or a normal angle. The latter is wide enough, since 1 − cos θ ≥ 2θ² / π².
func (vonMises) Sample(params []float64, rng *stats.Random) float64 {
	for kappa := params[1]; ; {
		turn, logBound := math.Pi*(2*rng.Open()-1), 0.0
		if kappa > 1 {
			z := rng.Normal()
			turn, logBound = z*math.Pi/(2*math.Sqrt(kappa)), -z*z/2
		}
		if half := math.Sin(turn / 2); math.Abs(turn) <= math.Pi && math.Log(rng.Open()) <= -2*kappa*half*half-logBound {
			return math.Remainder(params[0]+turn, 2*math.Pi)
		}
	}
}
