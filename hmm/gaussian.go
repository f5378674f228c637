package hmm

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
)

// Gaussian emits a number in each of one or more channels, any of which may be missing.
type Gaussian struct {
	States []Mixture
}

// A Mixture is a weighted sum of normal distributions.
type Mixture struct {
	Weights    []float64 // may be nil for one component
	Components []Normal
}

// A Normal has a mean for each channel, and either variances or a covariance matrix.
type Normal struct {
	Mean       []float64
	Variance   []float64
	Covariance [][]float64
}

// Normals returns the Gaussian emission with one normal distribution per state.
func Normals(states ...Normal) Gaussian {
	return Gaussian{mapped(states, func(n Normal) Mixture { return Mixture{Components: []Normal{n}} })}
}

// Shape implements [Emission].
func (g Gaussian) Shape() Shape {
	shape := Shape{Family: GaussianFamily}
	for _, mixture := range g.States {
		shape.Components = max(shape.Components, len(mixture.Components))
		for _, normal := range mixture.Components {
			if shape.Channels == 0 {
				shape.Channels = len(normal.Mean)
			}
			shape.Full = shape.Full || normal.Covariance != nil && len(normal.Mean) > 1
		}
	}
	return shape
}

func (g Gaussian) reordered(w *Workspace, order []int) Emission {
	return Gaussian{mapped(picked(g.States, order), func(m Mixture) Mixture {
		return Mixture{slices.Clone(m.Weights), mapped(m.Components, w.cloneNormal)}
	})}
}

func (w *Workspace) cloneNormal(n Normal) Normal {
	w.handle(2 * len(n.Mean))
	return Normal{slices.Clone(n.Mean), slices.Clone(n.Variance), w.mapRows(n.Covariance, slices.Clone)}
}

// covariance returns one entry of the covariance matrix, however it is stored.
func (n Normal) covariance(a, b int) float64 {
	switch {
	case n.Covariance != nil:
		return n.Covariance[max(a, b)][min(a, b)]
	case a == b:
		return n.Variance[a]
	}
	return 0
}

func (n Normal) covarianceMatrix() [][]float64 {
	full := matrix(len(n.Mean), len(n.Mean))
	for a := range full {
		for b := range full {
			full[a][b] = n.covariance(a, b)
		}
	}
	return full
}

func (n Normal) check(state, channels int) error {
	if len(n.Mean) != channels || channels == 0 {
		return badParam("mean", state, needsNumber, len(n.Mean), max(1, channels))
	}
	if n.Covariance == nil && len(n.Variance) != channels {
		return badParam("variance", state, needsNumber, len(n.Variance), channels)
	}
	ragged := slices.ContainsFunc(n.Covariance, func(row []float64) bool { return len(row) != channels })
	if n.Covariance != nil && (n.Variance != nil || len(n.Covariance) != channels || ragged) {
		return badParam("covariance", state, "must be a %d × %d matrix, with no variance beside it", channels, channels)
	}
	for a, mean := range n.Mean {
		if math.IsNaN(mean) || math.IsInf(mean, 0) {
			return badParam("mean", state, "is %v; it must be finite", mean)
		}
		if v := n.covariance(a, a); !(v > 0) || math.IsInf(v, 0) {
			return badParam("variance", state, "is %v; it must be positive and finite", v)
		}
	}
	for a, row := range n.Covariance {
		for b, x := range row {
			if mirror := n.Covariance[b][a]; !(math.Abs(x-mirror) <= 1e-9*math.Sqrt(row[a])*math.Sqrt(n.Covariance[b][b])) {
				return badParam("covariance", state, "has %v opposite %v; it must be finite and symmetric", x, mirror)
			}
		}
	}
	return nil
}

// gaussian scores by layer: layer j holds component j of every state, one to a lane.
type gaussian struct {
	Gaussian
	k        kernel.Set
	channels int
	layers   []layer
	joint    *marginals // nil unless there are covariances
}

type layer struct {
	logWeights []float64   // a kernel row; -Inf where a state has fewer components
	terms      [][]float64 // for kernel.Quadratic, per channel
}

func (g Gaussian) compile(w *Workspace, k kernel.Set) (emitter, error) {
	shape := g.Shape()
	if len(g.States) != k.States {
		return nil, badParam("emission", -1, "has %d rows for %d states", len(g.States), k.States)
	}
	if shape.Components > MaxComponents {
		return nil, badParam("emission", -1, "has %d components; the limit is %d", shape.Components, MaxComponents)
	}
	e := &gaussian{Gaussian: g, k: k, channels: shape.Channels, layers: make([]layer, shape.Components)}
	for j := range e.layers {
		e.layers[j] = layer{filled(k.Stride, negInf), mapped(identity(e.channels), func(int) []float64 { return newTerms(k) })}
		w.handle(4 * e.channels * k.Stride)
	}
	for i := range g.States {
		if err := e.placeState(w, i); err != nil {
			return nil, err
		}
	}
	var err error
	if shape.Full {
		e.joint, err = newMarginals(w, e)
	}
	return e, err
}

func (e *gaussian) placeState(w *Workspace, i int) error {
	mixture, stride := e.States[i], e.k.Stride
	weights, err := mixture.rescaledWeights(i)
	if err != nil {
		return err
	}
	for j, normal := range mixture.Components {
		if err := normal.check(i, e.channels); err != nil {
			return err
		}
		w.handle(e.channels * (10 + len(normal.Covariance)))
		e.layers[j].logWeights[i] = logProb(weights[j])
		for c, terms := range e.layers[j].terms {
			variance := normal.covariance(c, c)
			terms[i], terms[stride+i] = normal.Mean[c], max(-0.5/variance, -math.MaxFloat64)
			terms[3*stride+i] = -(math.Log(2*math.Pi) + logOf(variance)) / 2
		}
	}
	return nil
}

func (m Mixture) rescaledWeights(state int) ([]float64, error) {
	if m.Weights == nil && len(m.Components) == 1 {
		return []float64{1}, nil
	}
	weights, _, err := distribution("weights", state, m.Weights, len(m.Components), "", 0)
	return weights, err
}

func (e *gaussian) check(channels []Channel, steps int) (bool, error) {
	return false, checkValues(channels, steps, nil, "")
}

func (e *gaussian) cost() int {
	perLane := 8 * e.channels
	if e.joint != nil {
		perLane += 30 + e.channels*e.channels
	}
	if len(e.layers) > 1 {
		perLane += 100
	}
	return perLane * len(e.layers) * e.k.Stride
}

func (e *gaussian) addLogs(w *Workspace, rows, offsets []float64, channels []Channel, lo int) {
	if len(e.layers) == 1 {
		e.addLayer(w, rows, 0, channels, lo)
		return
	}
	_, logTotals := e.responsibilities(w, len(offsets), channels, lo)
	for i, x := range logTotals {
		rows[i] += x
	}
}

func (e *gaussian) addLayer(w *Workspace, rows []float64, j int, channels []Channel, lo int) {
	if e.joint != nil {
		e.joint.addLogs(w, rows, j, channels, lo)
		return
	}
	for c, terms := range e.layers[j].terms {
		e.k.Quadratic(rows, channels[c].Values[lo:][:len(rows)/e.k.Stride], terms)
		w.spend(len(rows))
	}
}

// responsibilities returns, layer after layer, each component's share of its
// state's density at each step, and the logs of those densities.
func (e *gaussian) responsibilities(w *Workspace, steps int, channels []Channel, lo int) (shares, logTotals []float64) {
	size := steps * e.k.Stride
	all := sized(&w.scratch[0], (len(e.layers)+1)*size)
	shares, logTotals = all[:len(e.layers)*size], sized(&w.scratch[2], size)
	totals := all[len(shares):]
	fill(logTotals, -math.MaxFloat64)
	for j := range e.layers {
		rows := shares[j*size:][:size]
		for at := 0; at < size; at += e.k.Stride {
			copy(rows[at:], e.layers[j].logWeights)
		}
		e.addLayer(w, rows, j, channels, lo)
		for i, x := range rows {
			logTotals[i] = max(logTotals[i], x)
		}
	}
	for rows := range slices.Chunk(shares, size) {
		for i := range rows {
			rows[i] -= logTotals[i]
		}
	}
	e.k.Exp(shares, shares, logNegligible, logNegligible)
	clear(totals)
	for rows := range slices.Chunk(shares, size) {
		for i, x := range rows {
			totals[i] += x
		}
	}
	for i, total := range totals {
		logTotals[i] += math.Log(total)
		for at := i; at < len(shares) && total > 0; at += size {
			shares[at] /= total
		}
	}
	return shares, logTotals
}

func (e *gaussian) expect(w *Workspace, states []float64) []Expectation {
	expectations := make([]Expectation, e.channels)
	for c := range expectations {
		var weights, means, variances []float64
		for i, mixture := range e.States {
			for j, normal := range mixture.Components {
				weights = append(weights, states[i]*math.Exp(e.layers[j].logWeights[i]))
				means, variances = append(means, normal.Mean[c]), append(variances, normal.covariance(c, c))
			}
		}
		expectations[c] = mixed(weights, means, variances)
		w.handle(10 * len(weights))
	}
	return expectations
}

func (e *gaussian) sampler(w *Workspace, rng *random) func(state int, channels []Channel) {
	component := rng.chooser(w, e.k.States, func(state int) []float64 { return e.States[state].Weights })
	factors, noise := map[*Normal][][]float64{}, make([]float64, e.channels)
	return func(state int, channels []Channel) {
		normal := &e.States[state].Components[max(0, component(state))]
		if normal.Covariance != nil && factors[normal] == nil {
			factors[normal] = portableCholesky(normal.Covariance)
		}
		for c, x := range normal.Mean {
			if noise[c] = rng.normal(); normal.Covariance == nil {
				x += float64(noise[c] * math.Sqrt(normal.Variance[c]))
			} else {
				for b, weight := range factors[normal][c][:c+1] {
					x += float64(noise[b] * weight)
				}
			}
			channels[c].Values = append(channels[c].Values, x)
		}
	}
}
