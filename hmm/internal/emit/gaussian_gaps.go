package emit

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
)

// A gapSolver marginalises the missing channels of one step without factoring the covariance again.
//
// Let z = L⁻¹(x − mean), with the mean in place of what is missing, and let W = QR hold the columns of L⁻¹
// for those channels. The observed channels' squared distance is that of z from the span of W, and their
// covariance has the determinant of the whole times det(R)². Given them, the missing channels have
// the mean mean − R⁻¹Qᵀz and the covariance R⁻¹R⁻ᵀ.
type gapSolver struct {
	channels int
	missing  []int

	q, r, along, z work.Buffer // along is Qᵀz
}

// find notes the missing channels of a step, and reports whether any other is observed.
func (g *gapSolver) find(channels Sequence, t int) bool {
	g.channels, g.missing = len(channels), g.missing[:0]
	for c := range channels {
		if math.IsNaN(channels[c].Values[t]) {
			g.missing = append(g.missing, c)
		}
	}
	return len(g.missing) < g.channels
}

func (g *gapSolver) cost() int { return 10 * g.channels * (1 + len(g.missing)*len(g.missing)) }

// project returns the squared distance and the log normaliser of the observed channels. It changes z.
// Its method is modified Gram-Schmidt.
func (g *gapSolver) project(f *factor, z []float64) (distance, logNorm float64) {
	d, m := g.channels, len(g.missing)
	q, r, along := g.q.Resize(m*d), g.r.Resize(m*m), g.along.Resize(m)
	logNorm = f.logNorm + float64(m)*math.Log(2*math.Pi)/2
	determinant := 1.0
	for a, c := range g.missing {
		column := q[a*d:][:d]
		floats.ScaleTo(column, f.lower[c*d+c], f.inverse[c*d:][:d]) // free of units, so that no square overflows
		for b := range a {
			r[b*m+a] = floats.Dot(q[b*d:][:d], column)
			floats.AddScaled(column, -r[b*m+a], q[b*d:][:d])
			r[b*m+a] /= f.lower[c*d+c]
		}
		length := math.Sqrt(floats.Dot(column, column))
		floats.Scale(1/length, column)
		r[a*m+a] = length / f.lower[c*d+c]
		along[a] = floats.Dot(column, z)
		floats.AddScaled(z, -along[a], column)
		if determinant < 1e-100 || determinant > 1e100 {
			logNorm, determinant = logNorm-math.Log(determinant), 1
		}
		determinant *= r[a*m+a]
	}
	return floats.Dot(z, z), logNorm - math.Log(determinant)
}

// solve is project for one step x alone.
func (g *gapSolver) solve(f *factor, x []float64) (distance, logNorm float64) {
	g.channels, g.missing = len(x), g.missing[:0]
	z := g.z.Resize(len(x))
	clear(z)
	for c := range x {
		if math.IsNaN(x[c]) {
			g.missing = append(g.missing, c)
		} else {
			floats.AddScaled(z, x[c]-f.mean[c], f.inverse[c*len(x):][:len(x)])
		}
	}
	return g.project(f, z)
}

// condition follows project. It adds the missing channels' covariance to
// scatter with a weight, and returns how far they are expected from their means.
func (g *gapSolver) condition(weight float64, scatter []float64) []float64 {
	m := len(g.missing)
	r, shifts := g.r[:m*m], g.along[:m]
	lapack64.Trtri(blas64.Triangular{Uplo: blas.Upper, Diag: blas.NonUnit, N: m, Stride: m, Data: r})
	for a, c := range g.missing {
		shifts[a] = -floats.Dot(r[a*m:][a:m], shifts[a:])
		for b, other := range g.missing {
			shared := max(a, b)
			scatter[c*g.channels+other] += weight * floats.Dot(r[a*m:][shared:m], r[b*m:][shared:m])
		}
	}
	return shifts
}
