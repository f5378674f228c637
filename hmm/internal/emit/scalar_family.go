package emit

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A Scalar is a family of distributions over one numeric channel, and either [Summarized] or [Regressible] or both.
// One adapter makes an [Emitter] of it, and sees to validation, gaps, freezing, states without data and the mass
// at zero.
// Its methods take a state's parameters in the order of its description.
type Scalar interface {
	Describe() *Description
	MeanVariance(params []float64) (mean, variance float64)
	// Tails returns the probabilities of less than x, of x itself, and of more. A [Standardized] family takes u for x.
	Tails(params []float64, x float64) (below, at, above float64)
	Sample(params []float64, rng *stats.Random) float64
}

// A Standardized family, as each continuous one is, maps its values in order onto the whole real line, so that the
// bulk of a state lies within a few units of 0. A regression does not change the distribution there.
type Standardized interface {
	Standardize(params []float64, x float64) (u float64)
	Restore(params []float64, u float64) (x float64)
}

// A Direct family has a way to its densities that is quicker than a [Regressible] one's Curve.
type Direct interface {
	// Densities prepares those of all states.
	Densities(k kernel.Set, states [][]float64) Densities
}

// A Summarized family has sufficient statistics.
type Summarized interface {
	Direct
	// Statistic returns sufficient statistic number j of each value, in dst or as values itself. NaN stays NaN.
	Statistic(j int, dst, values []float64) []float64
	// Estimate changes the parameters to those that best explain the moments of the statistics.
	Estimate(params []float64, moments *stats.Moments, c Constraints)
	// Score sets dst to the derivatives of the mean log density of the steps that have those moments.
	Score(dst, params []float64, moments *stats.Moments)
}

// A Regressible family is fitted by reweighted least squares. Its predictor η is its first
// parameter, or the log of that, plus the terms of any regression.
type Regressible interface {
	// Curve returns a function that sets logs to a state's log density at each point.
	Curve(params []float64) func(logs []float64, p *Points)
	// Linearize sets the weight and the statistic of each point, and replaces its η with its response.
	Linearize(params []float64, p *Points)
	// Move changes the parameters to those at another η.
	Move(params []float64, eta float64)
	// EstimateSpread changes the parameters after the first.
	EstimateSpread(params []float64, r Residuals, c Constraints)
	// ScoreSpread sets dst to the derivatives of the mean log density, with η held. r has its Variance and its Mean.
	ScoreSpread(dst, params []float64, r Residuals)
}

// Points are some steps of a regression in one state. A missing one has 0 for its value, and may come to anything
// but NaN.
type Points struct {
	X, Eta []float64
	// Weight is that in the least squares for η, and Statistic is what the other parameters are estimated from.
	// Curve may use both as scratch.
	Weight, Statistic []float64
	Spare             [2][]float64
	Tables            *work.Buffer // scratch of any length
}

// Means returns exp η, in the first spare row.
func (p *Points) Means() []float64 {
	kernel.Exp(p.Spare[0], p.Eta)
	return p.Spare[0]
}

// Respond replaces η with the response of a log link, η + (x − mean) / mean.
func (p *Points) Respond(means []float64) {
	kernel.AddScaled(p.Spare[1], p.X, -1, means)
	kernel.Quotient(p.Spare[1], p.Spare[1], means)
	kernel.AddScaled(p.Eta, p.Eta, 1, p.Spare[1])
}

// A Proportional family's deviation follows its mean along a regression. So under a frozen deviation at the
// center, a change of the intercept is also one of the shape.
type Proportional interface {
	// ShapeScore returns the gradient and the curvature in the intercept that the shape adds to each step's
	// log density, given the mean of the statistic.
	ShapeScore(params []float64, statistic float64) (gradient, curvature float64)
}

// Residuals are what a state's least squares leave.
type Residuals struct {
	Variance float64 // the weighted squares, for each step
	// The mean of the statistic and of its square, and the reciprocal of the last parameter at which those were taken.
	Mean, Square, Reciprocal float64
	Typical                  float64 // the mean of η
	// whether there were no parameters yet, so that only Variance and Typical mean anything
	Fresh bool
}

// Infinite stands for a parameter that is, since JSON has no infinity.
const Infinite = 1e308

// Scored takes the statistic as the score of the last parameter's reciprocal, and returns that parameter
// after one Newton step. The information is the mean square of the scores or, if that is larger, what is
// expected. unit is a modest change of the reciprocal.
func (r Residuals) Scored(c Constraints, expected, unit, least float64) float64 {
	at := max(0, r.Reciprocal)
	step := r.Mean / max(r.Square, expected, 1e-300)
	next := at + c.StepSize*max(-at/2-unit/10, min(step, at+unit))
	if next < 1e-9*unit {
		return Infinite
	}
	return max(least, 1/next)
}

// Densities adds the log densities of values to rows, or the part that all states share to offsets.
// NaN adds nothing. spare is a buffer for its own use.
type Densities func(rows, offsets, values []float64, spare *work.Buffer)

// AddEach is [Densities] one value and one state at a time, for where the kernels would lose digits.
func AddEach(
	k kernel.Set, rows, values []float64, states [][]float64, logDensity func(params []float64, x float64) float64,
) {
	for t, x := range values {
		if math.IsNaN(x) {
			continue
		}
		row := rows[t*k.Stride:][:k.Stride]
		vec.Fill(row[k.States:], vec.NegInf)
		for i, params := range states {
			row[i] += logDensity(params, x)
		}
	}
}

// SubtractLogs takes the logs of values from offsets, as a change of variable asks. NaN takes nothing.
func SubtractLogs(offsets, logs []float64) {
	if !math.IsNaN(kernel.Dot(logs, logs)) {
		kernel.AddScaled(offsets, offsets, -1, logs)
		return
	}
	for t, x := range logs {
		if !math.IsNaN(x) {
			offsets[t] -= x
		}
	}
}

// A Description is what is fixed about a [Scalar].
type Description struct {
	Parameters []Parameter
	Statistics int // of a [Summarized] family

	Supports    func(x float64) bool
	Unsupported string // what is wrong with any other value
	// Continuous families have a floor under their variance. The others emit whole numbers.
	Continuous bool
	// Width, if not nil, returns what that floor applies to in place of the variance.
	Width func(params []float64) float64

	TakesZero bool // whether it may have an extra mass at 0
	LogLink   bool // whether a regression multiplies its mean, and does not add to it
	OfLogs    bool // whether a regression adds to the logs of its values, whose deviation is its second parameter
	Normal    bool // whether its standardized values are standard normal
	Circular  bool // whether it emits angles, whose variance is −2 log of their mean resultant length
}

// Multiplies reports whether a regression scales the values, which then cannot be their own lags.
func (d *Description) Multiplies() bool { return d.LogLink || d.OfLogs }

// aboutLine returns the variance about a line that has no log link.
func (d *Description) aboutLine(params []float64) float64 {
	if d.OfLogs {
		return params[1] * params[1]
	}
	return d.Width(params)
}

// A Parameter describes one number of each state.
type Parameter struct {
	Name    string
	Role    param.Freeze
	Range   param.Range
	Default float64
	// It lies from Least to Most.
	Least, Most float64
	// ZeroStays says that 0 is structural: a fit keeps it, and does not count it as free.
	ZeroStays bool
}

// Constraints bound an estimate.
type Constraints struct {
	FreezeMean, FreezeVariance bool // the first parameter, and the second
	LeastVariance              float64
	Smoothed                   bool // whether every value must stay possible
	StepSize                   float64
}
