package emit

import (
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/wide"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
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

// StandardGaussian returns one state that is standard normal in each channel.
func StandardGaussian(channels int) Gaussian {
	normal := Normal{Mean: make([]float64, channels), Variance: vec.Filled(channels, 1)}
	return Gaussian{[]Mixture{{Components: []Normal{normal}}}}
}

// Shape implements [Params].
func (g Gaussian) Shape() Shape {
	shape := Shape{Continuous: true}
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

// Reordered implements [Params].
func (g Gaussian) Reordered(m *work.Meter, order []int) Params {
	return Gaussian{vec.Map(vec.Pick(g.States, order), func(mixture Mixture) Mixture {
		components := vec.Map(mixture.Components, func(n Normal) Normal { return n.clone(m) })
		return Mixture{slices.Clone(mixture.Weights), components}
	})}
}

// Flat implements [Params].
func (g Gaussian) Flat(states int) Params {
	return Gaussian{slices.Repeat(StandardGaussian(g.Shape().Channels).States, states)}
}

// EachSlot implements [Params].
func (g Gaussian) EachSlot(visit func(param.Slot)) {
	mixed := g.Shape().Components > 1
	for i, mixture := range g.States {
		weights := param.Key{Name: param.Weight, State: i}
		for j := range mixture.Weights {
			key := param.Key{Name: param.Weight, State: i, Component: j}
			visit(param.ShareSlot(key, weights, param.OtherRole, &mixture.Weights[j]))
		}
		for j, n := range mixture.Components {
			slot := param.Slot{Key: param.Key{State: i, Component: j}, Fixed: vec.AtOr(mixture.Weights, j, 1) == 0}
			if mixed { // components are tied within their state, and plain states to each other
				slot.Group.State = i
			}
			n.eachSlot(slot, visit)
		}
	}
}

// eachSlot takes what all the normal's slots have in common.
func (n Normal) eachSlot(common param.Slot, visit func(param.Slot)) {
	slot := func(name string, channel int, value *float64, role param.Freeze) param.Slot {
		s := common
		s.Name, s.Channel, s.Value, s.Role = name, channel, value, role
		return s
	}
	for a := range n.Mean {
		visit(slot(param.Mean, a, &n.Mean[a], param.MeanRole))
		variance := slot(param.Variance, a, nil, param.VarianceRole)
		if variance.Range = param.Positive; n.Covariance == nil {
			variance.Value = &n.Variance[a]
		} else {
			variance.Value = &n.Covariance[a][a]
		}
		visit(variance)
		for b := a + 1; b < len(n.Covariance); b++ {
			covariance := slot(param.Covariance, a, &n.Covariance[a][b], param.VarianceRole)
			covariance.Other, covariance.Mirror = b, &n.Covariance[b][a]
			visit(covariance)
		}
	}
}

func (n Normal) clone(m *work.Meter) Normal {
	m.AddNumbers(2 * len(n.Mean))
	return Normal{slices.Clone(n.Mean), slices.Clone(n.Variance), m.MapRows(n.Covariance, slices.Clone)}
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
	full := vec.Matrix(len(n.Mean), len(n.Mean))
	for a := range full {
		for b := range full {
			full[a][b] = n.covariance(a, b)
		}
	}
	return full
}

func (n Normal) check(state, channels int) error {
	if len(n.Mean) != channels || channels == 0 {
		return fault.WrongLength("mean", state, len(n.Mean), max(1, channels))
	}
	if n.Covariance == nil && len(n.Variance) != channels {
		return fault.WrongLength("variance", state, len(n.Variance), channels)
	}
	ragged := slices.ContainsFunc(n.Covariance, func(row []float64) bool { return len(row) != channels })
	if n.Covariance != nil && (n.Variance != nil || len(n.Covariance) != channels || ragged) {
		return fault.BadParam("covariance", state, "must be a %d × %d matrix, with no variance beside it", channels, channels)
	}
	for a, mean := range n.Mean {
		if math.IsNaN(mean) || math.IsInf(mean, 0) {
			return fault.BadParam("mean", state, "is %v; it must be finite", mean)
		}
		if v := n.covariance(a, a); !(v > 0) || math.IsInf(v, 0) {
			return fault.BadParam("variance", state, "is %v; it must be positive and finite", v)
		}
	}
	for a, row := range n.Covariance {
		for b, x := range row {
			mirror := n.Covariance[b][a]
			if !(math.Abs(x-mirror) <= 1e-9*math.Sqrt(row[a])*math.Sqrt(n.Covariance[b][b])) {
				return fault.BadParam("covariance", state, "has %v opposite %v; it must be finite and symmetric", x, mirror)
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
	ones     []float64 // for each layer
	joint    *joint    // nil unless there are covariances
}

type layer struct {
	logWeights []float64   // a kernel row; -Inf where a state has fewer components
	terms      [][]float64 // for kernel.Quadratic, per channel
}

// Compile implements [Params].
func (g Gaussian) Compile(m *work.Meter, k kernel.Set, _ param.Inputs) (Emitter, error) {
	shape := g.Shape()
	if len(g.States) != k.States {
		return nil, fault.BadParam("emission", -1, "has %d rows for %d states", len(g.States), k.States)
	}
	if shape.Components > MaxComponents {
		return nil, fault.BadParam("emission", -1, "has %d components; the limit is %d", shape.Components, MaxComponents)
	}
	e := &gaussian{Gaussian: g, k: k, channels: shape.Channels, layers: make([]layer, shape.Components),
		ones: vec.Filled(shape.Components, 1)}
	for j := range e.layers {
		e.layers[j].logWeights = vec.Filled(k.Stride, vec.NegInf)
		e.layers[j].terms = vec.Generate(e.channels, func(int) []float64 { return NewQuadratic(k) })
		m.AddNumbers(4 * e.channels * k.Stride)
	}
	for i := range g.States {
		if err := e.placeState(m, i); err != nil {
			return nil, err
		}
	}
	var err error
	if shape.Full {
		e.joint, err = newJoint(m, e)
	}
	return e, err
}

// placeState writes log N(x) = −(x − mean)² / 2 variance − log(2π variance) / 2 into the state's lanes.
func (e *gaussian) placeState(m *work.Meter, i int) error {
	mixture, stride := e.States[i], e.k.Stride
	weights, err := mixture.rescaledWeights(i)
	if err != nil {
		return err
	}
	for j, normal := range mixture.Components {
		if err := normal.check(i, e.channels); err != nil {
			return err
		}
		m.AddNumbers(e.channels * (10 + len(normal.Covariance)))
		e.layers[j].logWeights[i] = vec.LogProb(weights[j])
		for c, terms := range e.layers[j].terms {
			variance := normal.covariance(c, c)
			terms[i] = normal.Mean[c]
			terms[stride+i] = max(-0.5/variance, -math.MaxFloat64)
			terms[3*stride+i] = -(math.Log(2*math.Pi) + vec.Log(variance)) / 2
		}
	}
	return nil
}

func (m Mixture) rescaledWeights(state int) ([]float64, error) {
	if m.Weights == nil && len(m.Components) == 1 {
		return []float64{1}, nil
	}
	weights, _, err := stats.Distribution{Part: "weights", Size: len(m.Components)}.Rescale(state, m.Weights, 0)
	return weights, err
}

func (e *gaussian) Check(channels Sequence, steps int) (bool, error) {
	return false, checkValues(channels, steps, nil, "")
}

func (e *gaussian) StepCost() int {
	perLane := 8 * e.channels
	if e.joint != nil {
		perLane += 30 + e.channels*e.channels
	}
	if len(e.layers) > 1 {
		perLane += 100
	}
	return perLane * len(e.layers) * e.k.Stride
}

func (e *gaussian) AddLogs(w *Workspace, rows, offsets []float64, channels Sequence, lo int) {
	if len(e.layers) == 1 {
		e.addLayer(w, rows, 0, channels, lo)
		return
	}
	_, totals, tops := e.components(w, len(offsets), channels, lo)
	addMixed(rows, totals, tops)
}

func addMixed(rows, totals, tops []float64) {
	kernel.AddScaled(rows, rows, 1, tops)
	kernel.AddScaled(rows, rows, 1, kernel.Log(totals, totals))
}

func (e *gaussian) addLayer(w *Workspace, rows []float64, j int, channels Sequence, lo int) {
	if e.joint != nil {
		e.joint.addLogs(w, rows, j, channels, lo)
		return
	}
	for c, terms := range e.layers[j].terms {
		e.k.Quadratic(rows, channels[c].Values[lo:][:len(rows)/e.k.Stride], terms)
		w.Add(len(rows))
	}
}

// components is mix for some steps of a sequence.
func (e *gaussian) components(w *Workspace, steps int, channels Sequence, lo int) (shares, totals, tops []float64) {
	return e.mix(w, steps*e.k.Stride, func(rows []float64, j int) {
		repeatFirst(rows, copy(rows, e.layers[j].logWeights))
		e.addLayer(w, rows, j, channels, lo)
	})
}

// repeatFirst fills some values with copies of their first so many.
func repeatFirst(values []float64, count int) {
	for ; count < len(values); count *= 2 {
		copy(values[count:], values[:count])
	}
}

// mix has setLogs give so many weighted log densities of each layer. It returns, layer after layer, each component's
// weighted density beside the largest of its state; their totals; and the logs of those largest.
func (e *gaussian) mix(w *Workspace, size int, setLogs func(logs []float64, j int)) (shares, totals, tops []float64) {
	all := w.shares.Resize((len(e.layers) + 2) * size)
	// The shares come last, since Exp finishes their last cache line.
	totals, tops, shares = all[:size], all[size:2*size], all[2*size:]
	for j := range e.layers {
		setLogs(shares[j*size:][:size], j)
	}
	copy(tops, shares)
	for rows := range slices.Chunk(shares[size:], size) {
		kernel.Larger(tops, tops, rows)
	}
	kernel.Clamp(totals, tops, -math.MaxFloat64, math.MaxFloat64) // for the padding
	for rows := range slices.Chunk(shares, size) {
		kernel.AddScaled(rows, rows, -1, totals)
	}
	e.k.Exp(shares, shares, wide.LogNegligible, wide.LogNegligible)
	kernel.Combination(totals, shares, e.ones, size)
	kernel.Clamp(totals, totals, 1, math.MaxFloat64) // likewise
	return shares, totals, tops
}

func (e *gaussian) Mean(state int) (mean float64) {
	for j, normal := range e.States[state].Components {
		mean += vec.AtOr(e.States[state].Weights, j, 1) * normal.Mean[0]
	}
	return mean
}

func (e *gaussian) Predict(m *work.Meter, states []float64) []Expectation {
	return vec.Generate(e.channels, func(c int) (p Expectation) {
		var weights, means, variances []float64
		for i, mixture := range e.States {
			for j, normal := range mixture.Components {
				weights = append(weights, states[i]*math.Exp(e.layers[j].logWeights[i]))
				means = append(means, normal.Mean[c])
				variances = append(variances, normal.covariance(c, c))
			}
		}
		m.AddNumbers(10 * len(weights))
		p.Mean, p.Variance = stats.Mix(weights, means, variances)
		return p
	})
}

// Each float64(...) below stops a compiler from fusing a multiply and an add, so that a seed gives one sample anywhere.
func (e *gaussian) Sampler(m *work.Meter, rng *stats.Random) func(state int, channels Sequence) {
	component := rng.Chooser(m, e.k.States, func(state int) []float64 { return e.States[state].Weights })
	factors, noise := map[*Normal][][]float64{}, make([]float64, e.channels)
	return func(state int, channels Sequence) {
		normal := &e.States[state].Components[max(0, component(state))]
		if normal.Covariance != nil && factors[normal] == nil {
			factors[normal] = stats.PortableCholesky(normal.Covariance)
		}
		for c, x := range normal.Mean {
			noise[c] = rng.Normal()
			if normal.Covariance == nil {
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
