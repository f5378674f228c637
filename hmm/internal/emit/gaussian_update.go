package emit

import (
	"errors"
	"iter"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

func (e *gaussian) NewCounts(meter *work.Meter) Counts {
	counts := Counts{Moments: stats.NewMoments(meter, len(e.layers)*e.k.States, e.channels, e.joint != nil)}
	return counts.withSummary(meter, e.channels)
}

func (e *gaussian) Count(w *Workspace, counts *Counts, gamma []float64, channels Sequence, lo int) {
	n, stride := e.k.States, e.k.Stride
	steps := len(gamma) / stride
	var shares, totals []float64
	if len(e.layers) > 1 {
		shares, totals, _ = e.components(w, steps, channels, lo)
		kernel.Quotient(totals, gamma, totals)
	}
	for j, layer := range e.layers {
		weights, moments := gamma, counts.Moments[j*n:][:n]
		if shares != nil {
			weights = shares[j*len(gamma):][:len(gamma)]
			kernel.Product(weights, weights, totals)
			for i, sum := range w.laneSums(e.k, weights) {
				moments[i].Weight += sum
			}
		}
		if e.joint != nil {
			e.joint.count(w, moments, j, weights, channels, lo)
			continue
		}
		for c, terms := range layer.terms {
			copy(w.centers.Resize(stride), terms)
			w.countChannel(e.k, moments, c, weights, channels[c].Values[lo:][:steps])
			w.Add(len(weights) + 20*n)
		}
	}
}

// covarianceType resolves the default: what the model already has.
func (e *gaussian) covarianceType(o *param.Options) param.CovarianceKind {
	switch {
	case o.Covariance != param.DefaultCovariance:
		return o.Covariance
	case e.joint != nil:
		return param.Full
	}
	return param.Diagonal
}

var errNoCovariances = errors.New("the counts hold no covariances, because the model has none; " +
	"start from a model with a covariance matrix")

func (e *gaussian) Update(meter *work.Meter, counts *Counts, o *param.Options) (Params, error) {
	if o.Freezes(param.FreezeEmission) {
		return e.Gaussian, nil
	}
	kind := e.covarianceType(o)
	if kind.IsMatrix() && e.joint == nil && e.channels > 1 {
		return nil, errNoCovariances
	}
	next := e.Reordered(meter, vec.Identity(e.k.States)).(Gaussian)
	if err := e.checkHeld(kind, o); err != nil {
		return nil, err
	}
	least := vec.Map(counts.Floors, func(f stats.Floor) float64 { return f.Variance })
	pool := pooledScatter{channels: e.channels}
	for i, mixture := range next.States {
		weights := make([]float64, len(mixture.Components))
		for j := range mixture.Components {
			normal, moments := &mixture.Components[j], &counts.Moments[j*e.k.States+i]
			weights[j] = moments.Weight
			for c, count := range moments.Count {
				if count >= stats.LeastCount &&
					!o.Frozen(param.Key{Name: param.Mean, State: i, Channel: c, Component: j}, param.MeanRole) {
					normal.Mean[c] = moments.Mean[c]
				}
			}
			pool.add(normal, moments)
			meter.AddNumbers(10 * len(moments.Scatter))
			// Components are tied within their state, and plain states to each other.
			lastTied := j == len(weights)-1 && (len(e.layers) > 1 && !o.SharedVariance || i == len(next.States)-1)
			if !o.Freezes(param.FreezeVariance) && (kind != param.Tied && !o.SharedVariance || lastTied) {
				pool.estimate(meter, kind, least)
				pool = pooledScatter{channels: e.channels}
			}
		}
		if total := vec.Sum(weights); len(weights) > 1 && total >= stats.LeastCount {
			next.States[i].Weights = vec.Divided(weights, total)
		}
	}
	return next, nil
}

var errFrozenApart = errors.New("channels that covary, and variances that are tied, cannot be frozen one by one; " +
	"freeze them together")

// checkHeld refuses to freeze part of a normal whose other parts would then have no simple estimate.
func (e *gaussian) checkHeld(kind param.CovarianceKind, o *param.Options) error {
	if o.Held == nil {
		return nil
	}
	type part struct {
		role             param.Freeze
		state, component int
	}
	frozen, single := map[part]bool{}, e.channels == 1 || kind == param.Diagonal
	for _, slot := range param.Slots(e.Gaussian) {
		p := part{slot.Role, slot.State, slot.Component}
		if slot.Role == param.VarianceRole && (kind == param.Tied || o.SharedVariance) {
			p = part{role: param.VarianceRole}
		} else if slot.Role == param.OtherRole || single || slot.Role == param.MeanRole && kind == param.Spherical {
			continue
		}
		if was, seen := frozen[p]; seen && was != o.Frozen(slot.Key, slot.Role) {
			return errFrozenApart
		}
		frozen[p] = o.Frozen(slot.Key, slot.Role)
	}
	return nil
}

// A pooledScatter pools the scatter of the normals that are to share a covariance.
type pooledScatter struct {
	channels       int
	members        []*Normal
	count, scatter []float64
}

// add pools the scatter about the normal's mean, which is not that of the data if it is frozen.
func (s *pooledScatter) add(normal *Normal, m *stats.Moments) {
	s.members = append(s.members, normal)
	if s.count == nil {
		s.count, s.scatter = make([]float64, s.channels), make([]float64, len(m.Scatter))
	}
	floats.Add(s.count, m.Count)
	for at, scatter := range m.Scatter {
		a, b := at, at
		if m.Full() {
			a, b = at/s.channels, at%s.channels
		}
		s.scatter[at] += scatter + m.Count[a]*(m.Mean[a]-normal.Mean[a])*(m.Mean[b]-normal.Mean[b])
	}
}

// estimate gives the members the likeliest covariance of a kind that respects the floors.
// Where there are no data they keep what they had.
func (s *pooledScatter) estimate(meter *work.Meter, kind param.CovarianceKind, least []float64) {
	d, old := s.channels, s.members[0]
	var shared Normal
	if d > 1 && kind.IsMatrix() {
		if s.count[0] < stats.LeastCount {
			return
		}
		shared.Covariance = floored(meter, vec.Divided(s.scatter, s.count[0]), least)
	} else {
		diagonal := s.scatter
		if len(s.scatter) > d {
			diagonal = vec.Generate(d, func(c int) float64 { return s.scatter[c*d+c] })
		}
		shared.Variance = vec.Generate(d, func(c int) float64 {
			scatter, count, floor := diagonal[c], s.count[c], least[c]
			if kind == param.Spherical {
				scatter, count, floor = vec.Sum(diagonal), vec.Sum(s.count), vec.Sum(least)/float64(d)
			}
			if count < stats.LeastCount {
				return old.covariance(c, c)
			}
			return max(scatter/count, floor)
		})
	}
	for _, normal := range s.members {
		normal.Variance, normal.Covariance = shared.Variance, shared.Covariance
	}
}

func (e *gaussian) Spreads(counts *Counts, c int) iter.Seq[Spread] {
	return func(yield func(Spread) bool) {
		for i, mixture := range e.States {
			for j := range mixture.Components {
				if !yield(e.spread(i, j, c, counts.Moments[j*e.k.States+i].Count[c])) {
					return
				}
			}
		}
	}
}

func (e *gaussian) spread(state, component, c int, count float64) Spread {
	normal := e.States[state].Components[component]
	variance := normal.covariance(c, c)
	s := Spread{Count: count, Mean: normal.Mean[c], Variance: variance, Residual: variance, Coefficients: 1}
	if e.joint != nil {
		deviation := e.joint.factors[state][component].lower[c*e.channels+c]
		s.Residual, s.Coefficients = deviation*deviation, 1+c
	}
	return s
}

func (*gaussian) Smoothed() [][]float64 { return nil }
