package stderr

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	// mostMismatch is how far the two measures of an entry may differ, beside a diagonal of 1. Beyond that the score
	// has lost its digits, as that of a very narrow gamma distribution does. A drop is a coarser measure.
	mostMismatch, mostDropMismatch = 0.01, 0.05
	// mostLogStep bounds a step of the score in a log or a logit. The probe of a poorly determined one is so long that
	// the curvature changes along it, and small eigenvalues would multiply that error.
	mostLogStep = 0.01
)

// score returns the gradient of the log-likelihood after a step, which is NaN for an invalid model.
func (c *curvature) score(w *infer.Workspace, step []float64) ([]float64, error) {
	m := c.modelAt(&w.Meter, step)
	if m == nil {
		return vec.Filled(len(step), math.NaN()), nil
	}
	counts, err := c.fitter.Counts(work.Serial(w), &w.Meter, m)
	if err != nil {
		return nil, err
	}
	return c.gradient(m.Given, m.Score(&w.Meter, counts, c.mask.Stationary)), nil
}

// scoreFalls returns, at row a and column b, how far the score along probe b falls over probe a.
func (c *curvature) scoreFalls(probes []probe) (falls [][]float64, err error) {
	falls = vec.Matrix(len(probes), len(probes))
	return falls, c.pool.Each(len(probes), func(w *infer.Workspace, a int) error {
		if !probes[a].drops() {
			return nil
		}
		part := 1.0
		for coordinate, by := range probes[a].step {
			if c.free[c.moves[coordinate][0]].Range != param.Real {
				part = min(part, mostLogStep/math.Abs(by))
			}
		}
		ahead, err := c.score(w, scaled(probes[a].step, part))
		if err != nil {
			return err
		}
		behind, err := c.score(w, scaled(probes[a].step, -part))
		for b := 0; b < len(probes) && err == nil; b++ {
			for coordinate, by := range probes[b].step {
				if by != 0 {
					falls[a][b] += by * (behind[coordinate] - ahead[coordinate]) / (2 * part)
				}
			}
		}
		return err
	})
}

// information returns the eigenvalues and vectors of the curvature, in units of each probe's own error.
// An entry that the scores do not vouch for comes from differences of the log-likelihood itself.
func (c *curvature) information(probes []probe) (values []float64, vectors *mat.Dense, err error) {
	falls, err := c.scoreFalls(probes)
	if err != nil {
		return nil, nil, err
	}
	sound := func(a int) bool {
		return math.Abs(falls[a][a]-probes[a].drop) <= mostDropMismatch*math.Abs(probes[a].drop)
	}
	information := mat.NewSymDense(len(probes), nil)
	err = c.pool.Each(len(probes), func(w *infer.Workspace, a int) error {
		for b, q := range probes[:a+1] {
			p, entry := probes[a], (falls[a][b]+falls[b][a])/2
			switch unit := p.length() * q.length(); {
			case !p.drops() || !q.drops():
				continue
			case sound(a) && sound(b) && math.Abs(falls[a][b]-falls[b][a]) <= mostMismatch*unit:
			case a == b:
				entry = p.drop
			default:
				both, _, err := c.around(w, floats.AddTo(make([]float64, len(p.step)), p.step, q.step))
				if err != nil {
					return err
				}
				entry = (both - p.drop - q.drop) / 2
			}
			information.SetSym(a, b, entry/p.length()/q.length())
		}
		return nil
	})
	var eigen mat.EigenSym
	if err != nil || math.IsNaN(mat.Sum(information)) || !eigen.Factorize(information, true) {
		return nil, nil, err
	}
	vectors = new(mat.Dense)
	eigen.VectorsTo(vectors)
	return eigen.Values(nil), vectors, nil
}
