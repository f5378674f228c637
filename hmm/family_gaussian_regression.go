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

// normal is the Gaussian family of one channel, in the form that a regression takes.
type normal struct{}

var normalDescription = emit.Description{
	Parameters: []emit.Parameter{
		{Name: param.Mean, Role: param.MeanRole, Least: -1e150, Most: 1e150},
		{Name: param.Variance, Role: param.VarianceRole, Range: param.Positive, Default: 1, Least: stats.LeastFloor,
			Most: 1e300},
	},
	Continuous: true,
	Normal:     true,
	Width:      func(params []float64) float64 { return params[1] },
}

// asScalars reports false unless each state is one normal of one channel.
func asScalars(g Gaussian) (p emit.Scalars, ok bool) {
	p = emit.Scalars{Family: normal{}, Columns: make([][]float64, 2)}
	for _, mixture := range g.States {
		if len(mixture.Components) != 1 {
			return p, false
		}
		n := mixture.Components[0]
		variances := append(slices.Concat(n.Covariance...), n.Variance...)
		if len(n.Mean) != 1 || len(variances) != 1 {
			return p, false
		}
		p.Columns[0], p.Columns[1] = append(p.Columns[0], n.Mean[0]), append(p.Columns[1], variances[0])
	}
	return p, true
}

func normalsOf(p emit.Scalars) Gaussian {
	return Normals(vec.Generate(len(p.Columns[0]), func(i int) Normal {
		return Normal{Mean: p.Columns[0][i : i+1 : i+1], Variance: p.Columns[1][i : i+1 : i+1]}
	})...)
}

func (normal) Describe() *emit.Description { return &normalDescription }

// normalTerms returns those of the quadratic kernel, for states that each have a mean and a variance.
func normalTerms(k kernel.Set, states [][]float64) []float64 {
	terms := emit.NewQuadratic(k)
	for i, params := range states {
		terms[i], terms[k.Stride+i], terms[3*k.Stride+i] = params[0], -0.5/params[1], -math.Log(2*math.Pi*params[1])/2
	}
	return terms
}

func (normal) Densities(k kernel.Set, states [][]float64) emit.Densities {
	terms := normalTerms(k, states)
	return func(rows, _, values []float64, _ *work.Buffer) { k.Quadratic(rows, values, terms) }
}

func (normal) Curve(params []float64) func(logs []float64, p *emit.Points) {
	scale, constant := math.Sqrt(0.5/params[1]), -math.Log(2*math.Pi*params[1])/2
	return func(logs []float64, p *emit.Points) {
		squareResiduals(logs, p, scale)
		kernel.Affine(logs, logs, -1, constant)
	}
}

// squareResiduals sets dst to (scale × (x − η))².
func squareResiduals(dst []float64, p *emit.Points, scale float64) {
	kernel.AddScaled(dst, p.X, -1, p.Eta)
	kernel.Affine(dst, dst, scale, 0)
	kernel.Product(dst, dst, dst)
}

func (normal) Linearize(_ []float64, p *emit.Points) {
	kernel.Fill(p.Weight, 1)
	copy(p.Eta, p.X)
	clear(p.Statistic)
}

func (normal) Move(params []float64, eta float64) { params[0] = eta }

func (normal) EstimateSpread(params []float64, r emit.Residuals, c emit.Constraints) {
	params[1] = max(r.Variance, c.LeastVariance)
}

func (normal) ScoreSpread(dst, params []float64, r emit.Residuals) {
	dst[1] = (r.Variance/params[1] - 1) / (2 * params[1])
}

func (normal) MeanVariance(params []float64) (mean, variance float64) { return params[0], params[1] }

func (normal) Standardize(params []float64, x float64) float64 {
	return (x - params[0]) / math.Sqrt(params[1])
}

func (normal) Restore(params []float64, u float64) float64 { return params[0] + u*math.Sqrt(params[1]) }

func (normal) Tails(_ []float64, u float64) (below, at, above float64) { return stats.NormalTails(u) }

func (normal) Sample(params []float64, rng *stats.Random) float64 {
	return params[0] + math.Sqrt(params[1])*rng.Normal()
}
