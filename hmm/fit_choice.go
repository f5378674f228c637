package hmm

import (
	"cmp"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/train"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// A choice compares whole fits of several forms: a family for each channel, and a number of lags.
type choice struct {
	trainingSet
	o     *Options
	space *Workspace
	raw   []Sequence // with the outliers, which the model must still be able to read

	outliers   []Outlier
	candidates []Report
	planned    int     // about how many there will be
	done       float64 // the share of the work

	best       fitted
	bestShapes []Shape
	bestScore  float64
}

// choose fits the best of the forms that the options leave open.
func (d trainingSet) choose(o *Options) (fitted, error) {
	if o.ChooseFamily == nil && o.LagsFrom == nil {
		return d.fit(o)
	}
	c := &choice{trainingSet: d, o: o, raw: d.sequences, bestScore: math.Inf(1),
		space: &Workspace{Interrupt: o.Interrupt, MemoryLimit: o.MemoryLimit}}
	allowed := make([]map[Family]Shape, len(o.ChooseFamily))
	// The form that was given comes first, so that it checks the data and finds the outliers.
	c.planned = c.lagCounts() * min(len(families), 1+4*len(allowed))
	if err := c.try(o.Shapes); err != nil {
		return fitted{}, err
	}
	for i, channel := range o.ChooseFamily {
		allowed[i] = alternatives(&c.space.begin().Meter, c.raw, channel, byChannel(o.Shapes)[channel])
	}
	forms := [][]Shape{o.Shapes}
	for _, family := range Families() {
		forms = c.withForm(forms, allowed, func(int) Family { return family })
	}
	c.planned = c.lagCounts() * len(forms)
	for _, shapes := range forms[1:] {
		if err := c.try(shapes); err != nil {
			return fitted{}, err
		}
	}
	if err := c.tryEachAlone(forms, allowed); err != nil {
		return fitted{}, err
	}
	return c.result()
}

func mostLags(shapes []Shape) int {
	return slices.Max(vec.Map(shapes, func(s Shape) int { return s.Lags }))
}

func (c *choice) lagCounts() int {
	if c.o.LagsFrom == nil {
		return 1
	}
	return mostLags(c.o.Shapes) - *c.o.LagsFrom + 1
}

// withForm adds the form in which each open channel has the family that is wanted for it, if it allows that.
// It adds none that is there already, or that the other options rule out.
func (c *choice) withForm(forms [][]Shape, allowed []map[Family]Shape, wanted func(open int) Family) [][]Shape {
	o, changes := *c.o, map[int]Shape{}
	for i, channel := range o.ChooseFamily {
		// Only families that add to a mean have a variance to share.
		if shape, ok := allowed[i][wanted(i)]; ok && (!o.SharedVariance || shape.Family.Describe().TakesLags) {
			changes[channel] = shape
		}
	}
	if len(changes) == 0 {
		return forms
	}
	o.Shapes = nil
	channel := 0
	for _, shape := range c.o.Shapes {
		parts := []Shape{shape}
		if shape.Family == GaussianFamily && o.Covariance <= Diagonal && o.Components <= 1 {
			parts = byChannel(parts)
		}
		for _, part := range parts {
			if changed, ok := changes[channel]; ok && part.Channels <= 1 {
				part = changed
			}
			o.Shapes, channel = append(o.Shapes, part), channel+max(1, part.Channels)
		}
	}
	same := func(form []Shape) bool { return slices.Equal(familiesOf(form), familiesOf(o.Shapes)) }
	if o.checkShapes(o.Shapes) != nil || slices.ContainsFunc(forms, same) {
		return forms
	}
	return append(forms, o.Shapes)
}

func familiesOf(shapes []Shape) []Family {
	return vec.Map(byChannel(shapes), func(s Shape) Family { return s.Family })
}

// tryEachAlone tries the form in which each channel has the family that suits it best in the states found so far.
// To try every combination would take too long.
func (c *choice) tryEachAlone(forms [][]Shape, allowed []map[Family]Shape) error {
	if len(allowed) < 2 {
		return nil
	}
	r, err := newReview(c.best, c.o, 1)
	if err != nil {
		return err
	}
	wanted := vec.Generate(len(allowed), func(i int) Family {
		channel := c.o.ChooseFamily[i]
		own := byChannel(c.o.Shapes)[channel]
		alone := vec.Identity(c.best.model.States())
		if other, score := r.bestOf(channel, allowed[i], alone); score < r.score(channel, own, alone) {
			return other
		}
		return own.Family
	})
	more := c.withForm(forms, allowed, func(i int) Family { return wanted[i] })
	if r.interrupted != nil || len(more) == len(forms) {
		return r.interrupted
	}
	return c.try(more[len(forms)])
}

// optionsFor returns those of one candidate.
func (c *choice) optionsFor(shapes []Shape) *Options {
	o, done := *c.o, len(c.candidates)
	o.Shapes, o.StdErrors, o.KeepOutliers = shapes, false, o.KeepOutliers || done > 0
	o.SharedLags = o.SharedLags && mostLags(shapes) > 0
	if o.Progress != nil {
		o.Progress = func(share float64) {
			c.done = min(1, max(c.done, (float64(done)+share)/float64(c.planned)))
			c.o.Progress(c.done)
		}
	}
	return &o
}

// try fits some families with each number of lags, from the most.
func (c *choice) try(longest []Shape) error {
	for fewer := range c.lagCounts() {
		shapes := vec.Map(longest, func(s Shape) Shape {
			s.Lags = max(0, s.Lags-fewer)
			return s
		})
		f, err := c.fit(c.optionsFor(shapes))
		if err != nil {
			return err
		}
		if f.report.Outliers != nil {
			c.outliers, c.sequences = f.report.Outliers, train.Without(c.sequences, f.report.Outliers)
		}
		scores, err := c.comparable(f, longest, fewer > 0)
		if err != nil {
			return err
		}
		candidate := reportOf(&scores, f.report.Sequences, f.report.States)
		candidate.Families, candidate.Lags = familiesOf(shapes), mostLags(shapes)
		c.candidates = append(c.candidates, candidate)
		if score := c.o.Criterion.Of(&scores); score < c.bestScore || c.bestShapes == nil {
			c.best, c.bestShapes, c.bestScore = f, shapes, score
		}
	}
	return nil
}

// comparable returns a fit's scores on the steps that have all the longest lags, and on the grid of the values.
func (c *choice) comparable(f fitted, longest []Shape, shorter bool) (train.Result, error) {
	scored := f
	if shorter {
		o := DefaultOptions(0)
		o.MaxIter, o.Tol, o.KeepOutliers = 0, 0, true
		o.Threads, o.Interrupt, o.MemoryLimit = c.o.Threads, c.o.Interrupt, c.o.MemoryLimit
		var err error
		if o.Init, err = withLags(f.model, longest); err != nil {
			return train.Result{}, err
		}
		if scored, err = c.fit(&o); err != nil {
			return train.Result{}, err
		}
	}
	scores := train.Result{LogLikelihood: scored.LogLikelihood, PathLogProb: scored.PathLogProb,
		Observations: scored.Observations, Parameters: f.Parameters, Converged: f.Converged}
	if c.o.ChooseFamily == nil {
		return scores, nil
	}
	excess, err := c.space.excessOverGrid(scored, c.sequences)
	scores.LogLikelihood, scores.PathLogProb = scores.LogLikelihood-excess, scores.PathLogProb-excess
	return scores, err
}

// withLags returns the same model with further slopes of 0, so that it scores only the steps that have those lags.
func withLags(m *Model, shapes []Shape) (*Model, error) {
	p := m.Params()
	for i, emission := range p.Emissions {
		if shapes[i].Lags == 0 {
			continue
		}
		e, ok := emission.(Extended)
		if !ok {
			e = Extended{Base: emission}
		}
		slopes := vec.Matrix(m.States(), shapes[i].Lags)
		for state, row := range e.AR {
			copy(slopes[state], row)
		}
		e.AR = slopes
		p.Emissions[i] = e
	}
	return Adopt(p)
}

// result completes the winner's report.
func (c *choice) result() (f fitted, err error) {
	if f = c.best; c.o.StdErrors {
		o := c.optionsFor(c.bestShapes)
		o.StdErrors = true
		if f, err = c.fit(o); err != nil {
			return f, err
		}
	}
	r := &f.report
	if r.Outliers == nil && c.outliers != nil {
		r.Outliers, r.Warnings = c.outliers, append(r.Warnings, train.OutlierWarning(c.outliers))
	}
	slices.SortStableFunc(c.candidates, func(a, b Report) int {
		return cmp.Or(slices.Compare(a.Families, b.Families), a.Lags-b.Lags)
	})
	r.Candidates, r.Families, r.Lags = c.candidates, familiesOf(c.bestShapes), mostLags(c.bestShapes)
	if c.lagCounts() > 1 {
		r.AtRangeEnd = r.AtRangeEnd || r.Lags == mostLags(c.o.Shapes) || r.Lags > 0 && r.Lags == *c.o.LagsFrom
	}
	return f, nil
}
