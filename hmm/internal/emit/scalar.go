package emit

import (
	"cmp"
	"errors"
	"iter"
	"math"
	"math/cmplx"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Scalars are the parameters of a [Scalar].
type Scalars struct {
	Family  Scalar
	Columns [][]float64 // [parameter][state]
	Zero    []float64   // each state's extra mass at 0, or nil

	On     []int // the inputs of a regression
	Lags   int
	Slopes [][]float64 // for each state: those of the inputs, and then of the lags

	fresh bool // whether they are defaults, which say nothing of the data
}

func (p Scalars) covariates() int { return len(p.On) + p.Lags }

func (p Scalars) regressors(inputs param.Inputs) regressors {
	return regressors{on: p.On, lags: p.Lags, width: 1, inputs: inputs}
}

// Shape implements [Params].
func (p Scalars) Shape() Shape {
	_, summarized := p.Family.(Summarized)
	return Shape{
		Channels: 1, Continuous: p.Family.Describe().Continuous, Lags: p.Lags, On: p.On,
		Stepwise: !summarized || p.covariates() > 0,
	}
}

// Reordered implements [Params].
func (p Scalars) Reordered(m *work.Meter, order []int) Params {
	p.Columns = vec.Map(p.Columns, func(column []float64) []float64 { return vec.Pick(column, order) })
	p.Zero, p.On = vec.Pick(p.Zero, order), slices.Clone(p.On)
	p.Slopes = m.MapRows(vec.Pick(p.Slopes, order), slices.Clone)
	return p
}

// Flat implements [Params].
func (p Scalars) Flat(states int) Params {
	p.Columns = vec.Map(p.Family.Describe().Parameters, func(parameter Parameter) []float64 {
		return vec.Filled(states, parameter.Default)
	})
	if p.Zero != nil {
		p.Zero = vec.Filled(states, 0.2)
	}
	if p.covariates() > 0 {
		p.Slopes = vec.Matrix(states, p.covariates())
	}
	p.fresh = true
	return p
}

// EachSlot implements [Params].
func (p Scalars) EachSlot(visit func(param.Slot)) {
	r := p.regressors(param.Inputs{})
	for i := range p.Columns[0] {
		for j, parameter := range p.Family.Describe().Parameters {
			visit(param.Slot{Key: param.Key{Name: parameter.Name, State: i}, Value: &p.Columns[j][i], Range: parameter.Range,
				Role: parameter.Role, Fixed: parameter.ZeroStays && p.Columns[j][i] == 0})
		}
		if p.Zero != nil {
			visit(param.Slot{Key: param.Key{Name: param.Zero, State: i}, Value: &p.Zero[i], Range: param.Unit,
				Role: param.OtherRole, Fixed: p.Zero[i] == 0})
		}
		for j := range p.covariates() {
			visit(param.Slot{Key: r.key(i, 0, j), Value: &p.Slopes[i][j], Role: param.MeanRole})
		}
	}
}

// scalar is the adapter.
type scalar struct {
	Scalars
	*Description
	regressors
	k         kernel.Set
	states    [][]float64 // [state][parameter]
	means     []float64   // a kernel row, without the mass at zero and any regression
	densities Densities   // nil if the curves give them
	counts    countTable

	regressible Regressible // nil unless its updates are stepwise
	curves      []func(logs []float64, p *Points)
	nonzeroLog  []float64 // the terms that add the log of what the mass at zero leaves
}

// Compile implements [Params].
func (p Scalars) Compile(_ *work.Meter, k kernel.Set, inputs param.Inputs) (Emitter, error) {
	e := &scalar{Scalars: p, regressors: p.regressors(inputs), Description: p.Family.Describe(), k: k,
		states: vec.Matrix(k.States, len(p.Columns))}
	if err := cmp.Or(e.checkZero(), e.checkRegression()); err != nil {
		return nil, err
	}
	for j, parameter := range e.Parameters {
		if len(p.Columns[j]) != k.States {
			return nil, fault.WrongLength(parameter.Name, -1, len(p.Columns[j]), k.States)
		}
		if e.LogLink && p.covariates() > 0 && parameter.Role != param.OtherRole {
			parameter.Least, parameter.Most = 1e-300, 1e300 // they are those at the center, which may be far from the data
		} else if e.OfLogs && p.covariates() > 0 && parameter.Role == param.MeanRole {
			parameter.Least, parameter.Most = -mostLocation, mostLocation
		}
		for i, x := range p.Columns[j] {
			if !(x >= parameter.Least && x <= parameter.Most) {
				return nil, fault.BadParam(parameter.Name, i, "is %v; it must be from %s to %s", x, bound(parameter.Least),
					bound(parameter.Most))
			}
			e.states[i][j] = x
		}
	}
	e.means = make([]float64, k.Stride)
	for i, params := range e.states {
		e.means[i], _ = p.Family.MeanVariance(params)
	}
	if family, ok := p.Family.(Direct); ok && p.covariates() == 0 {
		e.densities = family.Densities(k, e.states)
	} else {
		e.curves = vec.Map(e.states, e.regressible.Curve)
	}
	if p.Zero != nil {
		e.nonzeroLog = NewQuadratic(k)
		copy(e.nonzeroLog[3*k.Stride:], vec.Map(p.Zero, func(zero float64) float64 { return math.Log1p(-zero) }))
	}
	return e, nil
}

func bound(x float64) string {
	if x == 1<<53 {
		return "2^53"
	}
	return strings.Replace(strconv.FormatFloat(x, 'g', 3, 64), "e+", "e", 1)
}

func (e *scalar) Check(channels Sequence, steps int) (bool, error) {
	supports := e.Supports
	if e.Zero != nil {
		supports = func(x float64) bool { return x == 0 || e.Supports(x) }
	}
	err := checkValues(channels[:1], steps, supports, e.Unsupported)
	if bad, ok := errors.AsType[*fault.Value](err); ok && bad.Value == 0 && e.TakesZero {
		bad.Problem += `; give the emission a "zero" mass`
	}
	return false, err
}

func (e *scalar) StepCost() int {
	cost := 8 * max(1, e.Statistics)
	if e.regressible != nil || e.Zero != nil {
		cost += 100 + 4*e.covariates()*e.covariates()
	}
	return cost * e.k.Stride
}

func (e *scalar) AddLogs(w *Workspace, rows, offsets []float64, channels Sequence, lo int) {
	if values := channels[0].Values[lo:][:len(offsets)]; e.repeats(len(values)) {
		e.addRepeats(w, rows, offsets, values)
	} else {
		e.addValues(w, rows, offsets, values, channels, lo)
	}
}

// addValues takes values that stand for the channel's own from lo on. Only a regression reads the channels.
func (e *scalar) addValues(w *Workspace, rows, offsets, values []float64, channels Sequence, lo int) {
	if e.Zero != nil {
		e.addWithZero(w, rows, offsets, values, channels, lo)
	} else {
		e.addFamily(w, rows, offsets, values, channels, lo)
	}
}

// addFamily leaves out the mass at zero.
func (e *scalar) addFamily(w *Workspace, rows, offsets, values []float64, channels Sequence, lo int) {
	if e.densities != nil {
		e.densities(rows, offsets, values, &w.statistic)
	} else {
		e.addRegression(w, rows, values, channels, lo)
	}
}

// Counts has its Moments in blocks, each with one for every state: those of the
// statistics or the least squares, then those of the spread if stepwise, then those of the zeros.
func (e *scalar) NewCounts(m *work.Meter) Counts {
	n := e.k.States
	var counts Counts
	if e.regressible == nil {
		counts.Moments = stats.NewMoments(m, n, e.Statistics, false)
	} else {
		counts.Moments = append(stats.NewMoments(m, n, e.covariates()+1, true), stats.NewMoments(m, n, 2, false)...)
	}
	if e.Zero != nil {
		counts.Moments = append(counts.Moments, stats.NewMoments(m, n, 1, false)...)
	}
	if e.Continuous {
		return counts.withSummary(m, 1)
	}
	return counts
}

func (e *scalar) Count(w *Workspace, counts *Counts, gamma []float64, channels Sequence, lo int) {
	values := channels[0].Values[lo:][:len(gamma)/e.k.Stride]
	if e.repeats(len(values)) {
		e.countRepeats(w, counts, gamma, values)
	} else {
		e.countValues(w, counts, gamma, values, channels, lo)
	}
}

// countValues takes values as addValues does.
func (e *scalar) countValues(w *Workspace, counts *Counts, gamma, values []float64, channels Sequence, lo int) {
	if e.Zero != nil {
		values, gamma = e.countZeros(w, counts.Moments[len(counts.Moments)-e.k.States:], gamma, values, channels, lo)
	}
	if e.regressible != nil {
		e.countSquares(w, counts.Moments, gamma, values, channels, lo)
		return
	}
	family := e.Family.(Summarized)
	for j := range e.Statistics {
		centers := w.centers.Resize(e.k.Stride)
		clear(centers[copy(centers, family.Statistic(j, centers, e.means[:e.k.States])):])
		w.countChannel(e.k, counts.Moments, j, gamma, family.Statistic(j, w.statistic.Resize(len(values)), values))
	}
}

func (e *scalar) frozen(o *param.Options, state, j int) bool {
	return j < len(e.Parameters) && o.Frozen(param.Key{Name: e.Parameters[j].Name, State: state}, e.Parameters[j].Role)
}

func (e *scalar) constraints(counts *Counts, o *param.Options, state int) Constraints {
	c := Constraints{FreezeMean: e.frozen(o, state, 0), FreezeVariance: e.frozen(o, state, 1), Smoothed: o.Smoothing > 0,
		StepSize: o.StepSize}
	if e.Continuous {
		c.LeastVariance = counts.Floors[0].Variance
	}
	return c
}

func (e *scalar) Update(m *work.Meter, counts *Counts, o *param.Options) (Params, error) {
	next := e.Reordered(m, vec.Identity(e.k.States)).(Scalars)
	next.fresh = false
	if o.Freezes(param.FreezeEmission) {
		return next, nil
	}
	if o.Covariance == param.Tied && e.Normal && !e.OfLogs { // a Gaussian, whose covariance is its variance
		tied := *o
		tied.SharedVariance, o = true, &tied
	}
	if o.SharedVariance && e.Continuous && (e.regressible == nil || e.Multiplies()) {
		return nil, errors.New("only the gaussian and student families can share a variance; leave it out of shared")
	}
	for i := 1; i < e.k.States && o.SharedVariance && e.Continuous; i++ {
		if e.frozen(o, i, 1) != e.frozen(o, 0, 1) {
			return nil, errFrozenApart
		}
	}
	states := m.MapRows(e.states, slices.Clone)
	if e.regressible != nil {
		if err := e.regress(m, states, next.Slopes, counts, o); err != nil {
			return nil, err
		}
	}
	for i, params := range states {
		if e.regressible == nil && counts.Moments[i].Count[0] >= stats.LeastCount {
			e.Family.(Summarized).Estimate(params, &counts.Moments[i], e.constraints(counts, o, i))
		}
		for j, parameter := range e.Parameters {
			if !e.frozen(o, i, j) && (e.states[i][j] != 0 || !parameter.ZeroStays) {
				next.Columns[j][i] = params[j]
			}
		}
		if e.Zero != nil && !o.Frozen(param.Key{Name: param.Zero, State: i}, param.OtherRole) {
			next.Zero[i] = estimateZero(e.Zero[i], &counts.Moments[len(counts.Moments)-e.k.States+i], o.Smoothing > 0)
		}
		m.AddNumbers(1000)
	}
	return next, nil
}

func (*scalar) Smoothed() [][]float64 { return nil }

func (e *scalar) Mean(state int) float64 { return (1 - vec.AtOr(e.Zero, state, 0)) * e.means[state] }

func (e *scalar) Settled(m *work.Meter, state int) []float64 {
	return e.longRun(m, e.Slopes[state:][:1]).means([]float64{e.Mean(state)})
}

// floored returns what the floor applies to. Where the inputs multiply that, it has no one value, and counts as large.
func (e *scalar) floored(state int) float64 {
	if e.Multiplies() && e.covariates() > 0 {
		return math.MaxFloat32
	}
	return e.widthOf(e.states[state])
}

func (e *scalar) widthOf(params []float64) float64 {
	if e.Width != nil {
		return e.Width(params)
	}
	_, variance := e.Family.MeanVariance(params)
	return min(variance, 1e280)
}

func (e *scalar) Spreads(counts *Counts, _ int) iter.Seq[Spread] {
	return func(yield func(Spread) bool) {
		for i := range e.states {
			s := Spread{Count: counts.Moments[i].Count[0], Mean: e.means[i], Variance: max(e.floored(i), stats.LeastFloor)}
			if e.regressible != nil {
				s.Count = counts.Moments[e.k.States+i].Count[0]
			}
			s.Residual, s.Coefficients = max(e.typicalWidth(counts, i), stats.LeastFloor), 1+e.covariates()
			if !yield(s) {
				return
			}
		}
	}
}

// typicalWidth returns a state's width at its typical inputs, which is where the floor holds.
func (e *scalar) typicalWidth(counts *Counts, state int) float64 {
	params := e.states[state]
	if e.covariates() > 0 && counts.Moments[e.k.States+state].Count[0] >= stats.LeastCount {
		params = slices.Clone(params)
		e.regressible.Move(params, e.bounded(e.line(counts, state, e.Slopes).Typical()))
	}
	return e.widthOf(params)
}

// FloorMargin allows for rounding in a variance that was set to its floor.
const FloorMargin = 1.001

// roundingMargin does so for one that was set to the rounding of a regression, which moves with the weights.
const roundingMargin = 2

func (e *scalar) AtFloor(_ *work.Meter, state int, counts *Counts) (int, bool) {
	if !e.Continuous {
		return 0, false
	}
	if e.covariates() > 0 {
		l, steps := e.line(counts, state, e.Slopes), counts.Moments[e.k.States+state].Count[0]
		if steps < stats.LeastCount {
			return 0, false
		}
		if !e.LogLink && e.aboutLine(e.states[state]) <= roundingMargin*l.Rounding()/steps {
			return 0, true
		}
	}
	return 0, e.typicalWidth(counts, state) <= FloorMargin*counts.Floors[0].Variance
}

func (e *scalar) Predict(_ *work.Meter, states []float64) []Expectation {
	means, variances := make([]float64, len(states)), make([]float64, len(states))
	for i, params := range e.states {
		means[i], variances[i] = e.meanVariance(i, params)
	}
	return []Expectation{e.mix(states, means, variances)}
}

func (e *scalar) mix(weights, means, variances []float64) (p Expectation) {
	if !e.Circular {
		p.Mean, p.Variance = stats.Mix(weights, means, variances)
		return p
	}
	var resultant complex128
	for i, weight := range weights {
		resultant += cmplx.Rect(weight*math.Exp(-variances[i]/2), means[i])
	}
	return Expectation{Mean: cmplx.Phase(resultant), Variance: max(0, -2*math.Log(cmplx.Abs(resultant)))}
}

func (e *scalar) Sampler(m *work.Meter, rng *stats.Random) func(state int, channels Sequence) {
	moved, runs := make([]float64, len(e.Parameters)), make([]*longRun, e.k.States)
	return func(state int, channels Sequence) {
		own, x := &channels[0], 0.0
		if e.Zero == nil || rng.Open() >= e.Zero[state] {
			// The first steps of an autoregression follow on from the state's own mean.
			t, standIn := len(own.Values), 0.0
			if e.Lags > 0 && !e.hasCovariates(channels, t) {
				if runs[state] == nil {
					runs[state] = e.longRun(m, e.Slopes[state:][:1])
				}
				standIn = runs[state].starts([]float64{e.withoutLags(state, channels, t)})[0]
			}
			x = math.NaN()
			if params := e.paramsAt(moved, state, channels, t, standIn); params != nil {
				x = e.Family.Sample(params, rng)
			}
		}
		own.Values = append(own.Values, x)
	}
}
