package emit

import (
	"cmp"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/kernel"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/solve"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// A VectorRegression emits two or more channels that covary, each about a line in some inputs and in the earlier
// values of all of them. A step that lacks any of those counts as missing in every channel.
type VectorRegression struct {
	Base Gaussian // the intercepts and the covariances, with no mixture
	On   []int    // the inputs
	Lags int
	// Slopes has, for each state and channel, those of the inputs, then those of each channel's latest value, then
	// those of the values before, and so on.
	Slopes [][][]float64

	fresh bool // whether they are defaults, which say nothing of the data
}

func (p VectorRegression) regressors(inputs param.Inputs) regressors {
	return regressors{on: p.On, lags: p.Lags, width: p.Base.Shape().Channels, inputs: inputs}
}

// SlopeKey names the slope of a state's channel on covariate j.
func (p VectorRegression) SlopeKey(state, channel, j int) param.Key {
	r := regressors{on: p.On, lags: p.Lags, width: len(p.Slopes[state])}
	return r.key(state, channel, j)
}

// Shape implements [Params].
func (p VectorRegression) Shape() Shape {
	shape := p.Base.Shape()
	shape.Full, shape.On, shape.Lags = true, p.On, p.Lags
	return shape
}

// Reordered implements [Params].
func (p VectorRegression) Reordered(m *work.Meter, order []int) Params {
	p.Base, p.On, p.Slopes = p.Base.Reordered(m, order).(Gaussian), slices.Clone(p.On), cloned(m, p.Slopes, order)
	return p
}

// cloned returns a deep copy of a matrix for each state, in some order.
func cloned(m *work.Meter, matrices [][][]float64, order []int) [][][]float64 {
	return vec.Map(vec.Pick(matrices, order), func(rows [][]float64) [][]float64 { return m.MapRows(rows, slices.Clone) })
}

// Flat implements [Params].
func (p VectorRegression) Flat(states int) Params {
	shape := p.Shape()
	p.Base, p.fresh = p.Base.Flat(states).(Gaussian), true
	p.Slopes = vec.Generate(states, func(int) [][]float64 { return vec.Matrix(shape.Channels, shape.Covariates()) })
	return p.WithMatrices()
}

// WithMatrices gives a covariance matrix to each state that has only variances.
func (p VectorRegression) WithMatrices() VectorRegression {
	p.Base.States = vec.Map(p.Base.States, func(mixture Mixture) Mixture {
		return Mixture{mixture.Weights, vec.Map(mixture.Components, func(n Normal) Normal {
			if n.Covariance != nil || len(n.Variance) != len(n.Mean) {
				return n
			}
			return Normal{Mean: n.Mean, Covariance: n.covarianceMatrix()}
		})}
	})
	return p
}

// EachSlot implements [Params].
func (p VectorRegression) EachSlot(visit func(param.Slot)) {
	p.Base.EachSlot(visit)
	r := p.regressors(param.Inputs{})
	for i, rows := range p.Slopes {
		for c, slopes := range rows {
			for j := range slopes {
				visit(param.Slot{Key: r.key(i, c, j), Value: &slopes[j], Role: param.MeanRole})
			}
		}
	}
}

// Lines implements [param.Regression], with one for each state if there are inputs.
func (p VectorRegression) Lines() []param.Line {
	if len(p.On) == 0 {
		return nil
	}
	lines := vec.Generate(len(p.Slopes), func(state int) param.Line {
		return param.Line{On: p.On, Recenter: func(by []float64) bool { return p.recenter(state, vec.Pick(by, p.On)) }}
	})
	p.EachSlot(func(slot param.Slot) {
		switch line := &lines[slot.State]; slot.Name {
		case param.Coef:
			line.Slopes = append(line.Slopes, slot)
		case param.Mean:
			line.Anchors = append(line.Anchors, slot)
		}
	})
	return lines
}

func (p VectorRegression) recenter(state int, by []float64) (sound bool) {
	normal := p.Base.States[state].Components[0]
	sound = true
	for c, slopes := range p.Slopes[state] {
		var fits bool
		normal.Mean[c], fits = shifted(normal.Mean[c], floats.Dot(slopes[:len(by)], by), normal.covariance(c, c))
		sound = sound && fits
	}
	return sound
}

// vector scores and counts what the slopes leave of each channel as its base does the values themselves.
type vector struct {
	VectorRegression
	regressors
	base *gaussian
}

// Compile implements [Params].
func (p VectorRegression) Compile(m *work.Meter, k kernel.Set, inputs param.Inputs) (Emitter, error) {
	base, err := p.Base.Compile(m, k, inputs)
	e := &vector{VectorRegression: p, regressors: p.regressors(inputs)}
	if err := cmp.Or(err, e.check()); err != nil {
		return nil, err
	}
	e.base = base.(*gaussian)
	mixed := slices.ContainsFunc(p.Base.States, func(m Mixture) bool { return m.Weights != nil })
	if mixed || e.base.joint == nil || e.count() == 0 || len(p.Slopes) != k.States {
		return nil, fault.BadParam("emission", -1,
			"has coef or ar for channels that covary, which needs two of them, slopes for each state, and no mixture")
	}
	for i, slopes := range p.Slopes {
		if !solve.ValidCoefs(slopes, e.width, e.count()) {
			return nil, fault.BadParam(param.Coef, i, "or ar needs a finite number for each channel, input and lag")
		}
	}
	return e, nil
}

func (e *vector) Check(channels Sequence, steps int) (bool, error) {
	return e.base.Check(channels[:e.width], steps)
}

func (e *vector) StepCost() int {
	return e.base.StepCost() + (e.count()+2*e.width)*e.count()*e.base.k.States
}

func (e *vector) factor(state int) *factor { return &e.base.joint.factors[state][0] }

// A vectorBatch has a row for each covariate, and then one for each channel.
type vectorBatch struct {
	*batch
	covered   []float64 // per step: 1 if it has its covariates, else 0
	residuals batch     // what one state's slopes leave of the channels
}

func (e *vector) design(w *Workspace, channels Sequence, lo, steps int) vectorBatch {
	b := vectorBatch{batch: e.newBatch(w, e.width, channels, lo, steps)}
	b.covered = b.points.Weight
	copy(b.covered, b.complete)
	for c := range e.width {
		b.fill(b.row(b.values, e.count()+c), channels[c].Values[lo:], 0)
	}
	b.residuals = *b.batch
	b.residuals.values, b.residuals.step = w.shares.Resize(e.width*b.pitch), b.step[:e.width]
	b.residuals.channels, b.residuals.lo = channels[:e.width], lo
	return b
}

// whiten is [batch.distances] for what a state's slopes leave.
func (e *vector) whiten(b *vectorBatch, state int) []float64 {
	for c, slopes := range e.Slopes[state] {
		own := b.row(b.residuals.values, c)
		kernel.Combination(own, b.values, slopes, b.pitch)
		kernel.AddScaled(own, b.row(b.values, e.count()+c), -1, own)
	}
	return b.residuals.distances(e.factor(state))
}

func (e *vector) AddLogs(w *Workspace, rows, offsets []float64, channels Sequence, lo int) {
	b, k := e.design(w, channels, lo, len(offsets)), e.base.k
	excludePadding(k, rows)
	for i := range k.States {
		f, logs := e.factor(i), e.whiten(&b, i)
		kernel.Affine(logs, logs, -0.5, f.logNorm)
		b.addTo(rows, i, k.Stride, logs)
		for t := 0; b.gaps && t < b.steps; t++ {
			if b.complete[t] < b.covered[t] {
				rows[t*k.Stride+i] += b.residuals.marginal(w, f, t)
			}
		}
	}
}

// meanAt sets dst to a state's mean at some covariates. The slopes of any others count for nothing.
func (e *vector) meanAt(dst []float64, state int, x []float64) []float64 {
	for c, slopes := range e.Slopes[state] {
		dst[c] = e.factor(state).mean[c] + floats.Dot(slopes[:len(x)], x)
		dst[c] = min(max(dst[c], -mostLocation), mostLocation)
	}
	return dst
}
