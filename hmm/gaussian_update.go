package hmm

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func (e *gaussian) newCounts(w *Workspace) EmissionCounts {
	return EmissionCounts{
		Moments:    w.newMoments(len(e.layers)*e.k.States, e.channels, e.joint != nil),
		Data:       w.newMoments(1, e.channels, false),
		Resolution: make([]Resolution, e.channels),
	}
}

// summarize adds a sequence to what the variance floors are found from.
func (counts *EmissionCounts) summarize(w *Workspace, channels []Channel) {
	for c := range counts.Resolution {
		for part := range slices.Chunk(channels[c].Values, 1<<14) {
			counts.Data[0].addValues(c, part)
			counts.Resolution[c].addValues(part)
			w.handle(4 * len(part))
		}
	}
}

func (e *gaussian) tally(w *Workspace, counts *EmissionCounts, gamma []float64, channels []Channel, lo int) {
	n, stride := e.k.States, e.k.Stride
	steps := len(gamma) / stride
	var shares []float64
	if len(e.layers) > 1 {
		shares, _ = e.responsibilities(w, steps, channels, lo)
	}
	for j, layer := range e.layers {
		weights, moments := gamma, counts.Moments[j*n:][:n]
		if shares != nil {
			weights = shares[j*len(gamma):][:len(gamma)]
			floats.Mul(weights, gamma)
			for t := range steps {
				for i := range moments {
					moments[i].Weight += weights[t*stride+i]
				}
			}
		}
		if e.joint != nil {
			e.joint.tally(w, moments, j, weights, channels, lo)
			continue
		}
		for c, terms := range layer.terms {
			centers := sized(&w.scratch[1], stride)
			copy(centers, terms)
			w.tallyChannel(e.k, moments, c, weights, channels[c].Values[lo:][:steps], centers)
			w.spend(len(weights) + 20*n)
		}
	}
}

// findFloors returns the least variance of each channel. alone says that the model has no other.
func (counts *EmissionCounts) findFloors(o *Options, alone bool) []floor {
	if counts.floors != nil || counts.Data == nil {
		return counts.floors
	}
	data := &counts.Data[0]
	return mapped(identity(len(data.Mean)), func(c int) floor {
		switch {
		case o.MinVariance > 0:
			return floor{variance: o.MinVariance}
		case counts.Resolution != nil && len(counts.Resolution[c].Values) > 0:
			return counts.Resolution[c].floor(alone)
		case data.Scatter[c] > 0: // counts stored in format 1 have nothing else
			return floor{variance: max(1e-6*data.Scatter[c]/data.Count[c], leastFloor)}
		}
		return constantFloor(data.Mean[c])
	})
}

// covarianceType resolves the default: what the model already has.
func (e *gaussian) covarianceType(o *Options) Covariance {
	switch {
	case o.Covariance != DefaultCovariance:
		return o.Covariance
	case e.joint != nil:
		return Full
	}
	return Diagonal
}

var errNoCovariances = errors.New("the counts hold no covariances, because the model has none; start from a model with a covariance matrix")

func (e *gaussian) update(w *Workspace, counts *EmissionCounts, o *Options) (Emission, error) {
	if o.Freeze&FreezeEmission != 0 {
		return e.Gaussian, nil
	}
	kind := e.covarianceType(o)
	if kind.isMatrix() && e.joint == nil && e.channels > 1 {
		return nil, errNoCovariances
	}
	next := e.reordered(w, identity(e.k.States)).(Gaussian)
	least := mapped(counts.floors, func(f floor) float64 { return f.variance })
	pool := spread{channels: e.channels}
	for i, mixture := range next.States {
		weights := make([]float64, len(mixture.Components))
		for j := range mixture.Components {
			normal, moments := &mixture.Components[j], &counts.Moments[j*e.k.States+i]
			weights[j] = moments.Weight
			for c, count := range moments.Count {
				if count >= leastCount && o.Freeze&FreezeMean == 0 {
					normal.Mean[c] = moments.Mean[c]
				}
			}
			pool.add(normal, moments)
			w.handle(10 * len(moments.Scatter))
			// Components are tied within their state, and plain states to each other.
			lastTied := j == len(weights)-1 && (len(e.layers) > 1 || i == len(next.States)-1)
			if o.Freeze&FreezeVariance == 0 && (kind != Tied || lastTied) {
				pool.settle(w, kind, least)
				pool = spread{channels: e.channels}
			}
		}
		if total := sum(weights); len(weights) > 1 && total >= leastCount {
			next.States[i].Weights = divided(weights, total)
		}
	}
	return next, nil
}

// A spread pools the scatter of the normals that are to share a covariance.
type spread struct {
	channels       int
	members        []*Normal
	count, scatter []float64
}

// add pools the scatter about the normal's mean, which is not that of the data if it is frozen.
func (s *spread) add(normal *Normal, m *Moments) {
	if s.members = append(s.members, normal); s.count == nil {
		s.count, s.scatter = make([]float64, s.channels), make([]float64, len(m.Scatter))
	}
	floats.Add(s.count, m.Count)
	for at, scatter := range m.Scatter {
		a, b := at, at
		if m.full() {
			a, b = at/s.channels, at%s.channels
		}
		s.scatter[at] += scatter + m.Count[a]*(m.Mean[a]-normal.Mean[a])*(m.Mean[b]-normal.Mean[b])
	}
}

// settle gives the members the likeliest covariance of a kind that respects the floors.
// Where there are no data they keep what they had.
func (s *spread) settle(w *Workspace, kind Covariance, least []float64) {
	d, old := s.channels, s.members[0]
	var shared Normal
	if d > 1 && kind.isMatrix() {
		if s.count[0] < leastCount {
			return
		}
		shared.Covariance = floored(w, divided(s.scatter, s.count[0]), least)
	} else {
		diagonal := s.scatter
		if len(s.scatter) > d {
			diagonal = mapped(identity(d), func(c int) float64 { return s.scatter[c*d+c] })
		}
		shared.Variance = mapped(identity(d), func(c int) float64 {
			scatter, count, floor := diagonal[c], s.count[c], least[c]
			if kind == Spherical {
				scatter, count, floor = sum(diagonal), sum(s.count), sum(least)/float64(d)
			}
			if count < leastCount {
				return old.covariance(c, c)
			}
			return max(scatter/count, floor)
		})
	}
	for _, normal := range s.members {
		normal.Variance, normal.Covariance = shared.Variance, shared.Covariance
	}
}

// floored returns the likeliest covariance that exceeds the floors in every
// direction: in units of the floors, it has no eigenvalue below 1.
func floored(w *Workspace, estimate, least []float64) [][]float64 {
	d := len(least)
	units := mapped(least, math.Sqrt)
	result, excess := matrix(d, d), mat.NewSymDense(d, nil)
	for a := range d {
		for b := range a + 1 {
			result[a][b], result[b][a] = estimate[a*d+b], estimate[a*d+b]
			excess.SetSym(a, b, estimate[a*d+b]/units[a]/units[b])
		}
		excess.SetSym(a, a, excess.At(a, a)-1)
	}
	var cholesky mat.Cholesky
	definite := func(m mat.Symmetric) bool {
		defer w.handle(d * d * d)
		return cholesky.Factorize(m)
	}
	if !definite(excess) { // rarely, and eigenvalues cost ten times as much
		raiseToFloors(w, result, excess, units)
	}
	// A floor far below the other variances can vanish in rounding. Restore it, and keep clear of singular.
	for a := range d {
		result[a][a] = max(result[a][a], least[a])
	}
	for jitter := 1e-14; jitter < 1e14 && !definite(mat.NewSymDense(d, slices.Concat(result...))); jitter *= 10 {
		for a := range d {
			result[a][a] *= 1 + jitter
		}
	}
	return result
}

// raiseToFloors adds to a covariance what cancels the negative eigenvalues of its excess over the floors.
func raiseToFloors(w *Workspace, covariance [][]float64, excess *mat.SymDense, units []float64) {
	var eigen mat.EigenSym
	if !eigen.Factorize(excess, true) {
		return // not finite, which validation reports
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	for k, value := range eigen.Values(nil) {
		if value >= 0 {
			break
		}
		direction := mat.Col(nil, k, &vectors)
		floats.Mul(direction, units)
		for a, row := range w.rows(covariance) {
			for b := range row {
				row[b] -= value * (direction[a] * direction[b])
			}
		}
	}
}

// collapseGain returns the log-likelihood that normals owe to having shrunk onto a handful of steps:
// what they would lose with the typical variance of the others. Such a spike has no meaning, unless
// it wins even without that gain, as one on a glitch does.
func (e *gaussian) collapseGain(w *Workspace, counts *EmissionCounts) (gain float64) {
	const handful = 10
	for c, floor := range counts.floors {
		var spikes, sound, soundLogs float64
		for i, mixture := range e.States {
			w.handle(10 * len(mixture.Components))
			for j, normal := range mixture.Components {
				count, variance := counts.Moments[j*e.k.States+i].Count[c], normal.covariance(c, c)
				// With no more steps than channels, a covariance is singular in all but count − 1 directions.
				singular := e.joint != nil && count < float64(c+2)
				if count < handful && variance <= 2*floor.variance || singular {
					spikes += count
				} else {
					sound, soundLogs = sound+count, soundLogs+count*math.Log(variance/floor.variance)
				}
			}
		}
		if sound > 0 {
			gain += spikes * max(0, soundLogs/sound) / 2
		}
	}
	return gain
}

// gridGain returns the log-likelihood that normals owe to their [floor.logMass].
func (e *gaussian) gridGain(w *Workspace, counts *EmissionCounts) (gain float64) {
	for i, mixture := range e.States {
		for j, normal := range mixture.Components {
			w.handle(e.channels)
			for c, count := range counts.Moments[j*e.k.States+i].Count {
				gain += count * counts.floors[c].logMass(normal.Mean[c], normal.covariance(c, c))
			}
		}
	}
	return gain
}

// atFloor finds a channel in which a state's variance, given the earlier channels, is at its floor.
func (e *gaussian) atFloor(w *Workspace, state int, floors []floor) (channel int, found bool) {
	const margin = 1.001
	for _, normal := range e.States[state].Components {
		if normal.Covariance == nil {
			for c, variance := range normal.Variance {
				if variance <= margin*floors[c].variance {
					return c, true
				}
			}
			continue
		}
		excess := normal.covarianceMatrix()
		for c := range excess {
			excess[c][c] -= margin * floors[c].variance
		}
		w.handle(e.channels * e.channels * e.channels / 6)
		for c, row := range portableCholesky(excess) {
			if row[c] == 0 {
				return c, true
			}
		}
	}
	return 0, false
}

func (e *gaussian) parameters(_ *Workspace, o *Options) int {
	if o.Freeze&FreezeEmission != 0 {
		return 0
	}
	normals, d := 0, e.channels
	for _, mixture := range e.States {
		normals += max(1, nonzeros(mixture.Weights))
	}
	count := normals - e.k.States
	if o.Freeze&FreezeMean == 0 {
		count += normals * d
	}
	if o.Freeze&FreezeVariance != 0 {
		return count
	}
	tied := 1
	if len(e.layers) > 1 {
		tied = e.k.States
	}
	triangle := d * (d + 1) / 2
	return count + [...]int{Diagonal: normals * d, Full: normals * triangle, Tied: tied * triangle, Spherical: normals}[e.covarianceType(o)]
}
