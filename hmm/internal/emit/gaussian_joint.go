package emit

import (
	"math"
	"sync"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/mat"
)

// marginals factors a Gaussian emission's covariances for each pattern of missing channels that turns up.
type marginals struct {
	e        *gaussian
	complete *pattern

	mu       sync.Mutex
	patterns map[channelSet]*pattern
}

type channelSet [MaxChannels / 64]uint64

// patternFloats bounds the cache of patterns, of which there can be 2^channels.
const patternFloats = 1 << 20

// A pattern orders the channels with the observed ones first. In that order
// one Cholesky factor gives both their density and the distribution of the rest.
type pattern struct {
	order    []int
	observed int
	factors  [][]factor // [state][component]
}

type factor struct {
	lower   []float64 // channels × channels
	logNorm float64   // of the observed channels
}

func newMarginals(meter *work.Meter, e *gaussian) (*marginals, error) {
	m := &marginals{e: e, patterns: map[channelSet]*pattern{}}
	var err error
	m.complete, err = m.newPattern(meter, channelSet{})
	return m, err
}

func (m *marginals) newPattern(meter *work.Meter, missing channelSet) (p *pattern, err error) {
	d := m.e.channels
	p = &pattern{factors: make([][]factor, len(m.e.States))}
	for _, wanted := range []uint64{0, 1} {
		p.observed = len(p.order)
		for c := range d {
			if missing[c/64]>>(c%64)&1 == wanted {
				p.order = append(p.order, c)
			}
		}
	}
	for i, mixture := range m.e.States {
		for _, normal := range mixture.Components {
			f, ok := p.factorize(normal)
			if !ok {
				err = fault.BadParam("covariance", i, "is not positive definite; raise the variances or lower the covariances")
			}
			p.factors[i] = append(p.factors[i], f)
			meter.Add(d * d * (d + 50))
		}
	}
	return p, err
}

// factorize reports false for a matrix that is not positive definite, and then
// returns the factor of one with a slightly larger diagonal, if there is any.
func (p *pattern) factorize(normal Normal) (f factor, ok bool) {
	d := len(p.order)
	covariance := mat.NewSymDense(d, nil)
	var cholesky mat.Cholesky
	for jitter := 0.0; jitter < 1e-3; jitter = max(1e-15, 100*jitter) {
		for a := range d {
			for b := range a {
				covariance.SetSym(a, b, normal.covariance(p.order[a], p.order[b]))
			}
			covariance.SetSym(a, a, (1+jitter)*normal.covariance(p.order[a], p.order[a]))
		}
		if cholesky.Factorize(covariance) {
			f.lower = make([]float64, d*d)
			cholesky.LTo(mat.NewTriDense(d, mat.Lower, f.lower))
			for a := range p.observed {
				f.logNorm -= math.Log(2*math.Pi)/2 + math.Log(f.lower[a*d+a])
			}
			return f, jitter == 0
		}
	}
	return f, false
}

// at reads step t into x and returns its pattern.
func (m *marginals) at(w *Workspace, x []float64, channels Sequence, t int) *pattern {
	var missing channelSet
	complete := true
	for c := range x {
		x[c] = channels[c].Values[t]
		if math.IsNaN(x[c]) {
			missing[c/64] |= 1 << (c % 64)
			complete = false
		}
	}
	if complete {
		return m.complete
	}
	m.mu.Lock()
	p := m.patterns[missing]
	m.mu.Unlock()
	if p != nil {
		return p
	}
	// In another order a valid matrix can fail only by rounding, which factorize mends.
	p, _ = m.newPattern(&w.Meter, missing) // unlocked, since a goroutine that waited could not be interrupted
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.patterns)*(16+len(x)*len(x))*len(m.e.layers)*len(m.e.States) > patternFloats {
		clear(m.patterns)
	}
	m.patterns[missing] = p
	return p
}

// whiten sets z to the observed deviations from the mean in standard units, and returns their squared length.
func (p *pattern) whiten(z, x, mean, lower []float64) (distance float64) {
	for a, c := range p.order[:p.observed] {
		row := lower[a*len(x):][:a+1]
		deviation := x[c] - mean[c]
		for b, earlier := range z[:a] {
			deviation -= row[b] * earlier
		}
		z[a] = deviation / row[a]
		distance += z[a] * z[a]
	}
	return distance
}

// logDensity bounds a distance that has overflowed, so that no value is impossible.
func (f *factor) logDensity(distance float64) float64 {
	if !(-distance/2 > kernel.LeastTerm) {
		return f.logNorm + kernel.LeastTerm
	}
	return f.logNorm - distance/2
}

func (m *marginals) addLogs(w *Workspace, rows []float64, j int, channels Sequence, lo int) {
	k, d := m.e.k, m.e.channels
	b, batched := newBatch(w, channels, lo, len(rows)/k.Stride)
	for i, factors := range m.complete.factors {
		if batched && j < len(factors) {
			for t, distance := range b.distances(m.e.States[i].Components[j].Mean, factors[j].lower) {
				if b.complete[t] == 1 {
					rows[t*k.Stride+i] += factors[j].logDensity(distance)
				}
			}
		}
	}
	for t, complete := range b.complete {
		row := rows[t*k.Stride:][:k.Stride]
		vec.Fill(row[k.States:], vec.NegInf)
		if complete == 1 {
			continue
		}
		p := m.at(w, b.x, channels, lo+t)
		for i, factors := range p.factors {
			if j < len(factors) {
				row[i] += factors[j].logDensity(p.whiten(b.z, b.x, m.e.States[i].Components[j].Mean, factors[j].lower))
				w.Add(d * d)
			}
		}
	}
}

// count adds weighted steps to the moments of component j. A missing channel
// counts with its mean and covariance given the observed ones, as EM requires.
func (m *marginals) count(w *Workspace, moments []stats.Moments, j int, weights []float64, channels Sequence, lo int) {
	k, d := m.e.k, m.e.channels
	b, batched := newBatch(w, channels, lo, len(weights)/k.Stride)
	for i := 0; i < k.States && batched; i++ {
		b.count(&moments[i], weights[i:], k.Stride)
	}
	for t, complete := range b.complete {
		if complete == 1 {
			continue
		}
		p := m.at(w, b.x, channels, lo+t)
		for i, weight := range weights[t*k.Stride:][:k.States] {
			if weight == 0 || p.observed == 0 {
				continue
			}
			if p.observed < d {
				p.impute(b.x, b.z, m.e.States[i].Components[j].Mean, p.factors[i][j].lower, weight, moments[i].Scatter)
			}
			moments[i].AddPoint(weight, b.x)
			w.Add(d * d * (4 + d - p.observed))
		}
	}
}

func (p *pattern) impute(x, z, mean, lower []float64, weight float64, scatter []float64) {
	d := len(x)
	p.whiten(z, x, mean, lower)
	for a := p.observed; a < d; a++ {
		c := p.order[a]
		x[c] = mean[c]
		for b := range p.observed {
			x[c] += lower[a*d+b] * z[b]
		}
		for b := p.observed; b < d; b++ {
			for shared := p.observed; shared <= min(a, b); shared++ {
				scatter[c*d+p.order[b]] += weight * lower[a*d+shared] * lower[b*d+shared]
			}
		}
	}
}
