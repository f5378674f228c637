package emit

import (
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"
)

// joint scores and counts a Gaussian emission that has covariances.
type joint struct {
	e       *gaussian
	factors [][]factor // [state][component]
}

// A factor is a normal distribution whose covariance is L Lᵀ.
type factor struct {
	mean    []float64
	lower   []float64 // L, channels × channels
	inverse []float64 // L⁻¹ transposed, so that each of its columns is a row here
	// substitution is L as [kernel.Whiten] takes it.
	substitution []float64
	logNorm      float64
}

func newJoint(meter *work.Meter, e *gaussian) (*joint, error) {
	m, d := &joint{e, make([][]factor, len(e.States))}, e.channels
	for i, mixture := range e.States {
		for _, normal := range mixture.Components {
			f, ok := factorize(normal)
			if !ok {
				return nil, fault.BadParam("covariance", i,
					"is not positive definite; raise the variances or lower the covariances")
			}
			m.factors[i] = append(m.factors[i], f)
			meter.Add(d * d * (d + 50))
		}
	}
	return m, nil
}

// factorize reports false for a matrix that is not positive definite.
func factorize(normal Normal) (f factor, ok bool) {
	d := len(normal.Mean)
	upper := make([]float64, d*d)
	for a := range d {
		for b := a; b < d; b++ {
			upper[a*d+b] = normal.covariance(a, b)
		}
	}
	triangle, ok := lapack64.Potrf(blas64.Symmetric{Uplo: blas.Upper, N: d, Stride: d, Data: upper})
	if !ok {
		return f, false
	}
	f = factor{mean: normal.Mean, lower: make([]float64, d*d), inverse: upper, substitution: make([]float64, 0, d*(d+1)/2)}
	for a := range d {
		for b := range a + 1 {
			f.lower[a*d+b] = upper[b*d+a]
		}
		f.substitution = append(append(f.substitution, f.lower[a*d:][:a]...), 1/upper[a*d+a])
		f.logNorm -= math.Log(2*math.Pi)/2 + math.Log(upper[a*d+a])
	}
	return f, lapack64.Trtri(triangle)
}

// logDensity bounds a distance that has overflowed, so that no value is impossible.
func logDensity(logNorm, distance float64) float64 {
	if !(-distance/2 > kernel.LeastTerm) {
		return logNorm + kernel.LeastTerm
	}
	return logNorm - distance/2
}

func (m *joint) addLogs(w *Workspace, rows []float64, j int, channels Sequence, lo int) {
	k := m.e.k
	b := newBatch(w, channels, lo, len(rows)/k.Stride)
	excludePadding(k, rows)
	for i, factors := range m.factors {
		if j >= len(factors) {
			continue
		}
		f := &factors[j]
		logs := b.distances(f)
		kernel.Affine(logs, logs, -0.5, f.logNorm)
		b.addTo(rows, i, k.Stride, logs)
		for t := 0; b.gaps && t < b.steps; t++ {
			if b.complete[t] == 0 {
				rows[t*k.Stride+i] += b.marginal(w, f, t)
			}
		}
	}
}

// marginal returns the log density of the channels that a step of a whitened batch has.
func (b *batch) marginal(w *Workspace, f *factor, t int) float64 {
	if !w.gaps.find(b.channels, b.lo+t) {
		return 0
	}
	distance, logNorm := w.gaps.project(f, b.column(b.deviations, t))
	w.Add(w.gaps.cost())
	return logDensity(logNorm, distance)
}

// count adds weighted steps to the moments of component j. A missing channel
// counts with its mean and covariance given the observed ones, as EM requires.
func (m *joint) count(w *Workspace, moments []stats.Moments, j int, weights []float64, channels Sequence, lo int) {
	k := m.e.k
	b := newBatch(w, channels, lo, len(weights)/k.Stride)
	for i, factors := range m.factors {
		if j >= len(factors) {
			continue
		}
		if b.gaps {
			b.distances(&factors[j])
		}
		b.weigh(weights, i, k.Stride)
		for t := 0; b.gaps && t < b.steps; t++ {
			if b.complete[t] == 0 && b.weights[t] > 0 {
				b.weights[t] = m.impute(w, b, &factors[j], channels, lo, t, b.weights[t], moments[i].Scatter)
			}
		}
		b.count(&moments[i])
	}
}

// impute fills in the gaps of a step of a whitened batch, and returns the weight with which it then counts.
func (m *joint) impute(
	w *Workspace, b *batch, f *factor, channels Sequence, lo, t int, weight float64, scatter []float64,
) float64 {
	if !w.gaps.find(channels, lo+t) {
		return 0
	}
	w.gaps.project(f, b.column(b.deviations, t))
	for a, shift := range w.gaps.condition(weight, scatter) {
		c := w.gaps.missing[a]
		b.row(b.values, c)[t] = f.mean[c] + shift
	}
	w.Add(2 * w.gaps.cost())
	return weight
}
