package hmm

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"gonum.org/v1/gonum/stat/distuv"
)

// Student emits one number with heavy tails. With z = (x − location) / scale,
//
//	log f(x) = log Γ((df + 1) / 2) − log Γ(df / 2) − log(π df scale²) / 2 − (df + 1) / 2 × log(1 + z² / df)
type Student struct {
	Location, Scale []float64
	DF              []float64 // degrees of freedom; [Infinite] gives the normal distribution
}

// Shape implements [Emission].
func (Student) Shape() Shape { return Shape{Family: StudentFamily, Channels: 1} }

func (s Student) internal() emit.Params {
	return emit.Scalars{Family: student{}, Columns: [][]float64{s.Location, s.Scale, s.DF}}
}

var studentFamily = scalarFamily("student", student{}, func(c [][]float64) Emission {
	return Student{c[0], c[1], c[2]}
})

type student struct{}

func (student) Describe() *emit.Description { return &studentDescription }

const (
	leastDF = 0.1
	// From normalDF on, no float tells it from the normal distribution.
	normalDF = 1e30
)

var studentDescription = emit.Description{
	Parameters: []emit.Parameter{
		{Name: "location", Role: param.MeanRole, Least: -1e150, Most: 1e150},
		{Name: "scale", Role: param.VarianceRole, Range: param.Positive, Default: 1, Least: 1e-150, Most: 1e150},
		{Name: "df", Role: param.OtherRole, Range: param.Positive, Default: 8, Least: leastDF, Most: math.MaxFloat64},
	},
	Continuous: true,
	Width:      func(params []float64) float64 { return params[1] * params[1] },
}

// studentConstant returns the log density at the center, for a scale of 1.
func studentConstant(df float64) float64 {
	return stats.LogRisingRatio(df/2, 0.5) - math.Log(2*math.Pi)/2
}

func (student) Curve(params []float64) func(logs []float64, p *emit.Points) {
	scale, df := params[1], min(params[2], normalDF)
	constant := studentConstant(df) - math.Log(scale)
	return func(logs []float64, p *emit.Points) {
		ratios := p.Spare[0]
		squareResiduals(ratios, p, 1/scale)
		kernel.Clamp(ratios, ratios, 0, -kernel.LeastTerm)
		kernel.Affine(ratios, ratios, 1/df, 0)
		kernel.Log1p(logs, ratios, p.Spare[1])
		kernel.Affine(logs, logs, -(df+1)/2, constant)
	}
}

// Linearize weighs a value by its expected precision, as EM does. The statistic is the score of ξ = 1 / df:
//
//	slope of the constant + (log(1 + ξz²) / ξ − (1 + ξ) z² / (1 + ξz²)) / 2ξ
func (student) Linearize(params []float64, p *emit.Points) {
	exact, squares, spare := 1/params[2], p.Spare[0], p.Spare[1]
	xi := max(exact, 1e-5) // nearer to 0 the score's terms cancel, and it hardly changes
	slope := (studentConstant(1/(1.001*xi)) - studentConstant(1/(0.999*xi))) / (0.002 * xi)
	squareResiduals(squares, p, 1/params[1])
	kernel.Clamp(squares, squares, 0, 1e100)

	kernel.Affine(p.Weight, squares, xi, 0)
	kernel.Log1p(p.Statistic, p.Weight, spare)
	kernel.Affine(p.Statistic, p.Statistic, 1/(2*xi*xi), slope)
	kernel.Affine(spare, squares, xi, 1)
	kernel.Quotient(spare, squares, spare)
	kernel.AddScaled(p.Statistic, p.Statistic, -(1+xi)/(2*xi), spare)

	kernel.Fill(p.Weight, 1+exact)
	kernel.Affine(spare, squares, exact, 1)
	kernel.Quotient(p.Weight, p.Weight, spare)
	copy(p.Eta, p.X)
}

func (student) Move(params []float64, eta float64) { params[0] = eta }

func (student) EstimateSpread(params []float64, r emit.Residuals, c emit.Constraints) {
	params[1] = math.Sqrt(max(r.Variance, c.LeastVariance))
	if !r.Fresh && c.StepSize > 0 {
		xi := max(0, r.Reciprocal)
		params[2] = r.Scored(c, 3.5/(1+3.5*xi+3.4*xi*xi), 0.1, leastDF)
	}
}

func (student) ScoreSpread(dst, params []float64, r emit.Residuals) {
	dst[1], dst[2] = (r.Variance/params[1]/params[1]-1)/params[1], -r.Mean/params[2]/params[2]
}

func (student) MeanVariance(params []float64) (mean, variance float64) {
	if params[2] <= 2 {
		return params[0], math.Inf(1)
	}
	return params[0], params[1] * params[1] / (1 - 2/params[2])
}

func (student) Standardize(params []float64, x float64) float64 { return (x - params[0]) / params[1] }

func (student) Restore(params []float64, z float64) float64 { return params[0] + z*params[1] }

func (student) Tails(params []float64, z float64) (below, at, above float64) {
	var far float64
	switch df := params[2]; {
	case df >= 1e9:
		far = stats.NormalAbove(math.Abs(z))
	case z*z < min(1, df): // where the other form would round z away
		far = (1 - stats.BetaBelow(0.5, df/2, z*z/(df+z*z), df/(df+z*z))) / 2
	default:
		far = stats.BetaBelow(df/2, 0.5, df/(df+z*z), 1/(1+df/(z*z))) / 2
	}
	if z < 0 {
		return far, 0, 1 - far
	}
	return 1 - far, 0, far
}

func (student) Sample(params []float64, rng *stats.Random) float64 {
	x := distuv.StudentsT{Mu: params[0], Sigma: params[1], Nu: min(params[2], 1e12), Src: rng}.Rand()
	return min(max(x, -stats.LargestFitted), stats.LargestFitted)
}
