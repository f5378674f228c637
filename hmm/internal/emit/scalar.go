package emit

import (
	"iter"
	"math"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// A Scalar is a family of distributions over one numeric channel. One adapter makes an [Emitter]
// of it, and sees to validation, gaps, freezing and states without data.
// Its methods take a state's parameters in the order of its description.
type Scalar interface {
	Describe() *Description
	// Densities prepares the log densities of all states.
	Densities(k kernel.Set, states [][]float64) Densities
	// Statistic returns sufficient statistic number j of each value, in dst or as values itself. NaN stays NaN.
	Statistic(j int, dst, values []float64) []float64
	// Estimate changes the parameters to those that best explain the moments of the statistics.
	Estimate(params []float64, moments *stats.Moments, c Constraints)
	MeanVariance(params []float64) (mean, variance float64)
	// Tails returns the probabilities of less than x, of x itself, and of more.
	Tails(params []float64, x float64) (below, at, above float64)
	Sample(params []float64, rng *stats.Random) float64
}

// Densities adds the log densities of values to rows, or the part that all states share to offsets.
// NaN adds nothing. spare is a buffer for its own use.
type Densities func(rows, offsets, values []float64, spare *work.Buffer)

// AddEach is [Densities] one value and one state at a time, for where the kernels would lose digits.
func AddEach(
	k kernel.Set, rows, values []float64, states [][]float64, logDensity func(params []float64, x float64) float64,
) {
	for t, x := range values {
		if math.IsNaN(x) {
			continue
		}
		row := rows[t*k.Stride:][:k.Stride]
		vec.Fill(row[k.States:], vec.NegInf)
		for i, params := range states {
			row[i] += logDensity(params, x)
		}
	}
}

// A Description is what is fixed about a [Scalar].
type Description struct {
	Parameters []Parameter
	Statistics int

	Supports    func(x float64) bool
	Unsupported string // what is wrong with any other value
	// Continuous families have a floor under their variance. The others emit whole numbers.
	Continuous bool
}

// A Parameter describes one number of each state.
type Parameter struct {
	Name    string
	Role    Role
	Default float64
	Allows  func(x float64) bool
	Range   string // what Allows takes, in words
	// ZeroStays says that 0 is structural: a fit keeps it, and does not count it as free.
	ZeroStays bool
}

// A Role says which option freezes a parameter.
type Role int

// The roles.
const (
	MeanRole Role = iota
	VarianceRole
)

// Constraints bound an estimate.
type Constraints struct {
	FreezeMean, FreezeVariance bool
	LeastVariance              float64
	Smoothed                   bool // whether every value must stay possible
}

// Scalars are the parameters of a [Scalar].
type Scalars struct {
	Family  Scalar
	Columns [][]float64 // [parameter][state]
}

// Shape implements [Params].
func (p Scalars) Shape() Shape { return Shape{Channels: 1, Continuous: p.Family.Describe().Continuous} }

// Reordered implements [Params].
func (p Scalars) Reordered(_ *work.Meter, order []int) Params {
	return Scalars{p.Family, vec.Map(p.Columns, func(column []float64) []float64 { return vec.Pick(column, order) })}
}

// Flat implements [Params].
func (p Scalars) Flat(states int) Params {
	return Scalars{p.Family, vec.Map(p.Family.Describe().Parameters, func(parameter Parameter) []float64 {
		return vec.Filled(states, parameter.Default)
	})}
}

// scalar is the adapter.
type scalar struct {
	Scalars
	*Description
	k         kernel.Set
	states    [][]float64 // [state][parameter]
	means     []float64   // a kernel row
	densities Densities
}

// Compile implements [Params].
func (p Scalars) Compile(_ *work.Meter, k kernel.Set) (Emitter, error) {
	e := &scalar{Scalars: p, Description: p.Family.Describe(), k: k, states: vec.Matrix(k.States, len(p.Columns))}
	for j, parameter := range e.Parameters {
		if len(p.Columns[j]) != k.States {
			return nil, fault.WrongLength(parameter.Name, -1, len(p.Columns[j]), k.States)
		}
		for i, x := range p.Columns[j] {
			if !parameter.Allows(x) {
				return nil, fault.BadParam(parameter.Name, i, "is %v; it must be %s", x, parameter.Range)
			}
			e.states[i][j] = x
		}
	}
	e.means = make([]float64, k.Stride)
	for i, params := range e.states {
		e.means[i], _ = p.Family.MeanVariance(params)
	}
	e.densities = p.Family.Densities(k, e.states)
	return e, nil
}

func (e *scalar) Check(channels Sequence, steps int) (bool, error) {
	return false, checkValues(channels, steps, e.Supports, e.Unsupported)
}

func (e *scalar) StepCost() int { return 8 * e.k.Stride * e.Statistics }

func (e *scalar) AddLogs(w *Workspace, rows, offsets []float64, channels Sequence, lo int) {
	e.densities(rows, offsets, channels[0].Values[lo:][:len(offsets)], &w.statistic)
}

func (e *scalar) NewCounts(m *work.Meter) Counts {
	counts := Counts{Moments: stats.NewMoments(m, e.k.States, e.Statistics, false)}
	if e.Continuous {
		return counts.withSummary(m, 1)
	}
	return counts
}

func (e *scalar) Count(w *Workspace, counts *Counts, gamma []float64, channels Sequence, lo int) {
	values := channels[0].Values[lo:][:len(gamma)/e.k.Stride]
	for j := range e.Statistics {
		centers := w.centers.Resize(e.k.Stride)
		clear(centers[copy(centers, e.Family.Statistic(j, centers, e.means[:e.k.States])):])
		w.countChannel(e.k, counts.Moments, j, gamma, e.Family.Statistic(j, w.statistic.Resize(len(values)), values))
	}
}

func (e *scalar) Update(m *work.Meter, counts *Counts, o *Options) (Params, error) {
	c := Constraints{FreezeMean: o.FreezeMean, FreezeVariance: o.FreezeVariance, Smoothed: o.Smoothing > 0}
	if e.Continuous {
		c.LeastVariance = counts.Floors[0].Variance
	}
	next := Scalars{e.Family, vec.Matrix(len(e.Columns), e.k.States)}
	params := make([]float64, len(e.Columns))
	for i, old := range e.states {
		copy(params, old)
		if counts.Moments[i].Count[0] >= stats.LeastCount && !o.FreezeAll {
			e.Family.Estimate(params, &counts.Moments[i], c)
			m.AddNumbers(1000)
		}
		for j, parameter := range e.Parameters {
			next.Columns[j][i] = old[j]
			if parameter.isFree(old[j], o) {
				next.Columns[j][i] = params[j]
			}
		}
	}
	return next, nil
}

func (p *Parameter) isFree(value float64, o *Options) bool {
	frozen := o.FreezeAll || p.Role == MeanRole && o.FreezeMean || p.Role == VarianceRole && o.FreezeVariance
	return !frozen && (value != 0 || !p.ZeroStays)
}

func (e *scalar) FreeParameters(_ *work.Meter, o *Options) (count int) {
	for j, parameter := range e.Parameters {
		for _, value := range e.Columns[j] {
			if parameter.isFree(value, o) {
				count++
			}
		}
	}
	return count
}

func (e *scalar) Mean(state int) float64 { return e.means[state] }

func (e *scalar) variance(state int) float64 {
	_, variance := e.Family.MeanVariance(e.states[state])
	return variance
}

func (e *scalar) Spreads(counts *Counts, _ int) iter.Seq[Spread] {
	return func(yield func(Spread) bool) {
		for i := range e.states {
			if !yield(Spread{Count: counts.Moments[i].Count[0], Mean: e.means[i], Variance: e.variance(i)}) {
				return
			}
		}
	}
}

// floorMargin allows for rounding in a variance that was set to its floor.
const floorMargin = 1.001

func (e *scalar) AtFloor(_ *work.Meter, state int, floors []stats.Floor) (int, bool) {
	return 0, e.Continuous && e.variance(state) <= floorMargin*floors[0].Variance
}

func (e *scalar) Predict(_ *work.Meter, states []float64) []Prediction {
	mean, variance := stats.Mix(states, e.means, vec.Generate(e.k.States, e.variance))
	return []Prediction{{Mean: mean, Variance: variance}}
}

func (e *scalar) Sampler(_ *work.Meter, rng *stats.Random) func(state int, channels Sequence) {
	return func(state int, channels Sequence) {
		channels[0].Values = append(channels[0].Values, e.Family.Sample(e.states[state], rng))
	}
}
